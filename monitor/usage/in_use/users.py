"""Which tables, databases and jobs point at a path."""

from collections.abc import Iterable, Sequence

from monitor.judge.fixes.targets import Target
from monitor.model.location import Location
from monitor.usage.locations import Locations

# These have no NameNode, so a path there cannot be another spelling of one in HDFS.
_OTHER_STORES = ("file", "s3", "gs", "abfs", "wasb", "adl", "oss", "cos", "obs", "http")


class Users:
    def __init__(
        self, locations: Locations, unread_manifests: Sequence[str] = (), cut_short: str | None = None
    ) -> None:
        """`cut_short` says why the listing that shows the files may not be whole."""
        self._references = locations.references
        self._at: dict[Location, set[str]] = {}
        self._at_or_below: dict[Location, set[str]] = {}
        for name, location in locations.uses():
            self._at.setdefault(_on_any_namenode(location), set()).add(name)
        databases = [
            (_on_any_namenode(place), {f"the database {name}"}) for name, place in locations.databases.items() if place
        ]
        for location, names in (*self._at.items(), *databases):
            for place in (location, *location.ancestors):
                self._at_or_below.setdefault(place, set()).update(names)
        self._doubt = cut_short
        if locations.errors:
            self._doubt = (
                f"part of the Metastore could not be read, so an unknown table may use it ({locations.errors[0]})"
            )
        self._doubt_about_rows = None
        if unresolved := locations.unresolved():
            name, location = unresolved
            self._doubt_about_rows = (
                f"{name} is at {location}, and no mount table in HADOOP_CONF_DIR says where that is"
            )
        elif unread_manifests:
            self._doubt_about_rows = f"a table whose metadata could not be read may use it ({unread_manifests[0]})"

    def is_a_table(self, location: Location) -> bool:
        return _on_any_namenode(location) in self._at

    def obstacle(self, target: Target) -> str | None:
        if user := self._user_of(target.location, target):
            return f"{user} uses it, or part of it"
        # Expiry deletes the files that the table took over from another, wherever they lie.
        taken_over = [place for name in target.own for place in self._references.get(name, ())]
        for place in sorted(taken_over) if target.rule.is_by_procedure else ():
            if user := self._user_of(place, target):
                return f"its manifests name files in {place}, which {user} uses"
        return None

    def doubt(self, target: Target) -> str | None:
        """Why there may be a user that is not known."""
        return self._doubt or (self._doubt_about_rows if target.rule.holds_rows else None)

    def _user_of(self, location: Location, target: Target) -> str | None:
        place = _on_any_namenode(location)
        found: list[Iterable[str]] = [self._at_or_below.get(place, ())]
        if target.rule.yields_to_enclosing_table:
            found += [self._at.get(each, ()) for each in place.ancestors]
        return min((name for names in found for name in names if name not in target.own), default=None)


def _on_any_namenode(location: Location) -> Location:
    """A NameNode has many names, and not all can be known. So a path counts as used whichever one was given."""
    return location.canonical if location.scheme.startswith(_OTHER_STORES) else Location("", "", location.path)
