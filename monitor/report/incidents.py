"""Incidents, as the reports give them."""

from typing import Any

from monitor.audit.incidents.grouping import Incident, incidents_of
from monitor.audit.snapshot import Snapshot
from monitor.model.text import printable

# In one notification, which must fit a phone.
NOTIFIED_TABLES = 12


def of_several_tables(snapshot: Snapshot) -> list[Incident]:
    """What the reports for people lead with. A lone fault needs no more than its table's own entry."""
    return [incident for incident in incidents_of(snapshot) if len(incident.faults) > 1]


def record(incident: Incident) -> dict[str, Any]:
    return {
        "id": incident.id,
        "summary": incident.summary,
        "first": incident.first.name,
        "tables": [fault.name for fault in incident.faults],
        "severity": incident.severity,
        "evidence": [
            {"kind": evidence.kind, "is_guess": evidence.is_guess, "text": sentence}
            for evidence, sentence in incident.reasons.items()
        ],
    }


def notice(incident: Incident) -> str:
    """What a notification says of the whole incident."""
    others = [fault.name for fault in incident.faults[1:]]
    more = f" and {len(others) - NOTIFIED_TABLES:,} more" if len(others) > NOTIFIED_TABLES else ""
    return printable(f"{incident.summary} The others: {', '.join(others[:NOTIFIED_TABLES])}{more}.")
