"""The daemon's pages as one site, in a real browser."""

import json
import re
import shutil
import subprocess

import pytest

from monitor.report.html import manual
from tests.lab import wait_for
from tests.report.looking import PHONE, copied, cut_off, open_rows, serious_barriers
from tests.report.test_html import names, press
from tests.report.test_served_page import STUCK, write
from tests.support.command import Daemon, in_shell, tables_of

REMOVAL = re.compile(r"hdfs dfs\b.* -rm\b|DROP (TABLE|IF EXISTS|PARTITION)|beeline -u|expire_snapshots|VACUUM ")


def surveyed(daemon):
    wait_for(lambda: daemon.value("warehouse_survey_timestamp_seconds"), 60)
    return daemon


@pytest.fixture(scope="module")
def sample_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("site") / "sample"


@pytest.fixture(scope="module")
def demo(sample_folder):
    with Daemon("demo", "--serve", "--keep", sample_folder, "--interval", "10s") as daemon:
        yield surveyed(daemon)


@pytest.fixture
def database(tmp_path):
    """Twelve critical tables, and a healthy one."""
    for name in [*(f"stuck{number}" for number in range(12)), "vanishing"]:
        write(tmp_path / "ods.db" / name / "region=eu/part-0-0", hours_ago=4)
        if name != "vanishing":
            write(tmp_path / "ods.db" / name / STUCK, hours_ago=3)
    return tmp_path / "ods.db"


def test_one_navigation_joins_the_pages_and_a_tables_views_link_to_each_other(visit, demo):
    page = visit(f"{demo.url}/")
    page.locator("#alone").get_by_text("dwd.commissions").click()
    assert page.inner_text("[aria-expanded=true]") == "dwd.commissions"
    for label, title in (("Changes", "Changes"), ("Capacity", "Capacity"), ("Health", "Warehouse health")):
        page.locator("#site").get_by_text(label).click()
        assert (page.inner_text("h1"), page.inner_text("#site [aria-current]")) == (title, label)
    press(page, "ods.clicks")
    page.get_by_role("link", name="Changes of this table").click()
    page.wait_for_selector("#log .row")
    assert set(page.locator(".row .name > a").all_inner_texts()) == {"ods.clicks"}
    page.get_by_role("link", name="Capacity of this table").click()
    assert page.locator("#items .place").all_inner_texts() == ["ods.clicks"]
    assert page.locator("#trail button").last.inner_text() == "clicks"
    page.get_by_role("link", name="Health of this table").click()
    assert page.inner_text("[aria-expanded=true]") == "ods.clicks"


def test_a_served_survey_gives_its_age_and_blind_spots_and_no_removal(visit, demo):
    answer = json.loads(demo.get("/api/v1/usage"))
    assert answer["age_seconds"] >= 0 and any("does not see reads" in note for note in answer["notes"])
    assert {"dormant", "leftover", "superseded", "compaction"} <= {item["kind"] for item in answer["reclaim"]}
    for item in answer["reclaim"]:
        assert re.fullmatch(r"# monitor usage \S+", item["command"]) and item["removes"] == []
    assert not REMOVAL.search(demo.get("/usage") + demo.get("/api/v1/usage"))
    page = visit(f"{demo.url}/usage")
    assert re.fullmatch(r"The last survey ended \d+ \w+ ago.", page.inner_text("#scan"))
    assert "does not see reads" in page.inner_text("#blind-spots")
    assert page.locator("#choices, #items input:visible").count() == 0


def test_the_line_of_a_served_item_checks_again_and_prints_the_removal(visit, database, tmp_path):
    staging = database / "vanishing/_temporary"
    write(staging / "0/part-0", hours_ago=100)
    subprocess.run(["touch", "-d", "100 hours ago", staging / "0", staging], check=True)
    with Daemon("run", database, "--timezone", "Asia/Tokyo") as daemon:
        page = visit(f"{surveyed(daemon).url}/usage#kind=leftover")
        open_rows(page)
        line = copied(page, page.locator(".item .copy").first)
    assert line.endswith("--timezone Asia/Tokyo")
    assert re.search(rf"-rm .*{staging}", in_shell(line, tmp_path))
    write(staging / "0/part-1", hours_ago=0)
    assert not REMOVAL.search(in_shell(line, tmp_path))


