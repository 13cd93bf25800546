"""The findings that only history can make."""

from collections.abc import Iterator
from datetime import tzinfo

from monitor.history.database import Database
from monitor.history.differences import naming, types_of
from monitor.history.holdings import size_of
from monitor.history.record import Loss
from monitor.history.way_back import WayBack
from monitor.judge.checks import data_loss, schema_change
from monitor.model import text
from monitor.model.findings import Finding
from monitor.model.tables import Table

# Longer commands than this are left to the evidence, which the page and the JSON show.
MAX_ADVISED_COMMANDS = 1000
# A long loss names only its newest partitions.
MAX_NAMED_PARTITIONS = 400
_RUN, _SEE_THE_PAGE = " To restore it, run: ", " The table's page has the commands that restore it."
_WHAT = {
    "emptied": "it was emptied",
    "mostly-gone": "most of its data went",
    "periods-removed": "data was removed",
    "overwritten": "data was overwritten with almost nothing",
    "unusual-cut": "more was removed than its retention or its habit explains",
    "dropped": "it was dropped from the Metastore, and its files are still there",
}


def is_remembered(finding: Finding) -> bool:
    return finding.evidence.get("source") == "history"


def restore_commands(finding: Finding) -> list[str]:
    commands = finding.evidence.get("restore")
    return commands if isinstance(commands, list) else []


def lost_paths(finding: Finding) -> list[str]:
    paths = finding.evidence.get("lost_paths")
    return paths if isinstance(paths, list) else []


def without_commands(advice: str) -> str:
    """For an output that shows the commands that restore a loss by themselves."""
    return advice.partition(_RUN)[0].removesuffix(_SEE_THE_PAGE)


def amount_of(loss: Loss, names_one: bool = True) -> str:
    """A finding names a single partition by itself."""
    lost = loss.partitions
    files = text.count(sum(each.files for each in lost.values()), "file")
    places = f", in {naming(lost)}" if len(lost) > 1 or (names_one and all(lost)) else ""
    return f"{text.size(size_of(lost))} of {text.size(loss.table_size)}, in {files}{places}"


def of_loss(loss: Loss, table: Table, has_left: bool, way_back: WayBack, acceptance: str, zone: tzinfo) -> Finding:
    lost = loss.partitions
    size, files = size_of(lost), sum(each.files for each in lost.values())
    what = "it is gone, with its data" if has_left and loss.reason == "emptied" else _WHAT[loss.reason]
    when = f"between {text.moment(loss.seen_at, zone)} and {text.moment(loss.lost_at, zone)} {zone}"
    advice = f"{way_back.summary} If it was meant, accept it with `{acceptance}`."
    if way_back.commands:
        script = " && ".join(way_back.commands)
        fits = len(script) <= MAX_ADVISED_COMMANDS
        advice += f"{_RUN}{script}" if fits else _SEE_THE_PAGE
    evidence = {
        "source": "history",
        "lost_at": loss.lost_at,
        "last_seen": loss.seen_at,
        "lost_bytes": size,
        "lost_files": files,
        "lost_partitions": sum(map(bool, lost)),
        "lost_paths": sorted(filter(None, lost))[-MAX_NAMED_PARTITIONS:],
        "location": str(table.location),
        "restore": list(way_back.commands),
        "trash_until": way_back.trash_until,
    }
    partition = next(iter(lost)) or None if len(lost) == 1 else None
    message = f"{what} {when}: {amount_of(loss, names_one=False)}"
    severity = data_loss.severity_of(loss.reason)
    return Finding(data_loss.CHECK.name, loss.reason, severity, partition, message, advice, evidence)


def of_columns(database: Database, table: Table, since: float, acceptance: str, zone: tzinfo) -> Iterator[Finding]:
    """Each column that was dropped or changed its type after `since`, and is not as it first was again."""
    current = {text.printable(f"{name} {kind}") for name, kind in types_of(table).items()}
    columns = set()
    for change in database.changes_of(table.full_name, [each.name for each in schema_change.CHECK.reasons], since):
        column = (change.subject or "").rpartition(" ")[0]
        if change.time > since and column not in columns and change.subject not in current:
            message = f"{change.summary} at {text.moment(change.time, zone)} {zone}"
            advice = f"{schema_change.ADVICE} If it was meant, accept it with `{acceptance}`."
            evidence = {"source": "history", "column": column, "changed_at": change.time}
            yield Finding(schema_change.CHECK.name, change.kind, "warning", None, message, advice, evidence)
        columns.add(column)
