"""Snapshots that outlive the table's own retention, and keep their files on disk."""

from collections.abc import Iterator

from monitor.formats.lake import maintenance
from monitor.formats.lake.remedies import description_of, remedies_of
from monitor.formats.lake.state import Tally, state_of
from monitor.judge.checks import base
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.facts import MIB
from monitor.model.findings import Finding

# A few snapshots matter too, if each keeps a copy of the table.
FEW_SNAPSHOTS = 5
MUCH_RETAINED = 1024 * MIB


def run(view: TableView) -> Iterator[Finding]:
    description, disk = description_of(view), state_of(view.facts).disk
    expiry, limit = description.expiry, view.policy.lake_max_expired_snapshots
    retained = disk.retained if disk else Tally()
    keeps_copies = disk and expiry.overdue >= FEW_SNAPSHOTS and retained.size > max(disk.live.size, MUCH_RETAINED)
    is_overdue = expiry.overdue >= limit or keeps_copies
    # Until the grace has passed, a scheduled expiry may yet come. If one has run before, it is expected.
    if not is_overdue and (expiry.has_ever_run or expiry.expirable < limit):
        return
    message = (
        f"{expiry.expirable:,} of {text.count(description.snapshots, 'snapshot')} are past its retention of "
        f"{text.duration(expiry.retention)}; the oldest is {view.ago(expiry.oldest)} old"
    )
    if retained.files:
        message += f", and history keeps {text.count(retained.files, 'file')} of {text.size(retained.size)}"
    evidence = {
        "expired_snapshots": expiry.expirable,
        "retained_files": retained.files,
        "retained_bytes": retained.size,
    }
    advice = remedies_of(view).expiry_advice(view)
    yield Finding(CHECK.name, "never-expired", "warning" if is_overdue else "info", None, message, advice, evidence)


def expire(planner: Planner, finding: Finding) -> Iterator[Step]:
    yield from maintenance.removal_steps(planner, remedies_of(planner.view).expiry_statements(planner.view))


CHECK = base.Check(
    "lake-snapshots",
    "Snapshots are not being expired",
    run,
    (
        base.Reason(
            "never-expired",
            {"warning": "keeps snapshots long past its retention"},
            "ticket",
            measure="expired_snapshots",
            fix=expire,
        ),
    ),
    needs=(base.live_files,),
    before="leftover",
)
