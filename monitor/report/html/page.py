"""The whole page. Saved, it is one file that asks the network for nothing."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined, Template

from monitor.audit.snapshot import Snapshot
from monitor.history.file import HistoryFile
from monitor.model import text
from monitor.report import digest, incidents
from monitor.report.html import manual
from monitor.report.html.tables import table_data
from monitor.report.json_report import dump

NAMED_ERRORS = 20
# The worst tables get a longer map and more examples than the rest, which keeps a large report quick to open.
WORST_TABLES = 200
# Joined in this order, since each uses those before it.
SCRIPTS = ("elements", "pictures", "timeline", "detail", "filter", "totals", "list", "place", "live")

_TEMPLATES = files("monitor.report.html") / "templates"


class Served(NamedTuple):
    """What the daemon adds. An open page fetches itself again when the daemon's `version` is another."""

    version: str
    shard: int = 0
    shards: int = 1
    history: HistoryFile | None = None


def render(snapshot: Snapshot, with_partitions: bool = False, *, served: Served | None = None) -> str:
    data = {
        "tables": [
            table_data(table, with_partitions, in_depth=rank < WORST_TABLES)
            for rank, table in enumerate(snapshot.worst_first())
        ],
        "healthWords": digest.HEALTH_WORDS,
        "whyAbsent": _why_absent(snapshot, served),
        "version": served and served.version,
        "hasHistory": bool(served and served.history and served.history.is_open),
        "script": script_version(),
    }
    checks = sorted({finding.check for table in snapshot.tables for finding in table.findings} & manual.pages().keys())
    return _template("report.html").render(
        snapshot=snapshot,
        digest=digest,
        text=text,
        served=served,
        incidents=incidents.of_several_tables(snapshot),
        errors=[text.printable(line) for line in digest.error_lines(snapshot, NAMED_ERRORS)],
        runbooks={} if served else {check: manual.as_html(check, with_links=False) for check in checks},
        script=_script(),
        # Nothing but a `<` can end a script element early.
        data=dump(data).replace("<", "\\u003c"),
    )


def render_manual_page(name: str) -> str:
    return _template("manual.html").render(name=name, content=manual.as_html(name, with_links=True))


@cache
def script_version() -> str:
    return content_hash(_script())


def _why_absent(snapshot: Snapshot, served: Served | None) -> str:
    reasons = []
    if served and not snapshot.last_scan:
        reasons.append("The first scan is running, and the table will open here if it is found.")
    elif snapshot.errors:
        reasons.append("It may be among what could not be read.")
    if served and served.shards > 1:
        reasons.append(f"This is shard {served.shard} of {served.shards}, and another shard may have it.")
    return " ".join(reasons) or "It may have been dropped or renamed, or it is not among the targets."


@cache
def _template(name: str) -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(_source(name), {"style": _source("report.css"), "content_hash": content_hash})


def _script() -> str:
    return "\n".join(_source(f"script/{name}.js") for name in SCRIPTS)


def _source(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


def content_hash(source: str) -> str:
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()
