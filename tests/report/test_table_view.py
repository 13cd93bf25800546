"""One table's view on a saved page of health, in a real browser."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from monitor.report.html.page import render
from tests.checks.test_missing_subpartition import regional
from tests.formats.lake.written import FORMATS, Lake, date
from tests.history.conftest import table, watched  # noqa: F401
from tests.history.support import trash
from tests.report.looking import PHONE, copied, cut_off, open_rows, printed, unspaced
from tests.report.test_html import names, press
from tests.support.warehouse import DAY, HOUR, KIB, MIB, NOON, Warehouse, day, nightly_table
from tests.usage.support import files_under


def cell_of(page, date):
    return page.locator(f".map td[aria-label^='{date}']")


@pytest.mark.parametrize("format_", FORMATS)
def test_a_lake_table_shows_its_live_files_beside_what_is_on_disk(visit, warehouse, format_):
    lake = Lake(warehouse, format_).nightly(range(8, 1, -1), files=3)
    lake.writer.compact(NOON - DAY, date(8))
    for _ in range(5):
        lake.writer.new_file(NOON - 20 * DAY, date(2), KIB)
    page = visit(render(warehouse.audit()))
    files = {row.locator("th").inner_text(): row.locator(".number").first for row in page.locator(".disk tr").all()}
    shown = [int(files[use].inner_text()) for use in ("Live", "Only in old versions", "Orphaned", "On disk")]
    assert shown == [19, 3, 5, len(files_under(warehouse, lake.table.root))]


def test_tables_can_be_listed_by_format(visit, warehouse):
    nightly_table(warehouse)
    for number, format_ in enumerate(("iceberg", "delta", "iceberg")):
        Lake(warehouse, format_, name=f"lake.t{number}").nightly()
    page = visit(render(warehouse.audit()))
    page.fill("#search", "iceberg")
    assert sorted(names(page)) == ["lake.t0", "lake.t2"]
    page.fill("#search", "")
    page.get_by_label("Format").select_option("delta")
    page.reload()
    assert names(page) == ["lake.t1"]


def test_the_map_marks_the_days_that_lack_a_region(visit, warehouse):
    regional(warehouse, lambda back, region: region != "jp" or back > 2)
    page = visit(render(warehouse.audit()))
    states = [cell_of(page, f"2026-05-{number}").get_attribute("class") for number in (17, 18, 19)]
    assert states == ["no-finding", "warning", "warning"]
    assert "missing-subpartition" in cell_of(page, "2026-05-19").get_attribute("aria-label")


def test_every_time_in_a_tables_view_is_in_its_own_named_zone(visit):
    warehouse = Warehouse(tables={"dwd.*": {"timezone": "Asia/Tokyo"}})
    facts = nightly_table(warehouse, range(3, 20))
    facts.load(day(30), NOON - 30 * DAY, files=30, size=MIB)
    page = visit(render(warehouse.audit()), timezone_id="America/Denver")
    shown = page.inner_text("#tables")
    assert "Times are in Asia/Tokyo" in shown and "UTC" not in shown
    last_write = max(partition.contents.last_write for partition in facts.audit().partitions)
    assert f"{datetime.fromtimestamp(last_write, ZoneInfo('Asia/Tokyo')):%Y-%m-%d %H:%M} Asia/Tokyo" in shown
    assert re.search(r"Last read in full\s+[\d :-]+ Asia/Tokyo", shown)
    assert re.search(r"First sign: [\d :-]+ Asia/Tokyo", shown)


@pytest.mark.parametrize("has_clipboard", [True, False])
def test_a_long_restore_command_is_shown_whole_and_can_be_copied(visit, watched, table, has_clipboard):  # noqa: F811
    for back in range(2, 28):
        trash(table, day(back))
    [[loss]] = watched.scan(2).values()
    assert "hdfs dfs" not in loss.advice
    page = visit(render(watched.audit()))
    if not has_clipboard:  # As on a daemon's plain HTTP.
        page.evaluate("delete Navigator.prototype.clipboard")
    script = " &&\n".join(loss.evidence["restore"])
    assert all(day(back) in script for back in range(2, 28))
    assert page.inner_text(".restore pre") == copied(page, page.locator(".restore .copy")) == script
    assert cell_of(page, day(2).removeprefix("dt=")).get_attribute("class") == loss.severity


def test_every_command_has_a_button_that_copies_it(visit, sample):
    page = visit(render(sample))
    open_rows(page)
    assert page.locator("pre").count() == page.locator("pre + .copy").count() >= 4
    block = page.locator(".statements .command").first
    assert copied(page, block.locator(".copy")) == block.locator("pre").inner_text()


def test_on_paper_it_has_its_totals_commands_and_partitions(visit, sample, tmp_path):
    page = visit(render(sample, with_partitions=True))
    press(page, "ods.hidden")
    paper = printed(page, tmp_path)
    assert re.search(r"Database +Tables +Critical +Warning +Files +Removable +Size", paper)
    for command in page.locator(".detail pre").all_inner_texts():
        assert unspaced(command) in unspaced(paper)
    for each in sample.tables:
        for partition in each.partitions:
            assert re.search(rf"{partition.path} +{partition.contents.files} +\d+ \w+B", paper), each.name


def test_a_phone_shows_everything_and_sorts_by_every_column(visit, warehouse):
    nightly_table(warehouse, name=f"dwd.{'long_name_' * 8}", files=30, size=MIB)
    hourly = warehouse.table("ods.few", keys=("dt", "hr"))
    hourly.load(f"{day(1)}/hr=03", NOON - 9 * HOUR, register=False)
    page = visit(render(warehouse.audit(), with_partitions=True), viewport=PHONE)
    page.click("#totals summary")
    open_rows(page)
    assert cut_off(page) == []
    menu = page.get_by_label("Sort by")
    assert menu.locator("option").count() == 2 * page.locator("#tables > thead button").count() == 16
    menu.select_option("-average")
    assert page.locator(".row [aria-expanded]").first.inner_text() == "ods.few"
    menu.select_option("average")
    assert page.locator(".row [aria-expanded]").last.inner_text() == "ods.few"
