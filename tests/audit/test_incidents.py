"""Which faults become one incident, and which stay apart."""

from random import Random

import pytest

from monitor.audit.baseline_losses import with_losses
from monitor.audit.incidents.grouping import incidents_of
from monitor.audit.known import RULEBOOK
from monitor.audit.saved_report import SavedReport
from monitor.audit.waiting import priority_advice
from monitor.judge.explain.explanation import explain
from tests.report.sample import as_json, as_text
from tests.support.chains import add_chain, add_chains
from tests.support.warehouse import DAY, HOUR, KIB, MIB, MINUTE, NOON, Warehouse, at, day, nightly_table, spell

ZONES = ("Asia/Shanghai", "UTC", "America/New_York")


def nightly(warehouse, name, hour=2, missed=1, owner=None, **options):
    """It loads at about `hour`, whatever any other table does, and has missed its last `missed` runs."""
    table = warehouse.table(name, **options)
    table.record.owner = owner
    for back in range(missed + 1, missed + 25):
        table.load(day(back), NOON - (back - 1) * DAY + (hour - 12) * HOUR + warehouse.random.uniform(0, 10 * MINUTE))
    return table


def view(warehouse, name, sql):
    record = warehouse.table(name).record
    record.tableType, record.viewExpandedText = "VIRTUAL_VIEW", sql


def depending(warehouse, **sources):
    warehouse.configure(tables={f"*.{name}": {"depends_on": globs} for name, globs in sources.items()})


def groups(warehouse):
    """Each incident's tables, less their database, with its first table first."""
    return sorted("".join(fault.name[-1] for fault in each.faults) for each in incidents_of(warehouse.audit()))


def evidence(warehouse):
    (incident,) = as_json(warehouse.audit())["incidents"]
    return [(each["kind"], each["is_guess"]) for each in incident["evidence"]]


@pytest.mark.parametrize("rounds", [10, pytest.param(240, marks=pytest.mark.clusters)])
def test_generated_chains_are_one_incident_and_coincidences_are_not(rounds):
    whole, apart = {False: 0, True: 0}, 0
    for seed in range(rounds):
        random = Random(seed)
        defaults = {"timezone": random.choice(ZONES)}
        warehouse = Warehouse(at("2026-01-01") + random.uniform(0, 365 * DAY), defaults=defaults)
        chain, (one, other) = add_chains(warehouse, random)
        for is_declared in whole:
            warehouse.configure(defaults=defaults, tables=chain.settings if is_declared else {})
            of = {fault.name: each for each in incidents_of(warehouse.audit()) for fault in each.faults}
            whole[is_declared] += {of[name].first.name for name in chain.sources} == {chain.first}
            apart += of[one] is not of[other]
    assert whole[True] == rounds
    assert whole[False] >= 0.8 * rounds
    assert apart >= 0.95 * 2 * rounds


def test_the_json_names_the_first_table_and_the_evidence(warehouse):
    nightly(warehouse, "ods.z"), nightly(warehouse, "dwd.b", 3), nightly(warehouse, "ads.a", 4)
    depending(warehouse, b="ods.z", a="DWD.*")
    sentence = "By depends_on, it feeds 2 other tables."
    assert as_json(warehouse.audit())["incidents"] == [
        {
            "id": "ods.z/2026-05-20",
            "summary": f"3 tables lack data. Look here first: ods.z is late. {sentence}",
            "first": "ods.z",
            "tables": ["ods.z", "dwd.b", "ads.a"],
            "severity": "warning",
            "evidence": [{"kind": "depends_on", "is_guess": False, "text": sentence}],
        }
    ]


def test_sound_untidy_and_silenced_tables_and_old_gaps_make_none(warehouse):
    nightly(warehouse, "ods.sound", missed=0), nightly(warehouse, "ods.silenced")
    nightly_table(warehouse, name="ods.untidy", files=30, size=KIB)
    nightly(warehouse, "ods.gappy", missed=0).remove(day(5))
    del warehouse.metastore.registered["ods", "gappy"][day(5)]
    warehouse.configure(silences=[{"table": "ods.silenced", "reason": "Known."}])
    assert groups(warehouse) == []


