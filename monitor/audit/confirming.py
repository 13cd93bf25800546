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

    The partitions that new alarms name are read again first, with those that were written last. That ends most false
    alarms in a few calls. An alarm that is about the whole table rests on all of it, and so all is read if one is left.
    """

    def after_reading(places: Collection[str] | None, result: TableResult) -> TableResult:
        facts = scanner.scan_again(places, now, focus)
        return judge(facts) if facts else result

    result = judge(scanner.scan(now, focus))
    if trust == "healthy" and result.findings:
        result = after_reading(None, result)
    elif doubted := _places_of_new_alarms(result, scanner.alarms):
        places = {place for place in doubted if place is not None}
        result = after_reading(places, result)
        if _places_of_new_alarms(result, scanner.alarms) - places:
            result = after_reading(None, result)
    scanner.conclude(_alarms_of(result))
    return result


def _alarms_of(result: TableResult) -> Alarms:
    alarms = (finding for finding in result.active_findings if finding.severity != "info")
    return {(each.check, each.reason, each.partition): RANK[each.severity] for each in alarms}


def _places_of_new_alarms(result: TableResult, confirmed: Alarms) -> set[str | None]:
    """One that has become more severe is new."""
    return {alarm[-1] for alarm, rank in _alarms_of(result).items() if rank > confirmed.get(alarm, 0)}
