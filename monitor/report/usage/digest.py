"""The wording that the terminal and the HTML page share."""

from typing import NamedTuple

from monitor.judge.fixes import trash
from monitor.model import text
from monitor.report.usage.document import Record
from monitor.usage.groups import NO_TEAM, OUTSIDE, UNKNOWN

TITLES = {
    "database": "Database",
    "directory": "Directory",
    "owner": "HDFS owner",
    "team": "Team",
    "table": "Table",
    "table_owner": "Table owner",
}
NEARLY_FULL = 0.9
SOON_DAYS = 7
NAMED_MOVES = 5
TRASH_NOTE = (
    f"{trash.NOTE} Until then the objects stay in the NameNode, and what a snapshot holds stays until the snapshot is "
    "deleted."
)
WITHHELD = "Withheld, because it is in use or could not be checked"


class Limit(NamedTuple):
    name: str
    used: str
    share: float
    left: str
    days: str
    days_left: float | None
    is_urgent: bool


def headline(document: Record) -> str:
    total = document["total"]
    blocks = "" if total["blocks"] is None else f", {text.count(total['blocks'], 'block')}"
    parts = f"{text.count(total['files'], 'file')} and {total['directories']:,} directories"
    return f"{text.count(total['inodes'], 'object')}: {parts}{blocks}, {text.size(total['bytes'])}"


def remarks(document: Record) -> list[str]:
    """The lines under the headline."""
    lines = []
    if growth := document["total"]["growth"]:
        pace = f", or {growth['inodes_per_day']:+,.0f} a day" if document["baseline"]["days"] >= 1 else ""
        lines.append(f"{growth['inodes']:+,} objects since {moment(document['baseline']['as_of'])}{pace}")
    for move in document["moves"][:NAMED_MOVES]:
        what = f"from {TITLES[move['grouping']].lower()} {move['before']} to {move['after']}"
        lines.append(f"{move['table']} moved {what}, with {text.count(move['inodes'], 'object')}")
    if (more := len(document["moves"]) - NAMED_MOVES) > 0:
        lines.append(f"{text.count(more, 'more move')}; --output json has them all")
    if (kept := document["only_in_snapshots"]) and kept["inodes"]:
        lines.append(f"Snapshots keep {kept['inodes']:,} more that were deleted, with {text.size(kept['bytes'])}")
    return lines


def reclaim_line(document: Record) -> str:
    inodes, size = (sum(row[name] for row in document["reclaimable"]) for name in ("inodes", "bytes"))
    if not inodes:
        return "Nothing was found to reclaim"
    return f"Up to {text.count(inodes, 'object')} ({share(inodes, document)}) and {text.size(size)} can be reclaimed"


def groups(document: Record) -> dict[str, list[Record]]:
    """Those that tell the reader something."""
    return {
        grouping: rows
        for grouping, rows in ((name, document["groups"][name]) for name in TITLES)
        if any(row["name"] not in (OUTSIDE, NO_TEAM, UNKNOWN) for row in rows)
    }


def changes_shown(rows: list[Record]) -> list[str]:
    """The columns that a baseline adds to a group."""
    has_moves = any(row.get("moved") and row["moved"]["inodes"] for row in rows)
    return ["growth", "moved"] if has_moves else ["growth"] if rows[0]["growth"] else []


def limits(document: Record) -> list[Limit]:
    """A row for each name quota, each space quota and the object limit. The urgent ones come first."""
    rows = []
    if limit := document["object_limit"]:
        rows.append(_limit("usage.object_limit", limit["inodes"], limit["limit"], limit["days_left"], in_bytes=False))
    for quota in document["quotas"]:
        if quota["inode_quota"] is not None:
            rows.append(
                _limit(quota["path"], quota["inodes"], quota["inode_quota"], quota["inode_days_left"], in_bytes=False)
            )
        if quota["space_quota"] is not None:
            rows.append(
                _limit(quota["path"], quota["space"], quota["space_quota"], quota["space_days_left"], in_bytes=True)
            )
    return sorted(rows, key=lambda row: (not row.is_urgent, -row.share))


def only_filesystem(document: Record) -> str:
    """It is empty if the report has several."""
    filesystems = {"/".join(path.split("/")[:3]) for path in document["paths"]}
    return filesystems.pop() if len(filesystems) == 1 else ""


def place_of(claim: Record, filesystem: str) -> str:
    """Its table, or its path without the `filesystem`."""
    if claim["table"] and claim["kind"] != "leftover":
        return str(claim["table"])
    return str(claim["path"].removeprefix(filesystem))


def share(inodes: int, document: Record) -> str:
    return percent(inodes / document["total"]["inodes"])


def percent(fraction: float) -> str:
    """Never rounds to nothing or to everything."""
    return "<1%" if 0 < fraction < 0.01 else "99%" if 0.99 < fraction < 1 else f"{fraction:.0%}"


def moment(timestamp: str) -> str:
    return timestamp[:16].replace("T", " ")


def _limit(name: str, used: int, limit: int, days: float | None, in_bytes: bool) -> Limit:
    spell = text.size if in_bytes else "{:,}".format
    fraction = used / limit if limit else 1.0
    is_urgent = fraction >= NEARLY_FULL or (days is not None and days <= SOON_DAYS)
    left = spell(limit - used) if used < limit else "none"
    amount = f"{spell(used)} of {spell(limit)}" + ("" if in_bytes else " objects")
    spelled_days = "" if days is None else f"{days:,.0f}" if days >= 10 else f"{days:g}"
    return Limit(name, amount, fraction, left, spelled_days, days, is_urgent)
