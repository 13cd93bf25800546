"""The HTML report in a real browser. The `visit` fixture fails a test on any console error or network request."""

import re
from dataclasses import replace

import pytest

from monitor.report.html.page import Served, render
from tests.report.looking import printed
from tests.report.sample import changed_snapshot
from tests.support.warehouse import HOUR, MIB, NOON, Warehouse, day, nightly_table

WORST_FIRST = ["ods.hidden", "ods.tiny", "dwd.gappy", "dwd.denied", "dwd.legacy", "dwd.clean"]


@pytest.fixture
def page(visit, sample):
    return visit(render(sample))


def names(page):
    return page.locator(".row button").all_text_contents()


def press(page, name):
    page.locator("#tables, #tiles").get_by_role("button", name=name).click()


def tab_to(page, selector):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab never reached {selector}")


def test_opens_with_a_summary_and_the_worst_tables_first(page):
    assert names(page) == WORST_FIRST
    assert page.inner_text("#tiles").split()[::2] == ["2", "1", "1", "1", "1"]
    assert "dwd.denied" in page.inner_text("#errors")
    assert "Silenced: 3 findings in 1 table." in page.inner_text("footer")
    assert page.locator("a:not([href^='#'])").count() == 0


def test_sorts_by_value_and_keeps_the_unknown_last(page):
    press(page, "Files")
    assert names(page) == ["ods.tiny", "ods.hidden", "dwd.legacy", "dwd.gappy", "dwd.clean", "dwd.denied"]
    press(page, "Files")
    assert names(page) == ["dwd.clean", "dwd.gappy", "ods.hidden", "dwd.legacy", "ods.tiny", "dwd.denied"]
    assert page.inner_text("[aria-sort=ascending]") == "Files"
    press(page, "Table")
    assert names(page) == sorted(WORST_FIRST)


def test_filters_by_name_check_label_and_health(page):
    for words, expected in {
        "GAPPY": ["dwd.gappy"],
        "small-files": ["ods.tiny", "dwd.legacy"],
        "small-files team=ingest": ["ods.tiny"],
        "nothing": [],
        "": WORST_FIRST,
    }.items():
        page.fill("#search", words)
        assert names(page) == expected
    press(page, "critical")
    assert (names(page), page.inner_text("#count")) == (WORST_FIRST[:2], "2 matching tables")
    press(page, "critical")
    assert names(page) == WORST_FIRST


def test_a_table_opens_to_its_findings_map_and_sizes(page):
    press(page, "ods.hidden")
    assert "unregistered-partition: commit-stalled in 2 partitions" in page.inner_text(".finding h3")
    assert page.inner_text(".advice").startswith("Fix: Check that the partition is complete")
    assert page.inner_text(".cause h3") == "The newest partitions are not being committed"
    assert page.inner_text(".origin") == "Began in dt=2026-05-20/hr=09. First sign: 2026-05-20 10:30 UTC. Runbook"
    assert "ADD IF NOT EXISTS PARTITION (`dt` = '2026-05-20', `hr` = '09')" in page.inner_text(".statements pre")
    assert [page.locator(f".map td.{state}").count() for state in ("critical", "no-finding")] == [2, 28]
    assert page.locator(".sizes .number").all_inner_texts() == ["0", "0", "0", "0", "0", "60", "0"]
    press(page, "ods.hidden")
    assert page.locator(".detail").count() == 0
    press(page, "dwd.legacy")
    page.locator(".map td.silenced").last.hover()
    assert page.inner_text(".readout") == "2026-05-19: silenced (small-files), 20 files, 20 MiB"
    assert page.inner_text(".silenced .advice") == "Silenced: Retired in June."


def test_works_by_keyboard_alone(page):
    tab_to(page, "#search")
    page.keyboard.type("ods")
    tab_to(page, "[value=average]")
    page.keyboard.press("Enter")
    assert names(page) == ["ods.tiny", "ods.hidden"]
    tab_to(page, ".row:last-child button")
    page.keyboard.press("Space")
    assert page.inner_text("[aria-expanded=true]") == "ods.hidden"
    tab_to(page, ".map td")
    assert page.inner_text(".readout").startswith("2026-05-20 10:00: critical (unregistered-partition)")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowUp")
    assert page.inner_text(".readout") == "2026-05-19 09:00: no finding, 2 files, 400 MiB"


def test_a_reload_keeps_the_view(page):
    page.fill("#search", "ods")
    press(page, "ods.tiny")
    page.reload()
    assert (names(page), page.inner_text("[aria-expanded=true]")) == (WORST_FIRST[:2], "ods.tiny")


