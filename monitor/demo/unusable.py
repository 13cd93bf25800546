"""Sample tables whose newest data is on time and complete, and still of no use to readers."""

from monitor.demo.builder import SampleTable, Site
from monitor.model.facts import MIB


def _nightly(site: Site, name: str) -> tuple[SampleTable, str, float]:
    """The table, and its newest partition and load."""
    table, loads = SampleTable(site, name), list(site.nightly_loads(14))
    for partition, time in loads:
        table.load(partition, time, files=4, size=200 * MIB)
    return table, *loads[-1]


def csv_among_parquet(site: Site) -> None:
    table, partition, time = _nightly(site, "dwd.exchange_rates")
    table.write(f"{partition}/corrections.csv", 2 * MIB, time + 60)


def written_to_the_root(site: Site) -> None:
    table, _, time = _nightly(site, "dwd.returns")
    table.write(f"part-00000-{site.new_id()}.c000.snappy.parquet", 200 * MIB, time + 60)


def closed_partition(site: Site) -> None:
    table, partition, _ = _nightly(site, "dwd.payroll")
    for path in (table.root.parent, table.root, *table.root.rglob("*")):  # Whatever the umask was.
        path.chmod(0o755 if path.is_dir() else 0o644)
    (table.root / partition).chmod(0o700)


def sink_log_without_its_start(site: Site) -> None:
    table = SampleTable(site, "ods.beacons", keys=())
    for batch in range(131, 139):
        time = site.now - (139 - batch) * 600
        table.write(f"part-00000-{site.new_id()}.c000.snappy.parquet", 200 * MIB, time)
        table.write(f"_spark_metadata/{batch}", b"v1\n", time)


TABLES = (csv_among_parquet, written_to_the_root, closed_partition, sink_log_without_its_start)
