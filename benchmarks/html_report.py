"""How quickly the pages of health and capacity open, sort and filter, beside the page of release 0.1.0."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.measures import Target, show
from monitor.report.html.page import render
from monitor.report.usage import page as capacity_page
from monitor.report.usage.document import document
from tests.lab import require
from tests.support.warehouse import DAY, HOUR, MIB, NOON, Warehouse, nightly_table, spell
from tests.usage.support import LONG_AGO, fill, usage

ROOT = Path(__file__).parents[1]
# The commit of release 0.1.0.
RELEASE = "38218d6"
RUNS = 5
ITEMS_PER_TABLE = 4
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


class Subject(NamedTuple):
    html: str
    rows: int
    sort: str
    filter: str


def snapshot_of(tables):
    """Copies of four audited tables: two weeks of hours and 90 days, each with and without small files."""
    warehouse = Warehouse()
    for name, load in (("large", {}), ("small", {"files": 12, "size": MIB})):
        nightly_table(warehouse, range(1, 91), f"daily.{name}", **load)
        hourly = warehouse.table(f"hourly.{name}", keys=("dt", "hr"))
        for start in range(int(NOON - 14 * DAY), int(NOON - HOUR), HOUR):
            hourly.load(spell(start, "dt=%Y-%m-%d/hr=%H"), start + HOUR, **load)
    snapshot = warehouse.audit()
    originals = (snapshot.tables[number % len(snapshot.tables)] for number in range(tables))
    copies = [replace(each, table=replace(each.table, name=f"table_{n}")) for n, each in enumerate(originals)]
    return replace(snapshot, tables=copies)


def capacity_of(tables, items):
    """Dormant tables of 50 databases and 10 teams. The other items are directories that nothing points at."""
    warehouse = Warehouse(tables={f"db{n}.*": {"labels": {"team": f"team{n % 10}"}} for n in range(50)})
    for number in range(items):
        if number < tables:
            warehouse.table(f"db{number % 50}.table_{number}", keys=()).load("", LONG_AGO, files=1 + number % 7)
        else:
            fill(warehouse, f"/wh/db{number % 50}.db/table_{number}_copy", files=1 + number % 5)
    found = usage(warehouse)
    assert len(found.claims) == items
    return capacity_page.render(found, document(found))


def released_page(folder, tables):
    """The release's own code writes it, from the same tables."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    program = f"from benchmarks.html_report import render, snapshot_of; print(render(snapshot_of({tables})))"
    return subprocess.check_output([sys.executable, "-c", program], cwd=folder, encoding="utf-8")


def measure(tables):
    """Each page's median figures. The pages take turns, so that other work on the machine slows them alike."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        items = ITEMS_PER_TABLE * tables
        pages = {
            "release": Subject(released_page(folder, tables), tables, "files", "hourly small-files"),
            "health": Subject(render(snapshot_of(tables)), tables, "files", "hourly small-files"),
            "capacity": Subject(capacity_of(tables, items), items, "bytes", "unowned table"),
        }
        files = {name: Path(folder, f"{name}.html") for name in pages}
        for name, file in files.items():
            file.write_text(pages[name].html, encoding="utf-8")
        browser = playwright.chromium.launch(executable_path=require("chromium", "apt install chromium"))
        rounds = [{name: _use(browser, files[name], pages[name]) for name in pages} for _ in range(RUNS)]
    return {
        name: {figure: median(each[name][figure] for each in rounds) for figure in rounds[0][name]} for name in pages
    }


def _use(browser, file, subject):
    """Each action is timed until the next frame is painted."""

    def timed(action, *arguments):
        started = time.perf_counter()
        action(*arguments)
        page.evaluate(PAINTED)
        return time.perf_counter() - started

    with browser.new_page() as page:
        figures, before = {"megabytes": file.stat().st_size / 1e6}, _cpu_once_idle()
        figures |= {"open_seconds": timed(page.goto, file.as_uri()), "open_cpu_seconds": _browser_cpu() - before}
        assert f"{subject.rows:,}" in page.inner_text("#count")
        figures["sort_seconds"] = timed(page.click, f"thead [value={subject.sort}]")
        figures["filter_seconds"] = timed(page.fill, "#search", subject.filter)
        assert f"{subject.rows:,} " not in page.inner_text("#count")
        return figures


def _cpu_once_idle():
    """A new window keeps the browser busy for seconds, which is not the report's cost."""
    for _ in range(30):
        before = _browser_cpu()
        time.sleep(1)
        if _browser_cpu() - before < 0.03:
            break
    return _browser_cpu()


def _browser_cpu():
    """Summed over its processes, and those that have ended. Unlike the wall time, other work hardly moves it."""
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def main(tables=5000):
    figures = measure(tables)
    for name, measured in figures.items():
        show(name, ", ".join(f"{figure} {value:.2f}" for figure, value in measured.items()))
    release = figures.pop("release")
    targets = [
        Target(f"{name}, {figure} over the release's", measured[figure] / release[figure], at_most=2)
        for name, measured in figures.items()
        for figure in ("open_seconds", "filter_seconds")
    ]
    for target in targets:
        show(target.measure, f"{target.value:.2f}, {'holds' if target.holds else 'MISSED'}")
    sys.exit(not all(target.holds for target in targets))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
