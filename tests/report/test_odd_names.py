"""Odd table, partition and file names on a real disk, through the real command, in every output."""

import csv
import io
import json
import os
import time
from functools import cache

import pytest
from markdown_it import MarkdownIt
from prometheus_client.parser import text_string_to_metric_families
from rich.cells import cell_len

from tests.support.command import monitor

# As on disk -> as shown.
NAMES = {
    'it\'s "quoted", a|b': 'it\'s "quoted", a|b',
    "two\r\nlines": "two\\r\\nlines",
    "\x1b[31m\x9b2J\u202e": "\\x1b[31m\\x9b2J\\u202e",
    "=1+2": "=1+2",
    "订单": "订单",
    os.fsdecode(b"bad\xff"): "bad\\xff",
    "<script>[bold]`x`\\": "<script>[bold]`x`\\",
}
TABLES = {f"{shown}.{shown}" for shown in NAMES.values()}
PARTITIONS = {f"k={shown}" for shown in NAMES.values()}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    """Each name is a database, a table, a partition, and a truncated file that a finding must name."""
    root, earlier = tmp_path_factory.mktemp("odd"), time.time() - 7200
    for name in NAMES:
        file = root / f"{name}.db" / name / f"k={name}" / f"{name}.parquet"
        file.parent.mkdir(parents=True)
        file.touch()
        os.utime(file, (earlier, earlier))

    @cache
    def run(output, *flags, exit_code=1):
        result = monitor("once", root, "--output", output, *flags, encoding="utf-8")
        assert (result.returncode, result.stderr) == (exit_code, "")
        assert result.stdout.replace("\n", "").isprintable()
        return result.stdout

    return run


def test_table(audit):
    report = audit("table", "--partitions")
    assert set(report.splitlines()) >= TABLES
    assert all(f"{partition}: 1 Parquet file" in report for partition in PARTITIONS)
    assert max(map(cell_len, report.splitlines())) <= 90  # A list of names is not wrapped.


def test_json_keeps_names_exact_unless_they_are_not_unicode(audit):
    tables = json.loads(audit("json"))["tables"]
    found = {
        (table["name"], each["partition"], each["evidence"]["example"])
        for table in tables
        for each in table["findings"]
    }
    exact = [name.replace("\udcff", "\\xff") for name in NAMES]
    assert found == {(f"{name}.{name}", f"k={name}", f"{name}.parquet") for name in exact}


def test_csv_has_no_cell_that_starts_a_formula(audit):
    rows = list(csv.DictReader(io.StringIO(audit("csv", "--partitions")), strict=True))
    assert {row["name"] for row in rows} == TABLES - {"=1+2.=1+2"} | {"'=1+2.=1+2"}
    assert {row["partition"] for row in rows} == PARTITIONS


def test_markdown(audit):
    tokens = MarkdownIt("commonmark").enable("table").parse(audit("markdown", "--partitions"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {token.content for token in inline if token.type == "code_inline"} >= TABLES | PARTITIONS
    assert not any(token.type.startswith(("html", "link")) for token in (*tokens, *inline))
    assert sum(token.type == "td_open" for token in tokens) == 6 * len(NAMES)


def test_html(audit, visit):
    page = visit(audit("html"))
    page.evaluate("document.querySelectorAll('.row').forEach((row) => row.click())")
    page.reload()
    assert set(page.locator(".row button").all_text_contents()) == TABLES
    assert set(page.locator(".finding li code").all_text_contents()) == PARTITIONS
    assert all(f"such as {shown}.parquet" in page.text_content("#tables") for shown in NAMES.values())


def test_prometheus(audit):
    samples = [sample for family in text_string_to_metric_families(audit("prometheus")) for sample in family.samples]
    labels = [sample.labels for sample in samples if sample.name == "warehouse_partition_files"]
    # Labels double a name's own backslashes, so that two names cannot share a series.
    shown = {(each["table"].replace("\\\\", "\\"), each["partition"].replace("\\\\", "\\")) for each in labels}
    assert shown == {(name, f"k={name}") for name in NAMES.values()}


def test_a_baseline_knows_them_again_after_a_windows_code_page(audit, tmp_path):
    saved = tmp_path / "saved.json"
    saved.write_text(audit("json").encode().decode("cp437"), encoding="utf-16", newline="\r\n")
    baseline = json.loads(audit("json", "--baseline", saved, exit_code=0))["baseline"]
    assert (baseline["unchanged"], baseline["new"], baseline["fixed"]) == (len(NAMES), 0, 0)
