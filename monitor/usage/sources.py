"""Reads all that `monitor usage` needs, from a live cluster or from a listing."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, closing
from pathlib import Path

from monitor.audit import wiring
from monitor.audit.auditor import Auditor
from monitor.audit.listing import ListingAuditor
from monitor.audit.progress import Progress
from monitor.audit.snapshot import Snapshot, TableResult
from monitor.catalog.catalogs import DEFAULT_CATALOG
from monitor.catalog.inventory import Catalog, default_filesystem, split_targets
from monitor.config.settings import Settings
from monitor.judge.fixes.targets import Target
from monitor.model.errors import ReadError, UsageError
from monitor.model.location import Location
from monitor.model.meter import Meter
from monitor.model.tables import Table
from monitor.storage.mounts import mount_tables
from monitor.storage.places import resolver
from monitor.storage.workers.pool import Pool
from monitor.usage.in_use.dumps import mark_incomplete_tables, why_cut_short
from monitor.usage.in_use.evidence import Sources, gather
from monitor.usage.locations import Locations, read_locations
from monitor.usage.namespace import Namespace, outermost
from monitor.usage.result import Usage
from monitor.usage.survey import usage_of
from monitor.usage.walk import Walk, read_quotas, shallow_directories

# Shows the line that a function gives, for as long as one step takes.
Showing = Callable[[Callable[[], str]], AbstractContextManager[object]]


def live_usage(settings: Settings, showing: Showing, cache_dir: Path | None = None) -> Usage:
    meter, now = Meter(), time.time()
    home = home_of(settings)
    has_only_targets = settings.targets and not (home or settings.usage.paths or settings.metastore.uris)
    paths = split_targets(settings, has_metastore=False)[1] if has_only_targets else paths_of(settings, home)
    with closing(accounts_pool(settings, meter)) as pool:
        with showing(Progress("Listing directories", meter, pool, settings.scan.calls_per_second).line):
            namespace = Walk(pool).read(paths)
        _require_a_top(namespace)
        every_table = with_every_table(settings, paths)
        with Auditor(every_table, meter=meter, cache_dir=cache_dir, is_command=True, trust="nothing") as auditor:
            progress = auditor.progress()
            with showing(progress.line):
                results = _scan(auditor, namespace, progress.note)
        # Last, so that a table that was made or renamed meanwhile is known.
        with showing(lambda: "Reading the Metastore"):
            locations = metastore_locations(settings, meter)
        with showing(lambda: "Reading quotas"):
            add_quotas(namespace, locations, settings, pool)
        return usage_of(namespace, locations, results, settings, Sources(pool, pool), now)


def listed_usage(settings: Settings, open_listing: Callable[[Settings], Auditor]) -> Usage:
    given = [path if "/" in path else f"/{path}" for path in settings.usage.paths]
    with open_listing(with_every_table(settings, given)) as auditor:
        assert isinstance(auditor, ListingAuditor)
        paths = paths_of(settings, auditor.listing.source.filesystem, default=auditor.listing.tops)
        if auditor.listing.image:
            from monitor.usage.image import read_namespace  # NumPy is slow to load.

            namespace = read_namespace(auditor.listing.image, paths)
        else:
            namespace = Walk(auditor.pool).read(paths)
        _require_a_top(namespace)
        results = _scan(auditor, namespace)
        locations = metastore_locations(settings, Meter())
        cut_short = None
        if not auditor.listing.image:
            cut_short = why_cut_short(auditor.listing, namespace, locations)
            mark_incomplete_tables(namespace, results)
        # No listing shows which files a lake table's manifests name. A Metastore says where to read them.
        with closing(wiring.pool(settings, Meter())) as live:
            sources = Sources(auditor.pool, live if locations else auditor.pool, cut_short)
            return usage_of(namespace, locations, results, settings, sources, auditor.snapshot().as_of)


def plan_obstacles(
    settings: Settings, snapshot: Snapshot, errors: list[str], targets: Sequence[Target]
) -> list[str | None]:
    """Why each thing that a plan would destroy must be left alone. What could not be read is added to `errors`."""
    meter = Meter()
    locations = metastore_locations(settings, meter) or Locations()
    with closing(accounts_pool(settings, meter)) as pool:
        evidence = gather(Sources(pool, pool), Namespace([]), locations, snapshot.tables, settings, time.time())
        errors += [*locations.errors, *evidence.unread_manifests]
        return evidence.uses.obstacles(targets)


def accounts_pool(settings: Settings, meter: Meter) -> Pool:
    """Only the native driver gives owners and quotas, so it is used unless the other is asked for by name."""
    driver = "native" if settings.hdfs.driver == "auto" else settings.hdfs.driver
    return wiring.pool(settings.model_copy(update={"hdfs": settings.hdfs.model_copy(update={"driver": driver})}), meter)


def metastore_locations(settings: Settings, meter: Meter) -> Locations | None:
    """Spark often has a catalog of its own in Hive's Metastore, with tables in the same directories."""
    if not (metastore := wiring.metastore(settings, meter)):
        return None
    found = read_locations(metastore, settings)
    try:
        others = set(metastore.catalogs()) - {(settings.metastore.catalog or DEFAULT_CATALOG).lower()}
    except ReadError as error:
        others = set()
        found.errors.append(str(error))
    metastore.reset()
    for catalog in sorted(others):
        server = settings.metastore.model_copy(update={"catalog": catalog})
        if other := wiring.metastore(settings.model_copy(update={"metastore": server}), meter):
            found.add_catalog(catalog, read_locations(other, settings))
            other.reset()
    return found


