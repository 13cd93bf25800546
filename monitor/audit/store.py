"""`--cache-dir`: what is known of each table, kept between processes. A fault here costs only a cold scan."""

import hashlib
import logging
import os
import sqlite3
import threading
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from monitor.audit.encoding import code_version, decode, encode
from monitor.audit.snapshot import TableResult
from monitor.config.settings import Settings
from monitor.model.text import DAY, MINUTE
from monitor.scan.memory import Memory
from monitor.scan.scanner import TableScanner

# An older copy is as true as a new one, and only spares fewer calls. So a busy table is not written after every scan.
REWRITE_AFTER = 10 * MINUTE
# No command sees every table, so none can tell which were dropped. Those that none has scanned for this long go.
COMMANDS_KEEP_FOR = 7 * DAY
_MEMORY = "SELECT memory, checked FROM memories JOIN results USING (name) WHERE name = ?"
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS origin (description TEXT);
CREATE TABLE IF NOT EXISTS results (name BLOB PRIMARY KEY, result BLOB, checked BLOB);
CREATE TABLE IF NOT EXISTS memories (name BLOB PRIMARY KEY, memory BLOB);
CREATE TABLE IF NOT EXISTS scanned (name BLOB PRIMARY KEY, time REAL);
"""

log = logging.getLogger(__name__)


class _Written(NamedTuple):
    revision: object
    at: float
    # When what was written was last known to hold.
    checked: float


class Store:
    """The file of a daemon, or of one shard."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._settings = settings
        self._file = folder / self._file_name()
        self._lock = threading.Lock()
        self._written: dict[str, _Written] = {}
        self._names: set[str] = set()
        self._has_complained = False
        self._database: sqlite3.Connection | None = None
        for is_second_try in (False, True):
            with self._tolerating_faults():
                if is_second_try:
                    self._delete()
                self._database = self._open()
                break

    def results(self) -> list[TableResult]:
        """Each table's last findings. It is pending, since this process has not read it."""
        results = []
        with self._tolerating_faults():
            for (data,) in self._run("SELECT result FROM results"):
                table, findings, last_success, gone_since = decode(data)
                policy = self._settings.policy_for(table.full_name)
                times = {"last_success": last_success, "gone_since": gone_since}
                results.append(TableResult(table, policy, "pending", findings=findings, **times))
        self._names = {result.name for result in results}
        return results

    def memory(self, name: str) -> Memory | None:
        with self._tolerating_faults():
            rows = self._memories(name)
            if rows:
                data, checked = max(rows, key=lambda row: decode(row[1]) if row[1] else 0)
                memory: Memory = decode(data)
                return memory.checked_at(decode(checked)) if checked else memory
        return None

    def save(self, result: TableResult, scanner: TableScanner | None, now: float) -> None:
        name, memory = result.name, scanner.memory if scanner else None
        with self._tolerating_faults():
            written = self._written.pop(name, None)
            if scanner and memory:
                checked = memory.settled.checked if memory.settled else now
                if written and written.revision is scanner.revision:
                    written = written._replace(checked=checked)
                elif not written or now - written.at >= REWRITE_AFTER:
                    self._run("REPLACE INTO memories VALUES (?, ?)", _key(name), encode(memory))
                    written = _Written(scanner.revision, now, checked)
            record = encode((result.table, list(result.findings), result.last_success, result.gone_since))
            self._run("REPLACE INTO results VALUES (?, ?, ?)", _key(name), record, written and encode(written.checked))
            self._names.add(name)
            if written:
                self._written[name] = written

    def keep_only(self, names: Collection[str]) -> None:
        with self._tolerating_faults():
            for name in self._names.difference(names):
                self._names.discard(name)
                self._written.pop(name, None)
                self._run("DELETE FROM memories WHERE name = ?", _key(name))
                self._run("DELETE FROM results WHERE name = ?", _key(name))

    def close(self) -> None:
        with self._lock, self._tolerating_faults():
            database, self._database = self._database, None
            if database:
                database.close()

    def _file_name(self) -> str:
        return f"warehouse-monitor-{self._settings.scan.shard}.sqlite"

    def _memories(self, name: str) -> list[tuple[bytes, ...]]:
        return self._run(_MEMORY, _key(name))

    def _open(self) -> sqlite3.Connection:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its side files the mode of this one.
        self._file.touch(mode=0o600)
        self._file.chmod(0o600)
        origin = _origin(self._settings)
        database = sqlite3.connect(self._file, isolation_level=None, check_same_thread=False)
        try:
            database.executescript(_SCHEMA)
            if database.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
                raise sqlite3.DatabaseError("it is damaged")
            database.execute("INSERT INTO origin SELECT ? WHERE NOT EXISTS (SELECT * FROM origin)", (origin,))
            if not _is_from(database, origin):
                raise sqlite3.DatabaseError("it was written by another version, or for another Metastore or user")
        except sqlite3.Error:
            database.close()
            raise
        return database

    def _delete(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self._file}{suffix}").unlink(missing_ok=True)

    def _run(self, statement: str, *parameters: object) -> list[tuple[bytes, ...]]:
        with self._lock:
            return self._database.execute(statement, parameters).fetchall() if self._database else []

    @contextmanager
    def _tolerating_faults(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Bytes that are not ours can fail to decode in any way.
            if not self._has_complained:
                self._has_complained = True
                log.warning("cannot use the cache %s, which can cost a cold scan: %s", self._file, error)


class CommandStore(Store):
    """The file that commands share. It also reads the daemons' files in the folder, and never writes to those."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        super().__init__(folder, settings)
        self._daemons = list(_daemons_in(folder, _origin(settings)))
        self._last_scan = 0.0

    def results(self) -> list[TableResult]:
        return []

    def save(self, result: TableResult, scanner: TableScanner | None, now: float) -> None:
        if scanner and scanner.memory and result.status != "failed":
            self._last_scan = now
            with self._tolerating_faults():
                self._run("REPLACE INTO scanned VALUES (?, ?)", _key(result.name), now)
            super().save(replace(result, findings=()), scanner, now)

    def keep_only(self, names: Collection[str]) -> None:
        """The other tables may be another command's."""

    def close(self) -> None:
        with self._tolerating_faults():
            for table in ("memories", "results", "scanned"):
                query = f"DELETE FROM {table} WHERE name IN (SELECT name FROM scanned WHERE time < ?)"
                self._run(query, self._last_scan - COMMANDS_KEEP_FOR)
        with self._lock:
            while self._daemons:
                self._daemons.pop().close()
        super().close()

    def _file_name(self) -> str:
        """Commands for different Metastores or users must not take turns to discard each other's file."""
        digest = hashlib.sha256(_reader(self._settings).encode(errors="surrogateescape")).hexdigest()
        return f"commands-{digest[:12]}.sqlite"

    def _memories(self, name: str) -> list[tuple[bytes, ...]]:
        rows = super()._memories(name)
        with self._lock:
            for database in self._daemons:
                with suppress(sqlite3.Error):
                    rows += database.execute(_MEMORY, (_key(name),)).fetchall()
        return rows


def _daemons_in(folder: Path, origin: str) -> Iterator[sqlite3.Connection]:
    """Their files, opened for reading, if they hold what this process would have made."""
    for file in folder.absolute().glob("warehouse-monitor-*.sqlite"):
        with suppress(sqlite3.Error), ExitStack() as unless_usable:
            database = sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True, check_same_thread=False)
            unless_usable.callback(database.close)
            if _is_from(database, origin):
                unless_usable.pop_all()
                yield database


def _origin(settings: Settings) -> str:
    return f"{code_version()} {_reader(settings)}"


def _reader(settings: Settings) -> str:
    """Whom it asks, and as whom. Another user may be allowed to see other directories."""
    user = settings.kerberos.principal or os.environ.get("HADOOP_USER_NAME")
    return f"{sorted(settings.metastore.uris)} {settings.metastore.catalog} {user!r}"


def _is_from(database: sqlite3.Connection, origin: str) -> bool:
    return database.execute("SELECT description FROM origin").fetchall() == [(origin,)]


def _key(name: str) -> bytes:
    """SQLite refuses text that is not valid Unicode, and a directory's name can be any bytes."""
    return name.encode(errors="surrogateescape")
