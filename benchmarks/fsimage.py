"""`usage` and `once` on an fsimage, beside `hdfs oiv`."""

import json
from dataclasses import replace
from functools import partial

from benchmarks.commands import audit_cost, config, cost_of, in_turns
from benchmarks.large_image import image_of
from benchmarks.measures import Target, show
from tests.lab import FULL_SPEED, Hdfs
from tests.support.command import MONITOR


def image(warehouse, scratch):
    """The image is a real NameNode's."""
    with Hdfs(jvm_flags=FULL_SPEED) as hdfs:
        hdfs.load(warehouse.entries())
        hdfs.kill()  # Nothing here needs it, and its collector would take a core.
        file = max(hdfs.storage.glob("current/fsimage_*.md5")).with_suffix("")
        costs = in_turns(
            partial(cost_of, hdfs.cli_command("oiv", "-p", "Delimited", "-i", file, "-o", scratch / "oiv.tsv")),
            partial(_usage_cost, scratch, warehouse, file),
            partial(audit_cost, scratch, warehouse.total_files, "--listing", file),
        )
    oiv, usage, once = map(show, ("hdfs oiv", "monitor usage --listing", "monitor once --listing"), costs)
    yield Target("usage on an fsimage, times faster than oiv", oiv.seconds / usage.seconds, at_least=6)
    yield Target("usage on an fsimage, MB", usage.megabytes, at_most=400)
    yield Target("once on an fsimage, times faster than oiv", oiv.seconds / once.seconds, at_least=2)


def large_image(warehouse, scratch):
    """Both images are generated."""
    sizes = [(each, image_of(each)) for each in (warehouse, replace(warehouse, files=warehouse.files * 10))]
    commands = {
        "usage": lambda each, file: _usage_cost(scratch, each, file, runs=1),
        "once": lambda each, file: audit_cost(scratch, each.total_files, "--listing", file, runs=1),
    }
    for name, cost in commands.items():
        usual, large = (show(f"{name} on {each.total_files:,} files", cost(each, file)) for each, file in sizes)
        yield Target(f"{name} on ten times the image, times the time", large.seconds / usual.seconds, at_most=12)
        yield Target(f"{name} on ten times the image, MB", large.megabytes, at_most=1500)


def _usage_cost(scratch, warehouse, image, **options):
    """It counts only if it found every file and block."""
    report = scratch / "usage.json"
    cost = cost_of([MONITOR, "usage", *config(scratch), "--output", "json", "--listing", image], report, **options)
    total, markers = json.loads(report.read_text())["total"], warehouse.tables * warehouse.partitions
    assert (total["files"], total["blocks"]) == (warehouse.total_files + markers, warehouse.total_files), total
    return cost
