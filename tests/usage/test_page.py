"""The saved page of capacity, in a real browser."""

import json
import os
import re
import shlex
import subprocess
import time
from dataclasses import replace
from datetime import UTC

import pytest

from monitor.demo import table_formats
from monitor.demo.builder import Site
from monitor.demo.lake import tables as lake_tables
from monitor.report.usage.document import document
from monitor.report.usage.page import render
from monitor.usage.growth import Growth, SavedUsage
from tests.lab import Metastore
from tests.report.conftest import browser, visit  # noqa: F401
from tests.report.looking import PHONE, copied, cut_off, open_rows, printed, serious_barriers, unspaced
from tests.support.command import in_shell, monitor
from tests.support.warehouse import CLUSTER, DAY, KIB, NOON, Warehouse, day, nightly_table
from tests.usage.support import LONG_AGO, fill, usage
from tests.usage.test_outputs import ODD_NAMES


def labels(**teams):
    return {f"{database}.*": {"labels": {"team": team}} for database, team in teams.items()}


@pytest.fixture
def show(visit):  # noqa: F811
    return lambda found, **options: visit(render(found, document(found)), **options)


@pytest.fixture(scope="module")
def shared():
    """Two teams and two owners, with a dormant table each, and directories that nothing points at."""
    warehouse = Warehouse(tables=labels(ods="ingest", dwd="analytics"))
    for database, owner in (("ods", "flink"), ("dwd", "etl")):
        nightly_table(warehouse, range(400, 404), f"{database}.old").record.owner = owner
        nightly_table(warehouse, name=f"{database}.tiny", files=30, size=KIB).record.owner = "etl"
    for name in [*ODD_NAMES, "x" * 200]:
        fill(warehouse, f"/wh/dwd.db/{name}")
    return usage(warehouse)


def places(page):
    return page.locator("#items .place").all_inner_texts()


def test_a_very_long_command_is_shown_and_copied_whole(show, warehouse):
    table = warehouse.table(keys=("dt", "shop"))
    warehouse.configure(defaults={"retention": "30d"})
    table.load(f"{day(1)}/shop=0", NOON - DAY)
    for back in range(100, 210):
        for shop in range(100):
            table.load(f"{day(back)}/shop={shop}", NOON - back * DAY, files=1)
    found = usage(warehouse)
    [command] = [item["command"] for item in document(found)["reclaim"]]
    assert command.count("\n") > 200 and " -rm " in command.splitlines()[-1]
    page = show(found)
    open_rows(page)
    assert page.inner_text(".item pre") == copied(page, page.locator(".item .copy")) == command


def test_sorting_and_filtering_see_every_row(show, warehouse):
    for number in range(600):
        table = warehouse.table(f"ods.t{number:03}", keys=())
        # The table with fewest objects has most bytes.
        table.load("", LONG_AGO, *((1, 1 << 40) if number == 599 else (2, KIB)))
    page = show(usage(warehouse))
    for rows in (page.locator("#items"), page.locator("#table-rows")):
        assert "ods.t599" not in rows.inner_text()
        rows.get_by_role("button", name="Size").click()
        assert "ods.t599" in rows.locator(".row").first.inner_text()
        rows.get_by_role("button", name="Objects").click()
    page.fill("#search", "t599")
    page.fill("#holder", "t599")
    assert places(page) == page.locator("#table-rows .row .link").all_inner_texts() == ["ods.t599"]


def test_items_are_filtered_by_team_and_owner(show, shared):
    page = show(shared)
    page.get_by_label("Team", exact=True).select_option("ingest")
    assert places(page) == ["ods.tiny", "ods.old"]
    page.get_by_label("Owner", exact=True).select_option("flink")
    page.reload()
    assert places(page) == ["ods.old"]
    assert re.search(r"ingest\s+flink", page.inner_text("#items .row"))
    assert page.locator("#table-rows .row .link").all_inner_texts() == ["ods.tiny", "ods.old"]


def test_a_place_in_the_map_has_a_link_and_back_works(show, shared):
    page = show(shared)
    here = page.locator("#trail button").last
    page.locator('.tile[title^="ods.db:"]').click(position={"x": 8, "y": 8})
    page.locator('.tile[title^="tiny:"]').click(position={"x": 8, "y": 8})
    page.reload()
    assert here.inner_text() == "tiny"
    page.go_back()
    page.wait_for_selector("#trail button:last-child:text-is('ods.db')")
    page.get_by_label("Only in the map's directory").check()
    assert places(page) == ["ods.tiny", "ods.old"]
    page.goto(page.url.replace("ods.db", "gone.db"))
    assert "gone.db is not on the map" in page.inner_text("#off-map:visible")


