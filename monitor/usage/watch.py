"""The daemon's view of capacity. It keeps a slow schedule and a worker of its own, so it never holds up a scan.

Every shard counts what can be reclaimed in its own tables, from their scans. Only shard 0 surveys the namespace.
"""

import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from monitor.audit.snapshot import TableResult
from monitor.catalog.inventory import Catalog, split_targets
from monitor.config.policy import matches
from monitor.config.settings import Settings
from monitor.judge.fixes.targets import Withheld
from monitor.model.errors import ReadError, UsageError
from monitor.model.location import Location
from monitor.model.metastore import Metastore
from monitor.model.meter import Meter
from monitor.storage.places import resolver
from monitor.storage.workers.pool import Pool
from monitor.usage import estimates, sources
from monitor.usage.groups import NO_TEAM, OUTSIDE
from monitor.usage.in_use.evidence import Sources, estimate
from monitor.usage.locations import Locations, locations_of, read_locations
from monitor.usage.namespace import Count, Quota, outermost, total_of
from monitor.usage.reclaim import tables
from monitor.usage.reclaim.claim import Claim
from monitor.usage.reclaim.ledger import Ledger
from monitor.usage.result import Usage
from monitor.usage.survey import is_plainly_a_table, usage_of
from monitor.usage.walk import Walk, read_quotas

# An object store has no NameNode to fill, and charges for each listing.
SCHEMES = ("hdfs", "file")
NO_PLACE = "No table lies on HDFS or on a local disk, so there is nothing to survey."

log = logging.getLogger(__name__)

# By kind of claim: objects and bytes.
Reclaimable = Mapping[str, tuple[int, int]]


@dataclass(frozen=True)
class Capacity:
    """The latest figures. One that cannot be read again stays as it was."""

    in_tables: Reclaimable = field(default_factory=dict)
    outside_tables: Reclaimable = field(default_factory=dict)
    # By database and team.
    holdings: Mapping[tuple[str, str], Count] = field(default_factory=dict)
    quotas: Sequence[Quota] = ()
    surveyed: float | None = None
    # Of the last survey or reading of quotas. None before the first.
    errors: int | None = None
    # For the page. No claim here has a command.
    survey: Usage | None = None
    table_claims: Sequence[Claim] = ()
    table_withheld: Sequence[Withheld] = ()
    # Why there is no survey, or why the last one is not newer.
    problem: str | None = None

    def report(self, settings: Settings) -> Usage | None:
        if not self.survey:
            return None
        return estimates.report_of(self.survey, self.table_claims, self.table_withheld, self.quotas, settings)


