"""Directories among tables that nothing in the Metastore points at. Most are tables that were dropped."""

import re
from collections import Counter
from collections.abc import Iterator

from monitor.judge.fixes.targets import DEAD_DATA, LEFTOVER, Target
from monitor.judge.habits.stage import dormant_after
from monitor.model import text
from monitor.model.names import is_hidden
from monitor.usage.namespace import Directory
from monitor.usage.reclaim.claim import STAGING_RISK, Claim, removal
from monitor.usage.reclaim.ledger import Ledger, Request, Surroundings
from monitor.writers.names import is_staging_directory, stager_of
from monitor.writers.scratch import checkpoint_in, holds_no_table

RISK = "Another Metastore or catalog may list it, or a job may read it by its path now and then."
# People keep all sorts of things in these, so a table or database there says nothing about its neighbours.
_COMMON_GROUND = re.compile(r"/(tmp|(user|home)(/[^/]+)?)?")


def claims(ledger: Ledger, around: Surroundings) -> Iterator[Claim]:
    if not around.locations.is_from_metastore:
        return
    with_tables = {table.database for table in around.locations.tables}
    for directory in _among_tables(around):
        name = directory.location.name
        if is_staging_directory(name):
            yield from _staging(ledger, around, directory)
        elif not is_hidden(name) and not _is_scratch(directory):
            yield from _unowned(ledger, around, directory, with_tables)


def _staging(ledger: Ledger, around: Surroundings, directory: Directory) -> Iterator[Claim]:
    location, idle = directory.location, around.now - directory.touched
    writer, patience = stager_of(location.name), around.settings.defaults.leftover_after
    # One that keeps its staging directory may hold the only copy of rows there.
    if writer.staging_lasts or not writer.advice().may_delete_staging(location.name) or idle <= patience:
        return
    if parts := ledger.take(Request("leftover", location, LEFTOVER, patience), [ledger.part_of(directory)]):
        summary = f"a staging directory, untouched for {text.duration(idle)}"
        yield Claim("leftover", location, parts, summary, removal(parts), STAGING_RISK, owner=directory.owner)


def _unowned(ledger: Ledger, around: Surroundings, directory: Directory, with_tables: set[str]) -> Iterator[Claim]:
    location = directory.location
    if around.registered.obstacle(Target(location, DEAD_DATA)):  # It is no unowned directory, so nothing is withheld.
        return
    database = location.parent.name.removesuffix(".db")
    quiet = dormant_after(around.settings.policy_for(f"{database}.{location.name}"))
    # A dropped lake table still has its metadata.
    inside = [name for name, root in around.evidence.unregistered.items() if root.relative_to(location) is not None]
    request = Request("unowned", location, DEAD_DATA, quiet, inside)
    parent = around.namespace.find(location.parent)
    is_one_of_several = parent is not None and len(parent.children) > 1
    if around.doubt:
        ledger.withhold(request, around.doubt)
    elif is_one_of_several and database.lower() in around.locations.databases.keys() - with_tables:
        ledger.withhold(request, f"the Metastore lists no table in {database}, and may be hiding them from this user")
    elif parts := ledger.take(request, [ledger.part_of(directory)]):
        summary = "no table, partition or database in the Metastore points at it"
        yield Claim("unowned", location, parts, summary, removal(parts), RISK, owner=directory.owner)


def _among_tables(around: Surroundings) -> Iterator[Directory]:
    find, locations = around.namespace.find, around.locations
    roots = {places[0].canonical for places in locations.holdings.values() if places}
    tables_in = Counter(parent for root in roots if (parent := find(root.parent)))
    databases = {found for location in locations.databases.values() if location and (found := find(location))}
    databases |= {parent for parent in tables_in if parent.location.name.endswith(".db")}

    warehouses = {found for database in databases if (found := find(database.location.parent))} | databases
    for directory in (child for warehouse in warehouses for child in warehouse.children.values()):
        name = directory.location.name
        if name.endswith(".db") and name.removesuffix(".db").lower() in locations.databases:
            databases.add(directory)  # Hive 4 gives a database a second directory, for its managed tables.
        elif name.endswith(".db"):
            yield directory

    for parent in databases | tables_in.keys():
        if _COMMON_GROUND.fullmatch(parent.location.path):
            continue
        if parent in databases:
            yield from (child for child in parent.children.values() if child not in databases)
        elif tables_in[parent] > 1 and 2 * tables_in[parent] >= len(parent.children):
            yield from filter(_looks_like_a_table, parent.children.values())


def _looks_like_a_table(directory: Directory) -> bool:
    return bool(directory.own_count.files) or any("=" in name or is_hidden(name) for name in directory.children)


def _is_scratch(directory: Directory) -> bool:
    """A folder of checkpoints has rules of its own, wherever it lies."""
    children = directory.children.values()
    return (
        holds_no_table(directory.location.path)
        or _is_checkpoint(directory)
        or (bool(children) and not directory.own_count.files and all(map(_is_checkpoint, children)))
    )


def _is_checkpoint(directory: Directory) -> bool:
    return checkpoint_in(directory.location.name, directory.children) is not None
