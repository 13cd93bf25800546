"""Metadata that piles up. What that means is particular to each format, which makes the findings."""

from collections.abc import Iterator
from functools import partial

from monitor.formats.lake import maintenance
from monitor.formats.lake.remedies import remedies_of
from monitor.formats.lake.state import Tally
from monitor.judge.checks import base
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Finding

NAME = "lake-metadata"
finding = partial(Finding, NAME)


def run(view: TableView) -> Iterator[Finding]:
    return remedies_of(view).metadata_findings(view)


def many_manifests(manifests: Tally, advice: str) -> Finding:
    message = f"every query opens {manifests.files:,} manifests of about {text.size(manifests.size / manifests.files)}"
    return finding("many-manifests", "warning", None, message, advice, {"files": manifests.files})


def tidy(planner: Planner, found: Finding) -> Iterator[Step]:
    yield from maintenance.steps(planner, remedies_of(planner.view).metadata_statements(planner.view, found.reason))


_PILING_UP: base.Summaries = {"warning": "has metadata that piles up"}
REASONS = ("old-versions", "many-manifests", "log-not-cleaned", "no-checkpoint")

CHECK = base.Check(
    NAME,
    "Metadata is piling up",
    run,
    tuple(base.Reason(name, _PILING_UP, "ticket", measure="files", fix=tidy) for name in REASONS),
    needs=(base.live_files,),
    before="leftover",
)
