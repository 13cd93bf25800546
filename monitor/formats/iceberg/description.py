"""What a table's metadata file says of its history and its settings."""

from collections.abc import Sequence

from monitor.formats.iceberg.manifests import Manifest
from monitor.formats.iceberg.metadata import Field, Metadata, Snapshot, ancestors
from monitor.formats.iceberg.state import Iceberg
from monitor.formats.lake.ledger import expiry_of, flag, number
from monitor.formats.lake.state import Commit, Description, Expiry, Tally
from monitor.model.facts import MIB
from monitor.model.text import DAY

ORPHAN_AGE = 3 * DAY
# Expiry is a job of its own, and many run it once a week.
EXPIRY_GRACE = 8 * DAY


def describe(metadata: Metadata, version: str, versions: int, manifests: Sequence[Manifest]) -> Description:
    properties = metadata.properties
    lineage = ancestors(metadata, metadata.current)
    fields = metadata.specs.get(metadata.default_spec, ())
    is_moved = metadata.roots.actual.canonical != metadata.location.canonical
    newest_snapshot = max((each.time for each in metadata.snapshots.values()), default=0.0)
    return Description(
        version=version,
        snapshots=len(metadata.snapshots),
        commits=tuple(map(_commit, reversed(lineage))),
        target_file_size=number(properties, "write.target-file-size-bytes", 512 * MIB),
        columns={each.name.lower(): each.column for each in fields if each.transform == "identity" and each.column},
        expiry=_expiry(metadata, newest_snapshot),
        manifests=Tally(len(manifests), sum(manifest.size for manifest in manifests)),
        own=Iceberg(
            format_version=metadata.version,
            metadata_versions=versions,
            previous_versions_max=number(properties, "write.metadata.previous-versions-max", 100),
            deletes_old_versions=flag(properties, "write.metadata.delete-after-commit.enabled", False),
            manifest_target_size=number(properties, "commit.manifest.target-size-bytes", 8 * MIB),
            manifest_merge_count=number(properties, "commit.manifest.min-count-to-merge", 100),
            min_snapshots=number(properties, "history.expire.min-snapshots-to-keep", 1),
            flink_restores_from=_flink_restores_from(lineage),
            distribution_mode=properties.get("write.distribution-mode"),
            flink_job=next((each.flink_job for each in lineage if each.flink_job), None),
        ),
        row_keys=metadata.row_keys,
        orphan_age=ORPHAN_AGE,
        # An expiry is a commit with no snapshot, and it deletes its files only afterwards.
        cleaned=metadata.updated if metadata.updated > newest_snapshot else 0.0,
        is_in_utc=any(field.has_zone for field in fields),
        no_removal=f"its metadata says that it lies at {metadata.location}" if is_moved else None,
        no_change=f"it only mirrors the table at {metadata.location}" if metadata.is_mirror else None,
    )


def brings_data(snapshot: Snapshot) -> bool:
    return snapshot.adds_files and snapshot.operation in ("append", "overwrite")


def collects_garbage(metadata: Metadata) -> bool:
    return flag(metadata.properties, "gc.enabled", True)


def levels(metadata: Metadata, spec: int) -> tuple[Field, ...]:
    """A spec's fields. Files of two specs are never merged together, so a spec that would repeat names is marked."""

    def names(fields: Sequence[Field]) -> list[str]:
        return [field.name for field in fields if field.transform != "void"]

    fields = metadata.specs[spec]
    if not any(other < spec and names(each) == names(fields) for other, each in metadata.specs.items()):
        return fields
    return tuple(field._replace(name=f"spec{spec}_{field.name}") for field in fields)


def _commit(snapshot: Snapshot) -> Commit:
    if brings_data(snapshot):
        return Commit(snapshot.time, "data")
    return Commit(snapshot.time, "compaction" if snapshot.operation == "replace" and snapshot.adds_files else "other")


def _flink_restores_from(lineage: Sequence[Snapshot]) -> float | None:
    """A job that is restored from a savepoint gets a new id, and begins after the last commit of the old one."""
    first = {each.flink_job: each.time for each in lineage if each.flink_job}
    last = {each.flink_job: each.time for each in reversed(lineage) if each.flink_job}
    newest_start = max(first.values(), default=0.0)
    return min((time for time in last.values() if time >= newest_start), default=None)


def _expiry(metadata: Metadata, last_commit: float) -> Expiry:
    retention = number(metadata.properties, "history.expire.max-snapshot-age-ms", 5 * DAY * 1000) / 1000
    at_least = number(metadata.properties, "history.expire.min-snapshots-to-keep", 1)
    kept = {reference.snapshot for reference in metadata.references.values()}
    for branch in metadata.references.values():
        if branch.is_branch:
            lineage = ancestors(metadata, branch.snapshot)
            kept |= {each.id for each in lineage[: branch.min_snapshots or at_least]}
            if branch.max_age:
                kept |= {each.id for each in lineage if last_commit - each.time <= branch.max_age + EXPIRY_GRACE}
    snapshots = metadata.snapshots
    has_run = any(each.parent is not None and each.parent not in snapshots for each in snapshots.values())
    times = [each.time for each in snapshots.values() if each.id not in kept]
    return expiry_of(times, last_commit, retention, EXPIRY_GRACE, has_run)
