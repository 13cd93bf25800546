"""One process's history file. A fault here can cost a detection, and never a scan."""

import fcntl
import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import chain, count
from pathlib import Path
from typing import IO, Literal

from monitor.catalog.inventory import split_targets
from monitor.config.settings import Settings
from monitor.history.database import DamagedError, Database
from monitor.history.record import Record

PATTERN = "history-*.sqlite"
# What a file that is not ours can raise, while it is opened or its rows are decoded.
FAULTS = (OSError, sqlite3.Error, ValueError, LookupError, TypeError)

# A daemon holds its file, and takes another if a daemon has that one. A command writes only while no daemon holds it.
Role = Literal["daemon", "command", "reader"]

log = logging.getLogger(__name__)


class UnusableError(Exception):
    """History could not be read or written. It has already said why."""


class HistoryFile:
    def __init__(self, folder: Path, settings: Settings, role: Role = "daemon", name: str | None = None) -> None:
        self.folder, self._role = folder, role
        # It is a daemon's, and this is no daemon.
        self.is_borrowed = False
        self.path = folder / (name or f"history-{settings.scan.shard}.sqlite")
        # Why history is not being kept now.
        self.problem: str | None = None
        # What became of a damaged file.
        self.notice: str | None = None
        self.records: dict[str, Record] = {}
        self._unwritten: set[str] = set()
        self._lock = threading.RLock()
        self._claim: IO[str] | None = None
        self._database: Database | None = None
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._take_a_file(_scope_of(settings))
            with self._right_to_write() as may_write:
                if may_write:
                    self._open_or_set_aside()
                    log.log(logging.INFO if role == "daemon" else logging.DEBUG, "keeping history in %s", self.path)
                elif self.path.exists():
                    self._database = Database(self.path)
                    self.records = self._database.records()
        except FAULTS as error:
            self.close()
            self._complain(error)

    @property
    def is_open(self) -> bool:
        return self._database is not None

    @contextmanager
    def transaction(self, table: str = "") -> Iterator[Database]:
        """On a full disk small writes still succeed, so a problem lasts until each table that failed is written."""
        with self._lock:
            if not self._database:
                raise UnusableError
            connection = self._database.connection
            written = connection.total_changes
            try:
                with self._right_to_write() as may_write, connection:
                    yield self._database
                    if not may_write:
                        connection.rollback()
            except FAULTS as error:
                log.debug("a fault in history", exc_info=True)
                self._unwritten.add(table)
                self._complain(error)
                raise UnusableError from error
            if connection.total_changes > written or not table:
                self._unwritten.discard(table)
            if self.problem and not self._unwritten:
                self.problem = None
                log.info("history is being kept again")

    def close(self) -> None:
        with self._lock:
            for opened in (self._database, self._claim):
                if opened:
                    opened.close()
            self._database = self._claim = None

    def _take_a_file(self, scope: str) -> None:
        """The file that a daemon last wrote for this scope, or else the first that is free."""
        first = self.path
        numbered = chain([first], (first.with_stem(f"{first.stem}-{number}") for number in count(2)))
        existing = sorted(self.folder.glob(f"{first.stem}-*.lock"))
        own = [lock.with_suffix(".sqlite") for lock in existing if lock.read_text() == scope]
        for self.path in chain(own, numbered):
            claim = self._claim = self.path.with_suffix(".lock").open("a")
            if self._role != "daemon":
                self.is_borrowed = claim.tell() > 0
                return
            if _hold(claim):
                claim.truncate(0)
                claim.write(scope)
                claim.flush()
                return
            claim.close()

    @contextmanager
    def _right_to_write(self) -> Iterator[bool]:
        """A command locks for one transaction at a time, so that it never keeps a daemon from its file."""
        if self._role != "command" or not self._claim:
            yield self._role == "daemon"
            return
        try:
            yield _try_lock(self._claim, fcntl.LOCK_SH)
        finally:
            fcntl.flock(self._claim, fcntl.LOCK_UN)

    def _open_or_set_aside(self) -> None:
        try:
            self._open()
        except FAULTS as error:
            if not _is_damage(error):
                raise
            if self._database:
                self._database.close()
            aside = f"{self.path}.damaged-{time.time_ns() // 1_000_000}"
            for suffix in ("-wal", "-shm", ""):
                if (part := Path(f"{self.path}{suffix}")).exists():
                    part.rename(f"{aside}{suffix}")
            self.notice = f"the history file was damaged, so a new one was begun; the old one is kept as {aside}"
            log.warning("%s", self.notice)
            self._open()

    def _open(self) -> None:
        # SQLite gives its side files the mode of this one.
        self.path.touch(mode=0o600)
        self._database = Database(self.path)
        self._database.prepare()
        self.records = self._database.records()

    def _complain(self, error: Exception) -> None:
        cause = getattr(error, "strerror", None) or error
        problem = f"cannot keep history in {self.path}, so lost data can go unnoticed: {cause}"
        if not self.problem:
            log.warning("%s", problem)
        self.problem = problem


def take_over(home: Path, folder: Path, settings: Settings) -> None:
    """Give a new daemon the folder of a stopped one that watched the same tables, as when flags move into a file."""
    with suppress(OSError):
        for lock in [] if folder.exists() else home.glob("*/history-*.lock"):
            if lock.read_text() == _scope_of(settings) and all(map(_is_free, lock.parent.glob("history-*.lock"))):
                lock.parent.rename(folder)
                return


def _scope_of(settings: Settings) -> str:
    targets = split_targets(settings, has_metastore=True)
    scope = [settings.metastore.uris, targets, settings.exclude, settings.select_labels]
    return sha256(ascii(scope).encode()).hexdigest()


def _is_free(lock: Path) -> bool:
    with lock.open() as claim:
        return _try_lock(claim, fcntl.LOCK_SH)


def _is_damage(error: Exception) -> bool:
    """SQLite's other errors, such as a full disk's, are subclasses of DatabaseError."""
    return type(error) in (sqlite3.DatabaseError, DamagedError) or not isinstance(error, OSError | sqlite3.Error)


def _hold(claim: IO[str]) -> bool:
    """Wait for the commands that have the file. False if a daemon has it."""
    while not _try_lock(claim, fcntl.LOCK_EX):
        if not _try_lock(claim, fcntl.LOCK_SH):
            return False
        fcntl.flock(claim, fcntl.LOCK_UN)
        time.sleep(0.01)
    return True


def _try_lock(file: IO[str], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
