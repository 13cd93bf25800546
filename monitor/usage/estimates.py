"""The daemon's survey as a report. It can be a day old and has looked for few signs of use, so it removes nothing."""

from collections.abc import Sequence
from dataclasses import replace

from monitor.config.settings import Settings
from monitor.judge.fixes.targets import Withheld
from monitor.usage.commands import usage_command
from monitor.usage.namespace import Quota
from monitor.usage.reclaim.claim import Claim, Part
from monitor.usage.result import Usage
from monitor.usage.survey import with_team

BLIND_SPOTS = (
    "A survey does not see reads, open files, running jobs or the files that other tables' manifests name. "
    "`monitor usage` looks for all of those, and may withhold what is listed here.",
    "A survey does not see blocks, snapshots or the HDFS owners of files, nor the directories inside a table on HDFS. "
    "The figures of a table's items come from its last scan, and leave out hidden files.",
)
ONLY_TARGETS = "It covers only the targets and their databases. Set `usage.paths: /` to add trash and scratch space."
ONE_SHARD = "Of the items inside tables, it lists only those of this shard's tables."


def without_removal(claim: Claim) -> Claim:
    """Only its totals, which is also all that the daemon can afford to keep."""
    whole = Part(claim.location, claim.inodes, claim.size, claim.last_write or 0.0)
    return claim._replace(parts=[whole], commands=(), removes_parts=False)


def report_of(
    survey: Usage, claims: Sequence[Claim], withheld: Sequence[Withheld], quotas: Sequence[Quota], settings: Settings
) -> Usage:
    """Adds the `claims` and what is `withheld` inside tables, and the `quotas`, which are all newer than the survey."""
    covers = survey.namespace.covers
    in_tables = [with_team(claim, survey.holders, settings) for claim in claims if covers(claim.location)]
    items = [_with_recheck(claim, survey, settings) for claim in (*survey.claims, *in_tables)]
    notes = [*BLIND_SPOTS, *survey.notes]
    if not settings.usage.paths:
        notes.append(ONLY_TARGETS)
    if settings.scan.shards > 1:
        notes.append(ONE_SHARD)
    return replace(
        survey,
        groups={**survey.groups, "owner": {}},
        quotas=sorted(quotas, key=lambda quota: (-quota.fullness, quota.location)),
        claims=sorted(items, key=lambda claim: (-claim.inodes, claim.location, claim.kind)),
        withheld=[*survey.withheld, *(item for item in withheld if covers(item.location))],
        notes=notes,
    )


def _with_recheck(claim: Claim, survey: Usage, settings: Settings) -> Claim:
    """An item in a table is found again from the table's directory, and any other only among its neighbours."""
    place = survey.roots.get(claim.table or "") or claim.location.parent
    if not survey.namespace.covers(place):
        place = claim.location
    return claim._replace(commands=[usage_command(settings, place)])
