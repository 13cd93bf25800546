"""Old files under the table that nothing refers to."""

from collections.abc import Iterator

from monitor.formats.lake import maintenance
from monitor.formats.lake.remedies import description_of, remedies_of
from monitor.formats.lake.state import state_of
from monitor.judge.checks import base
from monitor.judge.fixes.planner import Planner, Step
from monitor.judge.view.table import TableView
from monitor.model import text
from monitor.model.facts import MIB
from monitor.model.findings import Finding

MUCH = 1024 * MIB


def run(view: TableView) -> Iterator[Finding]:
    state, description = state_of(view.facts), description_of(view)
    orphans = state.orphans
    if not orphans or view.now - description.cleaned <= max(description.cleaning_period, view.policy.quiet_period):
        return
    if view.now - orphans.oldest <= description.orphan_age + description.cleaning_period:
        return
    # Old versions of the metadata become orphans by design, and `lake-metadata` names the setting that stops it.
    data_files = orphans.files - state.orphaned_metadata
    limit = view.policy.min_removable_per_table
    is_much = data_files >= limit or orphans.files >= 10 * limit or orphans.size >= MUCH
    yield Finding(
        CHECK.name,
        "old-orphans",
        "warning" if is_much else "info",
        None,
        f"nothing refers to {text.count(orphans.files, 'file')} of {text.size(orphans.size)}; "
        f"the oldest is {orphans.example}, at {view.ago(orphans.oldest)}",
        remedies_of(view).orphans_advice,
        {"files": orphans.files, "bytes": orphans.size, "metadata_files": state.orphaned_metadata},
    )


def dry_run(planner: Planner, finding: Finding) -> Iterator[Step]:
    yield from maintenance.removal_steps(planner, remedies_of(planner.view).orphan_statements(planner.view))


def _no_doubt(view: TableView) -> str | None:
    doubt = description_of(view).doubt
    return doubt and f"not judged: {doubt}"


CHECK = base.Check(
    "lake-orphans",
    "Files that nothing refers to are not being removed",
    run,
    (base.Reason("old-orphans", {"warning": "has old orphan files"}, "ticket", measure="files", fix=dry_run),),
    needs=(base.live_files, base.every_partition, _no_doubt),
    before="leftover",
)