def test_without_a_survey_or_history_each_page_says_why(visit, database, tmp_path):
    (tmp_path / "monitor.yml").write_text("usage: {interval: 0}")
    with Daemon("run", database, "--config", tmp_path / "monitor.yml", "--no-cache") as daemon:
        page = visit(f"{daemon.url}/usage")
        assert "usage.interval is 0" in page.inner_text("main")
        answer = page.request.get(f"{daemon.url}/api/v1/usage")
        assert (answer.status, "usage.interval is 0" in answer.json()["error"]) == (503, True)
        page.get_by_role("link", name="Changes").click()
        assert "--no-cache" in page.inner_text("main")


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(
    "path", ["/#open=ods.clicks&open=ods.payments&open=lake.inventory", "/changes", "/usage", "/runbooks/data-loss"]
)
def test_axe_finds_nothing_serious(visit, demo, path, scheme):
    page = visit(demo.url + path, color_scheme=scheme)
    if path == "/changes":
        page.wait_for_selector("#log .row")
    elif path == "/usage":
        open_rows(page)
    assert serious_barriers(page) == []


def test_nothing_is_cut_off_on_a_phone(visit, demo):
    page = visit(f"{demo.url}/", viewport=PHONE)
    page.click("#totals summary")
    for path in ("/", "/changes", "/usage"):
        if path != "/":
            page.goto(demo.url + path)
        page.wait_for_selector(".row")
        open_rows(page)
        assert cut_off(page) == [], path
    for name in manual.pages():
        page.goto(f"{demo.url}/runbooks/{name}")
        assert cut_off(page) == [], name


def test_a_table_whose_directory_is_renamed_away_leads_the_list_and_says_so(visit, database, tmp_path):
    with Daemon("run", database, "--interval", "1s", "--no-cache") as daemon:
        shutil.move(database / "vanishing", tmp_path / "elsewhere")
        wait_for(lambda: tables_of(daemon.report())["ods.vanishing"]["gone_since"], 60)
        page = visit(f"{daemon.url}/#open=ods.vanishing")
        assert page.locator(".row [aria-expanded]").first.inner_text() == "ods.vanishing"
        assert "directory is gone" in page.inner_text(".row")
        assert "Metastore points" not in page.inner_text("main")


def test_a_filter_by_health_outlasts_a_restart(visit, database):
    with Daemon("run", database, "--no-cache") as daemon:
        page = visit(f"{daemon.url}/")
        press(page, "critical")
        assert len(names(page)) == 12
        # For a while after a restart, no table has the chosen health.
        daemon.kill()
        shutil.move(database, away := database.with_name("away"))
        database.mkdir()
        daemon.start()
        page.wait_for_selector("#tiles .critical strong:text-is('0')")
        daemon.kill()
        database.rmdir()
        shutil.move(away, database)
        daemon.start()
        page.wait_for_selector("#tiles .critical[aria-pressed=true] strong:text-is('12')")
        assert len(names(page)) == 12 and "health=critical" in page.url


def test_a_lake_table_whose_log_breaks_shows_only_the_cause(visit, demo, sample_folder):
    newest = max((sample_folder / "lake.db/subscriptions/_delta_log").glob("*.json"))
    newest.write_text("{ not JSON")
    wait_for(lambda: tables_of(demo.report())["lake.subscriptions"]["status"] != "ok", 120)
    shown = visit(f"{demo.url}/#open=lake.subscriptions").inner_text(".detail")
    assert newest.name in shown
    assert "internal error" not in shown and "REORG TABLE delta" not in shown
