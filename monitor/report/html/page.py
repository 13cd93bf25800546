"""The page of health: incidents, then every table, worst first."""

from monitor.audit.incidents.grouping import incidents_of
from monitor.audit.snapshot import Snapshot
from monitor.config.settings import Settings
from monitor.model import text
from monitor.report import digest
from monitor.report.html import manual, site
from monitor.report.html.site import Served
from monitor.report.html.tables import table_data

NAMED_ERRORS = 20
NAMED_FAULTS = 9
# The worst tables get a longer map and more examples than the rest, which keeps a large report quick to open.
WORST_TABLES = 200


def render(
    snapshot: Snapshot, with_partitions: bool = False, *, settings: Settings | None = None, served: Served | None = None
) -> str:
    """The commands that the page gives connect as the `settings` do."""
    settings = settings or Settings()
    data = {
        "tables": [
            table_data(table, settings, with_partitions, in_depth=rank < WORST_TABLES)
            for rank, table in enumerate(snapshot.worst_first())
        ],
        "healthWords": digest.HEALTH_WORDS,
        "hasPartitions": with_partitions,
        "whyAbsent": _why_absent(snapshot, served),
        "hasHistory": bool(served and served.has_history),
    }
    incidents = incidents_of(snapshot)
    # A loss leads the faults that stand alone, since the trash keeps the data only for a while.
    alone = sorted((each for each in incidents if len(each.faults) == 1), key=lambda each: each.first.lack != "lost")
    checks = sorted({finding.check for table in snapshot.tables for finding in table.findings} & manual.pages().keys())
    return site.render(
        "health",
        served,
        data,
        snapshot=snapshot,
        digest=digest,
        shared_incidents=[each for each in incidents if len(each.faults) > 1],
        lone_incidents=alone[:NAMED_FAULTS],
        unnamed_incidents=len(alone[NAMED_FAULTS:]),
        errors=[text.printable(line) for line in digest.error_lines(snapshot, NAMED_ERRORS)],
        runbooks={} if served else {check: manual.as_html(check, with_links=False) for check in checks},
    )


def _why_absent(snapshot: Snapshot, served: Served | None) -> str:
    reasons = []
    if served and not snapshot.last_scan:
        reasons.append("The first scan is running, and the table will open here if it is found.")
    elif snapshot.errors:
        reasons.append("It may be among what could not be read.")
    if served and served.shards > 1:
        reasons.append(f"This is shard {served.shard} of {served.shards}, and another shard may have it.")
    return " ".join(reasons) or "It may have been dropped or renamed, or it is not among the targets."
