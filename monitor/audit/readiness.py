"""`--require-ready` and `--require-complete`: whether a downstream job may read the selected partitions."""

from monitor.audit.known import RULEBOOK
from monitor.audit.selection import lies_under
from monitor.audit.snapshot import TableResult
from monitor.judge.habits import readiness
from monitor.judge.habits.loads import other_values
from monitor.model.partitions import values_of


def obstacles(result: TableResult, prefix: str, complete: bool = False) -> list[str]:
    """Why it should not yet. With `complete`, they must also be as large and as many as usual."""
    view, partitions = result.view, result.partitions
    if not view:
        return [result.table.skip_reason or "it could not be read"]
    if view.facts.on_disk:
        return [f"only {view.facts.format}'s own metadata can say what is committed"]
    found = [
        f"{each.name} is registered, but its directory is missing"
        for each in view.facts.missing
        if lies_under(each.name, prefix)
    ]
    found += [
        f"{each.partition} has the finding {each.check} ({each.reason}): {each.message}"
        for each in result.findings
        if RULEBOOK.stops_readers(each)
    ]
    if not result.partitions:
        return found or [f"{prefix} does not exist"]
    whole = view.period_of(prefix)
    found += readiness.faults(view, partitions, whole, prefix)
    found += readiness.waits(view, partitions, whole, prefix)
    if complete:
        names_a_region = not set(values_of(prefix)).isdisjoint(other_values(partitions[0]))
        found += readiness.shortcomings(view, partitions, names_a_region)
    return found
