"""What has changed between two sights of a table, in words."""

from collections.abc import Iterator, Mapping

from monitor.history.holdings import Holdings, size_of, time_of
from monitor.history.record import Change
from monitor.model import text
from monitor.model.tables import Table

# The kinds of change that a person made to the table or its job, and that may explain a finding.
OF_DEFINITION = (
    *("moved", "column-added", "column-dropped", "type-changed", "keys-changed"),
    *("format-changed", "owner-changed", "option-changed", "writer-changed"),
)


def of_definition(old: Table, new: Table, now: float) -> Iterator[Change]:
    if old.location and new.location and old.place_of(old.location) != new.place_of(new.location):
        yield Change(now, "moved", f"it moved from {old.location} to {new.location}")
    if "path" in (old.origin, new.origin):  # A bare directory has no definition to compare.
        if new.origin == "path" and old.origin != "path":
            yield Change(now, "dropped", "it left the Metastore, and its directory is still there")
        return
    # Some engines leave the Metastore's list of columns empty.
    if old.columns and new.columns:
        yield from _of_columns(types_of(old), types_of(new), now)
    for kind, what, was, is_now in (
        ("keys-changed", "partition keys", _keys(old), _keys(new)),
        ("format-changed", "table format", old.format, new.format),
        ("format-changed", "file format", old.file_format, new.file_format),
        ("format-changed", "codec", old.codec, new.codec),
        ("owner-changed", "owner", old.owner, new.owner),
    ):
        if was != is_now:
            yield Change(now, kind, f"its {what} {_from_to(was, is_now)}")
    for name in sorted({*old.writer_options, *new.writer_options}):
        was, is_now = old.writer_options.get(name), new.writer_options.get(name)
        if was != is_now:
            yield Change(now, "option-changed", f"{name} {_from_to(was, is_now)}", name)


def of_partitions(before: Holdings, after: Holdings, now: float) -> Iterator[Change]:
    removed = {
        path: each
        for path, each in before.items()
        if path not in after or (each.is_registered and not after[path].is_registered)
    }
    left = {path: each for path, each in before.items() if path not in removed}
    rewritten = {path: each for path, each in left.items() if after[path].first_write > each.last_write}
    shrunk = {path: each for path, each in left.items() if path not in rewritten and after[path].size < each.size}
    if removed:
        yield Change(now, "partitions-removed", f"removed {naming(removed)}, with {text.size(size_of(removed))}")
    # A partition that is still being written shrinks whenever its writer compacts it.
    closed = {path: each for path, each in shrunk.items() if after[path].last_write <= each.last_write}
    for verb, changed in (("rewrote", rewritten), ("removed or merged files of", closed)):
        if changed:
            sizes = f"from {text.size(size_of(changed))} to {text.size(sum(after[path].size for path in changed))}"
            yield Change(now, "partitions-rewritten", f"{verb} {naming(changed)}, {sizes}")


def naming(partitions: Holdings) -> str:
    oldest, *others = sorted(partitions, key=lambda path: (time_of(partitions[path]), path))
    return f"{len(partitions):,} partitions, {oldest} to {others[-1]}" if others else oldest or "the table's data"


def types_of(table: Table) -> dict[str, str]:
    return {each.name.lower(): each.type.lower() for each in (*table.columns, *(table.partition_keys or ()))}


def _of_columns(old: Mapping[str, str], new: Mapping[str, str], now: float) -> Iterator[Change]:
    for name, kind in old.items():
        if name not in new:
            yield Change(now, "column-dropped", f"the column {name} was dropped", f"{name} {kind}")
        elif new[name] != kind:
            yield Change(now, "type-changed", f"the column {name} {_from_to(kind, new[name])}", f"{name} {kind}")
    for name in [name for name in new if name not in old]:
        yield Change(now, "column-added", f"the column {name} was added, as {new[name]}", f"{name} {new[name]}")


def _keys(table: Table) -> str:
    return ", ".join(key.name for key in table.partition_keys or ())


def _from_to(old: str | None, new: str | None) -> str:
    if old and new:
        return f"changed from {old} to {new}"
    return f"was set to {new}" if new else f"was unset; it had been {old}"
