"""Reports lead with incidents, and say each thing once."""

from random import Random

import pytest

from monitor.report import markdown_report
from monitor.report.html import page
from tests.report.sample import against, as_text
from tests.report.test_prometheus import assert_valid, exposition, samples_of
from tests.support.chains import add_chain
from tests.support.warehouse import DAY, HOUR, KIB, MIB, NOON, day, nightly_table


@pytest.fixture
def chain(warehouse):
    chain = add_chain(warehouse, Random(1), 6, 12, days=25)
    warehouse.configure(
        tables=chain.settings
        | {list(chain.sources)[-1]: chain.settings[list(chain.sources)[-1]] | {"priority": "high"}}
    )
    return chain


@pytest.mark.parametrize("bystanders", [0, 50])
def test_the_terminal_leads_with_the_incident_and_gives_its_fix_once(warehouse, chain, bystanders):
    for number in range(bystanders):
        nightly_table(warehouse, [1], f"tmp.t{number}")
    report = as_text(warehouse.audit())
    assert report.split("\n\n")[1].startswith(
        f"Incident: 6 tables, critical\n  Look here first: {chain.first} is late."
    )
    # Its own finding is only a warning, and a dependant's is critical.
    assert next(line for line in report.splitlines() if line in chain.sources) == chain.first
    assert report.count("Check that the job is running") == 1
    assert report.count(f"Fix: As for stale-table in {chain.first}.") == 5


def test_markdown_leads_with_the_incident_and_gives_its_fix_once(warehouse, chain):
    report = markdown_report.render(warehouse.audit(), False)
    headings = [line for line in report.splitlines() if line.startswith("### ")]
    assert headings[:2] == [f"### Incident: look at `{chain.first}` first", f"### `{chain.first}`"]
    assert report.count("Check that the job is running") == 1


def test_the_page_leads_with_the_incident_and_opens_its_tables(warehouse, chain, visit):
    shown = visit(page.render(warehouse.audit()))
    assert f"Look here first: {chain.first} is late." in shown.inner_text("main > :first-child .incident")
    shown.locator(".incident a").first.click()
    assert shown.inner_text("[aria-expanded=true]") == chain.first


def test_a_comparison_shows_a_live_outage_and_no_healthy_table(warehouse):
    nightly_table(warehouse, range(2, 30), "ods.late"), nightly_table(warehouse, name="ods.sound")
    snapshot = against(warehouse.audit(), warehouse.audit())
    for report in (markdown_report.render(snapshot, False), as_text(snapshot)):
        assert "stale-table: batch-late" in report
        assert "ods.sound" not in report


def test_the_series_of_a_fault_stay_the_same_as_it_ages(warehouse, chain):
    short = nightly_table(warehouse, range(2, 30), "ods.short")
    short.load(day(1), NOON - 10 * HOUR, size=KIB)
    texts = []
    for hours in (0, 3):
        warehouse.now = NOON + hours * HOUR
        texts.append(exposition(warehouse))
    assert_valid(texts[0])
    for name, count in (("table_finding_info", 7), ("incident_info", 1)):
        assert samples_of(texts[0], name) == samples_of(texts[1], name)
        assert len(samples_of(texts[0], name)) == count
    (info,) = (each.labels for each in samples_of(texts[0], "table_finding_info") if each.labels["table"] == "short")
    assert (info["partition"], "2 KiB" in info["amount"]) == (day(1), True)


@pytest.mark.parametrize(("budget", "crowded_out"), [(100, 0), (10, 2), (0, 0)])
def test_only_a_budget_that_leaves_out_a_faulty_table_is_worth_a_remark(warehouse, budget, crowded_out):
    for number in range(8):
        table = nightly_table(warehouse, name=f"ods.t{number}")
        if number % 2:
            table.load(day(15), NOON - 14 * DAY, files=200, size=MIB // 2)
    warehouse.configure(metrics={"partition_series": budget}, defaults={"history_after": "30d"})
    text = exposition(warehouse)
    assert samples_of(text, "monitor_dropped_series")[0].value > 0
    assert samples_of(text, "monitor_crowded_out_tables")[0].value == crowded_out
