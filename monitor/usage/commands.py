"""The `monitor` commands that a report tells its reader to run. Each connects as the report itself did."""

from monitor.config.settings import Settings
from monitor.judge.contract import judge_of
from monitor.judge.fixes.quoting import shell_word
from monitor.judge.view.table import TableView
from monitor.model.location import Location


def plan_command(settings: Settings, view: TableView, *flags: str) -> str:
    table, dialect = view.table, judge_of(view).dialect
    words = [str(table.location) if table.origin == "path" else table.full_name, *flags]
    if dialect != "spark":
        words += ["--dialect", dialect]
    if settings.scan.shards > 1:  # The configuration file may give the table to another shard.
        words += ["--shard", "0", "--shards", "1"]
    return _command("plan", settings, *words)


def usage_command(settings: Settings, *paths: Location) -> str:
    return _command("usage", settings, *map(str, paths))


def _command(name: str, settings: Settings, *words: str) -> str:
    return " ".join(["monitor", name, *map(shell_word, [*words, *settings.connection_flags])])
