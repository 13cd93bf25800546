"""Puts a namespace, the Metastore's locations and the tables' scans together."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from monitor.audit.snapshot import TableResult
from monitor.config.settings import Settings
from monitor.model import text
from monitor.model.location import Location
from monitor.model.tables import Table
from monitor.storage.accounts import Entry
from monitor.storage.places import resolver
from monitor.storage.workers.pool import Pool
from monitor.usage import tasks
from monitor.usage.groups import Holder, groups_of, table_directories
from monitor.usage.in_use.evidence import Evidence, Sources, estimate, gather
from monitor.usage.in_use.users import Users
from monitor.usage.locations import Locations, locations_of
from monitor.usage.namespace import Namespace
from monitor.usage.reclaim import claims_of
from monitor.usage.reclaim.claim import Claim
from monitor.usage.reclaim.ledger import Surroundings
from monitor.usage.result import Usage

NOT_CLAIMED = "No directory is called unowned"
NO_ACCOUNTS = "This source does not show owners or quotas. A live NameNode or an fsimage does."
NO_READS = (
    "No read is on record, so none withholds anything. Either this source does not show access times, or the cluster "
    "keeps none (dfs.namenode.accesstime.precision)."
)
SNAPSHOT_RISK = "A snapshot keeps what it saw, so nothing of that is freed until the snapshot is deleted:"


def usage_of(
    namespace: Namespace,
    locations: Locations | None,
    results: Sequence[TableResult],
    settings: Settings,
    sources: Sources,
    now: float,
    is_estimate: bool = False,
) -> Usage:
    """With no `locations`, the tables are those of `results`. An estimate opens no file, so print no command of it."""
    results = list(filter(is_plainly_a_table, results))
    resolve = resolver(settings.site)
    locations = locations or locations_of((result.table for result in results), resolve)
    doubt = _doubt(locations, namespace)
    if is_estimate:
        evidence = estimate(locations, resolve)
    else:
        evidence = gather(sources, namespace, locations, results, settings, now)
    list_entries = partial(_list_entries, sources.listings)
    around = Surroundings(namespace, locations, Users(locations), evidence, settings, now, doubt, list_entries)
    claims, withheld = claims_of(results, around)
    tables = table_directories(namespace, locations)
    holders = {table.full_name: _holder(table, settings) for table in locations.tables}
    unread = [
        f"{result.name}: {result.errors[0] if result.errors else 'it could not be scanned'}"
        for result in results
        if result.status in ("partial", "failed")
    ]
    quotas = {quota.location.canonical: quota for quota in namespace.quotas}
    return Usage(
        as_of=now,
        zone=settings.zone,
        namespace=namespace,
        tables=tables,
        holders=holders,
        roots={name: places[0] for name, places in locations.holdings.items() if places},
        groups=groups_of(namespace, tables, holders),
        quotas=sorted(quotas.values(), key=lambda quota: (-quota.fullness, quota.location)),
        claims=[with_team(_with_snapshots(claim, namespace), holders, settings) for claim in claims],
        withheld=withheld,
        knows_every_location=not doubt,
        object_limit=settings.usage.object_limit,
        errors=list(dict.fromkeys([*namespace.errors, *locations.errors, *unread])),
        notes=list(_notes(namespace, doubt, evidence)),
    )


def _notes(namespace: Namespace, doubt: str | None, evidence: Evidence) -> Iterator[str]:
    if doubt:
        yield f"{NOT_CLAIMED}: {doubt}."
    if unread := evidence.unread_manifests:
        tables = text.count(len(unread), "table")
        yield f"No data is offered for removal: the metadata of {tables} could not be read, such as {unread[0]}."
    if set(namespace.owners) == {None}:
        yield NO_ACCOUNTS
    if evidence.uses.activity and not any(directory.last_read for directory in namespace.directories()):
        yield NO_READS


def _doubt(locations: Locations, namespace: Namespace) -> str | None:
    """Why it cannot be said of any directory that nothing points at it."""
    if not locations.is_from_metastore:
        return "that needs a Metastore"
    if locations.errors:
        return "some of the Metastore's locations could not be read"
    if unresolved := locations.unresolved():
        name, location = unresolved
        return f"{name} is at {location}, and no mount table in HADOOP_CONF_DIR says where that is"
    filesystems = {location.filesystem for _, location in locations.uses()}
    if not filesystems:
        return "the Metastore lists no table at all, so it may be the wrong one, or may hide them from this user"
    if not any(top.location.filesystem in filesystems for top in namespace.tops):
        return f"the Metastore has no table on this filesystem; its tables are on {min(filesystems)}"
    return None


def is_plainly_a_table(result: TableResult) -> bool:
    """Any folder of files could be a table. A folder of jars must not be offered as a dormant one."""
    if result.table.origin != "path":
        return True
    location = result.table.location
    in_database = location is not None and location.parent.name.endswith(".db")
    return in_database or result.format != Table.format or any(partition.path for partition in result.partitions)


def _holder(table: Table, settings: Settings) -> Holder:
    labels = settings.policy_for(table.full_name).labels_of(table)
    return Holder(table.full_name, table.database, table.owner, labels.get(settings.usage.team_label))


def with_team(claim: Claim, holders: Mapping[str, Holder], settings: Settings) -> Claim:
    """A directory in a database has the team that a table of its name would have."""
    if holder := holders.get(claim.table or ""):
        return claim._replace(team=holder.team)
    parent = claim.location.parent.name
    if not parent.endswith(".db"):
        return claim
    policy = settings.policy_for(f"{parent.removesuffix('.db')}.{claim.location.name}")
    return claim._replace(team=policy.labels.get(settings.usage.team_label))


def _list_entries(pool: Pool, locations: Sequence[Location]) -> list[list[Entry]]:
    listings = pool.map(tasks.read_entries, [(location, None) for location in locations], None)
    return [entries if isinstance(entries, list) else [] for entries in listings]


def _with_snapshots(claim: Claim, namespace: Namespace) -> Claim:
    for place in namespace.snapshotted:
        if claim.location.relative_to(place) is not None or place.relative_to(claim.location) is not None:
            return claim._replace(risk=f"{claim.risk} {SNAPSHOT_RISK} {place.path} has one.")
    return claim
