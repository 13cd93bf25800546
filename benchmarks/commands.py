"""Times whole commands, start-up included, and weighs all their processes."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from statistics import median
from typing import NamedTuple

import psutil

from tests.support.command import ISOLATED, MONITOR

RUNS = 3
SAMPLE_SECONDS = 0.25


class Cost(NamedTuple):
    seconds: float
    # The peak of the summed proportional set sizes.
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def cost_of(command, output=os.devnull, runs=RUNS, env=None):
    """The median time and the highest peak."""
    return _overall([_run(command, output, os.environ | ISOLATED | (env or {})) for _ in range(runs)])


def in_turns(*contenders):
    """The cost of each, from runs that take turns, so that a slow spell of the host falls on all of them."""
    rounds = [[contender(runs=1) for contender in contenders] for _ in range(RUNS)]
    return [_overall(costs) for costs in zip(*rounds, strict=True)]


def module(name, *arguments):
    return [sys.executable, "-m", f"benchmarks.{name}", *arguments]


def config(scratch, driver="native", **scan):
    """Flags for the defaults, with the rate limit off."""
    file = scratch / "monitor.yaml"
    settings = {"hdfs": {"driver": driver}, "scan": {"calls_per_second": 0, **scan}}
    file.write_text(json.dumps(settings | {"metrics": {"partition_series": 1_000_000}}))
    return "--config", file


def audit_cost(scratch, files, *arguments, driver="native", is_default=False, **options):
    """The cost of `monitor once`, which counts only if it found every file. `is_default` leaves the limit on."""
    report, flags = scratch / "report.json", () if is_default else config(scratch, driver)
    command = [MONITOR, "once", *flags, "--output", "json", "--fail-on", "never", *arguments]
    cost = cost_of(command, report, **options)
    found = sum(table["files"] for table in json.loads(report.read_text())["tables"])
    assert found == files, f"{found:,} files found of {files:,}"
    return cost


def _overall(costs):
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def _run(command, output, env):
    with open(output, "wb") as stdout:  # noqa: PTH123
        started = time.monotonic()
        process = subprocess.Popen([str(word) for word in command], stdout=stdout, stderr=subprocess.PIPE, env=env)
    root, children, peak = psutil.Process(process.pid), set(), 0
    while True:
        try:
            _, complaints = process.communicate(timeout=SAMPLE_SECONDS)
            break
        except subprocess.TimeoutExpired:
            with suppress(psutil.Error):
                # A child that is just starting shares its parent's memory, which would count twice.
                earlier, children = children, set(root.children(recursive=True))
                peak = max(peak, sum(each.memory_full_info().pss for each in (root, *(earlier & children))))
    assert process.returncode == 0, complaints.decode()
    return Cost(time.monotonic() - started, peak / 1e6)
