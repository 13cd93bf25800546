"""HDFS through the NameNode's own protocol, with no JVM."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice, starmap
from operator import attrgetter

from hdfs_native import Client, FileStatus

from monitor.model.access import MODE_BITS, Access
from monitor.model.errors import DeniedError, NotFoundError, ReadError
from monitor.model.facts import Listing
from monitor.storage.accounts import Entry, Summary
from monitor.storage.interface import ENTRIES_PER_CALL, before_next_page, check_size
from monitor.storage.native_errors import cause

# The client lets go of the GIL at every entry, so threads that unpack side by side spend their time trading it.
_UNPACKING = threading.Lock()
# With a smaller dfs.ls.limit, the holder may be waiting for the NameNode, which must not hold up the others.
_UNPACKING_SECONDS = 0.05
_NO_QUOTA = (1 << 63) - 1
_ACCESS_FIELDS = attrgetter("isdir", "owner", "group", "permission", "replication")


class NativeHdfs:
    def __init__(self, uri: str, properties: Mapping[str, str], conf_dir: str | None, **login: str) -> None:
        with _translated():
            self._client = Client(uri, dict(properties), conf_dir, **login)

    def list(self, path: str) -> Listing:
        statuses = self._statuses(path)
        files = [status for status in statuses if not status.isdir]
        directories = [status for status in statuses if status.isdir] if len(files) < len(statuses) else []
        start = statuses[0].path.rfind("/") + 1 if statuses else 0
        return Listing(
            [file.path[start:] for file in files],
            [file.length for file in files],
            [file.modification_time / 1000 for file in files],
            [(directory.path[start:], directory.modification_time / 1000) for directory in directories],
            _accesses(files),
            {directory.path[start:]: _access(*_ACCESS_FIELDS(directory)) for directory in directories},
        )

    def read(self, path: str, limit: int) -> bytes:
        with _translated(), self._client.read(path) as file:
            check_size(len(file), limit)
            return bytes(file.read()) if len(file) else b""

    def entry(self, path: str) -> Entry:
        with _translated():
            return _entry(self._client.get_file_info(path))

    def entries(self, path: str) -> Sequence[Entry]:
        return [_entry(status) for status in self._statuses(path)]

    def summary(self, path: str) -> Summary:
        with _translated():
            found = self._client.get_content_summary(path)
        # "No quota" is -1, which arrives unsigned.
        quotas = (quota if 0 <= quota < _NO_QUOTA else None for quota in (found.quota, found.space_quota))
        return Summary(found.file_count, found.directory_count, found.length, found.space_consumed, *quotas)

    def has_acl(self, path: str) -> bool:
        try:
            with _translated():
                return bool(self._client.get_acl_status(path).entries)
        except ReadError as error:
            if "dfs.namenode.acls.enabled" in str(error):
                return False
            raise

    def _statuses(self, path: str) -> Sequence[FileStatus]:
        statuses: list[FileStatus] = []
        with _translated():
            entries = self._client.list_status(path)
            for first in entries:  # This waits for the NameNode; the rest of the page is then at hand.
                with _turn_to_unpack():
                    statuses += first, *islice(entries, ENTRIES_PER_CALL - 1)
                if len(statuses) % ENTRIES_PER_CALL == 0:
                    before_next_page.get()()
        return statuses


def _accesses(files: Sequence[FileStatus]) -> list[Access]:
    fields = [(False, file.owner, file.group, file.permission, file.replication) for file in files]
    # One job has written most directories, and comparing is quicker than looking each file up.
    if fields and fields.count(fields[0]) == len(fields):
        return [_access(*fields[0])] * len(fields)
    return list(starmap(_access, fields))


@lru_cache(maxsize=1 << 14)
def _access(is_directory: bool, owner: str, group: str, permission: int, replicas: int | None) -> Access:
    """The client leaves out the flags that mark an ACL and erasure coding."""
    return Access(is_directory, owner, group, permission & MODE_BITS, None, replicas or 0, replicas == 1)


def _entry(status: FileStatus) -> Entry:
    modified, accessed = status.modification_time / 1000, status.access_time / 1000
    name = status.path.rpartition("/")[2]
    return Entry(name, status.isdir, status.length, modified, accessed, status.owner, status.replication or 0)


@contextmanager
def _turn_to_unpack() -> Iterator[None]:
    is_held = _UNPACKING.acquire(timeout=_UNPACKING_SECONDS)
    try:
        yield
    finally:
        if is_held:
            _UNPACKING.release()


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise NotFoundError("does not exist") from None
    except (OSError, RuntimeError, ValueError) as error:
        if "AccessControlException" in str(error) and "Permission denied" in str(error):
            raise DeniedError("permission denied") from None
        if "FileNotFoundException" in str(error):
            raise NotFoundError("does not exist") from None
        raise ReadError(cause(error)) from None