def test_a_partition_named_like_a_script_tag_stays_text(visit, warehouse):
    partition = "k=</script><script>alert(1)<!--<img src=x onerror=alert(2)>"
    table = warehouse.table("ods.<img src=x onerror=alert(3)>", keys=("k", "rest"))
    table.load(partition.replace("</", "</rest="), NOON - HOUR, files=20, size=MIB)
    snapshot = replace(warehouse.audit(), errors=["<script>alert(4)</script>"])
    snapshot.tables[0].findings.append(snapshot.tables[0].findings[0]._replace(partition=partition))
    page = visit(render(snapshot))
    assert partition in page.locator(".finding code").all_inner_texts()
    assert "<script>alert(1)" in page.inner_text(".partitions")
    assert names(page) == [table.name]
    assert page.inner_text("#errors li") == "<script>alert(4)</script>"
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (800, "light")])
def test_fits_a_narrow_screen_in_either_scheme(visit, sample, width, scheme):
    tables = [replace(each, table=replace(each.table, name=each.table.name * 12)) for each in sample.tables]
    options = {"viewport": {"width": width, "height": 700}, "color_scheme": scheme}
    page = visit(render(replace(sample, tables=tables), with_partitions=True), **options)
    page.evaluate("document.querySelectorAll('.row').forEach((row) => row.click())")
    assert page.locator(".detail").count() == len(tables)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    red = page.evaluate("Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])")
    assert (red < 128) == (scheme == "dark")


def test_says_where_it_truncates_and_still_finds_every_table(visit, warehouse):
    nightly_table(warehouse, range(1, 121), "ods.long", files=12, size=MIB)
    for number in range(250):
        warehouse.table(f"ods.t{number:03}")
    page = visit(render(warehouse.audit()))
    assert page.inner_text("#count") == "The first 200 of 251 tables"
    page.click(".row")
    assert "and 71 more; --output json has them all" in page.text_content(".finding details")
    assert "Not on the map: 27 partitions" in page.inner_text(".detail")
    page.fill("#search", "t249")
    assert names(page) == ["ods.t249"]
    page.fill("#search", "")
    page.click("#more")
    assert (len(names(page)), page.is_hidden("#more")) == (251, True)


def test_shows_and_filters_changes_since_a_baseline(visit):
    page = visit(render(changed_snapshot()))
    assert "1 new, 1 fixed, 8 unchanged" in page.inner_text("#changes")
    press(page, "dwd.gappy")
    assert "Fixed since the baseline\npartition-gap" in page.inner_text(".detail")
    page.get_by_label("New or worse").check()
    assert (names(page), page.inner_text(".row .tag")) == (["dwd.clean"], "1 new")


def test_a_saved_report_carries_its_runbooks(page):
    press(page, "ods.tiny")
    page.get_by_role("link", name="Runbook for small-files").click()
    assert page.inner_text("dialog[open] h1") == "small-files"
    page.get_by_role("button", name="Close").click()
    assert (page.locator("dialog[open]").count(), page.url.partition("#")[2]) == (0, "open=ods.tiny")


def test_a_long_fix_is_cut_short_and_what_is_shown_is_safe_to_run(visit, warehouse):
    table = nightly_table(warehouse, range(1, 30))
    for back in range(2, 16, 2):
        del table.registered[day(back)]
    page = visit(render(warehouse.audit()))
    script = page.inner_text(".statements pre")
    assert script.index("skipTypeValidation") < script.index("ADD IF NOT EXISTS")
    assert script.count("ADD IF NOT EXISTS") == 5
    assert page.inner_text(".statements .caption") == "For all the steps, run:"
    assert page.locator(".statements pre").last.inner_text() == "monitor plan dwd.facts"


def test_rewrites_and_removals_are_left_to_the_plan_which_looks_for_signs_of_use(visit, warehouse):
    nightly_table(warehouse, [3], files=150, size=MIB).write("_temporary/0/part-0", MIB, warehouse.now - 3 * 86400)
    page = visit(render(warehouse.audit()))
    assert "Only monitor plan prints a rewrite or a removal" in page.inner_text(".statements")
    assert "OVERWRITE" not in page.content() and " -rm " not in page.content()


def test_a_table_that_cannot_be_explained_costs_the_others_nothing(visit, sample, monkeypatch):
    monkeypatch.setattr("monitor.report.html.advice.explain", lambda *_: 1 / 0)
    page = visit(render(sample))
    press(page, "ods.tiny")
    assert "could not be explained" in page.inner_text(".detail")
    assert names(page) == WORST_FIRST


def test_removable_files_are_a_column_and_are_totalled_by_database_and_team(page):
    def totals(kind):
        return [line.split("\t")[:6] for line in page.locator(f".by-{kind} tbody tr").all_inner_texts()]

    page.click("thead [value=removable]")
    assert (names(page)[:2], names(page)[-1]) == (["ods.tiny", "dwd.legacy"], "dwd.denied")
    assert totals("database") == [["dwd", "4", "0", "1", "94", "57"], ["ods", "2", "2", "0", "260", "195"]]
    assert [line[:2] for line in totals("team")] == [["(no team)", "4"], ["ingest", "2"]]
    page.click(".by-team button")
    assert (page.input_value("#search"), len(totals("database"))) == ("team=ingest", 1)


