"""What a check is, and what it may need before it can run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from monitor.judge.fixes.planner import Fix
from monitor.judge.view.format import Scope
from monitor.judge.view.table import TableView
from monitor.model.findings import Cause, Finding, Priority, Severity

# Returns why the check cannot judge this table, or None if it can.
Need = Callable[[TableView], str | None]
# What an alert says after the table's name, for each severity that raises one.
Summaries = Mapping[Severity, str]
# How readers come to lack data: it has not come yet, came in part, is not in its place, or was there and has gone.
Lack = Literal["late", "short", "missing", "lost"]


class NotJudged(NamedTuple):
    """What a check yields for a part of its work that it could not do."""

    why: str
    # What the check found at the last scan is neither confirmed nor cured, and so stands.
    is_pending: bool = False


class Reason(NamedTuple):
    name: str
    summaries: Summaries
    # "page" if it hides or spoils data, so that a critical finding pages. "ticket" if it is untidiness.
    route: Literal["page", "ticket"]
    # For a baseline: the evidence that says how large a finding is. Never an age, which grows by itself.
    measure: str | None = None
    # For a baseline: the evidence that tells apart findings of one partition.
    subject: str | None = None
    # For a baseline: the reason that this is a later stage of, and so the same finding as.
    stage_of: str | None = None
    # For a plan: the steps that mend it, or whether merging files does, in the way of the table's format.
    fix: Fix | None = None
    merges: bool = False
    # If readers lack data. Such findings form incidents, and page on a table of high priority.
    lack: Lack | None = None
    # It says only that writing has ended, which is right for a retired table. A broken promise is no such reason.
    is_stop: bool = False

    def severity_at(self, priority: Priority, judged: Severity) -> Severity:
        if priority == "high" and judged == "warning" and self.lack:
            return "critical"
        if priority == "low" and judged == "critical" and self.lack != "lost":
            return "warning"
        return judged

    @property
    def alerts(self) -> Summaries:
        """`summaries`, with the severities that only a table's priority can give."""
        priorities: tuple[Priority, ...] = ("high", "low")
        moved = {self.severity_at(each, judged): text for judged, text in self.summaries.items() for each in priorities}
        return {**moved, **self.summaries}


class Check(NamedTuple):
    name: str
    # The cause that `monitor explain` gives when it knows no better one.
    title: str
    run: Callable[[TableView], Iterable[Finding | NotJudged]]
    reasons: Sequence[Reason]
    scope: Scope = Scope.LIVE_FILES
    needs: tuple[Need, ...] = ()
    # For a check that a setting turns on. Where it is off, it is not listed as not run.
    is_wanted: Callable[[TableView], bool] = lambda _: True
    # For the check of a format: the general check that it comes before in reports.
    before: str = "small-files"
    # For a check that knows why others fire. It takes every finding, and returns the cause of those that it explains.
    story: Callable[[TableView, Sequence[Finding]], Cause | None] | None = None

    def obstacle(self, view: TableView) -> str | None:
        """Why it cannot judge this table, if it cannot."""
        return next(filter(None, (need(view) for need in self.needs)), None)


def metastore(view: TableView) -> str | None:
    if view.table.origin == "path":
        return "needs the table's definition in a Metastore"
    return view.facts.metastore_error and "the Metastore could not be read"


def locations(view: TableView) -> str | None:
    """Without even an earlier answer from the Metastore, partitions outside the table's root go unseen."""
    is_known = not view.facts.metastore_error or any(partition.registered_as for partition in view.facts.partitions)
    return None if is_known else metastore(view)


def live_files(view: TableView) -> str | None:
    return f"{view.format.metadata} could not be read" if view.facts.on_disk else None


def newest_partitions(view: TableView) -> str | None:
    return None if view.sees_newest else "the newest partitions may be among what could not be read"


def every_partition(view: TableView) -> str | None:
    return "part of the table could not be read" if view.facts.unread else None


def dates(view: TableView) -> str | None:
    undated = any(partition.path for partition in view.partitions) and not any(each.period for each in view.partitions)
    return "not judged: the partition values are not dates" if undated else None
