"""The daemon's page of changes. Its script asks /api/v1/changes for the period that the reader chooses."""

from monitor.audit.snapshot import Snapshot
from monitor.config.settings import Settings
from monitor.model.text import printable
from monitor.report.html import site
from monitor.report.html.site import Served

NO_HISTORY = "This monitor keeps no history, because it was started with --no-cache."


def render(snapshot: Snapshot, settings: Settings, served: Served) -> str:
    if not served.has_history:
        problem = served.history and served.history.problem
        reason = f"History: {printable(problem)}." if problem else NO_HISTORY
        return site.render_absent("changes", "Changes", reason, served)
    # Summaries spell times in their table's zone, so the view of one table has all its times in that zone.
    zones = {printable(table.name): str(table.view.zone) for table in snapshot.tables if table.view}
    data = {
        "zone": snapshot.timezone,
        "zones": {name: zone for name, zone in zones.items() if zone != snapshot.timezone},
        "teamLabel": settings.usage.team_label,
    }
    return site.render("changes", served, data)
