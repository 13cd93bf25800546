"""Puts the sample warehouse together."""

from datetime import tzinfo
from pathlib import Path

from monitor.demo import batches, duplicates, streams, table_formats, unusable
from monitor.demo.builder import Site
from monitor.demo.lake import tables as lake_tables
from monitor.demo.metastore import MemoryMetastore

CONFIG = {
    "defaults": {"timezone": "UTC"},
    "tables": {
        "ods.*": {"labels": {"team": "ingest"}},
        "dwd.*": {"labels": {"team": "analytics"}},
        "lake.*": {"labels": {"team": "platform"}},
        "dwd.finance_close": {"ready_by": "07:00", "depends_on": ["dwd.daily_revenue"]},
        "ods.orders": {"flink_job": "orders_to_hive"},
        "ods.payments": {"flink_job": "payments_cdc"},
    },
    "silences": [{"table": "dwd.legacy_export", "check": "small-files", "reason": "Being retired next quarter."}],
}


def build(root: Path, now: float, zone: tzinfo) -> MemoryMetastore:
    site = Site(root, now, zone)
    for add_table in (*streams.TABLES, *batches.TABLES, *table_formats.TABLES, *lake_tables.TABLES, *unusable.TABLES):
        add_table(site)
    duplicates.double_attempt(site)
    site.date_directories()
    return site.metastore
