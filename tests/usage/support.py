"""`monitor usage` on a warehouse in memory."""

from monitor.demo.lake.writer import SampleFile
from monitor.model.location import Location
from monitor.report.usage.document import document
from monitor.usage.in_use.evidence import Sources
from monitor.usage.locations import read_locations
from monitor.usage.survey import usage_of
from monitor.usage.walk import Walk
from tests.formats.lake.written import Lake
from tests.support.memory import InlinePool
from tests.support.warehouse import CLUSTER, DAY, HOUR, NOON

LONG_AGO = NOON - 400 * DAY


def usage(warehouse, *paths):
    pool, settings = InlinePool(warehouse.storage), warehouse.settings
    namespace = Walk(pool).read([Location.parse(CLUSTER + path) for path in paths or ["/"]])
    locations = read_locations(warehouse.metastore, settings) if warehouse.with_metastore else None
    return usage_of(namespace, locations, warehouse.audit().tables, settings, Sources(pool, pool), warehouse.now)


def report(warehouse, *paths):
    return document(usage(warehouse, *paths))


def reclaim(warehouse, kind=None, *paths):
    """{path: objects}, of one kind."""
    items = [item for item in report(warehouse, *paths)["reclaim"] if kind in (None, item["kind"])]
    found = {item["path"].removeprefix(CLUSTER): item["inodes"] for item in items}
    assert len(found) == len(items) or not kind
    return found


def withheld(warehouse, *paths):
    """{(kind, path): reason}"""
    items = report(warehouse, *paths)["withheld"]
    return {(item["kind"], item["path"].removeprefix(CLUSTER)): item["reason"] for item in items}


def fill(warehouse, directory, files=3, time=LONG_AGO):
    for number in range(files):
        warehouse.storage.create(f"{directory}/part-{number}", 100, time)


def carry_out(warehouse, items):
    for path in (path for item in items for path in item["removes"]):
        warehouse.storage.remove(path.removeprefix(CLUSTER), warehouse.now)


def borrower(warehouse, kind, files, name="lake.borrower", time=NOON - HOUR):
    """A table whose manifests name these files of another: as after add_files, a shallow clone, or by symlinks."""
    if kind == "symlink":
        table = warehouse.table(name, keys=(), input_format="org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat")
        table.write("manifest", "".join(f"{CLUSTER}{path}\r\n" for path in files).encode(), time)
        return table
    lake = Lake(warehouse, kind, name=name)
    # Iceberg's writer puts the table's location before each path.
    climb = "../" * lake.table.root.count("/")
    paths = [f"{climb}{path[1:]}" if kind == "iceberg" else CLUSTER + path for path in files]
    lake.writer.commit(time, "load", [SampleFile(path, "x", 200 << 20) for path in paths], [])
    return lake.table


def files_under(warehouse, path):
    listing = warehouse.storage.list(path)
    below = (file for name, _ in listing.directories for file in files_under(warehouse, f"{path}/{name}"))
    return [*(f"{path}/{name}" for name in listing.names), *below]
