"""A region, or another value that every period has had, is absent from the newest."""

from collections.abc import Iterator

from monitor.judge.checks import base
from monitor.judge.habits.loads import finished_loads, other_values
from monitor.judge.habits.subpartitions import absences_of
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Finding

ADVICE = "Check that value's source and its part of the job, then load what is missing. Totals are too low until then."


def run(view: TableView) -> Iterator[Finding]:
    if not view.dated or not other_values(view.dated[-1]):
        return
    # Each region may have a job of its own, which can be late like any other.
    grace = view.policy.batch_grace
    loads = view.derived(finished_loads)
    while loads and view.now < loads[-1].last_write + grace and view.now < loads[-1].end + text.DAY + grace:
        loads = loads[:-1]
    for key, value, lacking in absences_of(loads):
        first, last, name = lacking[0], lacking[-1], f"{key}={value}" if key else value
        periods = first.label if first is last else f"{first.label} to {last.label}"
        yield Finding(
            "missing-subpartition",
            "value-absent",
            view.aged("warning", first.first_write),
            None,
            f"{name} has no data for {periods}, although the periods before had it",
            ADVICE,
            {"subpartition": name, "from": first.label, "to": last.label},
        )


CHECK = base.Check(
    "missing-subpartition",
    "A usual sub-partition is absent",
    run,
    (
        base.Reason(
            "value-absent",
            {"warning": "lacks a sub-partition that it usually has"},
            "page",
            subject="subpartition",
            lack="short",
        ),
    ),
    needs=(base.live_files, base.locations, base.every_partition, base.dates),
)
