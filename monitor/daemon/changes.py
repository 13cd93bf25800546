"""/api/v1/changes."""

from urllib.parse import parse_qs

from monitor.audit import changes
from monitor.history.file import HistoryFile
from monitor.model.errors import ReadError, UsageError
from monitor.report import json_report
from monitor.report.changes import as_json


def answer(history: HistoryFile | None, query_string: str, now: float) -> tuple[int, str]:
    """The status and the JSON."""
    asked = parse_qs(query_string)
    try:
        query = changes.Query.parse(asked.get("since", ["7d"])[-1], asked.get("table", ()), asked.get("label", ()), now)
        if not history or not history.is_open:
            raise ReadError(history.problem if history else "this monitor keeps no history")
        return 200, as_json(changes.read([history.path], query, now))
    except (UsageError, ReadError) as error:
        return 400 if isinstance(error, UsageError) else 503, json_report.dump({"error": str(error)})
