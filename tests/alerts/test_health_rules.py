import inspect

import pytest

from monitor.audit.known import CHECKS
from tests.alerts.timeline import RULES, Timeline, of_table

HEALTH = {
    (rule["annotations"]["runbook_url"].split("/")[-1].removesuffix(".md"), rule["labels"]["severity"]): rule
    for rule in RULES
    if "warehouse_table_findings" in rule["expr"]
}
STALL = {"check": "stuck-inprogress", "reason": "writer-stalled"}
STALLED = [of_table() | STALL]


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.name)
def test_a_check_has_an_alert_for_each_severity_that_it_can_report(check):
    source = inspect.getsource(inspect.getmodule(check.run))
    severities = {severity for severity in ("warning", "critical") if f'"{severity}"' in source} or {"info"}
    assert {severity for reason in check.reasons for severity in reason.summaries} == severities
    priorities = ("high", "normal", "low")
    moved = {reason.severity_at(at, each) for reason in check.reasons for each in reason.summaries for at in priorities}
    assert {severity for name, severity in HEALTH if name == check.name} == moved


def test_only_critical_findings_page_and_of_tidiness_only_duplicate_buckets():
    paging = {key for key, rule in HEALTH.items() if rule["labels"]["route"] == "page"}
    assert paging == {key for key in HEALTH if key[1] == "critical"} - {("small-files", "critical")}


@pytest.mark.parametrize(("check", "severity"), HEALTH)
def test_it_fires_once_for_the_table_and_resolves(check, severity, tmp_path):
    rule, finding = HEALTH[check, severity], {"check": check, "reason": "why"}
    timeline = Timeline(tmp_path, 80)
    timeline.tables("orders", "milder", "other", "silenced")
    timeline.table("scan_success", 1)
    timeline.table("findings", {0: None, 10: 300, 60: None}, **finding, severity=severity)
    timeline.table("findings", 1, "milder", **finding, severity="warning" if severity == "info" else "info")
    timeline.table("findings", 1, "other", check="another", reason="why", severity=severity)
    timeline.table("silenced_findings", 1, "silenced", check=check)
    begins = 10 if rule["labels"]["route"] == "page" else 40
    firing = [of_table() | finding]
    timeline.expect(rule["alert"], {begins - 1: [], begins: firing, 59: firing, 60: []}, severity=severity)


def expect_stall(timeline, firing, **options):
    timeline.expect("WarehouseStuckInprogress", firing, severity="critical", **options)


def during(start, end, value=1):
    return {0: None, start: value, end: None}


def process(timeline, instance, start, end, read_at=None, stalled=None, success=1, team="ingest"):
    """One run of the daemon, which knows the table from `start`, and has read it from `read_at`."""
    timeline.table("info", during(start, end), instance=instance, team=team)
    if read_at is not None:
        timeline.table("scan_success", during(read_at, end, success), instance=instance)
        timeline.table("files", during(read_at, end), instance=instance)
    if stalled:
        timeline.table("findings", during(*stalled), instance=instance, **STALL, severity="critical")


def until(end, of):
    """It fires in every minute before `end`, and in none after."""
    return {minute: STALLED if minute < end else [] for minute in range(of)}


in_both = pytest.mark.parametrize("in_grafana", [False, True], ids=["prometheus", "grafana"])


@in_both
def test_a_failed_scan_does_not_resolve_an_alert(tmp_path, in_grafana):
    timeline = Timeline(tmp_path, 30)
    timeline.tables("orders")
    timeline.table("scan_success", {0: 1, 10: 0, 15: 1})
    timeline.table("findings", 1, **STALL, severity="critical")
    expect_stall(timeline, until(30, of=30), in_grafana=in_grafana)


@in_both
def test_a_fixed_fault_resolves_at_once_and_no_failed_scan_or_restart_brings_it_back(tmp_path, in_grafana):
    timeline = Timeline(tmp_path, 30)
    timeline.table("info", {0: 1, 10: None, 12: 1}, team="ingest")
    timeline.table("scan_success", {0: 1, 7: 0, 9: 1, 10: None, 17: 1})
    timeline.table("findings", {0: 1, 5: None}, **STALL, severity="critical")
    expect_stall(timeline, until(5, of=30), in_grafana=in_grafana)


