"""A filesystem in memory, with HDFS's rules for times, which tests/scan/test_directory_times.py checks on the lab."""

from dataclasses import dataclass, field

from monitor.model.access import Access
from monitor.model.errors import DeniedError, NotFoundError, ReadError
from monitor.model.facts import Listing
from monitor.storage.accounts import Entry
from monitor.storage.interface import check_size

FILE_ACCESS = Access(False, "etl", "hadoop", 0o644, False, 3)
DIRECTORY_ACCESS = Access(True, "etl", "hadoop", 0o755, False, 0)


@dataclass(slots=True)
class MemoryFile:
    size: int
    time: float
    content: bytes = b""
    accessed: float = 0.0
    is_open: bool = False
    access: Access = FILE_ACCESS


@dataclass(slots=True)
class MemoryDirectory:
    time: float
    children: dict = field(default_factory=dict)
    access: Access = DIRECTORY_ACCESS

    def touch(self, time):
        """Even a change that a test dates in the past moves the time a little."""
        self.time = max(self.time + 1e-6, time) if time else self.time


class MemoryStorage:
    def __init__(self):
        self.root = MemoryDirectory(0)
        self.denied = set()
        # Every call, as (method, path).
        self.calls = []
        # Gives the time at which a file is read.
        self.clock = lambda: 0.0
        # Path -> a function to call once, just before it is next listed.
        self.before_listing = {}

    def list(self, path):
        self.calls.append(("list", path))
        self.before_listing.pop(path, lambda: None)()
        if path in self.denied:
            raise DeniedError("permission denied")
        node = self.find(path)
        children = node.children if isinstance(node, MemoryDirectory) else {path.rpartition("/")[2]: node}
        files = {name: child for name, child in children.items() if isinstance(child, MemoryFile)}
        directories = [(name, child.time) for name, child in children.items() if name not in files]
        return Listing(
            [*files],
            [file.size for file in files.values()],
            [file.time for file in files.values()],
            directories,
            [file.access for file in files.values()],
            {name: children[name].access for name, _ in directories},
        )

    def entries(self, path):
        """With reads and open files, as an fsimage gives them."""
        listing, directory = self.list(path), self.find(path)
        children = directory.children if isinstance(directory, MemoryDirectory) else {listing.names[0]: directory}
        return [
            Entry(name, False, node.size, node.time, node.accessed, "etl", is_open=node.is_open)
            if isinstance(node, MemoryFile)
            else Entry(name, True, 0, node.time, owner="etl")
            for name, node in children.items()
        ]

    def read(self, path, limit):
        self.calls.append(("read", path))
        file = self.find(path)
        file.accessed = self.clock()
        check_size(file.size, limit)
        return file.content

    def find(self, path):
        node = self.root
        for name in filter(None, path.split("/")):
            if isinstance(node, MemoryFile) or name not in node.children:
                raise NotFoundError("does not exist")
            node = node.children[name]
        return node

    def mkdir(self, path, time):
        node = self.root
        for name in filter(None, path.split("/")):
            if name not in node.children:
                node.children[name] = MemoryDirectory(time)
                node.touch(time)
            node = node.children[name]
        return node

    def create(self, path, content, time):
        """`content` is bytes, or only a size."""
        self._attach(
            path,
            MemoryFile(len(content), time, content) if isinstance(content, bytes) else MemoryFile(content, time),
            time,
        )

    def grow(self, path, size, time):
        """An append, or the closing of an open file. Its directory's time stays."""
        file = self.find(path)
        file.size, file.time = file.size + size, time

    def set_access(self, path, recursive=False, **fields):
        """chmod, chown, setfacl or setrep, by the fields of Access. No time moves."""
        node = self.find(path)
        node.access = node.access._replace(**fields)
        if isinstance(node, MemoryDirectory):
            node.access = node.access._replace(replicas=0)
            for name in node.children if recursive else ():
                self.set_access(f"{path}/{name}", recursive, **fields)

    def remove(self, path, time):
        parent, _, name = path.rpartition("/")
        directory = self.find(parent)
        directory.touch(time)
        return directory.children.pop(name)

    def rename(self, path, to, time):
        self._attach(to, self.remove(path, time), time)

    def _attach(self, path, node, time):
        parent, _, name = path.rpartition("/")
        directory = self.mkdir(parent, time)
        directory.children[name] = node
        directory.touch(time)


class InlinePool:
    """Runs the workers' tasks in this process, so that a simulated week takes seconds."""

    def __init__(self, storage):
        self.storage = storage

    def map(self, task, items, shared):
        return [self._run(task, location.path, argument, shared) for location, argument in items]

    def _run(self, task, *arguments):
        try:
            return task(self.storage, *arguments)
        except ReadError as error:
            return error

    def rates(self):
        return {}

    def waiting(self):
        return 0

    def retry_servers(self):
        pass

    def close(self):
        pass
