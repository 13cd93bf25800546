"""Where the daemon keeps its cache and its history."""

import os
from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from monitor.model.errors import UsageError

if TYPE_CHECKING:
    from monitor.audit.auditor import Auditor
    from monitor.config.settings import Settings
    from monitor.history.file import HistoryFile

# With its targets, they say what a daemon watches. Editing its configuration file does not make it another daemon.
_SCOPE = ("metastore", "label", "exclude")

folder_option = click.option(
    "--cache-dir",
    type=click.Path(path_type=Path, readable=False),
    metavar="FOLDER",
    help="The daemon's folder. Default: those of all this user's daemons.",
)


class DaemonAuditors:
    """A reload makes a new auditor while the old one still runs, so they share one history file."""

    def __init__(self, folder_for: Callable[["Settings"], Path]) -> None:
        self._folder_for = folder_for
        self._history: HistoryFile | None = None

    def new(self, settings: "Settings", **options: Any) -> "Auditor":
        from monitor.audit.auditor import Auditor
        from monitor.history.file import HistoryFile

        self._history = self._history or HistoryFile(self._folder_for(settings), settings)
        return Auditor(settings, cache_dir=self._history.folder, history=self._history, **options)


def history_for(settings: "Settings", folder: Path | None) -> "HistoryFile | None":
    from monitor.history.file import HistoryFile

    return HistoryFile(folder, settings, "command") if folder else None


def history_of(target: str, settings: "Settings", folder: Path | None) -> "HistoryFile | None":
    """To read: that of the daemon or shard that last saw this table."""
    from monitor.audit.changes import last_seen
    from monitor.history.file import HistoryFile

    seen = {file: moment for file in known_files(folder) if (moment := last_seen(file, target))}
    if not seen:
        return None
    file = max(seen, key=seen.__getitem__)
    return HistoryFile(file.parent, settings, "reader", file.name)


def home() -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    default = os.path.expanduser("~/.local/state")  # noqa: PTH111 -- Path's raises for a user with no home.
    return (state if state.is_absolute() else Path(default)) / "warehouse-monitor"


def default_folder(settings: "Settings", flags: Mapping[str, Any]) -> Path:
    """One for each daemon on this host, and the same one after a restart."""
    from monitor.catalog.inventory import split_targets
    from monitor.history.file import take_over

    config = flags["config"]
    # Paths are made absolute here. It also refuses bad targets before any folder is made.
    targets = split_targets(settings, has_metastore=bool(settings.metastore.uris))
    source = str(config.absolute()) if config else settings.metastore.uris
    scope = [source, flags["targets"] and targets, *(flags[name] for name in _SCOPE)]
    folder = home() / sha256(ascii(scope).encode()).hexdigest()[:12]
    take_over(home(), folder, settings)
    return folder


def history_files(folder: Path | None) -> list[Path]:
    if files := known_files(folder):
        return files
    raise UsageError(
        f"{folder or home()} holds no history; give --cache-dir the folder that the daemon names in its log"
    )


def known_files(folder: Path | None) -> list[Path]:
    """The history in this folder, or else that of all this user's daemons."""
    from monitor.history.file import PATTERN

    top = folder or home()
    try:
        return sorted([*top.glob(PATTERN), *top.glob(f"*/{PATTERN}")])
    except OSError:  # A service's user often has no home that it may read.
        return []