@in_both
def test_an_alert_holds_through_a_restart_on_another_shard_whose_first_scan_fails(tmp_path, in_grafana):
    timeline = Timeline(tmp_path, 45)
    process(timeline, "a", 0, 10, read_at=0, stalled=(0, 10))
    timeline.table("info", during(13, 45), instance="b", team="ingest")
    timeline.table("scan_success", {0: None, 13: 0, 18: 1}, instance="b")
    timeline.table("findings", during(18, 30), instance="b", **STALL, severity="critical")
    expect_stall(timeline, until(30, of=45), in_grafana=in_grafana)


def test_an_alert_holds_for_as_long_as_its_table_waits_to_be_read(tmp_path):
    timeline = Timeline(tmp_path, 130)
    process(timeline, "a", 0, 10, read_at=0, stalled=(0, 10))
    process(timeline, "b", 13, 50)
    process(timeline, "c", 55, 130, read_at=120)
    expect_stall(timeline, until(120, of=130))


def test_an_alert_holds_while_the_monitor_is_down(tmp_path):
    timeline = Timeline(tmp_path, 110)
    timeline.monitor("build_info", {0: 1, 10: None, 90: 1})
    process(timeline, "a", 0, 10, read_at=0, stalled=(0, 10))
    process(timeline, "b", 93, 110, read_at=100)
    expect_stall(timeline, until(100, of=110), beside=["WarehouseMonitorDown"])


def test_the_alert_of_a_dropped_table_resolves_after_the_hold(tmp_path):
    timeline = Timeline(tmp_path, 40)
    timeline.monitor("build_info", 1)
    process(timeline, "a", 0, 10, read_at=0, stalled=(0, 10))
    expect_stall(timeline, {22: STALLED, 26: [], 39: []}, beside=["WarehouseMonitorDown"])


def test_a_fix_in_a_table_that_is_never_read_in_full_resolves_after_the_hold(tmp_path):
    timeline = Timeline(tmp_path, 40)
    process(timeline, "a", 0, 40, read_at=0, stalled=(0, 10), success=0)
    expect_stall(timeline, {22: STALLED, 26: [], 39: []})


@in_both
def test_an_alert_follows_its_table_to_another_team_at_once(tmp_path, in_grafana):
    timeline = Timeline(tmp_path, 30)
    for team, period in (("ingest", (0, 10)), ("payments", (10, 20)), ("web", (20, 30))):
        timeline.table("info", during(*period), team=team)
    timeline.table("findings", 1, **STALL, severity="critical")
    moved = {minute: [STALLED[0] | {"team": team}] for minute, team in ((10, "payments"), (20, "web"))}
    expect_stall(timeline, {9: STALLED} | moved, in_grafana=in_grafana)


@in_both
def test_a_change_of_team_does_not_fire_a_fixed_fault_again(tmp_path, in_grafana):
    timeline = Timeline(tmp_path, 30)
    process(timeline, "a", 0, 7, read_at=0, stalled=(0, 5))
    process(timeline, "a2", 8, 30, read_at=12, team="payments")
    expect_stall(timeline, until(5, of=30), in_grafana=in_grafana)


def test_it_says_what_is_wrong_since_when_and_what_to_do_and_links_to_the_shard_with_the_table(tmp_path):
    timeline, name = Timeline(tmp_path, 30), "a&b #1"
    timeline.monitor("build_info", 1, "first:10880")
    timeline.table("info", 1, name, "second:10880", team="ingest")
    timeline.table("findings", 4, name, "second:10880", **STALL, severity="critical")
    timeline.table("finding_start_timestamp_seconds", 86400, name, "second:10880", **STALL, severity="critical")
    texts = {
        "summary": f"ods.{name} has rows that its writer is not making visible.",
        "description": "The first sign was at 1970-01-02 00:00:00 +0000 UTC. First step: Check that the job is running "
        "and that its checkpoints complete. Do not delete its in-progress files. For the cause, open the table's page "
        f"or run: monitor explain ods.{name}",
        "table_url": "http://second:10880/#open=ods.a%26b+%231",
        "runbook_url": "http://first:10880/runbooks/stuck-inprogress",
    }
    expect_stall(timeline, {5: [of_table(name) | STALL]}, texts=texts)


