"""Whether so many tables wait for one that it deserves a high priority."""

from monitor.audit.snapshot import TableResult
from monitor.config.policy import matches
from monitor.config.settings import Settings

MANY = 3
NAMED = 5


def priority_advice(result: TableResult, settings: Settings) -> str | None:
    """It goes by `depends_on`, since `monitor explain` reads no other table. A glob counts as many tables."""
    if result.priority == "high":
        return None
    waiting = _sections_downstream_of(result, settings)
    if len(waiting) < MANY and not any(map(_is_glob, waiting)):
        return None
    named = ", ".join(waiting[:NAMED]) + (f" and {len(waiting) - NAMED:,} more" if len(waiting) > NAMED else "")
    return f"Consider `priority: high`, so that late or short data pages. These are built from this table: {named}."


def _sections_downstream_of(result: TableResult, settings: Settings) -> list[str]:
    unreached = {section: policy.depends_on for section, policy in settings.tables.items() if policy.depends_on}
    sources, waiting = result.table.full_names, []
    unreached = {section: globs for section, globs in unreached.items() if section.lower() != result.name.lower()}
    while sources:
        reached = [
            section
            for section, globs in unreached.items()
            if any(matches(source, glob) for source in sources for glob in globs)
        ]
        unreached = {section: globs for section, globs in unreached.items() if section not in reached}
        sources = reached
        waiting += reached
    return waiting


def _is_glob(section: str) -> bool:
    return "." not in section or any(wildcard in section for wildcard in "*?[")
