"""The local disk. pyarrow's listings have no owners or modes, so it only reads the files."""

import grp
import os
import pwd
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pyarrow import fs

from monitor.model.access import MODE_BITS, Access
from monitor.model.errors import ReadError
from monitor.model.facts import File, Listing
from monitor.storage.arrow import ArrowStorage, translated

Entry = os.DirEntry[str] | Path


class LocalStorage(ArrowStorage):
    def __init__(self) -> None:
        super().__init__(fs.LocalFileSystem())

    def list(self, path: str) -> Listing:
        target = os.path.realpath(path)
        if target != path and any(os.path.realpath(parent) == target for parent in Path(path).parents):
            raise ReadError("a symbolic link leads back to one of its own parents")
        files, directories, file_access, directory_access = [], [], [], {}
        with translated():
            for entry, status in _statuses(path):
                if stat.S_ISDIR(status.st_mode):
                    directories.append((entry.name, status.st_mtime_ns / 1e9))
                    directory_access[entry.name] = _access(entry, status)
                elif stat.S_ISREG(status.st_mode):
                    files.append(File(entry.name, status.st_size, status.st_mtime_ns / 1e9))
                    file_access.append(_access(entry, status))
        names, sizes, times = (
            [file.name for file in files],
            [file.size for file in files],
            [file.time for file in files],
        )
        return Listing(names, sizes, times, directories, file_access, directory_access)


def _statuses(path: str) -> Iterator[tuple[Entry, os.stat_result]]:
    try:
        entries = list(os.scandir(path))
    except NotADirectoryError:
        yield Path(path), Path(path).stat()
        return
    for entry in entries:
        with suppress(FileNotFoundError, NotADirectoryError):  # It has just gone, or it is a link that leads nowhere.
            yield entry, entry.stat()


def _access(entry: Entry, status: os.stat_result) -> Access:
    # Asking costs a call, and an ACL lets nobody more in where everyone can read.
    has_acl = not status.st_mode & stat.S_IROTH and _has_acl(entry)
    return _shared_access(status.st_mode, status.st_uid, status.st_gid, has_acl)


@lru_cache(maxsize=1 << 12)
def _shared_access(mode: int, user: int, group: int, has_acl: bool) -> Access:
    return Access(stat.S_ISDIR(mode), _user(user), _group(group), mode & MODE_BITS, has_acl, 0)


def _has_acl(entry: Entry) -> bool:
    if sys.platform == "linux":
        with suppress(OSError):
            return "system.posix_acl_access" in os.listxattr(entry)
    return False


def _user(number: int) -> str:
    with suppress(KeyError):
        return pwd.getpwuid(number).pw_name
    return str(number)


def _group(number: int) -> str:
    with suppress(KeyError):
        return grp.getgrgid(number).gr_name
    return str(number)
