"""`monitor explain`, for a person."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from monitor import writers
from monitor.audit.snapshot import TableResult
from monitor.history.findings import without_commands
from monitor.judge.explain.explanation import Explanation
from monitor.judge.forecast.changes import Change
from monitor.judge.forecast.workload import Forecast
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.findings import Cause
from monitor.report import digest
from monitor.report.habit import Recent, recent_of, sentence_of
from monitor.report.terminal import STYLES, Unwrapped, job_lines, paragraph, partition_list, restore_lines

SCALE_WIDTH = 40
VERDICTS = {
    "dormant": "Nothing is being written: the table is dormant.",
    "healthy": "Nothing.",
    "silenced": "Nothing that is not silenced.",
    "not judged": "Not judged.",
}


def render(
    table: TableResult, view: TableView, explanation: Explanation, priority_advice: str | None = None
) -> Iterator[RenderableType]:
    yield Unwrapped(table.name, "bold")
    yield paragraph(str(table.table.location), "dim", indent=2)
    yield paragraph(digest.figures(table), "dim", indent=2)
    if ownership := digest.ownership(table):
        yield paragraph(ownership, "dim", indent=2)
    yield from job_lines(table)
    yield ""
    yield _profile(view, explanation)

    yield from _heading("What is wrong")
    if explanation.causes and table.stage == "dormant":
        yield paragraph("The table is dormant, so none of this is urgent.", "dim", indent=2)
    for position, cause in enumerate(explanation.causes):
        yield from [""] * bool(position)
        yield from _cause(cause)
    if not explanation.causes:
        health = digest.health(table)
        yield paragraph(VERDICTS.get(health, "Nothing in what could be read."), STYLES.get(health, ""), indent=2)
    if silenced := len(table.findings) - len(table.active_findings):
        yield paragraph(f"{text.count(silenced, 'silenced finding')} left out.", "dim", indent=2)

    if explanation.changes and explanation.now:
        yield from _heading("What to change")
        yield paragraph(f"Now: {forecast_line(view, explanation.now)}", indent=2)
        for rank, change in enumerate(explanation.changes, start=1):
            yield ""
            yield from _change(view, rank, change)
    if priority_advice:
        yield from _heading("Who waits for it")
        yield paragraph(priority_advice, indent=2)
    if not view.facts.on_disk and (recent := view.derived(recent_of)):
        yield from _heading(
            f"Recent arrivals (usually {recent.range}{' apart' if recent.unit == 'seconds' else ''}, drawn as =)"
        )
        yield Padding(_arrivals(recent), (0, 0, 0, 2), expand=False)
    if any(partition.path for partition in table.partitions):
        yield from _heading(f"Recent partitions ({view.zone})")
        yield Padding(partition_list(table, digest.EXPLAINED_PARTITIONS), (0, 0, 0, 2), expand=False)
    not_run: dict[str, list[str]] = {}
    for check, reason in table.not_run.items():
        not_run.setdefault(reason, []).append(check)
    notes = [*explanation.caveats, *(f"Not run: {', '.join(checks)} ({why})." for why, checks in not_run.items())]
    if notes:
        yield from _heading("Where the evidence is thin")
        yield from (_labelled("-", note, indent=2) for note in notes)


def _heading(title: str) -> Iterator[RenderableType]:
    yield ""
    yield paragraph(title, "bold")


def _profile(view: TableView, explanation: Explanation) -> RenderableType:
    writer, options, lag = explanation.writer, view.options, explanation.commit_lag
    kind = view.format.writer_title(view) or writers.BY_KIND[view.facts.logged_by or writer.kind].title
    if writer.compacts:
        kind += ", with auto-compaction"
    commits = f"{options.trigger} + {text.duration(options.delay)}: {', '.join(sorted(options.policies))}"
    facts = {
        "Writer": kind,
        "Parallelism": writer.parallelism and f"{writer.parallelism:,}",
        "Rolls": writer.roll_interval and f"every {text.duration(writer.roll_interval)}",
        "Commits": (options.promises_commits and commits)
        or (explanation.commit_interval and f"every {text.duration(explanation.commit_interval)}"),
        "Commit lag": lag is not None
        and f"marked {text.duration(abs(lag))} {'before' if lag < 0 else 'after'} a partition's time ends",
        "Late rows": explanation.lateness > view.policy.quiet_period
        and f"up to {text.duration(explanation.lateness)} late",
        "Habit": view.derived(sentence_of),
        "Last data": explanation.last_data and f"{view.ago(explanation.last_data)} ago",
    }
    rows = Table.grid(padding=(0, 2))
    for label, value in facts.items():
        if value:
            rows.add_row(Text(label, "dim"), str(value))
    return Padding(rows, (0, 0, 0, 2), expand=False)


def _arrivals(recent: Recent) -> RenderableType:
    """Each is a star on a scale from zero, on which the usual range is marked."""
    top = max(recent.high, *(value for _, value in recent.points)) or 1
    rows = Table.grid(padding=(0, 2))
    for label, value in recent.points:
        low, high, own = (round(each / top * (SCALE_WIDTH - 1)) for each in (recent.low, recent.high, value))
        scale = "".join("*" if at == own else "=" if low <= at <= high else "." for at in range(SCALE_WIDTH))
        rows.add_row(Text(label, "dim"), Text(scale), Text(recent.spell(value), justify="right"))
    return rows


def _cause(cause: Cause) -> Iterator[RenderableType]:
    yield Text.assemble("  ", (f"{cause.severity:<9}", STYLES[cause.severity]), (cause.title, "bold"))
    if cause.reasoning:
        yield paragraph(cause.reasoning, indent=11)
    for group in digest.group_findings(cause.findings):
        lead, others = group.lead, len(group.partitions) - 1
        more = f" (and {text.count(others, 'more partition')})" if lead.partition and others else ""
        place = f"{lead.partition}{more}: " if lead.partition else ""
        yield _labelled("-", f"{place}{lead.message} [{lead.check}]", indent=11)
    yield _labelled("Fix:", without_commands(cause.fix), indent=6)
    yield from restore_lines(cause.findings, indent=11)


def _change(view: TableView, rank: int, change: Change) -> Iterator[RenderableType]:
    yield paragraph(f"{rank}. {change.title}", "bold", indent=2)
    for name, value in change.settings.items():
        yield _labelled("Set: ", f"{name} = {value}", indent=5)
    if change.forecast:
        yield _labelled("Then:", forecast_line(view, change.forecast), indent=5)
    yield _labelled("Cost:", change.cost, indent=5)


def _labelled(label: str, content: str, indent: int) -> RenderableType:
    """Wrapped lines start under the text, not under the label."""
    line = Table.grid(padding=(0, 1))
    line.add_column(no_wrap=True)
    line.add_column(overflow="fold")
    line.add_row(Text(label, "green"), Text(text.printable(content)))
    return Padding(line, (0, 0, 0, indent), expand=False)


def forecast_line(view: TableView, forecast: Forecast) -> str:
    files = text.count(max(round(forecast.files), 1), view.format.unit)
    return f"{files}{' a day' if forecast.per_day else ''}, averaging {text.size(forecast.average)}."
