"""No alarm is raised from kept facts: what lies behind a new one is listed again before it is published."""

from collections.abc import Callable, Collection
from typing import Literal

from monitor.audit.snapshot import TableResult
from monitor.model.facts import TableFacts
from monitor.model.findings import RANK
from monitor.scan.memory import Alarms
from monitor.scan.scanner import TableScanner

# Which kept facts may be used: those of settled directories, only those of tables with no finding, or none.
Trust = Literal["settled", "healthy", "nothing"]


def confirmed_result(
    scanner: TableScanner, judge: Callable[[TableFacts], TableResult], trust: Trust, now: float, focus: str | None
) -> TableResult:
    """Scan and judge one table.

    For a new alarm, the partitions that it names are read again, with all that can show a write elsewhere at little
    cost. If one is left that is critical, or that is about the whole table, then the whole table is read.
    """

    def after_reading(places: Collection[str] | None, result: TableResult) -> TableResult:
        facts = scanner.scan_again(places, now, focus)
        return judge(facts) if facts else result

    result = judge(scanner.scan(now, focus))
    if trust == "healthy" and result.findings:
        result = after_reading(None, result)
    elif alarms := _new_alarms(result, scanner.alarms):
        places = {place for _, _, place in alarms if place is not None}
        result = after_reading(places, result)
        left = _new_alarms(result, scanner.alarms)
        if any(place not in places or rank == RANK["critical"] for (_, _, place), rank in left.items()):
            result = after_reading(None, result)
    scanner.conclude(_alarms_of(result))
    return result


def _alarms_of(result: TableResult) -> Alarms:
    alarms = (finding for finding in result.active_findings if finding.severity != "info")
    return {(each.check, each.reason, each.partition): RANK[each.severity] for each in alarms}


def _new_alarms(result: TableResult, confirmed: Alarms) -> Alarms:
    """One that has become more severe is new."""
    return {alarm: rank for alarm, rank in _alarms_of(result).items() if rank > confirmed.get(alarm, 0)}
