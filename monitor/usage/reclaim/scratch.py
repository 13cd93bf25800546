"""Trash, and what engines leave in their scratch, history and checkpoint folders."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import chain
from typing import NamedTuple

from monitor.judge.fixes.quoting import glob, shell_word
from monitor.judge.fixes.targets import SCRATCH, TRASH
from monitor.judge.fixes.trash import KEPT_FOR
from monitor.model import text
from monitor.model.batches import batches
from monitor.model.location import Location
from monitor.usage.in_use.activity import node_of
from monitor.usage.namespace import Directory
from monitor.usage.reclaim.claim import PATHS_PER_COMMAND, Claim, Part, removal
from monitor.usage.reclaim.ledger import SEPARATE_ITEMS, Ledger, Request, Surroundings
from monitor.writers.base import Scratch
from monitor.writers.scratch import (
    EVENT_LOGS,
    LASTING_NAMES,
    PROPERTIES,
    application_in,
    checkpoint_in,
    is_one_job,
    is_warehouse,
    scratch_at,
)

TRASH_RISK = (
    "What is in the trash can no longer be fetched back. To empty it sooner in future, lower fs.trash.interval."
)
CONFIGURED = Scratch(
    "scratch space, by usage.scratch", "A job that has not touched it for that long may still need it."
)
DELETE = "hdfs dfs -rm -r -f -skipTrash"


def trash(ledger: Ledger, around: Surroundings) -> Iterator[Claim]:
    waiting = list(around.namespace.tops)
    while waiting:
        directory = waiting.pop()
        location = directory.location
        if "/.Trash/" not in f"{location.path}/":
            waiting += directory.children.values()
            continue
        # What was removed lately must stay, or no removal could be undone.
        request = Request("trash", location, TRASH, KEPT_FOR)
        # An encryption zone's trash is made by an administrator, so only what is in it goes.
        is_lasting = location.name == ".Trash" and location.parent.parent.path != "/user"
        whole = [ledger.part_of(directory)] if not is_lasting and directory.count.inodes > 1 else []
        # What is moved keeps its times, and only the folders above it show when it came.
        if ".Trash" not in (location.name, location.parent.name):
            ledger.withhold(request, "only the whole trash shows when this was removed; give .Trash as the path")
            continue
        is_divided = location.name == ".Trash" and (not whole or any(ledger.obstacles(request, whole)))
        if parts := ledger.take(
            request, list(map(ledger.part_of, directory.children.values())) if is_divided else whole
        ):
            words = [shell_word(glob(part.location)) for part in parts]
            commands = [" ".join([DELETE, *batch]) for batch in batches(words, PATHS_PER_COMMAND)]
            summary = f"in the trash for over {text.duration(KEPT_FOR)}"
            yield Claim("trash", location, parts, summary, commands, TRASH_RISK, owner=directory.owner)


class _Holder(NamedTuple):
    """A folder that stays, and what has been untouched in it for long enough."""

    directory: Directory
    scratch: Scratch
    old_folders: list[Directory]


def claims(ledger: Ledger, around: Surroundings) -> Iterator[Claim]:
    age = around.settings.usage.scratch_after
    cutoff = around.now - age
    checkpoints, holders = _find(ledger, around, cutoff)
    for directory, scratch in checkpoints:
        if parts := ledger.take(Request("scratch", directory.location, SCRATCH, age), [ledger.part_of(directory)]):
            yield _claim(directory.location, parts, scratch, age)

    # The tree has no single files, so the few folders with some are listed.
    with_files = [holder.directory.location for holder in holders if holder.directory.own_count.files]
    files_in = {
        location: [node_of(location, entry) for entry in entries if not entry.is_directory]
        for location, entries in zip(with_files, around.list_entries(with_files), strict=True)
    }
    every_folder = [child for holder in holders for child in holder.directory.children.values()]
    every_folder += [below for holder in holders for old in holder.old_folders for below in old.subtree()]
    logs = _event_logs_elsewhere(around) if any(application_in(each.location.name) for each in every_folder) else []
    running = _running_applications([*every_folder, *chain(*files_in.values()), *logs], cutoff)

    def take(location: Location, old: list[Directory]) -> list[Part]:
        request, stopped = Request("scratch", location, SCRATCH, age), []
        for each in old:
            applications = {application_in(below.location.name) for below in each.subtree()} if running else set()
            if application := min(running & applications, default=None):
                ledger.withhold(request._replace(location=each.location), f"{application} may still be running")
            else:
                stopped.append(ledger.part_of(each))
        return ledger.take(request, stopped)

    for directory, scratch, old_folders in holders:
        location = directory.location
        folders = take(location, old_folders)
        if len(folders) <= SEPARATE_ITEMS:
            yield from (_claim(part.location, [part], scratch, age) for part in folders)
            folders = []
        old_files = [file for file in files_in.get(location, ()) if file.touched < cutoff]
        files = [part._replace(owner=part.owner or directory.owner) for part in take(location, old_files)]
        if folders or files:
            yield _claim(location, folders + files, scratch, age)


def _find(ledger: Ledger, around: Surroundings, cutoff: float) -> tuple[list[tuple[Directory, Scratch]], list[_Holder]]:
    """The checkpoints that are old, and the folders of scratch space."""
    checkpoints, holders = [], []
    waiting: list[tuple[Directory, Scratch | None]] = [(top, None) for top in around.namespace.tops]
    while waiting:
        directory, scratch = waiting.pop()
        if checkpoint := checkpoint_in(directory.location.name, directory.children):
            if directory.touched < cutoff:
                checkpoints.append((directory, checkpoint))
        elif scratch := _inherited(scratch, directory) or _scratch_at(directory.location, around):
            old = {child for child in directory.children.values() if child.touched < cutoff and not _must_stay(child)}
            holders.append(_Holder(directory, scratch, sorted(old, key=lambda child: child.location)))
            waiting += [
                (child, scratch)
                for name, child in directory.children.items()
                if child not in old and not is_one_job(name)
            ]
        elif not ledger.uses.users.is_a_table(directory.location):
            waiting += [(child, None) for child in directory.children.values()]
    return checkpoints, holders


def _event_logs_elsewhere(around: Surroundings) -> list[Directory]:
    """Those in the usual places, where the paths that were asked for leave them out."""
    places = {top.location._replace(path=path) for top in around.namespace.tops for path in EVENT_LOGS}
    level, files = sorted(place for place in places if not around.namespace.covers(place)), []
    for _ in range(2):  # A rolling log is a folder.
        listed = zip(level, around.list_entries(level), strict=True)
        entries = [(place, entry) for place, entries in listed for entry in entries]
        files += [node_of(place, entry) for place, entry in entries if not entry.is_directory]
        level = [place.child(entry.name) for place, entry in entries if entry.is_directory]
    return files


def _running_applications(entries: Sequence[Directory], cutoff: float) -> set[str]:
    """A job that runs for months never touches its staging files again, but its event log stays open."""
    named = ((application_in(each.location.name), each) for each in entries)
    return {
        application
        for application, entry in named
        if application and (entry.touched >= cutoff or any(each.has_open_file for each in entry.subtree()))
    }


def _scratch_at(location: Location, around: Surroundings) -> Scratch | None:
    site = around.settings.site
    for name, scratch in PROPERTIES.items():
        if name in site and Location.parse(site[name]).path == location.path and location.path not in ("/", "/tmp"):
            return scratch
    is_configured = any(fnmatchcase(location.path, Location.parse(glob).path) for glob in around.settings.usage.scratch)
    return scratch_at(location.path) or (CONFIGURED if is_configured else None)


def _inherited(scratch: Scratch | None, directory: Directory) -> Scratch | None:
    return None if is_warehouse(directory.location.name) else scratch


def _must_stay(directory: Directory) -> bool:
    if is_warehouse(directory.location.name) or any(map(is_warehouse, directory.children)):
        return True
    name = directory.location.name
    return name in LASTING_NAMES or (not is_one_job(name) and not LASTING_NAMES.isdisjoint(directory.children))


def _claim(location: Location, parts: list[Part], scratch: Scratch, age: float) -> Claim:
    summary = f"{scratch.title}, untouched for over {text.duration(age)}"
    risk = f"{scratch.risk} {scratch.prevention}".strip()
    return Claim("scratch", location, parts, summary, removal(parts), risk, owner=parts[0].owner)