def test_the_filter_takes_words_globs_and_health(visit):
    warehouse = Warehouse(tables={"ods.*": {"labels": {"team": "data"}}, "dwd.*": {"labels": {"team": "data-science"}}})
    for name in ("ods.daily_orders", "dwd.goods", "dwd.订单明细"):
        nightly_table(warehouse, range(1, 4), name)
    nightly_table(warehouse, range(1, 4), "bi.healthy_users", files=20, size=MIB)
    page = visit(render(warehouse.audit()))
    for words, expected in {
        "ods": ["ods.daily_orders"],
        "ods.*": ["ods.daily_orders"],
        "order": ["ods.daily_orders"],
        "*ods*": ["dwd.goods", "ods.daily_orders"],
        "dw?.g*": ["dwd.goods"],
        "明细": ["dwd.订单明细"],
        "Healthy dwd": ["dwd.goods", "dwd.订单明细"],
        "healthy bi": [],
        "warning": ["bi.healthy_users"],
        "team=data": ["ods.daily_orders"],
        "team=data-sci goods": ["dwd.goods"],
        "([\\": [],
    }.items():
        page.fill("#search", words)
        assert sorted(names(page)) == expected, words


def test_the_address_keeps_the_sort_and_new_or_worse(visit):
    page = visit(render(changed_snapshot()))
    page.click("thead [value=files]")
    by_files = names(page)
    page.reload()
    assert (names(page), page.inner_text("[aria-sort=descending]")) == (by_files, "Files")
    page.get_by_label("New or worse").check()
    page.reload()
    assert (names(page), page.url.partition("#")[2]) == (["dwd.clean"], "sort=-files&regressed=1")


@pytest.fixture(scope="module")
def large():
    warehouse = Warehouse()
    for number in range(230):
        nightly_table(warehouse, [2], f"ods.t{number:03}", files=12, size=MIB)
    return render(warehouse.audit())


def test_a_link_scrolls_to_its_table_or_says_why_it_cannot(visit, large):
    page = visit(large, viewport={"width": 1200, "height": 700})
    address = page.url
    for name in ("ods.t229", "ODS.T100"):
        page.goto(f"{address}#open={name}")
        page.reload()
        assert page.inner_text("[aria-expanded=true]") == name.lower()
        assert 0 < page.locator(".detail").bounding_box()["y"] < 200
        assert page.is_hidden("#unshown")
    for state, why in (
        ("open=ods.gone", "ods.gone is not in this report"),
        ("filter=t001&open=ods.t002", "the filter"),
    ):
        page.goto(f"{address}#{state}")
        assert why in page.inner_text("#unshown:visible")
    page.fill("#search", "")
    assert (page.is_hidden("#unshown"), page.inner_text("[aria-expanded=true]")) == (True, "ods.t002")


def test_printed_on_a4_it_has_every_table_and_its_findings(visit, large, tmp_path):
    page = visit(large)
    paper = printed(page, tmp_path)
    assert len(set(re.findall(r"ods\.t\d+", paper))) == 230
    assert paper.count("12 files average 1 MiB; merging would remove 11") == paper.count("Fix:") == 230
    assert all("Removable" in sheet for sheet in paper.split("\f") if "ods.t" in sheet)
    assert (len(names(page)), page.locator(".detail").count()) == (200, 0)


def test_a_phone_shows_each_tables_size_and_partitions(visit, sample):
    page = visit(render(sample), viewport={"width": 360, "height": 700})
    assert "5 partitions · 200 MiB · 195 removable" in page.inner_text(".row:has-text('ods.tiny')")
    press(page, "ods.tiny")
    assert re.search(r"Last read in full\s+20\d\d-.*Average file\s+1 MiB", page.inner_text(".detail .facts"), re.DOTALL)


def test_an_unread_table_is_marked_even_if_it_has_findings(visit, warehouse):
    table = nightly_table(warehouse, files=20, size=MIB)
    nightly_table(warehouse, name="dwd.other")
    warehouse.audit()
    warehouse.storage.denied.add(table.root)
    page = visit(render(warehouse.audit(NOON + HOUR)))
    assert page.locator(".row:has(.badge.critical, .badge.warning) .unread").all_inner_texts() == ["not read"]
    page.fill("#search", "unread")
    assert names(page) == ["dwd.facts"]
    assert re.fullmatch(r"20\d\d-.* UTC", page.inner_text(".row .read"))
    press(page, "dwd.facts")
    assert "What follows is from the scan of 2026-05-20 12:00 UTC." in page.inner_text(".detail")
    assert page.locator(".statements").count() == 0


def test_a_table_that_waits_to_be_read_says_so_and_offers_no_statements(visit, sample):
    page = visit(render(replace(sample, tables=[replace(sample.worst_first()[0], status="pending")])))
    assert page.inner_text(".unread") == "not read yet"
    assert "It is waiting to be read" in page.inner_text(".detail .notice")
    assert page.locator(".statements").count() == 0


def test_a_served_page_says_why_a_table_may_be_absent(warehouse):
    document = render(warehouse.auditor.snapshot(), served=Served("1", shard=1, shards=3))
    assert "The first scan is running, and the table will open here" in document
    assert "This is shard 1 of 3" in document