def add_quotas(
    namespace: Namespace, locations: Locations | None, settings: Settings, pool: Pool, asked: Collection[Location] = ()
) -> None:
    """Each question costs the NameNode a walk, so only the likely places are asked, less those `asked` already."""
    roots = [places[0] for places in locations.holdings.values() if places] if locations else []
    databases = [location for location in locations.databases.values() if location] if locations else []
    databases += [
        each.location for top in namespace.tops for each in top.subtree() if each.location.path.endswith(".db")
    ]
    likely = [*shallow_directories(namespace, {root.canonical for root in roots}), *databases, *roots]
    readable = [found.location for place in likely if (found := namespace.find(place)) and not found.partial]
    configured = [Location.parse(path, namespace.tops[0].location) for path in settings.usage.quotas]
    quotas, errors = read_quotas(
        pool, [each for each in dict.fromkeys([*readable, *configured]) if each.canonical not in asked]
    )
    namespace.quotas += quotas
    namespace.errors += [f"{location}: its quota is unknown: {error}" for location, error in errors.items()]


def paths_of(settings: Settings, home: Location | None, default: Sequence[str] = ("/",)) -> list[Location]:
    """A path with no scheme is on `home`. A view is replaced by the directories that are mounted in it."""
    if not settings.usage.paths and not home:
        raise UsageError("no filesystem is known: give a path such as hdfs://HOST:8020/, or set HADOOP_CONF_DIR")
    resolve, mounts = resolver(settings.site), mount_tables(settings.site)
    paths = []
    for text in settings.usage.paths or default:
        if text.startswith("thrift://"):
            raise UsageError(f"{text} is a Metastore; pass it as --metastore {text}")
        if text.startswith("/") or ":/" in text:
            path = Location.parse(text, home)
        elif Path(text).is_dir():
            path = Location.parse(str(Path(text).absolute()))
        else:
            raise UsageError(f"{text!r} is not a path; give one such as /warehouse or hdfs://HOST:8020/warehouse")
        table = mounts.get(path.filesystem.authority) if path.scheme == "viewfs" else None
        mounted = [to for at, to in table.links.items() if path._replace(path=at).relative_to(path)] if table else []
        paths += [place for place in map(resolve, [path, *mounted]) if place.scheme != "viewfs" or not mounted]
    return outermost(paths)


def home_of(settings: Settings) -> Location | None:
    """The default filesystem if that is a cluster, and else the one that holds most of the Metastore's tables."""
    default = default_filesystem(settings)
    if default and default.scheme != "file":
        return default
    is_needed = not settings.usage.paths or any(path.startswith("/") for path in settings.usage.paths)
    if not is_needed or not (metastore := wiring.metastore(settings, Meter())):
        return None
    with closing(wiring.pool(settings, Meter())) as pool:
        inventory = Catalog(with_every_table(settings, ()), metastore, pool).inventory()
    metastore.reset()
    if metastore.down and not settings.usage.paths:
        raise ReadError(metastore.down)
    uses = Counter(table.location._replace(path="/") for table in inventory.tables if table.location)
    return next((place for place, _ in uses.most_common() if place.scheme in ("hdfs", "viewfs")), None)


def with_every_table(settings: Settings, paths: Sequence[Location | str]) -> Settings:
    """Every table of the Metastore, or with none, the tables under the paths. One process takes them all."""
    targets = () if settings.metastore.uris else tuple(map(str, paths))
    scan = settings.scan.model_copy(update={"shard": 0, "shards": 1})
    return settings.model_copy(update={"targets": targets, "select_labels": (), "scan": scan})


def _scan(
    auditor: Auditor, namespace: Namespace, on_progress: Callable[[int, int], None] = lambda _done, _total: None
) -> Sequence[TableResult]:
    resolve = resolver(auditor.settings.site)

    def is_inside(table: Table) -> bool:
        return table.location is not None and namespace.find(resolve(table.location)) is not None

    auditor.scan(is_inside, on_progress)
    return [result for result in auditor.snapshot().tables if is_inside(result.table)]


def _require_a_top(namespace: Namespace) -> None:
    """A report of zero objects would look like an answer."""
    if not namespace.tops:
        raise ReadError("\n".join(namespace.errors))
