"""S3 and libhdfs, through pyarrow's filesystems, which give no owners, modes or replication."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from pyarrow import ArrowException, fs

from monitor.model.errors import DeniedError, NotFoundError, ReadError
from monitor.model.facts import Listing
from monitor.storage.interface import NoLibhdfsError, check_size, first_line


class ArrowStorage:
    def __init__(self, filesystem: fs.FileSystem, prefix: str = "") -> None:
        self._filesystem = filesystem
        self._prefix = prefix

    def list(self, path: str) -> Listing:
        listing = Listing([], [], [], [])
        names, sizes, times, directories = listing[:4]
        with translated():
            for info in self._entries(self._encode(path)):
                if info.type == fs.FileType.Directory:
                    directories.append((_name(info), (info.mtime_ns or 0) / 1e9))
                elif info.type == fs.FileType.File:
                    names.append(_name(info))
                    sizes.append(info.size)
                    times.append(info.mtime_ns / 1e9)
        return listing

    def read(self, path: str, limit: int) -> bytes:
        with translated(), self._filesystem.open_input_file(self._encode(path)) as file:
            check_size(file.size(), limit)
            return bytes(file.read())

    def _entries(self, path: bytes) -> Sequence[fs.FileInfo]:
        try:
            return tuple(self._filesystem.get_file_info(fs.FileSelector(path)))
        except OSError as error:
            if not (isinstance(error, FileNotFoundError | NotADirectoryError) or "to be a directory" in str(error)):
                raise
            info = self._filesystem.get_file_info(path)
            if info.type != fs.FileType.File:
                raise
            return (info,)

    def _encode(self, path: str) -> bytes:
        return (self._prefix + path).encode(errors="surrogateescape")


class S3Storage(ArrowStorage):
    def __init__(self, bucket: str, options: Mapping[str, str]) -> None:
        with translated():
            super().__init__(fs.S3FileSystem(connect_timeout=5, **options), prefix=bucket)


class HadoopStorage(ArrowStorage):
    def __init__(self, uri: str, properties: Mapping[str, str], login: tuple[str, str] | None) -> None:
        if login:  # Hadoop reads these from 3.1 on, and logs in again when the ticket expires.
            os.environ["KRB5PRINCIPAL"], os.environ["KRB5KEYTAB"] = login
        try:
            super().__init__(fs.HadoopFileSystem(uri, 0, extra_conf=dict(properties)))
        except (OSError, ArrowException) as error:
            raise NoLibhdfsError(
                "the pyarrow HDFS driver cannot start: it needs JAVA_HOME, Hadoop's CLASSPATH and libhdfs "
                "(ARROW_LIBHDFS_DIR), and any keytab must be valid; hdfs.driver: native needs no JVM"
            ) from error


def _name(info: fs.FileInfo) -> str:
    try:
        return str(info.base_name)
    except UnicodeDecodeError as error:  # pyarrow has no other way to give a name's bytes.
        return error.object.decode(errors="surrogateescape")


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise NotFoundError("does not exist") from None
    except (OSError, ArrowException) as error:
        if isinstance(error, PermissionError) or "ACCESS_DENIED" in str(error):
            raise DeniedError("permission denied") from None
        if "Unknown error 255" in str(error):
            raise ReadError("libhdfs failed; `monitor doctor` or --log-level debug shows why") from None
        raise ReadError(first_line(error)) from None
