"""Gathers what `Uses` goes by: every table that is known in any way, and the files that its metadata names."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

from monitor import formats
from monitor.audit.snapshot import TableResult
from monitor.config.settings import Settings
from monitor.formats.reading import Inquiry
from monitor.judge.fixes.targets import DEAD_DATA, Target
from monitor.judge.habits.stage import dormant_after
from monitor.model.errors import ReadError
from monitor.model.facts import TableFacts
from monitor.model.location import Location
from monitor.model.tables import Table
from monitor.storage.places import Resolve, resolver
from monitor.storage.workers.pool import Pool
from monitor.usage.in_use import Uses
from monitor.usage.in_use.activity import Activity
from monitor.usage.in_use.checkpoints import borrowed_state, with_neighbours
from monitor.usage.in_use.jobs import running_jobs
from monitor.usage.in_use.on_disk import formats_on_disk, strangers_in
from monitor.usage.in_use.users import Users
from monitor.usage.locations import Locations
from monitor.usage.namespace import Namespace

TABLES_AT_ONCE = 8


class Sources(NamedTuple):
    # Lists directories.
    listings: Pool
    # Opens metadata files. It is another where the directories come from a dump.
    contents: Pool
    # Why the dump may not be whole.
    cut_short: str | None = None


class Evidence(NamedTuple):
    uses: Uses
    # The tables that no Metastore lists, by the names that `uses` knows them by.
    unregistered: Mapping[str, Location]
    unread_manifests: Sequence[str]


def gather(
    sources: Sources,
    namespace: Namespace,
    locations: Locations,
    results: Sequence[TableResult],
    settings: Settings,
    now: float,
) -> Evidence:
    resolve = resolver(settings.site)
    scanned = {result.name: result.view.facts for result in results if result.view}
    by_path = {each.name: each.table for each in results if each.table.origin == "path" and each.table.location}
    tables = by_path | {table.full_name: table for table in locations.tables} | locations.foreign
    holdings = {name: [resolve(table.location)] for name, table in tables.items() if table.location}
    holdings |= {name: places for name, places in locations.holdings.items() if name in holdings}

    starts = [*(top.location for top in namespace.tops), *(holdings[name][0] for name in by_path)]
    roots = {places[0].canonical for places in holdings.values()}
    # A path that was asked for may be a part of a table, and a clone of a table mostly lies among other tables.
    above = {place for start in starts for place in start.ancestors}
    audited = [holdings[name][0] for name in scanned if name in holdings]
    beside = strangers_in(sources.listings, _among_tables(audited, locations, namespace), roots)
    on_disk = formats_on_disk(sources.listings, namespace, [*above, *beside])
    unregistered = {
        f"the {name} table at {place.path}": place for place, name in on_disk.items() if place.canonical not in roots
    }
    tables |= {name: Table("", place.name, place) for name, place in unregistered.items()}
    holdings |= {name: [place] for name, place in unregistered.items()}

    shown = {place.canonical: name for place, name in on_disk.items()}
    inquiries = {
        name: _inquiry(tables[name], places, scanned.get(name), shown, now) for name, places in holdings.items()
    }
    references, failures = _references(sources.contents, inquiries, resolve)
    # What is left of a dropped table is often broken, and must not stop every removal for ever.
    opened = {place.child(each) for place, name in on_disk.items() for each in formats.reader(name).opened_directories}
    activity = Activity(sources.listings, namespace, now, opened)
    broken = [name for name in failures if name in unregistered]
    signs = activity.signs([Target(unregistered[name], DEAD_DATA, dormant_after(settings.defaults)) for name in broken])
    abandoned = {name for name, sign in zip(broken, signs, strict=True) if not sign}
    unread = [f"{name}: {error}" for name, error in failures.items() if name not in abandoned]

    references |= borrowed_state(
        sources.contents, with_neighbours(sources.listings, namespace), now - settings.usage.scratch_after
    )
    known = replace(locations, holdings=locations.holdings | holdings, references=references)
    jobs = running_jobs(settings, namespace, results)
    return Evidence(Uses(Users(known, unread, sources.cut_short), activity, resolve, jobs), unregistered, unread)


def estimate(locations: Locations, resolve: Resolve) -> Evidence:
    """For the daemon's figures, which come with no command. It makes no call."""
    return Evidence(Uses(Users(locations), None, resolve), {}, ())


def _among_tables(audited: Sequence[Location], locations: Locations, namespace: Namespace) -> list[Location]:
    """The audited tables' parents and the databases on their filesystems, less what the namespace shows already."""
    filesystems = {root.filesystem for root in audited}
    databases = [place for place in locations.databases.values() if place and place.filesystem in filesystems]
    return sorted(place for place in {*databases, *(root.parent for root in audited)} if not namespace.covers(place))


def _inquiry(
    table: Table, holdings: Sequence[Location], facts: TableFacts | None, shown: Mapping[Location, str], now: float
) -> Inquiry:
    """As in a scan, the metadata in a table's directory outranks the format that it declares."""
    format_ = facts.format if facts else shown.get(holdings[0].canonical, table.format)
    return Inquiry(table if table.traits else replace(table, format=format_), holdings, facts, now)


def _references(
    pool: Pool, inquiries: Mapping[str, Inquiry], resolve: Resolve
) -> tuple[dict[str, set[Location]], dict[str, ReadError]]:
    def ask(inquiry: Inquiry) -> set[Location] | ReadError:
        try:
            return set(map(resolve, formats.reader(inquiry.table.format).places_elsewhere(pool, inquiry)))
        except ReadError as error:
            return error

    with ThreadPoolExecutor(TABLES_AT_ONCE) as threads:
        answers = dict(zip(inquiries, threads.map(ask, inquiries.values()), strict=True))
    references = {name: answer for name, answer in answers.items() if answer and isinstance(answer, set)}
    return references, {name: answer for name, answer in answers.items() if isinstance(answer, ReadError)}
