import csv
import io
import subprocess

import pytest
from rich.console import Console

from monitor.report.usage import csv_report, page
from monitor.report.usage.document import document
from monitor.report.usage.terminal import print_usage
from tests.report.conftest import browser, visit  # noqa: F401
from tests.storage.fsimage.make_images import IMAGES
from tests.support.command import monitor
from tests.support.warehouse import CLUSTER, KIB, Warehouse, nightly_table
from tests.usage.support import fill, usage

ODD_NAMES = [
    "<img src=x onerror=alert(1)>",
    "a'; touch pwned; '",
    "$(touch pwned)",
    "line\ntouch pwned",
    "\x1bc",
    "=1+1",
]


@pytest.fixture(scope="module")
def found():
    warehouse = Warehouse()
    nightly_table(warehouse, files=30, size=KIB)
    for name in [*ODD_NAMES, "star*", "x" * 200]:
        fill(warehouse, f"/wh/dwd.db/{name}", files=20)
    fill(warehouse, "/user/ann/.Trash/Current", files=50)
    fill(warehouse, f"/wh/dwd.db/busy {ODD_NAMES[0]}", time=warehouse.now - 9)
    return usage(warehouse)


def test_a_command_is_a_comment_and_uncommented_names_exactly_one_path(found, tmp_path):
    items = [item for item in document(found)["reclaim"] if item["kind"] == "unowned"]
    script = "\n".join(item["command"] for item in items)

    def run(text):
        command = ["bash", "-c", f"hdfs() {{ printf '%s\\0' \"${{@:6}}\"; }}\n{text}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.split("\0")[:-1]

    assert run(script) == []
    paths = run("\n".join(line.removeprefix("# ") for line in script.split("\n")))
    assert sorted(paths) == sorted(f"{CLUSTER}/wh/dwd.db/{name}" for name in [*ODD_NAMES, "star\\*", "x" * 200])
    assert list(tmp_path.iterdir()) == []


def test_the_terminal_neither_wraps_a_command_nor_obeys_a_name(found):
    console = Console(file=io.StringIO(), width=80, markup=False)
    print_usage(console, document(found))
    shown = console.file.getvalue()
    assert "\x1b" not in shown
    assert f"  # hdfs dfs -Dfs.trash.interval=10080 -rm -r -f {CLUSTER}/wh/dwd.db/{'x' * 200}\n" in shown
    assert "406 objects, compaction: dwd.facts" in shown


def test_csv_has_every_row_of_the_json(found):
    record = document(found)
    rows = list(csv.DictReader(io.StringIO(csv_report.render(record))))
    for section in "total", *record["groups"]:
        assert sum(int(row["inodes"]) for row in rows if row["section"] == section) == record["total"]["inodes"]
    assert [row["command"] for row in rows if row["section"] == "reclaim"] == [
        each["command"] for each in record["reclaim"]
    ]


def test_every_output_says_what_is_withheld_and_why(found, visit):  # noqa: F811
    record, reason = document(found), "it was written 9 s ago"
    path = f"{CLUSTER}/wh/dwd.db/busy {ODD_NAMES[0]}"
    assert record["withheld"] == [{"kind": "unowned", "path": path, "table": None, "reason": reason}]
    [row] = [row for row in csv.DictReader(io.StringIO(csv_report.render(record))) if row["section"] == "withheld"]
    assert (row["name"], row["reason"], row["command"], row["inodes"]) == (path, reason, "", "")
    console = Console(file=io.StringIO(), width=200, markup=False)
    print_usage(console, record)
    assert f"{ODD_NAMES[0]}: {reason}" in console.file.getvalue()
    assert f"{ODD_NAMES[0]}\t{reason}" in visit(page.render(found, record)).locator("#withheld").inner_text()


def test_the_map_can_be_drilled_into_and_the_list_filtered(found, visit):  # noqa: F811
    shown = visit(page.render(found, document(found)))
    assert shown.locator("#about").inner_text().startswith(f"{CLUSTER}/: {found.namespace.total.inodes} objects")
    shown.locator('.tile[title^="facts:"]').click(position={"x": 8, "y": 8})
    assert shown.locator("#trail button").all_inner_texts() == [f"{CLUSTER}/", "wh", "dwd.db", "facts"]
    areas = [(box := tile.bounding_box())["width"] * box["height"] for tile in shown.locator(".tile").all()]
    assert areas == pytest.approx([areas[0]] * 14, rel=0.01)
    assert "29 compaction" in shown.locator(".tile").first.get_attribute("title")
    shown.locator("#trail button").nth(2).click()
    assert shown.locator(f'.tile[title^="{ODD_NAMES[0]}"]').count() == 1
    shown.locator('#kinds [data-kind="trash"]').click()
    assert shown.locator("#items .place").all_inner_texts() == ["/user/ann/.Trash"]
    assert shown.locator("img").count() == 0


def test_the_command_reads_a_piped_image():
    with subprocess.Popen(["cat", IMAGES / "3.4.1-gzip.img"], stdout=subprocess.PIPE) as pipe:
        result = monitor("usage", "--listing", "-", stdin=pipe.stdout)
    assert result.returncode == 0
    assert result.stdout.startswith("35 objects: 23 files and 12 directories")
    assert "Snapshots keep 5 more" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ((), 2, "no filesystem is known"),
        (("ods.orders",), 2, "is not a path"),
        (("/no/such/folder",), 3, "does not exist"),
    ],
)
def test_there_is_no_report_of_nothing(arguments, code, message):
    result = monitor("usage", *arguments)
    assert (result.returncode, result.stdout) == (code, "")
    assert message in result.stderr
