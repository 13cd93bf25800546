"""What changed, the findings that follow from it, and the summary."""

import pytest
from hmsclient.genthrift.hive_metastore import ttypes

from monitor.report.changes import as_markdown, as_text
from tests.history.support import remove
from tests.support.warehouse import DAY, HOUR, KIB, NOON, day, nightly_table

EDITS = {
    "column-added": lambda record: record.sd.cols.append(ttypes.FieldSchema("more", "int")),
    "column-dropped": lambda record: record.sd.cols.pop(),
    "type-changed": lambda record: setattr(record.sd.cols[0], "type", "string"),
    "owner-changed": lambda record: setattr(record, "owner", "finance"),
    "format-changed": lambda record: setattr(
        record.sd, "inputFormat", "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat"
    ),
    "option-changed": lambda record: record.parameters.update({"auto-compaction": "true"}),
}


@pytest.mark.parametrize("kind", EDITS)
def test_a_changed_definition_is_recorded_once_and_only_a_breaking_one_warns(watched, table, kind):
    EDITS[kind](table.record)
    watched.scan()
    watched.restart()
    assert watched.losses(check="schema-change") == [(kind, "warning")] * (kind in ("column-dropped", "type-changed"))
    assert [each.kind for each in watched.changes().changes if not each.kind.startswith("finding")] == [kind]


@pytest.mark.parametrize("end", ["undone", "accepted", "aged"])
def test_a_column_warning_ends(watched, table, end):
    column = table.record.sd.cols.pop()
    assert watched.scan(check="schema-change")
    if end == "undone":
        table.record.sd.cols.append(column)
    elif end == "accepted":
        watched.accept("dwd.*")
    assert not watched.scan(check="schema-change", every=8 * DAY if end == "aged" else HOUR)


def test_a_dormant_tables_columns_may_change(watched):
    table = nightly_table(watched, range(100, 110))
    watched.scan()
    table.record.sd.cols.pop()
    assert (watched.scan(check="schema-change"), watched.kinds()) == ({}, {"column-dropped"})


def test_only_a_table_that_appears_after_the_first_scan_was_created(watched, table):
    nightly_table(watched, name="dwd.new")
    watched.scan()
    assert [(each.table, each.kind) for each in watched.changes().changes] == [("dwd.new", "created")]


def test_a_new_writer(watched):
    table = watched.table()
    for back in range(3, 6):
        table.write(f"{day(back)}/000000_0", KIB, NOON - back * DAY)
    watched.scan()
    for back in range(3):
        table.load(day(back), NOON - back * DAY)
    watched.scan()
    assert watched.kinds() == {"writer-changed"}


@pytest.mark.parametrize(("later", "is_named"), [(3 * HOUR, True), (3 * DAY, False)])
def test_a_finding_names_a_change_that_came_just_before_it(watched, later, is_named):
    table = nightly_table(watched, parameters={"auto-compaction": "true"})
    watched.scan()
    table.record.parameters["auto-compaction"] = "false"
    watched.scan()
    table.load(day(1), NOON - HOUR, files=500, size=KIB)
    watched.scan(every=later)
    watched.restart()
    [finding, *_] = watched.scan(check="small-files")[table.name]
    ending = "; this began at 2026-05-20 15:10, 3 h after auto-compaction changed from true to false"
    assert (finding.message.endswith(ending), "preceded_by" in finding.evidence) == (is_named, is_named)


def test_history_gives_a_habit_to_a_table_that_overwrites_itself(watched):
    table = watched.table(keys=())
    for night in range(10):
        watched.now = NOON + night * DAY
        table.remove(table.root)
        table.load("", watched.now - 10 * HOUR)
        assert watched.scan(check="stale-table") == {}
    watched.restart()
    assert watched.scan(check="stale-table", every=13 * HOUR) == {}
    assert watched.losses(1, check="stale-table", every=12 * HOUR) == [("batch-late", "warning")]


def test_a_weeks_summary(watched):
    watched.configure(tables={"dwd.*": {"labels": {"team": "ingest"}}})
    tables = [nightly_table(watched, name=name) for name in ("dwd.late", "dwd.fine", "ods.other")]
    for night in range(7):
        watched.now = NOON + night * DAY
        for table in tables[night == 2 :] if night else ():
            table.load(day(1 - night), watched.now - 10 * HOUR)
        if night == 2:
            watched.scan(every=4 * HOUR)
            tables[0].load(day(1 - night), watched.now)
        watched.scan(every=2 * HOUR)
    changes = watched.changes(labels=["team=ingest"])
    assert [(each.name, each.days_on_time, each.days_watched, each.files_added) for each in changes.tables] == [
        ("dwd.fine", 7, 7, 12),
        ("dwd.late", 6, 7, 12),
    ]
    summary = as_markdown(changes)
    assert "1 incident, 0 still open. 1 of 2 tables were never late. Files: 80 (+24)." in summary
    assert "`dwd.late`, stale-table: began 2026-05-22 16:00, lasted 2 h." in summary


def test_names_stay_text(watched, table):
    table.record.sd.cols.append(ttypes.FieldSchema("<b>\x1b[2J@all", "int"))
    remove(table, [day(30)])
    watched.scan()
    assert "\x1b" not in as_text(watched.changes())
    assert "`<b>\\x1b[2j@all`" in as_markdown(watched.changes())
