"""Owners, labels, narrow silences and accepted debt."""

import csv
import io
import json
import os
import time

import pytest

from monitor.audit.known import REASON_NAMES
from monitor.config.loader import load
from monitor.model.errors import UsageError
from monitor.report import csv_report, json_report, markdown_report, terminal
from monitor.report.html import page
from monitor.report.prometheus.exposition import Vitals, render
from tests.support.command import Daemon, monitor, report, tables_of
from tests.support.warehouse import DAY, HOUR, MIB, day, nightly_table, spell


def test_the_owner_and_labels_are_in_every_report(warehouse, capsys):
    warehouse.configure(defaults={"labels_from": {"team": "property:Team"}})
    for name, files in (("dwd.sound", 1), ("dwd.untidy", 20)):
        table = nightly_table(warehouse, [1], name, {"team": f"{name}-team"}, files=files, size=MIB)
        table.record.owner = f"{name}-owner"
    snapshot = warehouse.audit()
    terminal.show(terminal.open_console(), terminal.render(snapshot, False))
    metrics = render(snapshot, Vitals(warehouse.settings, warehouse.auditor.meter, {})).decode()
    documents = [each.render(snapshot, False) for each in (json_report, csv_report, markdown_report, page)]
    for document in (capsys.readouterr().out, metrics, *documents):
        assert all(f"dwd.{name}-{word}" in document for name in ("sound", "untidy") for word in ("owner", "team"))
    row = next(csv.DictReader(io.StringIO(documents[1])))
    assert (row["stage"], row["owner"], row["labels"]) == ("active", "dwd.sound-owner", "team=dwd.sound-team")


def test_a_derived_label_falls_back_on_a_default_and_yields_to_a_later_fixed_one(warehouse):
    defaults = {"labels": {"team": "nobody"}, "labels_from": {"team": "owner"}}
    warehouse.configure(defaults=defaults, tables={"a.fixed": {"labels": {"team": "chosen"}}})
    for name, owner in (("a.fixed", "etl"), ("a.orphan", None), ("a.owned", "etl")):
        warehouse.table(name, parameters={"password": "hunter2"}).record.owner = owner
    snapshot = warehouse.audit()
    assert [table.labels["team"] for table in snapshot.tables] == ["chosen", "nobody", "etl"]
    assert "hunter2" not in repr([table.table for table in snapshot.tables])


def test_labels_select_tables_in_a_real_metastore(metastore, tmp_path):
    metastore.create_database("owned")
    for name, parameters in {"a": {"team": "x", "tier": "1"}, "b": {"team": "y", "tier": "1"}, "c": {}}.items():
        metastore.create_table("owned", name, parameters=parameters)
    (tmp_path / "m.yml").write_text("defaults: {labels_from: {team: 'property:team', tier: 'property:tier'}}")

    def selected(*labels):
        flags = [word for label in labels for word in ("--label", label)]
        document = report("owned.*", "--metastore", metastore.uri, "-c", tmp_path / "m.yml", *flags)
        return document["exit"], "".join(name[-1] for name in tables_of(document))

    assert selected("team=x") == (0, "a")
    assert selected("team=x", "team=y", "tier=1") == (0, "ab")
    assert selected("team=x", "tier=2") == (3, "")
    assert "--label: 'team' is not NAME=VALUE" in monitor("once", "--label", "team").stderr


@pytest.mark.parametrize(
    ("keys", "active"),
    [
        ({"finding_reason": "lost-commit"}, [1]),
        ({"check": "unregistered-partition", "partitions_older_than": "5d"}, [3, 1]),
    ],
)
def test_a_silence_can_name_a_reason_and_a_partition_age(warehouse, keys, active):
    warehouse.configure(silences=[{"table": "dwd", "reason": "Old debt.", **keys}])
    table = nightly_table(warehouse)
    for back in (1, 3, 9):
        del table.registered[day(back)]
    assert [finding.partition for finding in table.audit().active_findings] == [day(back) for back in active]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("silences: [{table: a, reason: x, finding_reason: lost-comit}]", "did you mean 'lost-commit'"),
        ("silences: [{table: a, reason: x, check: leftover, finding_reason: growing}]", "not a reason of leftover"),
        ("defaults: {ready_by: 7am}", "write it like 07:00"),
        ("defaults: {labels_from: {team: creator}}", "write owner, or property:NAME"),
    ],
)
def test_mistakes(tmp_path, text, message):
    (tmp_path / "m.yml").write_text(text)
    with pytest.raises(UsageError, match=message):
        load(tmp_path / "m.yml", {}, REASON_NAMES)


def test_the_daemons_baseline_holds_back_old_tickets_and_never_a_page(tmp_path):
    def write(table, partition, names, size=100):
        for name in names:
            file = tmp_path / "wh/ods.db" / table / partition / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(bytes(size))
            os.utime(file, (time.time() - HOUR,) * 2)

    yesterday = spell(time.time() - DAY - HOUR)
    for table in ("same", "worse"):
        write(table, yesterday, [f"{number:06}_0" for number in range(20)])
    write("broken", yesterday, ["part-0.parquet"], size=0)
    (tmp_path / "debt.json").write_text(json.dumps(report(tmp_path / "wh")))
    write("worse", yesterday, [f"{number:06}_0" for number in range(20, 40)])
    write("new", yesterday, [f"{number:06}_0" for number in range(20)])

    with Daemon("run", tmp_path / "wh", "--baseline", tmp_path / "debt.json") as daemon:
        assert {each.labels["table"] for each in daemon.samples("warehouse_table_findings")} == {
            "broken",
            "worse",
            "new",
        }
        assert [each.labels["table"] for each in daemon.samples("warehouse_table_accepted_findings")] == ["same"]
        assert tables_of(daemon.report())["ods.same"]["findings"][0]["change"] == "unchanged"
    result = monitor("run", tmp_path / "wh", "--baseline", tmp_path / "absent.json")
    assert (result.returncode, "absent.json: No such file" in result.stderr) == (2, True)
