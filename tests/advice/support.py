"""The advice for a table of the simulated warehouse."""

from monitor.audit.known import RULEBOOK
from monitor.judge.explain.explanation import explain
from monitor.judge.plan.plan import plan_of
from monitor.report.plan import render
from monitor.usage.in_use.evidence import Sources, gather
from monitor.usage.locations import Locations, read_locations
from monitor.usage.namespace import Namespace
from tests.support.memory import InlinePool
from tests.support.warehouse import DAY, MIB, NOON


def explained(table):
    result = table.audit()
    return explain(result.view, result.active_findings, RULEBOOK)


def causes(table):
    return [cause.name for cause in explained(table).causes if cause.severity != "info"]


def changes(table):
    return {change.name: change for change in explained(table).changes}


def obstacles(warehouse):
    """What `monitor plan` asks before it prints a step that destroys."""

    def ask(targets):
        pool, settings = InlinePool(warehouse.storage), warehouse.settings
        locations = read_locations(warehouse.metastore, settings) if warehouse.with_metastore else Locations()
        results = warehouse.auditor.snapshot().tables
        return gather(Sources(pool, pool), Namespace([]), locations, results, settings, warehouse.now).uses.obstacles(
            targets
        )

    return ask


def planned(warehouse, dialect="spark", budget=None, **options):
    tables = [(each.view, each.active_findings) for each in warehouse.audit().tables if each.view]
    return plan_of(tables, dialect, budget, obstacles(warehouse), RULEBOOK, **options)


def printed(warehouse, dialect="spark", budget=None):
    return render(planned(warehouse, dialect, budget), warehouse.audit())


def runnable(text):
    return "\n".join(line for line in text.split("\n") if line and not line.startswith("--"))


def streamed(table, partition, time, files=20, size=MIB, commit=True):
    """Small files from one Flink subtask, a minute apart, the last at `time`."""
    for number in range(files):
        name = f"part-7b806f39-8d4e-4873-a53b-ef84081f46ee-0-{time:.0f}{number}"
        table.write(f"{partition}/{name}", size, time - 60 * number)
    if commit:
        table.commit(partition, time)


def small_hudi_table(warehouse):
    table = warehouse.table("lake.trips", input_format="org.apache.hudi.hadoop.HoodieParquetInputFormat")
    table.write(".hoodie/hoodie.properties", b"hoodie.table.version=6\n", 1)
    table.write(".hoodie/20260517120000000.commit", b"{}", NOON - 3 * DAY)
    table.register("dt=2026-05-17")
    for group in range(120):
        table.write(f"dt=2026-05-17/f{group}-0_0-1-0_20260517120000000.parquet", MIB, NOON - 3 * DAY)
    return table
