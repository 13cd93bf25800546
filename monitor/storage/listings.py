"""Opens what `--listing` names: an fsimage, or a dump in text. The readers are slow to load, so they load late."""

import io
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from monitor.model.errors import ReadError, UsageError
from monitor.model.location import Location
from monitor.model.text import printable
from monitor.storage.dump import spill
from monitor.storage.fsimage import is_image
from monitor.storage.places import Resolve, resolver

if TYPE_CHECKING:
    from monitor.storage.fsimage.index import ImageSource, Index

# Gives the filesystem that most tables are on, once their locations are resolved in this way.
Home = Callable[[Resolve], Location]


class OpenListing(NamedTuple):
    source: "spill.Spill | ImageSource"
    # The directories whose contents it lists.
    tops: list[str]
    # The time of its newest entry.
    newest: float
    doubts: Sequence[str] = ()
    image: "Index | None" = None
    # Its last line has no line break.
    may_be_cut: bool = False


def open_listing(
    file: io.BufferedReader, folder: Path, zone: tzinfo, site: Mapping[str, str], home: Home
) -> OpenListing:
    """Index it in `folder`. `home` gives the filesystem, if the listing itself names none."""
    try:
        return _open_image(file, folder, site, home) if is_image(file) else _open_dump(file, folder, zone, home)
    except UsageError as error:
        raise UsageError(f"{printable(str(file.name))}: {printable(str(error))}") from None
    except (sqlite3.OperationalError, OSError) as error:
        raise ReadError(f"cannot index the listing in {folder.parent}: {error}; point TMPDIR at more room") from None


def _open_image(file: io.BufferedReader, folder: Path, site: Mapping[str, str], home: Home) -> OpenListing:
    from monitor.storage.fsimage import index, indexing

    image = indexing.build(file, folder)
    filesystem = home(resolver(site))
    if filesystem.scheme != "hdfs":  # An image is one NameNode's, and never a view's.
        filesystem = Location("hdfs", "", "/")
    return OpenListing(index.ImageSource(folder, image.root, filesystem, site), ["/"], image.newest, image=image)


def _open_dump(file: io.BufferedReader, folder: Path, zone: tzinfo, home: Home) -> OpenListing:
    from monitor.storage.dump.reader import Reader

    reader, database = Reader(zone), folder / "entries.db"
    tops = spill.write(database, reader.chunks(file))
    source = spill.Spill(database, reader.filesystem or home(lambda location: location))
    return OpenListing(source, tops, reader.newest, reader.doubts, may_be_cut=reader.may_be_cut)
