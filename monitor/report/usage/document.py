"""The JSON of `monitor usage`. Its fields are a public promise."""

from datetime import datetime
from typing import Any, get_args

from monitor.model.text import printable
from monitor.report.json_report import withheld_record
from monitor.usage import moves
from monitor.usage.groups import REASSIGNABLE
from monitor.usage.namespace import Count, Quota, total_of
from monitor.usage.reclaim.claim import Claim, Kind
from monitor.usage.result import Usage

Record = dict[str, Any]


def document(usage: Usage) -> Record:
    namespace, growth = usage.namespace, usage.growth
    kept = namespace.only_in_snapshots
    return {
        "schema_version": 1,
        "as_of": _time(usage, usage.as_of),
        "complete": usage.complete,
        "paths": [printable(str(top.location)) for top in namespace.tops],
        "baseline": {"as_of": _time(usage, growth.since), "days": round(growth.days, 3)} if growth else None,
        "total": _count(usage, namespace.total, growth.total if growth else None),
        "only_in_snapshots": None if kept is None else _count(usage, kept, None),
        "object_limit": _object_limit(usage),
        "groups": {grouping: _rows(usage, grouping) for grouping in usage.groups},
        "moves": [move._asdict() for move in moves.tables_moved(usage)],
        "quotas": [_quota(usage, quota) for quota in usage.quotas],
        "reclaimable": _by_kind(usage),
        "reclaim": [_claim(usage, claim) for claim in usage.claims],
        "withheld": [withheld_record(item) for item in usage.withheld],
        "notes": [printable(note) for note in usage.notes],
        "errors": [printable(error) for error in usage.errors],
    }


def _count(usage: Usage, count: Count, earlier: Count | None) -> Record:
    growth = None
    if usage.growth and earlier is not None:
        change = count.minus(earlier)
        pace = _rounded(usage.growth.per_day(change.inodes))
        growth = {"inodes": change.inodes, "bytes": change.size, "inodes_per_day": pace}
    return {
        "inodes": count.inodes,
        "files": count.files,
        "directories": count.directories,
        "blocks": count.blocks if usage.namespace.has_blocks else None,
        "bytes": count.size,
        "growth": growth,
    }


def _rows(usage: Usage, grouping: str) -> list[Record]:
    """A group that has gone since the baseline keeps a row, so that the growth adds up too."""
    rows = [(printable(name), count) for name, count in usage.groups[grouping].items()]
    earlier = usage.growth.earlier(grouping) if usage.growth else None
    gone = sorted(earlier.keys() - dict(rows).keys()) if earlier else []
    moved = moves.net_moves(usage, grouping)
    holders = moves.holders_by_row(usage) if grouping == "table" else {}
    records = []
    for name, count in [*rows, *((name, Count()) for name in gone)]:
        move = moved.get(name, Count())
        before = None if earlier is None else total_of([earlier.get(name, Count()), move])
        record = {"name": name, **_count(usage, count, before)}
        if grouping in REASSIGNABLE:
            record["moved"] = None if earlier is None else {"inodes": move.inodes, "bytes": move.size}
        if grouping == "table":
            holder = holders.get(name)
            record |= {each: holder and printable(holder.row_in(each)) for each in REASSIGNABLE}
        records.append(record)
    return records


def _object_limit(usage: Usage) -> Record | None:
    limit, growth = usage.object_limit, usage.growth
    if limit is None:
        return None
    total = usage.namespace.total.inodes
    kept = (usage.namespace.only_in_snapshots or Count()).inodes
    days = growth.days_left(growth.total.inodes + kept, total + kept, limit) if growth else None
    return {"limit": limit, "inodes": total + kept, "inodes_left": limit - total - kept, "days_left": _rounded(days)}


def _quota(usage: Usage, quota: Quota) -> Record:
    days = usage.growth.quota_days_left(quota) if usage.growth else (None, None)
    return {
        "path": printable(quota.location.path),
        "location": printable(str(quota.location)),
        "inode_quota": quota.inode_quota,
        "inodes": quota.inodes,
        "inodes_left": None if quota.inode_quota is None else quota.inode_quota - quota.inodes,
        "inode_days_left": _rounded(days[0]),
        "space_quota": quota.space_quota,
        "space": quota.space,
        "space_left": None if quota.space_quota is None else quota.space_quota - quota.space,
        "space_days_left": _rounded(days[1]),
        "days_left": _rounded(min((each for each in days if each is not None), default=None)),
    }


def _by_kind(usage: Usage) -> list[Record]:
    rows: list[Record] = [
        {
            "kind": kind,
            "items": len(claims),
            "inodes": sum(each.inodes for each in claims),
            "bytes": sum(each.size for each in claims),
        }
        for kind in get_args(Kind)
        if (claims := [claim for claim in usage.claims if claim.kind == kind])
    ]
    return sorted(rows, key=lambda row: -row["inodes"])


def _claim(usage: Usage, claim: Claim) -> Record:
    return {
        "kind": claim.kind,
        "path": printable(str(claim.location)),
        "table": claim.table and printable(claim.table),
        "team": claim.team and printable(claim.team),
        "owner": claim.owner and printable(claim.owner),
        "inodes": claim.inodes,
        "bytes": claim.size,
        "last_write": _time(usage, claim.last_write),
        "last_read": _time(usage, claim.last_read),
        "summary": claim.summary,
        "risk": printable(claim.risk),
        "command": "\n".join(f"# {line}" for line in claim.commands),
        "removes": [printable(str(part.location)) for part in claim.parts] if claim.removes_parts else [],
    }


def _time(usage: Usage, timestamp: float | None) -> str | None:
    return None if timestamp is None else datetime.fromtimestamp(timestamp, usage.zone).isoformat(timespec="seconds")


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 1)