def test_a_short_load_follows_its_late_source(warehouse):
    nightly(warehouse, "ods.a")
    nightly(warehouse, "dwd.b", 3).load(day(1), NOON - 9 * HOUR, size=KIB)
    depending(warehouse, b="ods.a")
    assert groups(warehouse) == ["ab"]


@pytest.mark.parametrize(("source_missed", "dependant_missed"), [(1, 3), (9, 1)])
def test_a_dependant_that_failed_at_another_time_has_its_own_fault(warehouse, source_missed, dependant_missed):
    nightly(warehouse, "ods.a", missed=source_missed), nightly(warehouse, "dwd.b", 3, dependant_missed)
    depending(warehouse, b="ods.a")
    assert groups(warehouse) == ["a", "b"]


@pytest.mark.parametrize(("has_loaded", "expected"), [(False, ["ac"]), (True, ["a", "c"])])
def test_a_fault_passes_through_a_table_unless_that_has_loaded_since(warehouse, has_loaded, expected):
    nightly(warehouse, "ods.a"), nightly(warehouse, "ads.c", 6)
    warehouse.table("dwd.b", keys=()).load("", NOON - 7 * HOUR - (0 if has_loaded else DAY))
    depending(warehouse, b="ods.a", c="dwd.b")
    assert groups(warehouse) == expected


def test_a_table_with_two_broken_sources_does_not_join_them(warehouse):
    nightly(warehouse, "ods.a"), nightly(warehouse, "ods.b", 3), nightly(warehouse, "dwd.c", 6)
    depending(warehouse, c="ods.*")
    assert groups(warehouse) == ["ac", "b"]


def test_an_hourly_and_a_nightly_table_follow_a_stalled_stream(warehouse):
    stream, hourly = warehouse.table("ods.a"), warehouse.table("dwd.b", keys=("dt", "hr"))
    stopped, job = NOON - 15 * HOUR, warehouse.new_id()
    for number, time in enumerate(range(int(stopped - 3 * DAY), int(stopped), 10 * MINUTE)):
        stream.write(f"{spell(time)}/part-{job}-0-{number}", 100 * MIB, time)
        stream.register(spell(time))
        if number % 6 == 0:
            hourly.load(spell(time - HOUR, "dt=%Y-%m-%d/hr=%H"), time + 10 * MINUTE)
    nightly(warehouse, "ads.c")
    depending(warehouse, b="ods.a", c="dwd.b")
    assert groups(warehouse) == ["abc"]


def test_a_circle_begins_at_its_earliest_table(warehouse):
    nightly(warehouse, "ods.b"), nightly(warehouse, "ods.a", 2.5)
    depending(warehouse, a="ods.*", b="ods.*")
    assert groups(warehouse) == ["ba"]


def test_depends_on_leads_through_views(warehouse):
    nightly(warehouse, "ods.a"), nightly(warehouse, "ads.b", 5)
    view(warehouse, "dwd.inner", "select * from `ods`.`a`"), view(warehouse, "dwd.outer", "select id from inner")
    depending(warehouse, b="dwd.outer")
    assert (groups(warehouse), evidence(warehouse)) == (["ab"], [("view", False)])


def test_tables_that_a_view_joins_may_share_a_cause(warehouse):
    nightly(warehouse, "ods.a"), nightly(warehouse, "crm.b", 2.5)
    assert groups(warehouse) == ["a", "b"]
    view(warehouse, "dwd.both", "select * from ods.a join crm.b using (id)")
    assert (groups(warehouse), evidence(warehouse)) == (["ab"], [("shared_view", True)])


@pytest.mark.parametrize(("emptied", "expected"), [("ab", ["a", "b"]), ("abc", ["abc"])])
def test_many_tables_that_are_lost_at_once_page_as_one_even_at_low_priority(warehouse, emptied, expected):
    warehouse.configure(defaults={"priority": "low"})
    tables = {name: nightly(warehouse, f"db_{name}.{name}", missed=0) for name in "abcd"}
    saved = SavedReport.model_validate(as_json(warehouse.audit()))
    for name in emptied:
        for partition in list(tables[name].registered):
            tables[name].remove(partition)
        tables[name].registered.clear()
    incidents = incidents_of(with_losses(warehouse.audit(NOON + HOUR), saved, warehouse.settings))
    assert ["".join(fault.name[-1] for fault in each.faults) for each in incidents] == expected
    assert {(each.severity, each.first.lack) for each in incidents} == {("critical", "lost")}


