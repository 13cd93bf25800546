"""The steps of a walk that run in worker processes. Keep the imports light: every worker loads them."""

from typing import NamedTuple

from monitor import formats
from monitor.formats.folders import Folder, Role, Rules, every_child
from monitor.formats.reading import Opening
from monitor.model.contents import pile_of
from monitor.model.facts import Contents, File
from monitor.storage.interface import Storage
from monitor.writers.names import holds_staging_of_neighbours, is_staging_beside


class Root(NamedTuple):
    folder: Folder
    # The given rules, corrected by what the root showed.
    rules: Rules
    opening: Opening


def read_root(storage: Storage, location: str, keepsake: object, rules: Rules) -> Root:
    listing = storage.list(location)
    reader = formats.reader(formats.on_disk(listing, lambda name: storage.list(f"{location}/{name}")) or rules.format)
    opening = reader.open(storage, location, listing, keepsake)
    if opening.state is not None or reader.name != rules.format:
        rules = rules._replace(format=reader.name, state=opening.state)
    if opening.state is not None and listing.names:  # Data must be listed after the metadata that explains it.
        listing = storage.list(location)
    return Root(reader.fold(listing, "", Role.LEVEL, rules), rules, opening)


def read_folder(storage: Storage, location: str, place: tuple[str, Role], rules: Rules) -> Folder:
    listing, (path, role) = storage.list(location), place
    if role is Role.STAGING:
        every_file = pile_of(map(File, listing.names, listing.sizes, listing.times))
        return Folder(Contents(), every_child(listing, role), staged=every_file)
    return formats.reader(rules.format).fold(listing, path, role, rules)


def read_times(storage: Storage, location: str, _argument: None, _shared: None) -> dict[str, float]:
    return dict(storage.list(location).directories)


def read_staging(storage: Storage, location: str, _argument: None, _shared: None) -> dict[str, float]:
    """The staging that lies among some tables, by its path from their parent."""
    found = {name: time for name, time in storage.list(location).directories if is_staging_beside(name)}
    for name in [name for name in found if holds_staging_of_neighbours(name)]:
        found |= {f"{name}/{child}": time for child, time in storage.list(f"{location}/{name}").directories}
    return found
