"""Reads and writes one history file."""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from monitor.history import schema
from monitor.history.holdings import Held, Holdings
from monitor.history.record import Change, Episode, Loss, Record
from monitor.history.schema import key, name_of
from monitor.model.text import DAY, printable

KEPT_FOR = 90 * DAY
# For each table: changes of one kind, so that hourly retention cannot push out a dropped column, and closed episodes.
MAX_ENTRIES = 200
MAX_SUMMARY = 500
MAX_BYTES = 2 << 30
_ID = "(SELECT id FROM tables WHERE name = ?)"
_EPISODE = "check_name, reason, severity, message, opened, closed, preceded_by"


class DamagedError(sqlite3.DatabaseError):
    pass


class Database:
    """`with database.connection:` makes one transaction."""

    def __init__(self, file: Path, mode: str = "rw") -> None:
        self.file = file
        self.connection = sqlite3.connect(f"{file.absolute().as_uri()}?mode={mode}", uri=True, check_same_thread=False)
        try:
            [(self.version,)] = self._run("PRAGMA user_version")
            if self.version > schema.VERSION:
                raise sqlite3.NotSupportedError(
                    f"a newer version of the monitor wrote it (schema {self.version}; this one knows {schema.VERSION})"
                )
        except sqlite3.Error:
            self.close()
            raise

    def prepare(self) -> None:
        """Check the file, and bring it up to this version, for the process that will write it."""
        if self._run("PRAGMA quick_check(1)") != [("ok",)]:
            raise DamagedError("it is damaged")
        [(page_size,)] = self._run("PRAGMA page_size")
        self.connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
            f"PRAGMA journal_size_limit = {4 << 20}; PRAGMA max_page_count = {MAX_BYTES // page_size};"
        )
        for version in range(self.version, schema.VERSION):
            self.connection.executescript(
                f"BEGIN; {schema.MIGRATIONS[version]} PRAGMA user_version = {version + 1}; COMMIT;"
            )

    def close(self) -> None:
        self.connection.close()

    def records(self) -> dict[str, Record]:
        rows = self._run(f"SELECT name, {', '.join(schema.RECORD_COLUMNS)} FROM tables")
        return {name_of(row[0]): schema.record_from(row[1:]) for row in rows}

    def save_record(self, record: Record, counts_for_the_day: bool = True) -> None:
        """The first record of each day also gives that day's totals."""
        name, columns = key(record.table.full_name), schema.RECORD_COLUMNS
        self._run(
            f"INSERT INTO tables (name, {', '.join(columns)}) VALUES (?{', ?' * len(columns)}) "
            f"ON CONFLICT (name) DO UPDATE SET {', '.join(f'{each} = excluded.{each}' for each in columns)}",
            name,
            *schema.record_row(record),
        )
        if counts_for_the_day:
            totals = record.seen_at // DAY, record.files, record.size
            self._run(f"INSERT OR IGNORE INTO days VALUES ({_ID}, ?, ?, ?)", name, *totals)

    def holdings(self, table: str) -> dict[str, Held]:
        rows = self._run(f"SELECT * FROM partitions WHERE table_id = {_ID}", key(table))
        return {name_of(path): schema.held_from(row) for _, path, *row in rows}

    def save_holdings(self, table: str, changed: Holdings, removed: Iterable[str] = ()) -> None:
        [(own,)] = self._run(f"SELECT {_ID}", key(table))
        paths = ((own, key(path)) for path in removed)
        self.connection.executemany("DELETE FROM partitions WHERE table_id = ? AND path = ?", paths)
        rows = ((own, key(path), *schema.held_row(held)) for path, held in changed.items())
        self.connection.executemany(f"REPLACE INTO partitions VALUES (?, ?{', ?' * len(Held._fields)})", rows)

    def holders_of(self, path: str, held: Held) -> list[tuple[str, float]]:
        """The tables that have a partition of this name with the same files, and when each appeared.

        That is zero for one that was there when history began.
        """
        query = (
            "SELECT name, first_seen * is_new FROM tables CROSS JOIN partitions AS held ON id = table_id AND path = ? "
            "WHERE held.files = ? AND held.size = ? AND last_write = ?"
        )
        rows = self._run(query, key(path), held.files, held.size, held.last_write)
        return [(name_of(name), appeared) for name, appeared in rows]

    def losses(self, table: str) -> list[Loss]:
        rows = self._run(f"SELECT * FROM losses WHERE table_id = {_ID} ORDER BY lost_at", key(table))
        return [schema.loss_from(row[1:]) for row in rows]

    def save_losses(self, table: str, losses: Sequence[Loss]) -> None:
        self._run(f"DELETE FROM losses WHERE table_id = {_ID}", key(table))
        for loss in losses[-MAX_ENTRIES:]:
            self._run(f"INSERT INTO losses VALUES ({_ID}, ?, ?, ?, ?, ?, ?)", key(table), *schema.loss_row(loss))

    def accepted_at(self, table: str) -> float:
        return float(self._run("SELECT total(accepted_at) FROM tables WHERE name = ?", key(table))[0][0])

    def accept(self, table: str, until: float) -> None:
        self._run("UPDATE tables SET accepted_at = max(accepted_at, ?) WHERE name = ?", until, key(table))

    def add_changes(self, table: str, changes: Iterable[Change]) -> None:
        for time, kind, summary, subject in changes:
            words = printable(summary)[:MAX_SUMMARY], subject and printable(subject)
            self._run(f"INSERT INTO changes VALUES ({_ID}, ?, ?, ?, ?)", key(table), time, kind, *words)

    def changes_of(self, table: str, kinds: Collection[str], since: float) -> list[Change]:
        query = (
            f"SELECT time, kind, summary, subject FROM changes WHERE table_id = {_ID} AND time >= ? "
            f"AND kind IN ({', '.join('?' * len(kinds))}) ORDER BY time, rowid"
        )
        return list(map(Change._make, self._run(query, key(table), since, *kinds)))

    def changes(self, since: float, table: str | None = None) -> list[tuple[str, Change]]:
        query = "SELECT name, time, kind, summary, subject FROM changes JOIN tables ON id = table_id WHERE time >= ?"
        return [(name_of(row[0]), Change._make(row[1:])) for row in self._of(table, query, since)]

    def open_episodes(self, table: str) -> list[Episode]:
        rows = self._run(f"SELECT {_EPISODE} FROM episodes WHERE table_id = {_ID} AND closed IS NULL", key(table))
        return list(map(Episode._make, rows))

    def save_episode(self, table: str, episode: Episode) -> None:
        """It replaces the open one of its reason."""
        same = f"table_id = {_ID} AND closed IS NULL AND check_name = ? AND reason = ?"
        self._run(f"DELETE FROM episodes WHERE {same}", key(table), episode.check, episode.reason)
        episode = episode._replace(message=printable(episode.message)[:MAX_SUMMARY])
        self._run(f"INSERT INTO episodes VALUES ({_ID}, ?, ?, ?, ?, ?, ?, ?)", key(table), *episode)

    def episodes(self, since: float, table: str | None = None) -> list[tuple[str, Episode]]:
        query = (
            f"SELECT name, {_EPISODE} FROM episodes JOIN tables ON id = table_id WHERE (closed IS NULL OR closed >= ?)"
        )
        return [(name_of(row[0]), Episode._make(row[1:])) for row in self._of(table, query, since)]

    def days(self, since: float, table: str | None = None) -> list[tuple[str, int, int, int]]:
        """Each table's name, day, files and bytes."""
        query = "SELECT name, day, days.files, days.size FROM tables CROSS JOIN days ON id = table_id WHERE day >= ?"
        return [(name_of(name), day, files, size) for name, day, files, size in self._of(table, query, since // DAY)]

    def prune(self, now: float) -> list[str]:
        """Returns the tables that were forgotten."""
        oldest = now - KEPT_FOR
        forgotten = [name_of(name) for (name,) in self._run("SELECT name FROM tables WHERE seen_at < ?", oldest)]
        self._run("DELETE FROM tables WHERE seen_at < ?", oldest)
        self._run("DELETE FROM days WHERE day < ?", oldest // DAY)
        for table, group, time in (("changes", "kind", "time"), ("episodes", "check_name", "closed")):
            places = f"SELECT rowid, row_number() OVER (PARTITION BY table_id, {group} ORDER BY {time} DESC) AS place"
            surplus = f"SELECT rowid FROM ({places} FROM {table} WHERE {time} NOT NULL) WHERE place > {MAX_ENTRIES}"
            self._run(f"DELETE FROM {table} WHERE {time} < ? OR rowid IN ({surplus})", oldest)
        return forgotten

    def _of(self, table: str | None, query: str, since: float) -> list[Any]:
        """The rows of one table, or of all."""
        return self._run(query, since) if table is None else self._run(f"{query} AND name = ?", since, key(table))

    def _run(self, statement: str, *parameters: object) -> list[Any]:
        return self.connection.execute(statement, parameters).fetchall()
