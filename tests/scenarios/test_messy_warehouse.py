"""A new user's first day: hundreds of tables, only the time zone set, and nothing but the real faults."""

import json
import time

import pytest

from monitor.audit.known import pages
from monitor.report import json_report, terminal
from tests.support import messy
from tests.support.command import report, tables_of
from tests.support.messy.lab import copy


def assert_quiet_and_right(site, tables):
    """`tables` are JSON records, by the names that the generator gave them."""
    alarms = {
        name: {
            (each["check"], each["reason"], each["severity"])
            for each in table["findings"]
            if each["severity"] != "info"
        }
        for name, table in tables.items()
    }
    sound = tables.keys() - site.faults.keys()
    assert len(tables) >= 300
    assert {table["status"] for table in tables.values()} == {"ok"}
    assert {name: alarms[name] for name, fault in site.faults.items() if fault not in alarms[name]} == {}
    assert {name for name in sound if any(severity == "critical" for _, _, severity in alarms[name])} == set()
    noisy = {name: alarms[name] for name in sound if alarms[name]}
    assert len(noisy) < 0.02 * len(sound), noisy
    assert {name for name, table in tables.items() if table["stage"] == "dormant"} == site.dormant


@pytest.mark.parametrize("seed", range(10))
def test_every_fault_is_found_and_little_else(seed):
    site = messy.build(seed)
    snapshot = site.warehouse.audit()
    assert_quiet_and_right(site, tables_of(json.loads(json_report.render(snapshot, with_partitions=False))))
    paged = {(table.name, *each[:3]) for table in snapshot.tables for each in table.findings if pages(each)}
    assert paged <= {(name, *fault) for name, fault in site.faults.items()}


@pytest.mark.clusters
def test_on_real_hdfs_and_a_real_metastore(hdfs, metastore):
    site = messy.build(10, now=time.time())
    copy(site, hdfs, metastore, "messy")
    document = report("messy_*.*", "--metastore", metastore.uri, "--timezone", site.zone)
    assert document["exit"] == 1
    assert_quiet_and_right(site, {name.removeprefix("messy_"): table for name, table in tables_of(document).items()})


def test_the_terminal_leads_with_what_needs_action_and_folds_the_rest(capsys):
    site = messy.build(3, tables=80)
    terminal.show(terminal.open_console(), terminal.render(site.warehouse.audit(), with_partitions=False))
    today, _, rest = capsys.readouterr().out.partition("Can wait: 2 untidy tables")
    untidy = {name for name, (check, _, _) in site.faults.items() if check == "small-files"}
    assert {name for name in site.tables if f"\n{name}\n" in today} == site.faults.keys() - untidy
    assert today.rindex("  critical ") < today.index("warning  load-size")
    assert f"{len(site.dormant)} tables dormant" in rest
    assert "Merging would remove" in rest
    assert not any(name in today + rest for name in site.tables.keys() - site.faults.keys())
