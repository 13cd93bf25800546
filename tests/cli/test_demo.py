import json
from zoneinfo import ZoneInfo

import pytest

from monitor.audit.auditor import Auditor
from monitor.audit.known import BY_NAME
from monitor.config.loader import with_flags
from monitor.demo import warehouse
from tests.support.command import monitor
from tests.support.warehouse import at

STALL = {"missing-success", "unregistered-partition"}
FAULTS = {
    "ods.payments": {"stuck-inprogress", "stale-table", *STALL},
    "ods.shipments": STALL,
    "ods.clicks": {"small-files"},
    "ods.sessions": {"stuck-inprogress"},
    "ods.signups": {"default-partition"},
    "ods.app_logs": {"timezone-skew"},
    "ods.refunds": {"sink-config"},
    "dwd.daily_revenue": {"stale-table"},
    "dwd.stock_levels": {"partition-gap"},
    "dwd.user_profiles": {"leftover"},
    "dwd.invoices": {"zero-byte-file"},
    "dwd.ledger": {"duplicate-files"},
    "dwd.campaigns": {"missing-location", "empty-partition"},
    "dwd.store_sales": {"partition-explosion"},
    "dwd.legacy_export": {"small-files"},
    "dwd.page_hits": {"load-size"},
    "dwd.commissions": {"data-loss"},
    "dwd.regional_sales": {"missing-subpartition"},
    "dwd.finance_close": {"ready-by", "stale-table"},
    "dwd.orders_bak": {"small-files", "stale-table"},
    "dwd.exchange_rates": {"file-format"},
    "dwd.returns": {"misplaced-data"},
    "dwd.payroll": {"permissions"},
    "ods.beacons": {"sink-log"},
    "lake.coupons": {"lake-damage"},
    "lake.trips_ro": {"hudi-timeline"},
    "lake.devices": {"hudi-sync"},
    "lake.accounts": {"acid-compaction"},
    "lake.inventory": {"lake-snapshots", "lake-metadata", "lake-orphans"},
    "lake.subscriptions": {"lake-deletes"},
    "lake.invoices": {"lake-missing-file"},
    "lake.balances": {"paimon-compaction"},
}


def test_the_demo_shows_every_check_and_leaves_nothing_behind(tmp_path):
    result = monitor("demo", "--output", "json", env={"TMPDIR": str(tmp_path)})
    tables = json.loads(result.stdout)["tables"]
    unshown = {"schema-change", "replication"}  # These need a history, and HDFS.
    assert {finding["check"] for table in tables for finding in table["findings"]} == set(BY_NAME) - unshown
    assert (result.returncode, list(tmp_path.iterdir())) == (0, [])


@pytest.mark.parametrize("moment", ["2026-05-17 00:00:30", "2026-05-18 02:59:00"])
def test_each_table_has_only_its_own_fault_at_any_hour(tmp_path, moment):
    metastore = warehouse.build(tmp_path, at(moment), ZoneInfo("UTC"))
    with Auditor(with_flags(warehouse.CONFIG, {}), metastore=metastore, clock=lambda: at(moment)) as auditor:
        auditor.scan()
    found = {table.name: {finding.check for finding in table.findings} for table in auditor.snapshot().tables}
    assert {name: checks for name, checks in found.items() if checks} == FAULTS


def test_it_never_builds_in_a_folder_that_is_in_use(tmp_path):
    (tmp_path / "mine.txt").touch()
    result = monitor("demo", "--keep", tmp_path)
    assert (result.returncode, len(list(tmp_path.iterdir()))) == (2, 1)