def test_the_chosen_items_make_one_script_that_runs_only_as_its_head_says(show, shared, tmp_path):
    page = show(shared)
    page.click("#kinds [value=unowned]")
    page.click("#choose-all")
    page.get_by_label(f"Choose unowned /wh/dwd.db/{'x' * 200}").uncheck()
    with page.expect_download() as download:
        page.click("#download-script")
    (folder := tmp_path / "work").mkdir()
    download.value.save_as(file := folder / download.value.suggested_filename)
    assert copied(page, page.locator("#copy-script")) == file.read_text()

    def removed(line):
        stand_in = "hdfs() { printf '%s\\0' \"${@:6}\"; }; export -f hdfs"
        return in_shell(f"{stand_in}\n{line}", folder).split("\0")[:-1]

    assert removed(f"bash {file.name}") == []
    [line] = re.findall(r"^## +(bash .*)", file.read_text(), re.MULTILINE)
    assert sorted(removed(line)) == sorted(f"{CLUSTER}/wh/dwd.db/{name}" for name in ODD_NAMES)
    assert list(folder.iterdir()) == [file]


@pytest.mark.parametrize("names_teams", [True, False])
def test_a_change_of_team_is_a_move_and_no_growth(show, warehouse, names_teams):
    warehouse.configure(tables=labels(ods="ingest", dwd="analytics"))
    for name in ("ods.stays", "dwd.stays"):
        nightly_table(warehouse, name=name)
    moving = nightly_table(warehouse, range(1, 4), "ods.moving")
    before = document(usage(warehouse))
    for row in () if names_teams else before["groups"]["table"]:  # As in a baseline of release 0.1.0.
        del row["team"], row["table_owner"]
    warehouse.configure(
        tables=labels(ods="ingest", dwd="analytics") | {"ods.moving": {"labels": {"team": "analytics"}}}
    )
    moving.load(day(0), NOON)
    saved = SavedUsage.model_validate_json(json.dumps(before))
    page = show(replace(usage(warehouse), growth=Growth(saved, NOON + DAY)))
    rows = {cells[0]: cells[-2:] for cells in map(str.split, page.locator("#team-rows tr").all_inner_texts())}
    assert (rows["Team"], rows["analytics"], rows["ingest"]) == (["Growth", "Moved"], ["+3", "+10"], ["0", "−10"])
    assert ("ods.moving moved from team ingest to analytics" in page.inner_text("header")) == names_teams


def plans(page):
    open_rows(page)
    return {line for line in page.locator(".item pre").all_inner_texts() if line.startswith("monitor plan")}


def test_the_plan_command_of_an_item_gives_its_fix_where_no_alarm_asks_for_one(visit, tmp_path):  # noqa: F811
    site = Site(tmp_path / "wh", time.time(), UTC)
    for add_table in (*table_formats.TABLES, *lake_tables.TABLES):
        add_table(site)
    site.date_directories()
    lines = plans(visit(monitor("usage", site.root, "-o", "html").stdout))
    for table, fix in (("page_views", "expire_snapshots("), ("customers", "hoodie.clean.automatic")):
        [line] = [each for each in lines if f"/{table} " in each]
        assert fix in in_shell(line, tmp_path)


@pytest.fixture
def metastore():
    """A rewrite is withheld if any table cannot be read, and other tests leave such tables in the shared Metastore."""
    with Metastore() as server:
        yield server


def test_a_plan_command_connects_as_the_report_did(visit, metastore, tmp_path):  # noqa: F811
    root = tmp_path / "wh/as_shown.db/events"
    root.mkdir(parents=True)
    for number in range(60):
        (file := root / f"{number:06}_0").write_bytes(b"PAR1" + bytes(100) + b"PAR1")
        os.utime(file, (time.time() - 2 * DAY,) * 2)
    subprocess.run(["touch", "-d", "2 days ago", root], check=True)
    metastore.create_database("as_shown")
    metastore.create_table("as_shown", "events", root.as_uri())
    (tmp_path / "my settings.yml").write_text("defaults: {min_removable_per_table: 10}")
    flags = ["--metastore", metastore.uri, "--config", "my settings.yml"]
    [line] = plans(visit(monitor("usage", root.parent, *flags, "-o", "html", cwd=tmp_path).stdout))
    assert shlex.split(line)[2] == "as_shown.events"
    assert "INSERT OVERWRITE" in in_shell(line, root.parent)


def test_paper_has_every_item_and_a_phone_cuts_nothing_off(show, shared, tmp_path):
    page = show(shared, viewport=PHONE)
    paper = unspaced(printed(page, tmp_path))
    for item in document(shared)["reclaim"]:
        assert unspaced(item["command"].removeprefix("# ")) in paper
    open_rows(page)
    assert cut_off(page) == []
    page.locator("#item-list").get_by_label("Sort by").select_option("-owner")
    assert places(page)[0] == "ods.old"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(show, shared, scheme):
    page = show(shared, color_scheme=scheme)
    open_rows(page)
    assert serious_barriers(page) == []
