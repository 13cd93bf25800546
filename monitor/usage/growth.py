"""An earlier usage report, and how long the room will last at the pace since then."""

from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel

from monitor.audit.saved_report import read_saved
from monitor.model.errors import UsageError
from monitor.model.location import Location
from monitor.model.text import DAY, duration, printable
from monitor.usage.namespace import Count, Namespace, Quota


class SavedCount(BaseModel):
    name: str = ""
    files: int
    directories: int
    bytes: int
    # Only in a table's row. Release 0.1.0 wrote neither.
    team: str | None = None
    table_owner: str | None = None

    def restored(self) -> Count:
        return Count(self.files, self.directories, 0, self.bytes)


class SavedQuota(BaseModel):
    path: str
    location: str | None = None
    inodes: int
    space: int | None = None


class SavedUsage(BaseModel):
    schema_version: Literal[1]
    total: SavedCount
    groups: dict[str, list[SavedCount]]
    quotas: list[SavedQuota]
    as_of: AwareDatetime
    complete: bool = True
    paths: list[str] = []


def read_baseline(path: Path) -> SavedUsage:
    return read_saved(path, SavedUsage, "monitor usage")


def doubts(saved: SavedUsage, namespace: Namespace, now: float) -> list[str]:
    """What makes the comparison less than it seems. Filesystems are not compared, since an fsimage names none."""
    paths = sorted(printable(top.location.path) for top in namespace.tops)
    if saved.paths and sorted(Location.parse(path).path for path in saved.paths) != paths:
        raise UsageError(
            f"--baseline covers {', '.join(saved.paths)}, and this report {', '.join(paths)}; give the same paths"
        )
    found = [] if saved.complete else ["The baseline was incomplete, so growth may be overstated."]
    if (age := now - saved.as_of.timestamp()) <= 0:
        found.append("The baseline is not older than this report, so there is no pace of growth.")
    elif age < DAY:
        found.append(f"The baseline is only {duration(age)} old, so the days left are a rough guess.")
    return found


class Growth:
    def __init__(self, saved: SavedUsage, now: float) -> None:
        self.since = saved.as_of.timestamp()
        self.days = (now - self.since) / DAY
        self.total = saved.total.restored()
        self._groups = {name: {row.name: row.restored() for row in rows} for name, rows in saved.groups.items()}
        self.tables = saved.groups.get("table", [])
        self._quotas = {key: quota for quota in saved.quotas for key in (quota.path, quota.location)}

    def earlier(self, grouping: str) -> dict[str, Count] | None:
        """By names as a report prints them."""
        return self._groups.get(grouping)

    def per_day(self, change: int) -> float | None:
        return change / self.days if self.days > 0 else None

    def days_left(self, earlier: int | None, used: int, limit: int | None) -> float | None:
        """None if there is no limit, or if it is not being approached."""
        if limit is None:
            return None
        if used >= limit:
            return 0.0
        pace = None if earlier is None else self.per_day(used - earlier)
        return (limit - used) / pace if pace and pace > 0 else None

    def quota_days_left(self, quota: Quota) -> tuple[float | None, float | None]:
        """Of its name quota and of its space quota."""
        saved = self._quotas.get(printable(str(quota.location))) or self._quotas.get(printable(quota.location.path))
        return (
            self.days_left(saved.inodes if saved else None, quota.inodes, quota.inode_quota),
            self.days_left(saved.space if saved else None, quota.space, quota.space_quota),
        )
