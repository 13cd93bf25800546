"""What history says has changed since some time. Its JSON is that of `monitor changes` and of /api/v1/changes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import AwareDatetime, BaseModel

from monitor.audit.known import BY_NAME
from monitor.config.globs import Globs
from monitor.config.values import parse_duration
from monitor.history.database import Database
from monitor.history.file import FAULTS
from monitor.history.record import Episode, Record
from monitor.judge.checks.base import Reason
from monitor.model.errors import ReadError, UsageError
from monitor.model.location import Location
from monitor.model.text import DAY, duration, printable

_REASONS = {(check.name, reason.name): reason for check in BY_NAME.values() for reason in check.reasons}


class ChangeRow(BaseModel):
    time: AwareDatetime
    table: str
    kind: str
    summary: str


class Incident(BaseModel):
    """One table's findings that hide or spoil data, for as long as any of them was open."""

    table: str
    severity: str
    checks: list[str]
    summary: str
    opened: AwareDatetime
    closed: AwareDatetime | None
    seconds: int


class TableRow(BaseModel):
    name: str
    labels: dict[str, str]
    files: int
    bytes: int
    files_added: int
    bytes_added: int
    # Days are in UTC. One is on time if no finding said that data was late.
    days_watched: int
    days_on_time: int


class Changes(BaseModel):
    schema_version: Literal[1] = 1
    since: AwareDatetime
    as_of: AwareDatetime
    changes: list[ChangeRow]
    incidents: list[Incident]
    tables: list[TableRow]


class Query(NamedTuple):
    since: float
    targets: Sequence[str] = ()
    labels: Sequence[str] = ()

    @classmethod
    def parse(cls, since: str, targets: Sequence[str], labels: Sequence[str], now: float) -> Self:
        if bad := [label for label in labels if "=" not in label[1:]]:
            raise UsageError(f"the label {bad[0]!r} needs a name and a value, like team=ingest")
        try:
            return cls(now - parse_duration(since), targets, labels)
        except ValueError as error:
            try:
                return cls(datetime.fromisoformat(since).timestamp(), targets, labels)
            except (ValueError, OverflowError):
                raise UsageError(f"since: {error}; a time such as 2026-05-01 18:00 also works") from None

    def chosen(self, records: Mapping[str, Record]) -> dict[str, Record]:
        globs = Globs(target for target in self.targets if "/" not in target)
        paths = [Location.parse(target).path for target in self.targets if "/" in target]

        def is_targeted(name: str, location: Location | None) -> bool:
            lies_under = location and any(
                location.relative_to(location._replace(path=path)) is not None for path in paths
            )
            return bool(not self.targets or printable(name) in self.targets or globs.matching(name) or lies_under)

        return {
            name: each
            for name, each in records.items()
            if is_targeted(name, each.table.location) and self._has_labels(each)
        }

    def _has_labels(self, record: Record) -> bool:
        """A label that is asked for twice may have either value."""
        has = {name for name, value in record.labels.items() if f"{name}={value}" in self.labels}
        return has == {label.partition("=")[0] for label in self.labels}


def read(files: Sequence[Path], query: Query, now: float) -> Changes:
    parts = []
    for file in files:
        try:
            with closing(Database(file, "ro")) as database:
                parts.append(_read(database, query, now))
        except FAULTS as error:
            raise ReadError(f"cannot read the history in {file}: {error}") from None
    return merged(parts)


def last_seen(file: Path, target: str) -> float | None:
    """None if the file does not know the table, or cannot be read."""
    with suppress(*FAULTS), closing(Database(file, "ro")) as database:
        return max((each.seen_at for each in Query(0, [target]).chosen(database.records()).values()), default=None)
    return None


