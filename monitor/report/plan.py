"""A plan as one SQL script. Its `hdfs dfs` lines come last, in comments that `sed` can lift out."""

import textwrap
from collections.abc import Iterator, Sequence

from monitor.audit.snapshot import Snapshot
from monitor.judge.fixes import statements, trash
from monitor.judge.fixes.planner import WITHHELD, Omission, Step
from monitor.judge.plan.plan import Plan
from monitor.model import text
from monitor.report import digest
from monitor.report.json_report import iso

SHELL = "-- $ "
LIFT_SHELL = "sed -n 's/^-- [$] //p' plan.sql | bash"
CLIENTS = {"spark": "spark-sql -f plan.sql", "hive": "hive -f plan.sql"}
NOT_WHITELISTED = ("hive.typecheck.on.insert", "parquet.compression")
NAMED_PARTITIONS, NAMED_ERRORS = 3, 20


def render(plan: Plan, snapshot: Snapshot) -> str:
    return "\n".join([*_header(plan, snapshot), *script_lines(plan)]) + "\n"


def _header(plan: Plan, snapshot: Snapshot) -> Iterator[str]:
    yield from comment(f"Fixes for {text.count(len(snapshot.tables), 'table')}, as of {iso(snapshot.as_of)}.")
    for error in digest.error_lines(snapshot, NAMED_ERRORS):
        yield from comment(f"INCOMPLETE, could not be read: {error}")
    if silenced := sum(len(table.findings) - len(table.active_findings) for table in snapshot.tables):
        yield from comment(f"{text.count(silenced, 'silenced finding')} left out.")
    if not plan.steps and not plan.omissions:
        yield from comment("Nothing to fix." if snapshot.complete else "Nothing to fix in what could be read.")


def script_lines(plan: Plan) -> Iterator[str]:
    safe = [step for step in plan.steps if not step.risk]
    risky = [step for step in plan.steps if step.risk]
    repairs = [step for step in safe if step.kind == "repair"]
    maintenance = [step for step in safe if step.kind == "maintenance"]
    compactions = [step for step in safe if step.kind == "compaction"]
    markers = [SHELL + step.restoration.shell for step in plan.steps if step.restoration and step.restoration.shell]
    settings = statements.session_settings(
        plan.dialect, [plan.views[name] for name in {step.table for step in plan.steps}]
    )

    if safe:
        yield from comment(_totals(repairs, compactions, plan.budget))
        yield from comment("Nothing has been run. Read it, then use a client that stops at any error:")
        yield f"--   {CLIENTS[plan.dialect]}"
        if markers:
            yield f"--   {LIFT_SHELL}"
        yield from _about_the_whitelist([*settings, *(each for step in safe for each in step.sql)])
        yield ""
        yield from settings
    elif any(step.sql for step in risky):
        yield from comment("If you run any statement below, run these settings first:")
        yield from (f"-- {setting}" for setting in settings)

    yield from _section("Register partitions", [_sql(step) for step in repairs])
    yield from _section("Compact, most files removed per byte first", [_sql(step) for step in compactions])
    yield from _section("Maintain, with each format's Spark extensions", [_sql(step) for step in maintenance])
    yield from _section("Commented out: weigh each risk", [_sql(step) for step in risky if step.sql])
    withheld = [each for each in plan.omissions if each.reason.startswith(WITHHELD)]
    others = [each for each in plan.omissions if not each.reason.startswith(WITHHELD)]
    yield from _section("Withheld", list(_omissions(withheld)))
    yield from _section("Not fixed here", list(_omissions(others)))
    yield from _section("Shell: mark what was rewritten, even if the SQL stopped early", [markers] if markers else [])
    in_shell = [step for step in risky if step.shell and not step.overwrites]
    notes = [*comment("Remove the # from each line that you want, then run:"), f"--   {LIFT_SHELL}"]
    if any(trash.is_removal(line) for step in in_shell for line in step.shell):
        notes += comment(trash.NOTE)
    blocks = [notes, *map(_shell, in_shell)] if in_shell else []
    yield from _section("Shell, commented out: weigh each risk", blocks)


def _about_the_whitelist(sql: Sequence[str]) -> list[str]:
    needed = [name for name in NOT_WHITELISTED if any(each.startswith(f"SET {name}=") for each in sql)]
    if not needed:
        return []
    return comment(
        f"Under SQL-standard authorisation, HiveServer2 refuses to set {' and '.join(needed)}, unless "
        "hive.security.authorization.sqlstd.confwhitelist.append allows it."
    )


def _totals(repairs: Sequence[Step], compactions: Sequence[Step], budget: int | None) -> str:
    sentences = [f"Registers {text.count(len(repairs), 'partition')}."] if repairs else []
    if compactions:
        files = text.count(sum(step.removes_files for step in compactions), "file")
        size = text.size(sum(step.rewrites_bytes for step in compactions))
        within = f" of a budget of {text.size(budget)}" if budget else ""
        sentences.append(f"Removes about {files} by rewriting {size}{within}.")
    return " ".join(sentences)


def _section(title: str, blocks: Sequence[Sequence[str]]) -> Iterator[str]:
    if blocks:
        yield from ("", f"-- ==== {title} ".ljust(80, "="))
    for block in blocks:
        yield from ("", *block)


def _sql(step: Step) -> list[str]:
    sql = [step.restoration.before, *step.sql, step.restoration.after] if step.restoration else step.sql
    lines = [line for statement in sql for line in statement.split("\n")]
    return [*_heading(step), *(f"-- {line}" if step.risk else line for line in lines)]


def _shell(step: Step) -> list[str]:
    return [*_heading(step), *(f"{SHELL}# {line}" for line in step.shell)]


def _heading(step: Step) -> list[str]:
    place = f"{step.table} {step.partition}" if step.partition else step.table
    return [*comment(f"{place}: {step.summary}."), *(comment(f"RISK: {step.risk}.") if step.risk else ())]


def _omissions(omissions: Sequence[Omission]) -> Iterator[list[str]]:
    alike: dict[tuple[str, str, str], list[Omission]] = {}
    for omission in omissions:
        alike.setdefault((omission.table, omission.check, omission.reason), []).append(omission)
    for (table, check, reason), same in alike.items():
        lines = comment(f"{table}, {check}: {reason.removesuffix('.')}.")
        if partitions := [each.partition for each in same if each.partition]:
            more = len(partitions) - NAMED_PARTITIONS
            lines += comment(f"In {', '.join(partitions[-NAMED_PARTITIONS:])}{f' and {more:,} more' * (more > 0)}.")
        if files := sum(each.removes_files for each in same):
            size = text.size(sum(each.rewrites_bytes for each in same))
            lines += comment(f"Rewriting {size} would remove {text.count(files, 'file')}.")
        yield lines


def comment(content: str) -> list[str]:
    """Wrap any text as SQL comments."""
    lines = textwrap.wrap(text.printable(content), 77, break_long_words=False, break_on_hyphens=False)
    return [f"-- {_harmless(line)}" for line in lines]


def _harmless(line: str) -> str:
    if line.startswith("$"):  # It would be lifted out as a shell line.
        line = f" {line}"
    if line.endswith("\\"):  # A client would join the next line to it.
        line = f"{line}."
    return line
