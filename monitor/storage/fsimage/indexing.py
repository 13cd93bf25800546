"""Turns an image into an index: flat files in a folder, with one row for each inode."""

import gzip
import io
import json
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, cast

import numpy as np

from monitor.model.errors import UsageError
from monitor.model.text import DAY
from monitor.storage.fsimage import MAGIC, links
from monitor.storage.fsimage.index import Index
from monitor.storage.fsimage.inodes import GROUPS, USERS, Limits, read_inodes, read_names
from monitor.storage.fsimage.messages import DamagedError, Numbers
from monitor.storage.fsimage.sections import Sections

ROOT_ID = 16385
NO_PARENT = -1


def build(file: io.BufferedReader, folder: Path) -> Index:
    try:
        with _seekable(file) as image:
            return _build(Sections(image), folder)
    except (DamagedError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise UsageError(f"is a cut or damaged fsimage: {error}; fetch it again") from None
    except (ValueError, IndexError, OverflowError):  # NumPy's ways of saying that a length or a number is impossible.
        raise UsageError("is a cut or damaged fsimage: a field has an impossible value; fetch it again") from None


@contextmanager
def _seekable(file: io.BufferedReader) -> Iterator[BinaryIO]:
    """An image is read from its end, so one that is piped or was gzipped for the journey is copied first."""
    is_plain = file.peek(len(MAGIC)).startswith(MAGIC)
    if is_plain and file.seekable():
        yield file
        return
    with TemporaryFile() as copy:
        shutil.copyfileobj(file if is_plain else cast(BinaryIO, gzip.GzipFile(fileobj=file)), copy)
        yield copy


class _Rows:
    """Finds inodes' rows by their ids."""

    def __init__(self, ids: Numbers) -> None:
        self.count = len(ids)
        self._order = np.argsort(ids, kind="stable").astype(np.int32)
        self._ids = ids[self._order]

    def of(self, ids: Numbers) -> np.ndarray:
        places = np.searchsorted(self._ids, ids).clip(max=self.count - 1)
        if (self._ids[places] != ids).any():
            raise DamagedError("it refers to an inode that it does not hold")
        return self._order.take(places)


def _build(sections: Sections, folder: Path) -> Index:
    rows, quotas, newest = _write_inodes(sections, folder)
    root = int(rows.of(np.array([ROOT_ID]))[0])
    references = links.read_references(sections)

    parents = _write_children(links.read_children(sections, references), rows, folder)
    if parents[root] != NO_PARENT:
        raise DamagedError("its root lies in a directory")

    deleted: dict[int, list[int]] = {}
    for parent_ids, child_ids in links.read_deleted(sections, references):
        for parent, child in zip(rows.of(parent_ids).tolist(), rows.of(child_ids).tolist(), strict=True):
            if parents[child] == NO_PARENT and child != root:  # One that was only renamed has a parent.
                parents[child] = parent
                deleted.setdefault(parent, []).append(child)
    owners, groups = read_names(sections, USERS), read_names(sections, GROUPS)
    (folder / "principals").write_text(json.dumps([list(owners.items()), list(groups.items())]))
    return Index(
        folder,
        root,
        newest,
        owners=owners,
        quotas=dict(zip(rows.of(np.array(list(quotas), np.int64)).tolist(), quotas.values(), strict=True)),
        snapshotted=frozenset(rows.of(links.read_snapshotted(sections)).tolist()),
        deleted=deleted,
    )


def _write_children(all_links: Iterator[links.Links], rows: _Rows, folder: Path) -> np.ndarray:
    """Gives each row's parent. A directory's children keep the image's order, which is by name."""
    parents = np.full(rows.count, NO_PARENT, np.int32)
    places = np.zeros(rows.count, np.int32)
    seen = 0
    for parent_ids, child_ids in all_links:
        children = rows.of(child_ids)
        parents[children], places[children] = rows.of(parent_ids), seen + np.arange(len(children))
        seen += len(children)
    children = np.lexsort((places, parents)).astype(np.int32)
    children.tofile(folder / "children")
    bounds = np.searchsorted(parents[children], np.arange(rows.count + 1, dtype=np.int32))
    bounds.astype(np.int32).tofile(folder / "child_bounds")
    return parents


def _write_inodes(sections: Sections, folder: Path) -> tuple[_Rows, dict[int, Limits], float]:
    """Also gives the time of the newest entry, leaving out any that a wrong clock has put far in the future."""
    ids: list[Numbers] = []
    quotas: dict[int, Limits] = {}
    newest, horizon = 0, (time.time() + DAY) * 1000
    with (
        (folder / "inodes").open("wb") as inodes,
        (folder / "names").open("wb") as names,
        (folder / "name_bounds").open("wb") as name_bounds,
    ):
        name_bounds.write(np.int64(0).tobytes())
        for batch in read_inodes(sections):
            if (batch.names == ord("/")).any():
                raise DamagedError("a name holds a slash")
            inodes.write(batch.inodes.tobytes())
            name_bounds.write((names.tell() + np.cumsum(batch.name_lengths)).tobytes())
            names.write(batch.names.tobytes())
            ids.append(batch.ids)
            quotas |= batch.quotas
            times = batch.inodes["modified"]
            newest = int(times[times < horizon].max(initial=newest))
        names.write(b"/")  # An empty file cannot be mapped.
    return _Rows(np.concatenate(ids)), quotas, newest / 1000