def merged(parts: Sequence[Changes]) -> Changes:
    """Of several shards. Newest first."""
    changes = {(each.time, each.table, each.summary): each for part in parts for each in part.changes}
    tables = {each.name: each for part in parts for each in part.tables}
    return Changes(
        since=parts[0].since,
        as_of=parts[0].as_of,
        changes=sorted(changes.values(), key=lambda each: each.time, reverse=True),
        incidents=sorted(
            (each for part in parts for each in part.incidents), key=lambda each: each.opened, reverse=True
        ),
        tables=[tables[name] for name in sorted(tables)],
    )


def _read(database: Database, query: Query, now: float) -> Changes:
    since = query.since
    records = {name: each for name, each in query.chosen(database.records()).items() if each.seen_at + DAY >= since}
    only = next(iter(records)) if len(records) == 1 else None
    changes = [
        ChangeRow(time=_time(change.time), table=printable(name), kind=change.kind, summary=change.summary)
        for name, change in database.changes(since, only)
        if name in records
    ]
    episodes, days = defaultdict(list), defaultdict(list)
    for name, episode in database.episodes(since, only):
        if name in records:
            episodes[name].append(episode)
            changes += _opening_and_closing(printable(name), episode, since)
    for name, *totals in database.days(since, only):
        days[name].append(totals)
    incidents = [each for name, own in episodes.items() for each in _incidents(printable(name), own, now)]
    tables = [_table_row(record, days[name], episodes[name], now) for name, record in records.items()]
    return Changes(since=_time(since), as_of=_time(now), changes=changes, incidents=incidents, tables=tables)


def _opening_and_closing(table: str, episode: Episode, since: float) -> Iterator[ChangeRow]:
    name = f"{episode.check}/{episode.reason}"
    if episode.opened >= since:
        summary = f"{episode.severity} {name}: {_summary(episode)}"
        yield ChangeRow(time=_time(episode.opened), table=table, kind="finding-opened", summary=summary)
    if episode.closed:
        summary = f"{name} ended after {duration(episode.closed - episode.opened)}"
        yield ChangeRow(time=_time(episode.closed), table=table, kind="finding-closed", summary=summary)


def _incidents(table: str, episodes: Sequence[Episode], now: float) -> Iterator[Incident]:
    groups: list[list[Episode]] = []
    end = 0.0
    for episode in sorted((each for each in episodes if _reason(each).route == "page"), key=lambda each: each.opened):
        if episode.opened > end:
            groups.append([])
        groups[-1].append(episode)
        end = max(end, episode.closed or now)
    for group in groups:
        # What is still wrong speaks for it, so that a loss that has been mended is not shown as open.
        speaking = [each for each in group if not each.closed] or group
        lead = next((each for each in speaking if each.severity == "critical"), speaking[0])
        end = max(each.closed or now for each in group)
        yield Incident(
            table=table,
            severity=lead.severity,
            checks=list(dict.fromkeys(each.check for each in (lead, *group))),
            summary=_summary(lead),
            opened=_time(group[0].opened),
            closed=_time(end) if all(each.closed for each in group) else None,
            seconds=round(end - group[0].opened),
        )


def _table_row(record: Record, days: Sequence[Sequence[int]], episodes: Sequence[Episode], now: float) -> TableRow:
    late = [(each.opened // DAY, (each.closed or now) // DAY) for each in episodes if _reason(each).lack == "late"]
    _, files, size = min(days, key=lambda each: each[0], default=(0, record.files, record.size))
    return TableRow(
        name=printable(record.table.full_name),
        labels={name: printable(value) for name, value in record.labels.items()},
        files=record.files,
        bytes=record.size,
        files_added=record.files - files,
        bytes_added=record.size - size,
        days_watched=len(days),
        days_on_time=sum(not any(first <= day <= last for first, last in late) for day, _, _ in days),
    )


def _reason(episode: Episode) -> Reason:
    return _REASONS.get((episode.check, episode.reason)) or Reason(episode.reason, {}, "ticket")


def _summary(episode: Episode) -> str:
    return "; ".join(filter(None, (episode.message, episode.preceded_by)))


def _time(timestamp: float) -> datetime:
    return datetime.fromtimestamp(int(timestamp), UTC)
