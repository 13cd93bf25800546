"""One directory can be spelled in several ways. This finds the spelling that all of them share."""

import os
from collections.abc import Callable, Mapping

from monitor.model.location import Location
from monitor.storage import namenodes
from monitor.storage.mounts import mount_tables

Resolve = Callable[[Location], Location]


def resolver(site: Mapping[str, str]) -> Resolve:
    """A function that says where a location really is, by Hadoop's properties and without asking any server.

    It follows viewfs mounts and local symbolic links, and names a NameNode by its name service. A location that it
    knows nothing about comes back as it is. Compare its results with `canonical` or `relative_to`.
    """
    tables, services = mount_tables(site), namenodes.services_by_address(site)
    default = Location.parse(site.get("fs.defaultFS", "file:///"))

    def resolve(location: Location) -> Location:
        if location.scheme == "viewfs" and (table := tables.get(location.filesystem.authority)):
            location = table.target(location.path) or location
        if location.scheme == "file" and "\0" not in location.path:
            return location._replace(path=os.path.realpath(location.path))
        if not location.authority and location.scheme == default.scheme:
            location = location._replace(authority=default.authority)
        if services and (service := services.get(location.filesystem)):
            return location._replace(authority=service)
        return location

    return resolve


def respell(location: Location, root: Location, usual_path: str, resolve: Resolve) -> Location:
    """A partition's location as a path below its table's `root` if that is where it is, and resolved if it is not."""
    if location.relative_to(root) is not None:
        return location
    place = resolve(location)
    if (path := place.relative_to(resolve(root))) is not None:
        return root.child(path)
    usual = root.child(usual_path)  # It may be a mount point of its own.
    return usual if resolve(usual).canonical == place.canonical else place
