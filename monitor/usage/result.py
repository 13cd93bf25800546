"""The answer to `monitor usage`, which every output presents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from monitor.judge.fixes.targets import Withheld
from monitor.model.location import Location
from monitor.usage.groups import Holder
from monitor.usage.growth import Growth
from monitor.usage.namespace import Count, Directory, Namespace, Quota
from monitor.usage.reclaim.claim import Claim


@dataclass(frozen=True)
class Usage:
    as_of: float
    zone: ZoneInfo
    namespace: Namespace
    # The name of the table that each table's directory belongs to.
    tables: Mapping[Directory, str]
    # These two are by the table's name.
    holders: Mapping[str, Holder]
    roots: Mapping[str, Location]
    groups: Mapping[str, Mapping[str, Count]]
    # Fullest first.
    quotas: Sequence[Quota]
    claims: Sequence[Claim]
    withheld: Sequence[Withheld]
    # Whether the Metastore was read well enough to call a directory unowned.
    knows_every_location: bool
    object_limit: int | None
    # What could not be read.
    errors: Sequence[str]
    # What this source or these settings cannot show.
    notes: Sequence[str]
    growth: Growth | None = None

    @property
    def complete(self) -> bool:
        return not self.errors
