"""Tests each filesystem, its NameNodes, its driver and its tables' directories, from workers as a scan would."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from math import ceil

from monitor.audit import wiring
from monitor.catalog.discovery import find_roots
from monitor.config.settings import Settings
from monitor.doctor.outcome import STORAGE, Outcome, failure
from monitor.model import text
from monitor.model.errors import DeniedError, NotFoundError, ReadError, SkippedError
from monitor.model.location import Location
from monitor.model.meter import Meter
from monitor.storage import namenodes
from monitor.storage.access import tries_libhdfs
from monitor.storage.interface import STANDBY, NoLibhdfsError, Storage
from monitor.storage.places import resolver
from monitor.storage.workers.pool import Pool

# Someone is waiting.
PATIENCE_SECONDS = 30.0
MAX_TABLES = 1000


def examine(settings: Settings, paths: Sequence[Location], tables: Sequence[Location]) -> Iterator[Outcome]:
    """`paths` are targets, under which tables are yet to be found."""
    resolve = resolver(settings.site)

    def behind(place: Location) -> Location:
        return resolve(place) if place.scheme == "viewfs" else place

    for filesystem, place in {place.filesystem: place for place in map(behind, (*tables, *paths))}.items():
        if place.scheme in settings.scan.skip_schemes:
            yield Outcome("skip", _name(place), str(SkippedError(place.scheme)))
        # What is still viewfs has no server of its own: it lies above the mount points, or beside them.
        elif place.scheme == "viewfs" or (yield from _server(settings, place)):
            here = ([each for each in places if behind(each).filesystem == filesystem] for places in (paths, tables))
            with closing(_pool(settings, settings.hdfs.driver)) as pool:
                yield from _directories(pool, _name(place), *here)


def _server(settings: Settings, place: Location) -> Generator[Outcome, None, bool]:
    """Returns whether the filesystem answers."""
    is_hdfs = place.scheme == "hdfs"
    driver = "pyarrow" if not is_hdfs or tries_libhdfs(settings.hdfs.driver) else "native"
    error, note = _reach(settings, driver, place), ""
    if isinstance(error, NoLibhdfsError) and settings.hdfs.driver == "auto":
        driver, error, note = "native", _reach(settings, "native", place), ", since libhdfs does not start"
    elif error and is_hdfs and driver == "pyarrow" and not isinstance(error, NoLibhdfsError):
        error = _reach(settings, "native", place) or error  # libhdfs does not say why it failed.
    nodes = list(_namenodes(settings, place)) if place.scheme == "hdfs" else []
    yield from nodes
    if not error:
        yield Outcome("ok", _name(place), f"answers through the {driver} driver{note}")
    elif any(node.detail == "standby" for node in nodes) and not any(node.detail == "active" for node in nodes):
        yield failure(_name(place), "no NameNode is active", STORAGE)
    else:
        yield failure(_name(place), next((node.detail for node in nodes if node.status == "FAIL"), error), STORAGE)
    return not error


def _namenodes(settings: Settings, place: Location) -> Iterator[Outcome]:
    service = namenodes.name_service(place.filesystem.authority, settings.site)
    try:
        members = namenodes.members(service, settings.site) if service else {}
    except ReadError:
        return  # The filesystem's own test says so.
    for name, address in members.items():
        subject, error = f"NameNode {name} at {address}", _reach(settings, "native", Location("hdfs", address, "/"))
        if error and str(error) != STANDBY:
            yield failure(subject, error, STORAGE)
        else:
            yield Outcome("ok", subject, "standby" if error else "active")


def _directories(pool: Pool, subject: str, paths: list[Location], tables: list[Location]) -> Iterator[Outcome]:
    unreadable: dict[Location, str] = {}
    for path in paths:
        roots, failures = find_roots(path, pool, {})
        tables = [*tables, *roots]
        unreadable |= failures if roots or failures else {path: "no tables found"}
    sample = tables[:: ceil(len(tables) / MAX_TABLES) or 1]
    for place, error in zip(sample, pool.map(_list, [(each, None) for each in sample], None), strict=True):
        if error and not isinstance(error, NotFoundError):  # A missing directory is for a scan to report.
            unreadable[place] = str(error)
    for cause in dict.fromkeys(unreadable.values()):
        first, *others = (place for place in unreadable if unreadable[place] == cause)
        yield failure(f"{first} and {len(others):,} more" if others else first, cause, STORAGE)
    if readable := sum(place not in unreadable for place in sample if place.path != "/"):
        yield Outcome("ok", subject, f"tried and read {readable:,} of {text.count(len(tables), 'table root')}")


def _reach(settings: Settings, driver: str, place: Location) -> ReadError | None:
    """A refusal is an answer too."""
    with closing(_pool(settings, driver)) as pool:
        [error] = pool.map(_list, [(place, None)], None)
    return None if isinstance(error, DeniedError | NotFoundError) else error


def _pool(settings: Settings, driver: str) -> Pool:
    scan = settings.scan.model_copy(update={"timeout": min(settings.scan.timeout, PATIENCE_SECONDS), "workers": 1})
    hdfs = settings.hdfs.model_copy(update={"driver": driver})
    return wiring.pool(settings.model_copy(update={"scan": scan, "hdfs": hdfs}), Meter())


def _list(storage: Storage, path: str, _argument: None, _shared: None) -> None:
    storage.list(path)


def _name(place: Location) -> str:
    return f"{place.scheme}://{place.authority}"
