"""The history file's tables, and how records are spelled in them.

Names are BLOBs, because SQLite refuses text that is not valid Unicode, and a directory's name can be any bytes.
"""

import json
from typing import Any

from monitor.history.holdings import Held
from monitor.history.record import Cut, Dip, Loss, Overwrite, Record
from monitor.model.job import Failure, Job
from monitor.model.location import Location
from monitor.model.tables import Column, Table

# Each script takes the file from the version that is its position to the next. A released one never changes.
MIGRATIONS = (
    """
    CREATE TABLE tables (
        id INTEGER PRIMARY KEY, name BLOB NOT NULL UNIQUE, accepted_at REAL NOT NULL DEFAULT 0,
        definition TEXT, source TEXT, first_seen REAL, seen_at REAL, labels TEXT, files INTEGER, size INTEGER,
        writer TEXT, is_stream INTEGER, is_dormant INTEGER, is_new INTEGER, missing_since REAL, dropped_at REAL,
        habits TEXT
    );
    CREATE TABLE partitions (
        table_id INTEGER REFERENCES tables ON DELETE CASCADE, path BLOB,
        files INTEGER, size INTEGER, first_write REAL, last_write REAL, period_start REAL, period_end REAL,
        codec TEXT, is_registered INTEGER, location BLOB,
        PRIMARY KEY (table_id, path)
    ) WITHOUT ROWID;
    CREATE TABLE losses (
        table_id INTEGER REFERENCES tables ON DELETE CASCADE,
        reason TEXT, seen_at REAL, lost_at REAL, reported_at REAL, partitions TEXT, table_size INTEGER
    );
    CREATE INDEX losses_of_table ON losses (table_id);
    CREATE TABLE changes (
        table_id INTEGER REFERENCES tables ON DELETE CASCADE, time REAL, kind TEXT, summary TEXT, subject TEXT
    );
    CREATE INDEX changes_of_table ON changes (table_id, kind, time);
    CREATE TABLE episodes (
        table_id INTEGER REFERENCES tables ON DELETE CASCADE,
        check_name TEXT, reason TEXT, severity TEXT, message TEXT, opened REAL, closed REAL, preceded_by TEXT
    );
    CREATE INDEX episodes_of_table ON episodes (table_id, opened);
    CREATE TABLE days (
        table_id INTEGER REFERENCES tables ON DELETE CASCADE, day INTEGER, files INTEGER, size INTEGER,
        PRIMARY KEY (table_id, day)
    ) WITHOUT ROWID;
    """,
    "ALTER TABLE tables ADD COLUMN job TEXT NOT NULL DEFAULT 'null';",
)
VERSION = len(MIGRATIONS)
_PLAIN = ("source", "first_seen", "seen_at", "files", "size", "writer", "missing_since", "dropped_at")
_FLAGS = ("is_stream", "is_dormant", "is_new")
RECORD_COLUMNS = ("definition", "labels", "habits", "job", *_PLAIN, *_FLAGS)
_TABLE_FIELDS = ("database", "name", "format", "writer_options", "file_format", "codec", "origin", "owner", "labels")
_JOB_FIELDS = ("id", "name", "state", "url", "seen", "started", "since", "application", "may_return")


def key(name: str) -> bytes:
    return name.encode(errors="surrogateescape")


def name_of(stored: bytes) -> str:
    return stored.decode(errors="surrogateescape")


def record_row(record: Record) -> tuple[object, ...]:
    habits = {"cuts": record.cuts, "dips": record.dips, "overwrites": record.overwrites, "clearings": record.clearings}
    documents = map(json.dumps, (_definition(record.table), record.labels, habits, _job_fields(record.job)))
    return (*documents, *(getattr(record, name) for name in (*_PLAIN, *_FLAGS)))


def record_from(row: tuple[Any, ...]) -> Record:
    columns = dict(zip(RECORD_COLUMNS, row, strict=True))
    columns |= {name: bool(columns[name]) for name in _FLAGS}
    habits = json.loads(columns["habits"])
    return Record(
        table=_table_from(json.loads(columns["definition"])),
        labels=json.loads(columns["labels"]),
        job=_job_from(json.loads(columns["job"])),
        cuts=tuple(Cut(*each) for each in habits["cuts"]),
        dips=tuple(map(Dip._make, habits["dips"])),
        overwrites=tuple(map(Overwrite._make, habits["overwrites"])),
        clearings=tuple(habits.get("clearings", ())),
        **{name: columns[name] for name in (*_PLAIN, *_FLAGS)},
    )


def held_row(held: Held) -> tuple[object, ...]:
    return (*held[:-1], held.location and key(held.location))


def held_from(row: list[Any]) -> Held:
    return Held._make([*row[:-1], row[-1] and name_of(row[-1])])


def loss_row(loss: Loss) -> tuple[object, ...]:
    return loss.reason, loss.seen_at, loss.lost_at, loss.reported_at, json.dumps(loss.partitions), loss.table_size


def loss_from(row: tuple[Any, ...]) -> Loss:
    reason, seen_at, lost_at, reported_at, partitions, table_size = row
    holdings = {path: Held._make(held) for path, held in json.loads(partitions).items()}
    return Loss(reason, seen_at, lost_at, reported_at, holdings, table_size)


def _job_fields(job: Job | None) -> dict[str, object] | None:
    """Who it is and how it ended. The rest holds only while it runs, and is asked again."""
    return {name: getattr(job, name) for name in _JOB_FIELDS} | {"failures": job.failures[:1]} if job else None


def _job_from(saved: dict[str, Any] | None) -> Job | None:
    if not saved:
        return None
    return Job(failures=tuple(map(Failure._make, saved["failures"])), **{name: saved[name] for name in _JOB_FIELDS})


def _definition(table: Table) -> dict[str, object]:
    fields = (*_TABLE_FIELDS, "location", "resolved", "columns", "partition_keys", "priority")
    return {name: getattr(table, name) for name in fields}


def _table_from(saved: dict[str, Any]) -> Table:
    keys = saved["partition_keys"]
    return Table(
        location=saved["location"] and Location._make(saved["location"]),
        resolved=saved["resolved"] and Location._make(saved["resolved"]),
        priority=saved.get("priority", ""),
        columns=tuple(map(Column._make, saved["columns"])),
        partition_keys=None if keys is None else tuple(map(Column._make, keys)),
        **{name: saved[name] for name in _TABLE_FIELDS},
    )
