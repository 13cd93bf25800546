import json

import pytest
from rich.console import Console

from monitor.audit.known import RULEBOOK
from monitor.judge.explain.explanation import explain
from monitor.report import explanation, json_report
from monitor.report.habit import sentence_of
from monitor.report.html import page
from tests.support.warehouse import DAY, GIB, HOUR, MINUTE, NOON, day, nightly_table, spell


def working_days(warehouse):
    table = warehouse.table()
    for back in range(1, 30):
        if spell(time := NOON - (back - 1) * DAY - 9 * HOUR + 10 * MINUTE, "%u") < "6":
            table.load(day(back), time, files=1, size=(41 + back % 3 * 3) * GIB)
    return table


def test_the_json_gives_the_habit(warehouse):
    working_days(warehouse)
    warehouse.table("ods.new").load(day(1), NOON - HOUR)
    tables = json.loads(json_report.render(warehouse.audit(), with_partitions=False))["tables"]
    assert {table["name"]: table["habit"] for table in tables} == {
        "ods.new": None,
        "ods.orders": {
            "summary": "loads on working days at about 03:10, of 41 to 47 GiB; the next is due by 2026-05-21 05:10",
            "steady": True,
            "interval_seconds": DAY,
            "expected": "2026-05-21T03:10:00+00:00",
            "due": "2026-05-21T05:10:00+00:00",
        },
    }


def test_explain_draws_arrivals_against_the_usual_range(warehouse):
    table = working_days(warehouse)
    table.load(day(0), NOON + 15 * HOUR, files=1, size=10 * GIB)
    result, console = table.audit(NOON + DAY), Console(width=120, record=True)
    with console.capture() as shown:
        for part in explanation.render(result, result.view, explain(result.view, result.findings, RULEBOOK)):
            console.print(part)
    assert "loads on working days at about 03:10" in shown.get()
    assert "Recent arrivals (usually 41 to 47 GiB, drawn as =)" in shown.get()
    assert "2026-05-20  ........*.........................======  10 GiB" in shown.get()


def test_the_page_draws_them_too(warehouse, visit):
    working_days(warehouse)
    opened = visit(page.render(warehouse.audit(), with_partitions=False))
    assert opened.locator(".arrival").count() == 14
    assert opened.locator(".arrival").last.get_attribute("title") == "2026-05-19: 44 GiB"
    assert opened.locator(".band").bounding_box()["height"] > 5
    assert opened.get_by_text("loads on working days at about 03:10").is_visible()


@pytest.mark.parametrize(
    ("days", "absent", "said"),
    [(15, {6}, "every day"), (15, {5, 6}, "every day"), (10, {6}, "every day"), (15, {6, 13}, "every day but Friday")],
)
def test_a_lost_day_is_no_weekly_rest(warehouse, days, absent, said):
    table = nightly_table(warehouse, set(range(1, days + 1)) - absent)
    assert sentence_of(table.audit().view).startswith(f"loads {said} at ")
