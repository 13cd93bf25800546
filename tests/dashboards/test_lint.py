"""The rules of Grafana's dashboard-linter."""

import re
from itertools import product

import pytest
from grafana_foundation_sdk.models import units

from monitor.report.prometheus import metrics
from monitor.report.usage.metrics import CAPACITY
from tests.dashboards.grafana import DASHBOARDS, FOLDER, panels_of, rate_intervals, variables_of
from tests.support.command import monitor

UNITS = {value for name, value in vars(units).items() if name[0].isupper()}
EXPORTED = {
    metrics.PREFIX + each.name + ("_total" if each.kind == "counter" else "")
    for each in (*metrics.TABLE, *metrics.PARTITION, *metrics.MONITOR, *CAPACITY)
}
each_dashboard = pytest.mark.parametrize("name", DASHBOARDS)


def generate(folder, *flags):
    monitor("bundle", folder, *flags).check_returncode()
    return {file.name: file.read_text() for file in (folder / "dashboards/json").iterdir()}


def test_checks_link_to_runbooks_once_those_have_an_address(tmp_path):
    files = generate(tmp_path, "--runbook-url", "https://wiki.example/wm/")
    assert "https://wiki.example/wm/checks/${__data.fields.check}.md" in files["overview.json"]
    files = generate(tmp_path, "--monitor-url", "https://monitor.example/")
    assert "https://monitor.example/runbooks/${__data.fields.check}" in files["overview.json"]


@each_dashboard
def test_it_can_be_provisioned_and_is_linked_to_the_others(name):
    dashboard = DASHBOARDS[name]
    assert (dashboard["editable"], dashboard["uid"]) == (False, f"warehouse-{name}")
    assert "id" not in dashboard
    assert all(dashboard["links"][0]["tags"] == other["tags"] for other in DASHBOARDS.values())
    for target, query in re.findall(r"/d/warehouse-(\w+)\?([^']+)", str(dashboard)):
        assert set(re.findall(r"var-(\w+)", query)) <= set(variables_of(target))


@each_dashboard
def test_variables(name):
    variables = variables_of(name)
    datasource = variables.pop("datasource")
    assert (datasource["type"], datasource["label"], datasource["query"]) == ("datasource", "Data source", "prometheus")
    for each in (variables["job"], variables["instance"]):
        assert (each["multi"], each["allValue"], each["label"]) == (True, ".+", each["name"].title())
    for each in variables.values():
        assert (each["refresh"], each["datasource"]["uid"]) == (2, "${datasource}")


@each_dashboard
def test_panels(name):
    for panel in panels_of(name):
        assert all(panel[key] for key in ("title", "description", "targets"))
        assert panel["datasource"]["uid"] == "${datasource}"
        assert len({target["refId"] for target in panel["targets"]}) == len(panel["targets"])
        config = panel["fieldConfig"]
        overridden = [
            each["value"] for one in config["overrides"] for each in one["properties"] if each["id"] == "unit"
        ]
        assert {config["defaults"]["unit"], *overridden} <= UNITS


@each_dashboard
def test_panels_have_their_own_ids_and_fill_the_grid_without_overlap(name):
    panels = DASHBOARDS[name]["panels"]
    assert len({panel["id"] for panel in panels}) == len(panels)
    grids = [panel["gridPos"] for panel in panels]
    cells = [cell for g in grids for cell in product(range(g["x"], g["x"] + g["w"]), range(g["y"], g["y"] + g["h"]))]
    assert sorted(cells) == list(product(range(24), range(grids[-1]["y"] + grids[-1]["h"])))


@each_dashboard
def test_queries(name):
    for query in (target["expr"] for panel in panels_of(name) for target in panel["targets"]):
        selectors = re.findall(r"(\w+\()?(warehouse_\w+)({.*?})?", query)
        assert selectors
        for function, metric, matchers in selectors:
            assert metric in EXPORTED
            assert 'job=~"$job", instance=~"$instance"' in matchers
            assert not metric.endswith("_total") or function in ("rate(", "increase(")
        assert set(re.findall(r"(?:rate|increase)\([^\[]+\[(.*?)\]", query)) <= {"$__rate_interval"}


def test_the_alerts_read_only_exported_metrics():
    assert set(re.findall(r"warehouse_\w+", (FOLDER.parent / "alerts/prometheus.yml").read_text())) <= EXPORTED


@each_dashboard
def test_a_rate_has_two_samples_at_a_scrape_a_minute(name):
    rates = [target for panel in panels_of(name) for target in panel["targets"] if "__rate_interval" in target["expr"]]
    assert [target["expr"] for target in rates if min(rate_intervals(target)) <= 2 * 60] == []


@each_dashboard
def test_a_table_shows_its_labels_as_text_and_its_figures_in_their_units(name):
    for panel in (panel for panel in panels_of(name) if panel["type"] == "table"):
        config, figures = panel["fieldConfig"], panel["transformations"][-1]["options"]["renameByName"].values()
        with_unit = [each for each in config["overrides"] if "unit" in {one["id"] for one in each["properties"]}]
        assert config["defaults"]["unit"] == "string"
        assert {each["matcher"]["options"] for each in with_unit} == set(figures)