def test_without_evidence_of_its_start_it_dates_from_when_it_was_first_reported(tmp_path):
    timeline = Timeline(tmp_path, 30)
    process(timeline, "a", 0, 30, read_at=0, stalled=(7, 30))
    expect_stall(timeline, {7: STALLED, 20: STALLED}, value="1970-01-01 00:07:00 +0000 UTC")


def test_an_alert_keeps_its_identity_when_its_partition_and_the_first_table_of_its_incident_change(tmp_path):
    timeline = Timeline(tmp_path, 40)
    process(timeline, "a", 0, 30, read_at=0, stalled=(0, 30))
    process(timeline, "b", 32, 41)
    for incident, partition, start, end in (("ods.source/1", "hr=1", 0, 10), ("ods.orders/1", "hr=2", 10, 30)):
        labels = {"incident": incident, "partition": partition, "severity": "critical"}
        timeline.table("finding_info", during(start, end), **STALL, **labels)
    expect_stall(timeline, {minute: [STALLED[0] | {"incident": "ods.source/1"}] for minute in range(40)})


@pytest.mark.parametrize(
    ("particulars", "opening"),
    [
        ({"lack": "late", "since": "08:01 CST"}, "Partition: dt=1. Late by 4m, since 08:01 CST."),
        (
            {"lack": "lost", "since": "08:01 CST", "amount": "3 GiB"},
            "Partition: dt=1. Found: 3 GiB. The first sign was at 08:01 CST.",
        ),
        ({"lack": "missing"}, "Partition: dt=1. The first sign was at 1970-01-01 00:01:00 +0000 UTC."),
    ],
)
def test_it_gives_the_partition_the_delay_or_amount_and_the_local_time(tmp_path, particulars, opening):
    timeline, finding = Timeline(tmp_path, 5), STALL | {"severity": "critical"}
    process(timeline, "a", 0, 6, read_at=0, stalled=(0, 6))
    timeline.table("finding_start_timestamp_seconds", 60, **finding)
    timeline.table("finding_info", 1, **finding, **particulars, partition="dt=1")
    _, advice = HEALTH["stuck-inprogress", "critical"]["annotations"]["description"].split("First step:")
    advice = advice.replace("{{ $labels.database }}.{{ $labels.table }}", "ods.orders")
    expect_stall(timeline, {5: STALLED}, texts={"description": f"{opening} First step:{advice}"})


def test_a_table_needs_no_team(tmp_path):
    timeline = Timeline(tmp_path, 1)
    timeline.table("info", 1)
    timeline.table("findings", 1, **STALL, severity="critical")
    expect_stall(timeline, {1: [{name: value for name, value in STALLED[0].items() if name != "team"}]})


def test_a_passing_warning_makes_no_ticket(tmp_path):
    timeline = Timeline(tmp_path, 60)
    timeline.tables("orders")
    timeline.table("scan_success", 1)
    timeline.table("findings", {0: None, 5: 1, 34: None}, check="leftover", reason="staging", severity="warning")
    timeline.expect("WarehouseLeftover", {minute: [] for minute in range(60)})


@pytest.mark.parametrize(
    ("alert", "metric", "unit", "shown"),
    [("WarehouseFileGrowth", "files", 1000, "20k"), ("WarehousePartitionGrowth", "partitions", 100, "2k")],
)
def test_growth_needs_both_a_count_and_a_share(alert, metric, unit, shown, tmp_path):
    day = 24 * 60
    timeline = Timeline(tmp_path, 2 * day + 180)
    timeline.tables("orders", "huge", "young")
    for table, before, after in (("orders", 10, 30), ("huge", 1000, 1050), ("young", 1, 5)):
        timeline.table(metric, {0: before * unit, day + 60: after * unit}, table)
    timeline.expect(alert, {day + 30: [], day + 150: [of_table()], 2 * day + 120: []}, shown, every=30)


def test_growth_holds_while_its_table_waits_to_be_read(tmp_path):
    day = 24 * 60
    timeline = Timeline(tmp_path, day + 360)
    timeline.tables("orders")
    timeline.table("files", {0: 10_000, day + 30: 30_000, day + 150: None, day + 330: 10_000})
    timeline.expect("WarehouseFileGrowth", {day + 300: [of_table()], day + 330: []}, every=3)
