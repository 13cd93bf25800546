"""Sample tables that Spark and Hive load."""

from monitor.demo.builder import SampleTable, Site
from monitor.model.facts import MIB
from monitor.model.text import DAY, HOUR


def _nightly(site: Site, name: str, skip: tuple[int, ...] = (), files: int = 6, size: int = 200 * MIB) -> SampleTable:
    """`skip` counts nights back from the latest, which is 0."""
    table = SampleTable(site, name)
    for back, (partition, time) in enumerate(reversed(list(site.nightly_loads(21)))):
        if back not in skip:
            table.load(partition, time, files, size)
    return table


def _night(site: Site, back: int) -> tuple[str, float]:
    return next(site.nightly_loads(back + 1))


def healthy(site: Site) -> None:
    _nightly(site, "dwd.order_facts").write("_SUCCESS", b"", _night(site, 0)[1])
    SampleTable(site, "dwd.countries", keys=()).write("000000_0", 48_000, site.now - 90 * DAY)
    SampleTable(site, "dwd.recent_orders", keys=()).record.tableType = "VIRTUAL_VIEW"


def missed_nights(site: Site) -> None:
    _nightly(site, "dwd.daily_revenue", skip=(0, 1))


def gap(site: Site) -> None:
    _nightly(site, "dwd.stock_levels", skip=(3,))


def failed_job(site: Site) -> None:
    table = _nightly(site, "dwd.user_profiles")
    staging = site.spell(site.now - 8 * DAY, ".hive-staging_hive_%Y-%m-%d_%H-%M-%S_204_3318846601-1")
    for task in range(12):
        table.write(f"{staging}/-ext-10000/{task:06}_0", 900 * MIB, site.now - 8 * DAY)


def truncated_file(site: Site) -> None:
    partition, time = _night(site, 1)
    _nightly(site, "dwd.invoices").write(f"{partition}/part-00006-{site.new_id()}.c000.snappy.parquet", b"", time)


def deleted_and_empty(site: Site) -> None:
    table = _nightly(site, "dwd.campaigns", skip=(2,))
    table.register(_night(site, 21)[0])
    table.commit(*_night(site, 2))


def too_many_partitions(site: Site) -> None:
    table = SampleTable(site, "dwd.store_sales", keys=("dt", "store_id"))
    for partition, time in site.nightly_loads(1):
        for store in range(1100):
            table.load(f"{partition}/store_id={store}", time, files=1, size=MIB // 8)


def silenced(site: Site) -> None:
    _nightly(site, "dwd.legacy_export", files=20, size=MIB)


def small_load(site: Site) -> None:
    _nightly(site, "dwd.page_hits", skip=(0,)).load(*_night(site, 0), files=6, size=2 * MIB)


def empty_rerun(site: Site) -> None:
    partition, _ = _night(site, 4)
    _nightly(site, "dwd.commissions", skip=(4,)).load(partition, site.now - 3 * HOUR, files=1, size=700)


def absent_region(site: Site) -> None:
    table = SampleTable(site, "dwd.regional_sales", keys=("region", "dt"))
    for back, (partition, time) in enumerate(reversed(list(site.nightly_loads(14)))):
        for region in ("cn", "eu", "us", "jp")[: 3 if back < 3 else 4]:
            table.load(f"region={region}/{partition}", time, files=1, size=200 * MIB)


def broken_promise(site: Site) -> None:
    _nightly(site, "dwd.finance_close", skip=(0, 1))


def dormant(site: Site) -> None:
    table = SampleTable(site, "dwd.orders_bak")
    for partition, time in list(site.nightly_loads(400))[:5]:
        table.load(partition, time, files=30, size=MIB)


TABLES = (
    healthy,
    missed_nights,
    gap,
    failed_job,
    truncated_file,
    deleted_and_empty,
    too_many_partitions,
    silenced,
    small_load,
    empty_rerun,
    absent_region,
    broken_promise,
    dormant,
)