class Watch:
    def __init__(
        self, settings: Settings, meter: Meter, capacity: Capacity | None = None, metastore: Metastore | None = None
    ) -> None:
        """`capacity` stands until it is read again. A `metastore` is read in place of the one in the settings."""
        limits = {"workers": 1, "calls_in_flight": 1, "calls_per_second": settings.usage.calls_per_second}
        self._settings = settings.model_copy(update={"scan": settings.scan.model_copy(update=limits)})
        self._meter, self._stopped = meter, threading.Event()
        self._metastore = metastore
        self._pool: Pool | None = None
        self._surveys = settings.scan.shard == 0 and settings.usage.interval > 0
        self._next_survey, self._survey_errors = 0.0, 0
        self.capacity = capacity if capacity and self._surveys else Capacity(problem=_why_unsurveyed(settings))

    def start(self, results: Callable[[], Sequence[TableResult]], on_change: Callable[[], None]) -> None:
        threading.Thread(target=self._run, args=(results, on_change), name="capacity", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        if self._pool:
            self._pool.close()

    def take_turn(self, results: Sequence[TableResult], pool: Pool) -> None:
        self.count_tables(results)
        if self._surveys and not self._has_a_place(results):
            self.capacity = replace(self.capacity, problem=NO_PLACE)
        elif self._surveys and time.monotonic() >= self._next_survey:
            self.survey(pool)
            self._next_survey = time.monotonic() + self._settings.usage.interval
            return
        if self.capacity.quotas:
            self.read_quotas(pool)

    def count_tables(self, results: Sequence[TableResult]) -> None:
        """It makes no call."""
        resolve = resolver(self._settings.site)
        results = list(filter(is_plainly_a_table, results))
        uses = estimate(locations_of((result.table for result in results), resolve), resolve).uses
        now = max((result.view.now for result in results if result.view), default=0.0)
        ledger = Ledger(None, uses, now)
        claims = list(map(estimates.without_removal, tables.claims(ledger, results, Locations(), self._settings)))
        kinds = "dormant", "retention", "leftover", "superseded", "compaction"
        self.capacity = replace(
            self.capacity, in_tables=_by_kind(claims, kinds), table_claims=claims, table_withheld=ledger.withheld
        )

    def survey(self, pool: Pool) -> None:
        """A table costs one content summary, and is not listed again."""
        settings = self._settings
        locations = self._locations()
        if locations and locations.errors and not locations.tables:
            raise ReadError(locations.errors[0])
        if not (paths := self._paths(locations)):
            self.capacity = replace(self.capacity, problem=NO_PLACE)
            return
        if not locations:
            inventory = Catalog(sources.with_every_table(settings, settings.targets), None, pool).inventory()
            locations = locations_of(inventory.tables, resolver(settings.site))
        # A local disk has no content summaries.
        places = (place for places in locations.holdings.values() for place in places)
        holdings = {place.canonical for place in places if place.scheme == "hdfs"}
        namespace = Walk(pool, holdings, settings.usage.max_directories).read(
            paths, must_exist=bool(settings.usage.paths)
        )
        if not namespace.tops:
            raise ReadError(next(iter(namespace.errors), f"{paths[0]}: does not exist"))
        sources.add_quotas(namespace, locations, settings, pool, asked=holdings)
        self._keep(usage_of(namespace, locations, (), settings, Sources(pool, pool), time.time(), is_estimate=True))

    def read_quotas(self, pool: Pool) -> None:
        """Only those that the last survey found."""
        known = self.capacity.quotas
        quotas, unread = read_quotas(pool, [quota.location for quota in known])
        quotas += [quota for quota in known if quota.location in unread]
        self.capacity = replace(self.capacity, quotas=quotas, errors=self._survey_errors + len(unread))

    def _run(self, results: Callable[[], Sequence[TableResult]], on_change: Callable[[], None]) -> None:
        while not self._stopped.is_set():
            try:
                self._pool = sources.accounts_pool(self._settings, self._meter)
                with closing(self._pool) as pool:
                    self.take_turn(results(), pool)
            except Exception as error:  # It is tried again at the next turn.
                if not self._stopped.is_set():
                    is_expected = isinstance(error, ReadError | UsageError)
                    log.warning("the survey of the namespace failed: %s", error, exc_info=not is_expected)
                    self.capacity = replace(self.capacity, errors=1, problem=f"The last survey failed: {error}.")
            on_change()
            usage = self._settings.usage
            self._stopped.wait(min(usage.quota_interval, usage.interval or usage.quota_interval))

    def _locations(self) -> Locations | None:
        if self._metastore:
            return read_locations(self._metastore, self._settings)
        return sources.metastore_locations(self._settings, self._meter)

    def _has_a_place(self, results: Sequence[TableResult]) -> bool:
        schemes = {result.table.location.scheme for result in results if result.table.location}
        return bool(self._settings.usage.paths or schemes & {"viewfs", *SCHEMES})

    def _paths(self, locations: Locations | None) -> list[Location]:
        """Unless they are configured, those that hold the targets."""
        settings = self._settings
        if settings.usage.paths:
            paths = sources.paths_of(settings, sources.home_of(settings))
        else:
            globs, targets = split_targets(settings, has_metastore=locations is not None)
            paths = list(map(resolver(settings.site), targets))
            for table in locations.tables if locations else ():
                if locations and any(matches(table.full_name, glob) for glob in globs):
                    paths += filter(
                        None, [locations.databases.get(table.database), *locations.holdings[table.full_name]]
                    )
        return outermost(path for path in paths if path.scheme in SCHEMES)

    def _keep(self, usage: Usage) -> None:
        holdings: dict[tuple[str, str], Count] = {}
        for name, count in usage.groups["table"].items():
            holder = usage.holders.get(name)
            key = (holder.database, holder.team or NO_TEAM) if holder else (OUTSIDE, OUTSIDE)
            holdings[key] = total_of([holdings.get(key, Count()), count])
        for error in usage.errors[:1]:
            log.warning("the survey of the namespace could not read %d places, such as %s", len(usage.errors), error)
        found = {quota.location.canonical for quota in usage.quotas}
        # Seeing less must not clear an alert. The next reading drops any of these that is really gone.
        unseen = [quota for quota in self.capacity.quotas if usage.errors and quota.location.canonical not in found]
        kinds = ("trash", "scratch", *(["unowned"] if usage.knows_every_location else []))
        self._survey_errors = len(usage.errors)
        self.capacity = replace(
            self.capacity,
            outside_tables=_by_kind(usage.claims, kinds),
            holdings=holdings,
            quotas=[*usage.quotas, *unseen],
            surveyed=usage.as_of,
            errors=self._survey_errors,
            survey=replace(usage, claims=list(map(estimates.without_removal, usage.claims))),
            problem=None,
        )


def _why_unsurveyed(settings: Settings) -> str:
    if not settings.usage.interval:
        return "Surveys are turned off, since usage.interval is 0."
    if settings.scan.shard:
        return f"This is shard {settings.scan.shard}. Shard 0 surveys the namespace for all shards."
    return "The first survey has not ended yet. It starts after the first scan."


def _by_kind(claims: Sequence[Claim], kinds: Sequence[str]) -> Reclaimable:
    of_kind = {kind: [claim for claim in claims if claim.kind == kind] for kind in kinds}
    return {
        kind: (sum(each.inodes for each in some), sum(each.size for each in some)) for kind, some in of_kind.items()
    }
