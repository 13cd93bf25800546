import re
from pathlib import Path

import pytest
import yaml

from tests.alerts.timeline import ALERTS, RULES
from tests.lab import promtool
from tests.support.command import monitor


def load(name, folder=ALERTS):
    return yaml.safe_load((folder / name).read_text())


def rules_of(document):
    return [rule for group in document["groups"] for rule in group["rules"]]


def test_promtool_accepts_the_rules_and_the_operator_gets_the_same():
    assert f"SUCCESS: {len(RULES)} rules" in promtool("check", "rules", "--lint-fatal", ALERTS / "prometheus.yml")
    assert load("prometheus-operator.yml")["spec"] == load("prometheus.yml")


def test_every_alert_has_a_promtool_test():
    tests = "".join(file.read_text() for file in Path(__file__).parent.glob("test_*_rules.py"))
    # Those that read findings are tested all together.
    others = {rule["alert"] for rule in RULES if "warehouse_table_findings" not in rule["expr"]}
    assert {name for name in others if f'"{name}"' not in tests} == set()


def test_grafana_gets_the_same_rules_in_a_form_that_it_provisions():
    rules = rules_of(load("grafana.yml"))
    assert len({rule["uid"] for rule in rules}) == len({rule["title"] for rule in rules}) == len(RULES)
    for rule, original in zip(rules, RULES, strict=True):
        query, _, threshold = rule["data"]
        assert rule["labels"] == original["labels"]
        # Only Prometheus's own rules can read its ALERTS, or run a query from a template.
        assert query["model"]["expr"] == original["expr"] or "ALERTS{" in original["expr"]
        assert "ALERTS{" not in query["model"]["expr"]
        assert "| query" not in str(rule["annotations"])
        assert re.fullmatch(r"[\w-]{1,40}", rule["uid"])
        assert query["relativeTimeRange"]["from"] > 0
        assert (rule["condition"], rule["noDataState"]) == (threshold["refId"], "OK")
        assert all(node["refId"] == node["model"]["refId"] for node in rule["data"])
        # Grafana expands variables in these, and its $value is not a number.
        assert "$" not in str([rule["title"], rule["labels"]])
        assert not re.search(r"\$value\b", str(rule["annotations"]))


def test_a_site_can_set_its_own_names(tmp_path):
    flags = ("--runbook-url=https://wiki.example/wm/", "--datasource-uid=mimir", "--resource-label=release=kps")
    monitor("bundle", tmp_path, *flags, "--table-label=on_call", "--hold=1h").check_returncode()
    promtool("check", "rules", tmp_path / "alerts/prometheus.yml")
    first = rules_of(load("prometheus.yml", tmp_path / "alerts"))[0]
    assert first["annotations"]["runbook_url"] == "https://wiki.example/wm/checks/data-loss.md"
    assert "group_left (team, on_call)" in first["expr"]
    assert "[15m]" not in first["expr"]
    assert load("prometheus-operator.yml", tmp_path / "alerts")["metadata"]["labels"]["release"] == "kps"
    assert {rule["data"][0]["datasourceUid"] for rule in rules_of(load("grafana.yml", tmp_path / "alerts"))} == {
        "mimir"
    }


@pytest.mark.parametrize(
    "flag", ["--hold=soon", "--table-label=on-call", "--resource-label=release", "--monitor-url=host:80"]
)
def test_a_bad_flag_is_named_and_nothing_is_written(flag, tmp_path):
    result = monitor("bundle", tmp_path, flag)
    assert result.returncode == 2
    assert flag.partition("=")[0] in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_site_can_name_the_address_of_its_daemon(tmp_path):
    monitor("bundle", tmp_path, "--monitor-url=https://ops.example/monitor/").check_returncode()
    for name in ("prometheus.yml", "grafana.yml"):
        links = rules_of(load(name, tmp_path / "alerts"))[0]["annotations"]
        assert links["runbook_url"] == "https://ops.example/monitor/runbooks/data-loss"
        assert "}}https://ops.example/monitor/#open={{" in links["table_url"]


def test_a_bundle_equals_the_committed_files_and_keeps_what_a_site_has_filled_in(tmp_path):
    folder = tmp_path / "new/bundle"
    assert monitor("bundle", folder).returncode == 0
    written = {file.relative_to(folder): file.read_text() for file in folder.rglob("*.*")}
    committed = [*ALERTS.glob("*.yml"), *ALERTS.glob("*.tmpl"), *ALERTS.parent.glob("dashboards/[jp]*/*.*")]
    assert written == {file.relative_to(ALERTS.parent): file.read_text() for file in committed}, "run: make generated"

    (folder / "alerts/alertmanager.yml").write_text("ours")
    assert f"kept {folder}/alerts/alertmanager.yml" in monitor("bundle", folder, "--hold=1h").stdout
    assert (folder / "alerts/alertmanager.yml").read_text() == "ours"
    assert "[1h]" in rules_of(load("prometheus.yml", folder / "alerts"))[0]["expr"]


def test_a_bundle_that_cannot_be_written_names_the_place(tmp_path):
    (tmp_path / "alerts").touch()
    result = monitor("bundle", tmp_path)
    assert result.returncode == 2
    assert f"cannot write {tmp_path}/alerts/" in result.stderr
