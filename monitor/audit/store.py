"""`--cache-dir`: what the daemon knows of each table, kept across restarts. A fault here costs only a cold scan."""

import logging
import sqlite3
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from monitor.audit.encoding import code_version, decode, encode
from monitor.audit.snapshot import TableResult
from monitor.config.settings import Settings
from monitor.model.text import MINUTE
from monitor.scan.scanner import Memory, TableScanner

# An older copy is as true as a new one, and only spares fewer calls. So a busy table is not written after every scan.
REWRITE_AFTER = 10 * MINUTE
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS origin (description TEXT);
CREATE TABLE IF NOT EXISTS results (name BLOB PRIMARY KEY, result BLOB, checked BLOB);
CREATE TABLE IF NOT EXISTS memories (name BLOB PRIMARY KEY, memory BLOB);
"""

log = logging.getLogger(__name__)


class _Written(NamedTuple):
    revision: object
    at: float
    # When what was written was last known to hold.
    checked: float


class Store:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self._settings = settings
        self._file = folder / f"warehouse-monitor-{settings.scan.shard}.sqlite"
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
            query = "SELECT memory, checked FROM memories JOIN results USING (name) WHERE name = ?"
            for data, checked in self._run(query, _key(name)):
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

    def _open(self) -> sqlite3.Connection:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its side files the mode of this one.
        self._file.touch(mode=0o600)
        self._file.chmod(0o600)
        origin = f"{code_version()} {sorted(self._settings.metastore.uris)} {self._settings.metastore.catalog}"
        database = sqlite3.connect(self._file, isolation_level=None, check_same_thread=False)
        try:
            database.executescript(_SCHEMA)
            if database.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
                raise sqlite3.DatabaseError("it is damaged")
            found = database.execute("SELECT description FROM origin").fetchall()
            if not found:
                database.execute("INSERT INTO origin VALUES (?)", (origin,))
            elif found != [(origin,)]:
                raise sqlite3.DatabaseError("it was written by another version, or for another Metastore")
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


def _key(name: str) -> bytes:
    """SQLite refuses text that is not valid Unicode, and a directory's name can be any bytes."""
    return name.encode(errors="surrogateescape")
