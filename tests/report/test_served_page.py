"""The daemon's page in a real browser, and the routes that it links to."""

import json
import os
import re
import time
from urllib.error import HTTPError

import pytest

from tests.report.test_html import names, press
from tests.support.command import Daemon, monitor, tables_of

STUCK = "region=eu/.part-0-1.inprogress.5f0c6d1e-8a57-4c0b-9d1e-3f6a2b7c8d90"


def write(file, hours_ago):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(b"rows")
    os.utime(file, (time.time() - 3600 * hours_ago,) * 2)


@pytest.fixture(scope="module")
def demo():
    with Daemon("demo", "--serve") as daemon:
        yield daemon


def test_every_table_of_the_demo_opens_and_every_link_leads_somewhere(visit, demo):
    page = visit(f"{demo.url}/")
    assert "was complete" in page.inner_text("#scan")
    assert sorted(names(page)) == [table["name"] for table in demo.report()["tables"]]
    page.evaluate("document.querySelectorAll('.row').forEach((row) => row.click())")
    assert page.locator(".detail").count() == len(names(page))
    assert "could not be explained" not in page.inner_text("#tables")
    assert page.locator(".finding").count() == page.locator("a.runbook").count()
    for link in set(page.locator("a").evaluate_all("(links) => links.map((link) => link.href)")):
        assert demo.get(link.removeprefix(demo.url))
    page.get_by_role("link", name="Runbook for hudi-sync").click()
    assert page.inner_text("h1") == "hudi-sync"
    page.get_by_role("link", name="Warehouse health").click()
    assert page.url == f"{demo.url}/"


def test_a_table_has_its_report_record_and_its_explanation(demo):
    for name, record in tables_of(demo.report()).items():
        served = json.loads(demo.get(f"/api/v1/tables/{name}"))
        assert (served["name"], served["findings"], served["files"]) == (name, record["findings"], record["files"])
        assert bool(served["causes"]) == any(not finding["silenced"] for finding in record["findings"])
    assert json.loads(demo.get("/api/v1/tables/ODS.Clicks"))["changes"]
    assert json.loads(demo.get("/api/v1/tables/lake.trips_rt"))["name"] == "lake.trips_ro"


@pytest.mark.parametrize(
    "path", ["/api/v1/tables/ods.none", "/api/v1/tables/", "/runbooks/none", "/runbooks/../README"]
)
def test_what_does_not_exist_is_not_found(demo, path):
    with pytest.raises(HTTPError, match="404"):
        demo.get(path)


def test_an_open_page_follows_the_warehouse_keeps_its_place_and_says_when_contact_is_lost(visit, tmp_path):
    database = tmp_path / "ods.db"
    for number in range(60):
        write(database / f"t{number:02}/region=eu/part-0-0", hours_ago=4)
    for region in "abcd":
        write(database / f"t30/region={region}/part-0-0", hours_ago=4)
        write(database / "t30" / STUCK.replace("=eu", f"={region}"), hours_ago=3)
    with Daemon("run", database, "--interval", "2s") as daemon:
        page = visit(f"{daemon.url}/#filter=ods.*&sort=-name&open=ods.t30", viewport={"width": 1200, "height": 700})
        page.set_default_timeout(90_000)
        page.click(".finding summary")
        place = page.locator(".detail").bounding_box()["y"]

        # A new table sorts above the open one, and so pushes it down.
        write(database / "t99/region=eu/part-0-0", hours_ago=4)
        write(database / "t99" / STUCK, hours_ago=3)
        page.wait_for_selector(".row:has-text('ods.t99') .badge.critical")
        assert page.locator(".detail").bounding_box()["y"] == pytest.approx(place, abs=2)
        assert page.evaluate("document.activeElement.matches('.finding [open] > summary')")
        assert (page.input_value("#search"), page.inner_text("#tiles .critical strong")) == ("ods.*", "2")
        for age in ("#age", ".row .read"):
            assert re.fullmatch(r"\d+ s ago", page.inner_text(age))

        assert page.is_hidden("#contact")
        daemon.kill()
        assert page.inner_text("#contact:visible").startswith("Lost contact with the monitor")
        assert page.locator("#contact").bounding_box()["y"] >= 0
        age = page.inner_text("#age")
        page.wait_for_selector(f"#age:not(:text-is('{age}'))")

        daemon.start()
        page.wait_for_selector("#contact", state="hidden")
        press(page, "ods.t99")
        title = json.loads(monitor("explain", database / "t99", "-o", "json").stdout)["causes"][0]["title"]
        page.wait_for_selector(f"[data-name='ods.t99'] + .detail .cause :text('{title}')")


def test_an_open_page_says_when_scans_have_stopped(visit, demo):
    page = visit(f"{demo.url}/")

    def an_hour_later(route):
        status = route.fetch().json()
        route.fulfill(json=status | {"now": status["now"] + 3600})

    page.route("**/api/v1/status", an_hour_later)
    assert "its scan is overdue" in page.inner_text("#contact:visible")
    page.unroute_all(behavior="wait")
