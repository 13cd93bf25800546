"""Where a directory is, in one spelling."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple, Self

_URI = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):(?://([^/]*))?(/.*)?", re.DOTALL)
_SCHEME_ALIASES = {"s3a": "s3", "s3n": "s3"}
_FROM_FIRST_WILDCARD = re.compile(r"/[^/]*[*?{\[].*", re.DOTALL)
DEFAULT_NAMENODE_PORT = ":8020"


def fixed_part(pattern: str) -> str:
    """A Hadoop pattern may match anything in the directory above its first wildcard."""
    return _FROM_FIRST_WILDCARD.sub("", pattern)


class Location(NamedTuple):
    """A Hadoop path. Unlike a URL it is never percent-decoded, and `#` and `?` are ordinary characters."""

    scheme: str
    authority: str
    path: str

    @classmethod
    def parse(cls, text: str, default: "Location | None" = None) -> Self:
        """Read `text`, taking a missing scheme or HDFS authority from `default`, as Hadoop does."""
        default = default or Location("file", "", "/")
        if match := _URI.fullmatch(text):
            scheme, authority, path = match[1].lower(), match[2] or "", match[3] or "/"
            if not authority and scheme == default.scheme:
                authority = default.authority
            if (
                scheme.startswith("s3") or ":" in authority.rpartition("@")[0]
            ):  # Old tables carry keys there, which no report may show.
                authority = authority.rpartition("@")[2]
        else:
            scheme, authority, path = default.scheme, default.authority, text
        return cls(scheme, "" if scheme == "file" else authority, posixpath.normpath("/" + path.lstrip("/")))

    @property
    def filesystem(self) -> "Location":
        """The root of this location's filesystem; equal for every spelling of that filesystem."""
        scheme = _SCHEME_ALIASES.get(self.scheme, self.scheme)
        if scheme not in ("hdfs", "viewfs", "s3"):  # Another connector may need its authority as it is written.
            return Location(scheme, self.authority, "/")
        return Location(scheme, self.authority.lower().removesuffix(DEFAULT_NAMENODE_PORT), "/")

    @property
    def canonical(self) -> "Location":
        return self.filesystem._replace(path=self.path)

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def parent(self) -> "Location":
        return Location(self.scheme, self.authority, self.path.rpartition("/")[0] or "/")

    @property
    def ancestors(self) -> Iterator["Location"]:
        """Each directory above it, nearest first."""
        scheme, authority, path = self
        while path != "/":
            path = path.rpartition("/")[0] or "/"
            yield Location(scheme, authority, path)

    def child(self, relative: str) -> "Location":
        return Location(self.scheme, self.authority, f"{self.path.rstrip('/')}/{relative}") if relative else self

    def relative_to(self, root: "Location") -> str | None:
        """The path below `root`, or None if this lies elsewhere."""
        prefix = root.path.rstrip("/") + "/"
        if not (self.path + "/").startswith(prefix) or (self[:2] != root[:2] and self.filesystem != root.filesystem):
            return None
        return self.path[len(prefix) :]

    def __str__(self) -> str:
        return f"{self.scheme}://{self.authority}{self.path}"
