"""Sample tables that Flink writes."""

from monitor.demo.builder import SampleTable, Site
from monitor.flink import options as flink
from monitor.model.facts import MIB
from monitor.model.text import HOUR, MINUTE

HOURLY = {
    flink.TRIGGER: "partition-time",
    flink.DELAY: "1 h",
    flink.POLICY: "metastore,success-file",
    flink.PATTERN: "$dt $hr:00:00",
}
KEYS = ("dt", "hr")


def _hourly(
    table: SampleTable,
    *,
    hours: int = 48,
    parallelism: int = 2,
    roll: float = 10 * MINUTE,
    size: int = 110 * MIB,
    files_stop: float = 0,
    commits_stop: float = 0,
) -> list[str]:
    """A job that stopped finishing files, or committing partitions, so many seconds ago."""
    now = table.site.now
    partitions = list(table.site.hours(hours))
    for partition, start in partitions:
        table.stream(partition, start, min(start + HOUR, now - files_stop), parallelism, roll, size)
        if start + HOUR < now - max(files_stop, commits_stop):
            table.commit(partition, start + HOUR + 5)
        elif start + HOUR > now - files_stop:
            table.begin(partition, max(start, now - files_stop), parallelism)
    return [partition for partition, _ in partitions]


def healthy(site: Site) -> None:
    _hourly(SampleTable(site, "ods.orders", KEYS, HOURLY))


def failing_checkpoints(site: Site) -> None:
    table = SampleTable(site, "ods.payments", KEYS, HOURLY)
    # It stopped part-way through an hour, so that hour has finished files and no commit.
    _, stopped_in = next(site.hours(4))
    _hourly(table, files_stop=site.now - stopped_in - 35 * MINUTE)


def stuck_watermark(site: Site) -> None:
    _hourly(SampleTable(site, "ods.shipments", KEYS, HOURLY), commits_stop=6 * HOUR)


def small_files(site: Site) -> None:
    _hourly(SampleTable(site, "ods.clicks", KEYS, HOURLY), hours=26, parallelism=16, roll=5 * MINUTE, size=MIB // 3)


def orphans(site: Site) -> None:
    table = SampleTable(site, "ods.sessions", KEYS, HOURLY)
    _hourly(table)
    partition, start = next(site.hours(20))
    table.begin(partition, start + 25 * MINUTE, parallelism=2)


def null_keys(site: Site) -> None:
    table = SampleTable(site, "ods.signups", KEYS, {flink.POLICY: "metastore,success-file"})
    nulls = "dt=__HIVE_DEFAULT_PARTITION__/hr=__HIVE_DEFAULT_PARTITION__"
    for partition, start in (*site.hours(30), (nulls, site.now - 3 * HOUR)):
        table.stream(partition, start, start + HOUR, 1, 15 * MINUTE, 60 * MIB)
        table.commit(partition, start + 15 * MINUTE)


def wrong_zone(site: Site) -> None:
    table = SampleTable(site, "ods.app_logs", KEYS, {flink.POLICY: "metastore,success-file"})
    for _, start in site.hours(30):
        partition = site.spell(start - 8 * HOUR, "dt=%Y-%m-%d/hr=%H")
        table.stream(partition, start, start + HOUR, 1, 10 * MINUTE, 90 * MIB)
        table.commit(partition, start + 10 * MINUTE)


def bad_options(site: Site) -> None:
    _hourly(SampleTable(site, "ods.refunds", KEYS, HOURLY | {flink.ROLLOVER: "1.5h"}), hours=12)


TABLES = (healthy, failing_checkpoints, stuck_watermark, small_files, orphans, null_keys, wrong_zone, bad_options)
