"""`priority`, and what a baseline may accept."""

import pytest

from monitor.audit.baseline import AcceptedDebt
from monitor.audit.known import CHECKS, REASON_NAMES, pages
from monitor.audit.readiness import obstacles
from monitor.audit.saved_report import SavedReport
from monitor.audit.selection import select
from monitor.config.loader import load
from monitor.model.errors import UsageError
from monitor.report import json_report
from tests.report.sample import as_json
from tests.support.warehouse import HOUR, KIB, MIB, NOON, day, nightly_table


def late(warehouse, name="dwd.facts", **options):
    return nightly_table(warehouse, range(2, 30), name, **options)


def short(warehouse):
    table = late(warehouse)
    table.load(day(1), NOON - 10 * HOUR, size=30 * KIB)
    return table


def gap(warehouse, back=2):
    return nightly_table(warehouse, [each for each in range(1, 30) if each != back])


def hidden(warehouse):
    table = nightly_table(warehouse)
    del table.registered[day(1)]
    return table


def untidy(warehouse):
    return nightly_table(warehouse, range(1, 3), files=15, size=MIB)


@pytest.mark.parametrize("fault", [late, short, gap])
def test_late_short_and_missing_data_page_only_on_a_high_table(warehouse, fault):
    table = fault(warehouse)
    assert table.audit().severity == "warning"
    warehouse.configure(tables={"dwd": {"priority": "high"}})
    (paging,) = filter(pages, table.audit().findings)
    assert (paging.severity, paging.judged_severity) == ("critical", "warning")


@pytest.mark.parametrize(("build", "severity"), [(untidy, "warning"), (nightly_table, None)])
def test_a_high_priority_raises_nothing_else(warehouse, build, severity):
    warehouse.configure(defaults={"priority": "high"})
    assert build(warehouse).audit().severity == severity


def test_a_low_table_never_pages_and_the_json_says_why(warehouse):
    table = hidden(warehouse)
    assert table.audit().severity == "critical"
    warehouse.configure(defaults={"priority": "low"})
    (record,) = as_json(warehouse.audit())["tables"]
    assert [(each["severity"], each["before_priority"]) for each in record["findings"]] == [("warning", "critical")]
    assert record["priority"] == "low"


def test_only_lost_data_stays_critical_on_a_low_table():
    for check in CHECKS:
        for reason in check.reasons:
            if reason.route == "page" and "critical" in reason.summaries:
                assert (reason.severity_at("low", "critical") == "critical") == (check.name == "data-loss"), reason


@pytest.mark.parametrize("fault", [short, hidden, nightly_table])
def test_the_gate_ignores_priority(warehouse, fault):
    fault(warehouse)
    answers = []
    for priority in ("high", "normal", "low"):
        warehouse.configure(defaults={"priority": priority})
        answers.append(obstacles(select(warehouse.audit(), day(1)).tables[0], day(1)))
    assert answers[0] == answers[1] == answers[2]


def test_a_reload_that_takes_the_priority_away_restores_the_severity(warehouse):
    warehouse.configure(defaults={"priority": "high"})
    table = late(warehouse)
    earlier = warehouse.audit()
    warehouse.configure()
    warehouse.auditor = warehouse.new_auditor(earlier=earlier)
    warehouse.storage.denied.add(table.root)
    assert [(each.severity, each.before_priority) for each in table.findings()] == [("warning", None)]


def test_a_property_gives_the_priority_unless_a_later_section_fixes_it(warehouse):
    defaults = {"priority": "low", "priority_from": "property:Tier"}
    warehouse.configure(defaults=defaults, tables={"a.fixed": {"priority": "normal"}})
    for name, value in {"a.fixed": "high", "a.named": " High", "a.odd": "gold", "a.unnamed": ""}.items():
        warehouse.table(name, parameters={"tier": value})
    assert [table.priority for table in warehouse.audit().tables] == ["normal", "high", "low", "low"]


def test_priority_orders_tables_of_one_severity(warehouse):
    warehouse.configure(tables={"a.first": {"priority": "low"}, "c": {"priority": "high"}})
    for name in ("a.first", "b.plain", "c.untidy"):
        nightly_table(warehouse, range(1, 3), name, files=15, size=MIB)
    nightly_table(warehouse, name="c.healthy")
    assert [table.name for table in warehouse.audit().worst_first()] == ["c.untidy", "b.plain", "a.first", "c.healthy"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("defaults: {priority: urgent}", "priority"),
        ("defaults: {priority_from: owner}", "write property:NAME"),
        ("tables: {a.b: {depends_on: 'x.y, x.z'}}", "write a list"),
    ],
)
def test_mistakes(tmp_path, text, message):
    (tmp_path / "m.yml").write_text(text)
    with pytest.raises(UsageError, match=message):
        load(tmp_path / "m.yml", {}, REASON_NAMES)


def old_gap(warehouse):
    return gap(warehouse, back=5)


def long_stopped(warehouse):
    return nightly_table(warehouse, range(6, 30))


def old_hidden_partition(warehouse):
    table = nightly_table(warehouse)
    del table.registered[day(5)]
    return table


@pytest.mark.parametrize(
    ("fault", "is_accepted"),
    [
        *((fault, False) for fault in (late, long_stopped, short, gap, hidden)),
        *((fault, True) for fault in (untidy, old_gap, old_hidden_partition)),
    ],
)
def test_a_baseline_accepts_only_untidiness_and_old_history(warehouse, fault, is_accepted):
    fault(warehouse)
    debt = AcceptedDebt(SavedReport.model_validate_json(json_report.render(warehouse.audit(), False)))
    (result,) = debt.apply(warehouse.audit(NOON + HOUR)).tables
    assert result.severity in ("warning", "critical")
    assert bool(result.alerting_findings) != is_accepted
