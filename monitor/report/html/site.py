"""What all pages share: one frame, one style and one script. A saved page is one file that asks for nothing else."""

from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from monitor.history.file import HistoryFile
from monitor.model import text
from monitor.report.json_report import dump

# Each is joined in this order, since a script uses those before it.
SHARED_SCRIPTS = ("elements", "commands", "words", "address", "list", "place", "live")
SCRIPTS = {
    "health": ("health/pictures", "health/timeline", "health/detail", "health/totals", "health/main"),
    "changes": ("changes/main",),
    "usage": ("usage/map", "usage/items", "usage/groups", "usage/main"),
    "absent": ("absent",),
    "manual": (),
}
SHARED_STYLES = ("site", "list")
STYLES = {"health": ("health", "manual"), "usage": ("usage",), "manual": ("manual",)}

_LOADER = PackageLoader("monitor.report.html")
_ENVIRONMENT = Environment(
    loader=_LOADER, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


class Served(NamedTuple):
    """What the daemon adds. An open page fetches itself again when the daemon's `version` of it is another."""

    version: str
    shard: int = 0
    shards: int = 1
    history: HistoryFile | None = None

    @property
    def has_history(self) -> bool:
        return bool(self.history and self.history.is_open)


def render(page: str, served: Served | None, data: Mapping[str, object], **context: object) -> str:
    """The `data` is for the page's script, and the `context` for its template."""
    data = {**data, "page": page, "version": served and served.version, "script": script_version()}
    return _ENVIRONMENT.get_template(f"{page}.html").render(
        page=page,
        served=served,
        style=_joined("style", (*SHARED_STYLES, *STYLES.get(page, ())), "css"),
        script=_script(page),
        # Nothing but a `<` can end a script element early.
        data=dump(data).replace("<", "\\u003c"),
        content_hash=_content_hash,
        text=text,
        **context,
    )


def render_absent(section: str, title: str, reason: str, served: Served) -> str:
    """A page of the daemon that has nothing to show, and why. It turns into the real one when there is news."""
    return render("absent", served, {"section": section}, section=section, title=title, reason=reason)


@cache
def script_version() -> str:
    return _content_hash("".join(map(_script, SCRIPTS)))


def _script(page: str) -> str:
    return _joined("script", (*SHARED_SCRIPTS, *SCRIPTS[page]), "js")


@cache
def _joined(folder: str, names: tuple[str, ...], extension: str) -> str:
    return "\n".join(_LOADER.get_source(_ENVIRONMENT, f"{folder}/{name}.{extension}")[0] for name in names)


def _content_hash(source: str) -> str:
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()
