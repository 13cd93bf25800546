"""Live files that are cut short or listed twice, and an empty checkpoint hint."""

import pytest

from tests.advice.support import printed
from tests.support.warehouse import HOUR, MIB, MINUTE, NOON

from .written import FORMATS, Lake, date


def live_file(table):
    return table.warehouse.storage.find(table.table.path(table.writer.live[-1].path))


@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.parametrize("size", [0, MIB - 1])
def test_a_live_file_that_is_cut_short_is_critical_and_nothing_is_rewritten(warehouse, format_, size):
    table = Lake(warehouse, format_).nightly(files=30, size=MIB)
    live_file(table).size = size
    assert table.verdicts("lake-missing-file") == [("short-file", "critical", f"dt={date(1)}")]
    assert "is cut short; restore that first" in " ".join(printed(warehouse).replace("--", "").split())


@pytest.mark.parametrize("format_", FORMATS)
def test_an_empty_file_that_no_commit_names_is_harmless(warehouse, format_):
    table = Lake(warehouse, format_).nightly()
    table.writer.new_file(NOON - HOUR, date(1), 0)
    assert table.alarms() == set()


def test_a_kept_listing_of_a_file_that_was_still_open_raises_nothing(warehouse):
    table = Lake(warehouse, "iceberg").nightly()
    file = table.writer.new_file(NOON - HOUR, date(1), 200 * MIB)
    on_disk = warehouse.storage.find(table.table.path(file.path))
    on_disk.size = 0
    table.audit()
    on_disk.size = 200 * MIB
    table.writer.commit(NOON, "load", [file], [])
    assert table.findings("lake-missing-file", NOON + MINUTE) == []


def test_a_file_that_is_appended_twice_is_a_warning_and_nothing_is_rewritten(warehouse):
    table = Lake(warehouse, "iceberg").nightly(files=30, size=MIB)
    table.writer.commit(NOON - HOUR, "load", [table.writer.live[-1]], [])
    assert table.verdicts("lake-damage") == [("listed-twice", "warning", f"dt={date(1)}")]
    assert "CALL" not in printed(warehouse)


def test_a_file_that_was_removed_and_added_again_is_live_once(warehouse):
    table = Lake(warehouse, "iceberg").nightly()
    file = table.writer.live[-1]
    table.writer.commit(NOON - 2 * HOUR, "overwrite", [], [file])
    table.writer.commit(NOON - HOUR, "load", [file], [])
    assert table.findings("lake-damage") == []


@pytest.mark.parametrize(
    ("content", "age", "is_fault"), [(b"", HOUR, True), (b"", MINUTE, False), (b"{}", HOUR, False)]
)
def test_a_checkpoint_hint_that_stays_empty(warehouse, content, age, is_fault):
    table = Lake(warehouse, "delta").nightly()
    table.writer.checkpoint(NOON - 2 * HOUR)
    assert table.alarms() == set()
    table.table.write("_delta_log/_last_checkpoint", content, NOON - age)
    assert table.alarms() == ({("lake-damage", "empty-hint")} if is_fault else set())
    assert ("-rm -r -f hdfs://sim/wh/lake.db/t/_delta_log/_last_checkpoint" in printed(warehouse)) == is_fault
