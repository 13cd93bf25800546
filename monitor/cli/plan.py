"""`monitor plan`."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from monitor.cli import options, state
from monitor.cli.exits import Exit
from monitor.model.errors import UsageError

if TYPE_CHECKING:
    from monitor.audit.snapshot import Snapshot
    from monitor.config.settings import Settings

PARTITIONS_PER_UNIT = 50
# Hive lets one task write to this many partitions, by default.
MOST_PARTITIONS_PER_UNIT = 100
POSITIVE = click.IntRange(min=1)


@click.command(short_help="Print a script of fixes. It is never run.")
@options.targets
@click.option("--dialect", type=click.Choice(["spark", "hive"]), default="spark", help="The SQL. Default: spark.")
@click.option(
    "--output", "-o", type=click.Choice(["sql", "json"]), help="sql: one script (the default). json: separate units."
)
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Write the units to a new folder, with a script that runs them.",
)
@click.option("--budget", metavar="SIZE", help="The most data to rewrite, like 500GB. Default: no limit.")
@click.option("--max-statements", type=POSITIVE, metavar="N", help="The most SQL statements. Default: no limit.")
@click.option(
    "--min-gain",
    type=POSITIVE,
    default=1,
    metavar="FILES",
    help="Merge a partition only if that removes this many files.",
)
@click.option("--compaction-only", is_flag=True, help="Only merge files. Register and delete nothing.")
@click.option("--clean", is_flag=True, help="Also clear out old versions and orphans that are too few for a finding.")
@click.option(
    "--partitions-per-unit",
    type=click.IntRange(1, MOST_PARTITIONS_PER_UNIT),
    default=PARTITIONS_PER_UNIT,
    metavar="N",
    help=f"With units. Default: {PARTITIONS_PER_UNIT}.",
)
@options.cache_dir
@options.rate
@options.connection
@options.scope
def plan(
    dialect: Any,
    output: str | None,
    folder: Path | None,
    budget: str | None,
    max_statements: int | None,
    min_gain: int,
    compaction_only: bool,
    clean: bool,
    partitions_per_unit: int,
    cache_dir: Path | None,
    **flags: Any,
) -> None:
    """Print a SQL script that registers lost partitions and merges small files. It is never run.

    A removal is commented out, and is withheld if anything uses the files.
    Dormant tables are left out unless they are named.
    Exits 2 on bad usage, and 3 if something could not be read.
    """
    from monitor.audit.auditor import Auditor
    from monitor.audit.known import RULEBOOK
    from monitor.audit.open_losses import with_open_losses
    from monitor.cli import audit
    from monitor.judge.plan.plan import capped, plan_of
    from monitor.judge.plan.units import schedule_of
    from monitor.report import plan_units
    from monitor.report.plan import render
    from monitor.usage.sources import plan_obstacles

    if clean and compaction_only:
        raise UsageError("give --clean or --compaction-only, not both")
    if folder:
        _require_new(folder, output)
    limit = _size(budget)
    settings = options.load_settings(**flags)
    snapshot = audit.scan(Auditor(settings, cache_dir=cache_dir, is_command=True, trust="healthy"))
    snapshot = with_open_losses(snapshot, state.known_files(cache_dir), settings)
    tables = [(table.view, table.active_findings) for table in snapshot.tables if table.view]
    dormant = _dormant_and_unnamed(snapshot, settings)
    errors = list(snapshot.errors)
    obstacles = partial(plan_obstacles, settings, snapshot, errors)
    fixes = plan_of(
        tables,
        dialect,
        limit,
        obstacles,
        RULEBOOK,
        min_gain=min_gain,
        compaction_only=compaction_only,
        cleans=clean,
        dormant=dormant,
    )
    snapshot = replace(snapshot, errors=list(dict.fromkeys(errors)))
    if folder:
        schedule = schedule_of(fixes, partitions_per_unit, max_statements)
        _write(folder, plan_units.as_files(schedule, snapshot), plan_units.RUNNER)
        click.echo(plan_units.instructions(schedule, folder))
    elif output == "json":
        sys.stdout.write(plan_units.as_json(schedule_of(fixes, partitions_per_unit, max_statements), snapshot))
    else:
        sys.stdout.write(render(capped(fixes, max_statements), snapshot))
    audit.name_errors(snapshot)
    sys.exit(Exit.CLEAN if snapshot.complete else Exit.INCOMPLETE)


def _dormant_and_unnamed(snapshot: "Snapshot", settings: "Settings") -> set[str]:
    """A table is named by its own name or path, and not by a glob, its database or a folder above it."""
    from monitor.catalog.inventory import split_targets

    globs, paths = split_targets(settings, has_metastore=snapshot.metastore_up is not None)
    named = {*(glob.lower() for glob in globs), *(path.canonical for path in paths)}
    unnamed = set()
    for table in (result.table for result in snapshot.tables if result.stage == "dormant"):
        names = [f"{table.database}.{name}".lower() for name in (table.name, *table.aliases)]
        if named.isdisjoint([*names, table.location and table.location.canonical]):
            unnamed.add(table.full_name)
    return unnamed


def _size(budget: str | None) -> int | None:
    from monitor.config.values import parse_size

    try:
        return None if budget is None else parse_size(budget)
    except ValueError as error:
        raise UsageError(f"--budget: {error}") from None


def _require_new(folder: Path, output: str | None) -> None:
    """Before the scan, which can be long. Two plans in one folder would share their record of what is done."""
    if output:
        raise UsageError("--folder and --output cannot be used together; the folder holds plan.json too")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise UsageError(f"--folder: {folder} is not empty; give each plan a folder of its own")
    except OSError as error:
        raise UsageError(f"--folder: cannot use {folder}: {error.strerror}") from None


def _write(folder: Path, files: Mapping[str, str], runner: str) -> None:
    """The runner comes last, so that a folder that was cut short cannot be run."""
    (folder / "units").mkdir()
    for name in sorted(files, key=lambda name: name == runner):
        (folder / name).write_text(files[name], encoding="utf-8")
    (folder / runner).chmod(0o755)