def test_tables_of_one_job_are_one_incident(warehouse):
    nightly(warehouse, "ods.a"), nightly(warehouse, "ods.b", 2.5), nightly(warehouse, "crm.c", 2.7)
    warehouse.configure(tables={"ods": {"flink_job": "cdc"}, "crm": {"flink_job": "other"}})
    assert groups(warehouse) == ["ab", "c"]


@pytest.mark.parametrize("shared", ["owner", "location"])
def test_an_owner_or_location_counts_only_if_most_of_its_tables_failed(warehouse, shared):
    def add(name, hour, missed):
        database, owner = ("ods", None) if shared == "location" else (f"db_{name}", "etl")
        nightly(warehouse, f"{database}.{name}", hour, missed, owner)

    add("a", 1, 1), add("b", 3, 1)
    assert groups(warehouse) == ["a", "b"]
    add("c", 5, 1)
    assert (groups(warehouse), evidence(warehouse)) == (["abc"], [(shared, True)])
    add("d", 2, 0)
    assert groups(warehouse) == ["a", "b", "c"]
    add("e", 7, 1)
    assert groups(warehouse) == ["abce"]


@pytest.mark.parametrize(
    ("on_timetable", "kind", "word"), [(False, "arrival_order", "probably"), (True, "arrival_sequence", "may")]
)
def test_the_order_of_arrival_is_called_a_guess(warehouse, on_timetable, kind, word):
    add_chain(warehouse, Random(3), 4, 12, on_timetable=on_timetable, days=45)
    assert evidence(warehouse) == [(kind, True)]
    assert f"It {word} feed" in as_text(warehouse.audit())


def test_jobs_that_are_exact_to_the_second_show_no_wait(warehouse):
    for name, hour in (("ods.a", 10), ("dwd.b", 9.5)):
        table = warehouse.table(name)
        for back in range(2, 30):
            table.load(day(back), NOON - (back - 1) * DAY - hour * HOUR)
    assert groups(warehouse) == ["a", "b"]


def test_the_id_stays_as_dependants_join_and_time_passes(warehouse):
    nightly(warehouse, "ods.a"), nightly(warehouse, "dwd.b", 11.5)
    depending(warehouse, b="ods.a")
    seen = [incidents_of(warehouse.audit(NOON + hours * HOUR)) for hours in (0, 6, 50)]
    assert [(each.id, len(each.faults)) for (each,) in seen] == [("ods.a/2026-05-20", size) for size in (1, 2, 2)]


@pytest.mark.parametrize(
    ("tables", "is_advised"),
    [
        ({"dwd.b": {"depends_on": "ods.a"}, "dwd.c": {"depends_on": "ods.*"}, "ads.d": {"depends_on": "dwd.b"}}, True),
        ({"dwd.*": {"depends_on": "ods.a"}}, True),
        ({"dwd.*": {"depends_on": "ods.a"}, "ods.a": {"priority": "high"}}, False),
        ({"dwd.b": {"depends_on": "ods.a"}, "ads.*": {"depends_on": "ods.other"}}, False),
    ],
)
def test_a_table_that_many_wait_for_is_advised_a_high_priority(warehouse, tables, is_advised):
    warehouse.configure(tables=tables)
    advice = priority_advice(nightly(warehouse, "ods.a", missed=0).audit(), warehouse.settings)
    assert ("`priority: high`" in (advice or "")) == is_advised


def test_explain_sends_a_late_table_to_its_sources(warehouse):
    table = nightly(warehouse, "dwd.b")
    depending(warehouse, b="ods.z")
    result = table.audit()
    assert explain(result.view, result.findings, RULEBOOK).causes[0].fix.startswith("It is built from ods.z,")
