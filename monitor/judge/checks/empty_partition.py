"""A closed partition that is registered or committed, and has no data."""

from collections.abc import Iterator

from monitor.judge.checks import base
from monitor.judge.view.commits import is_marked, is_registered
from monitor.judge.view.format import Scope
from monitor.judge.view.table import TableView
from monitor.model.findings import Finding

ADVICE = "Downstream jobs take it as complete. Check whether the source really had no rows for it."


def run(view: TableView) -> Iterator[Finding]:
    for partition in view.partitions:
        contents = partition.contents
        if contents.files or contents.unfinished or contents.unmerged or not partition.path or view.is_open(partition):
            continue
        if is_marked(partition) or is_registered(partition):
            message = f"{'committed' if is_marked(partition) else 'registered'}, but it has no data"
            yield Finding("empty-partition", "no-data", "info", partition.path, message, ADVICE, {})


CHECK = base.Check(
    "empty-partition",
    "Partitions are empty",
    run,
    (base.Reason("no-data", {"info": "has committed partitions with no data"}, "page"),),
    Scope.DIRECTORIES,
)
