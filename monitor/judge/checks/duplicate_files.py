"""Two files whose names say that they hold the same rows, which every query then counts twice."""

from collections.abc import Iterator

from monitor import writers
from monitor.judge.checks import base
from monitor.judge.view.format import Scope
from monitor.judge.view.table import TableView
from monitor.model.findings import Finding


def run(view: TableView) -> Iterator[Finding]:
    for partition in view.partitions:
        found = partition.contents.duplicates
        duplication = found and writers.BY_KIND[found.kind].duplication
        # A job that writes in place removes the losing attempt only when it commits.
        if found and duplication and view.now - found.newest > view.policy.quiet_period:
            more = f", and so may {found.pairs - 1:,} more" if found.pairs > 1 else ""
            yield Finding(
                "duplicate-files",
                duplication.reason,
                view.aged("warning", found.newest),
                partition.path or None,
                f"{' and '.join(found.example)} {duplication.relation}, so they may repeat rows{more}",
                duplication.advice,
                {"pairs": found.pairs, "example": found.example},
            )


_REPEATED: base.Summaries = {"warning": "has files that repeat the rows of others"}

CHECK = base.Check(
    "duplicate-files",
    "Rows were written twice",
    run,
    [
        base.Reason(writer.duplication.reason, _REPEATED, "page", measure="pairs")
        for writer in writers.WRITERS
        if writer.duplication
    ],
    Scope.PLAIN_FILES,
)
