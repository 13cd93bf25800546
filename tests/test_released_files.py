"""What users stored with release 0.1.0 still opens, whole. That release wrote the files in tests/data/released."""

import json
from dataclasses import replace
from pathlib import Path

from monitor.audit.baseline import compare
from monitor.audit.known import REASON_NAMES
from monitor.audit.saved_report import read_report
from monitor.config.loader import load
from monitor.report import digest, json_report
from monitor.report.usage.document import document
from monitor.usage.growth import Growth, read_baseline
from tests.support.released import released_warehouse
from tests.usage.support import fill, usage

RELEASED = Path(__file__).parent / "data" / "released"


def differences(old, new, same_values, path=""):
    """The places that `old` has and `new` lacks, or with `same_values`, has changed."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from differences(value, new[key], same_values, f"{path}.{key}") if key in new else [f"{path}.{key}"]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for position, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, same_values, f"{path}.{position}")
    elif old != new and (same_values or type(old) is not type(new)):
        yield path


def test_its_configuration_means_the_same(monkeypatch):
    for variable in ("HADOOP_CONF_DIR", "HADOOP_HOME", "HIVE_CONF_DIR", "HIVE_HOME"):
        monkeypatch.delenv(variable, raising=False)
    settings = json.dumps(load(RELEASED / "monitor.yml", {}, REASON_NAMES).model_dump(), default=str)
    assert list(differences(json.loads((RELEASED / "settings.json").read_text()), json.loads(settings), True)) == []


def test_its_report_is_a_baseline_in_which_every_finding_is_recognised():
    saved = read_report(RELEASED / "report.json")
    compared = compare(released_warehouse().audit(), saved).tables
    active = sum(not finding.silenced for table in saved.tables for finding in table.findings)
    assert active > 10
    assert digest.change_counts(compared) == {"new": 1, "worse": 0, "fixed": 0, "unchanged": active, "unverified": 0}
    # That release took a young table's missing Sunday for a day of rest.
    new = [each.message for table in compared for each in table.findings if each.change == "new"]
    assert new == ["no partition for 2026-05-17"]


def test_todays_report_has_every_field_of_its_report():
    today = json.loads(json_report.render(released_warehouse().audit(), with_partitions=True))
    assert list(differences(json.loads((RELEASED / "report.json").read_text()), today, False)) == []


def test_its_usage_report_is_a_baseline_and_todays_has_every_field_of_it():
    warehouse = released_warehouse()
    fill(warehouse, "/wh/dwd.db/dropped")
    found = usage(warehouse)
    saved, today = json.loads((RELEASED / "usage.json").read_text()), document(found)
    assert saved.keys() <= today.keys()
    assert saved["reclaim"][0].keys() <= today["reclaim"][0].keys()
    grown = document(replace(found, growth=Growth(read_baseline(RELEASED / "usage.json"), found.as_of + 86400)))
    rows = [grown["total"], *(row for name, rows in grown["groups"].items() for row in rows if name != "owner")]
    assert {row["growth"]["inodes"] for row in rows if row["inodes"]} == {0}
