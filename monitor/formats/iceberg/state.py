"""What only Iceberg's checks and statements need."""

from typing import NamedTuple

from monitor.formats.lake.state import Description


class Iceberg(NamedTuple):
    format_version: int
    # Every metadata file on disk, tracked or not.
    metadata_versions: int
    previous_versions_max: int
    deletes_old_versions: bool
    manifest_target_size: int
    manifest_merge_count: int
    min_snapshots: int
    # The oldest commit that a Flink job may look for when it is restored. None if Flink has made none.
    flink_restores_from: float | None
    distribution_mode: str | None
    # The job of the latest commit that Flink made.
    flink_job: str | None = None


def own(description: Description) -> Iceberg:
    assert isinstance(description.own, Iceberg)
    return description.own
