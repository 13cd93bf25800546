"""When a table's findings opened and closed, and which change came just before."""

from collections.abc import Mapping, Sequence
from datetime import tzinfo

from monitor.history.database import Database
from monitor.history.differences import OF_DEFINITION
from monitor.history.record import Episode
from monitor.judge.checks import schema_change
from monitor.model import text
from monitor.model.findings import RANK, Finding

# A nightly job shows a change only at its next run, and its check then waits a while.
JUST_BEFORE = 2 * text.DAY
NAMED_CHANGES = 3

# A check and a reason.
Key = tuple[str, str]


def worst_by_reason(findings: Sequence[Finding]) -> dict[Key, Finding]:
    alarms = sorted(
        (each for each in findings if each.severity != "info" and not each.silenced),
        key=lambda each: RANK[each.severity],
    )
    return {(each.check, each.reason): each for each in alarms}


def are_current(episodes: Mapping[Key, Episode], alarms: Mapping[Key, Finding]) -> bool:
    return episodes.keys() == alarms.keys() and not any(_is_worse(alarms[key], each) for key, each in episodes.items())


def update(
    database: Database, table: str, alarms: Mapping[Key, Finding], zone: tzinfo, now: float
) -> dict[Key, Episode]:
    """Returns those that are open."""
    episodes = {(each.check, each.reason): each for each in database.open_episodes(table)}
    for key in episodes.keys() - alarms.keys():
        database.save_episode(table, episodes.pop(key)._replace(closed=now))
    for key, finding in alarms.items():
        if key not in episodes:
            message = f"{finding.partition}: {finding.message}" if finding.partition else finding.message
            cause = None if finding.check == schema_change.CHECK.name else _change_before(database, table, zone, now)
            episodes[key] = Episode(*key, finding.severity, message, now, preceded_by=cause)
        elif _is_worse(finding, episodes[key]):
            episodes[key] = episodes[key]._replace(severity=finding.severity)
        else:
            continue
        database.save_episode(table, episodes[key])
    return episodes


def with_preceding_change(finding: Finding, episodes: Mapping[Key, Episode]) -> Finding:
    """A finding that an earlier scan made, and that could not be checked again, has it already."""
    episode = episodes.get((finding.check, finding.reason))
    if not episode or not episode.preceded_by or "preceded_by" in finding.evidence:
        return finding
    evidence = {**finding.evidence, "preceded_by": episode.preceded_by}
    return finding._replace(message=f"{finding.message}; {episode.preceded_by}", evidence=evidence)


def _is_worse(finding: Finding, episode: Episode) -> bool:
    return finding.severity == "critical" and episode.severity != "critical"


def _change_before(database: Database, table: str, zone: tzinfo, now: float) -> str | None:
    changes = database.changes_of(table, OF_DEFINITION, now - JUST_BEFORE)[-NAMED_CHANGES:]
    if not changes:
        return None
    wait = now - changes[-1].time
    when = f"{text.duration(wait)} after" if wait else "when"
    return f"this began at {text.moment(now, zone)}, {when} {' and '.join(each.summary for each in changes)}"
