"""Every threshold that a table is judged by. Each can be overridden per table."""

from datetime import date, datetime, time, timedelta
from fnmatch import fnmatchcase
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import Field, PositiveInt, ValidationInfo, field_validator

from monitor.config.section import Section
from monitor.config.spelling import suggestion
from monitor.config.values import (
    DataAge,
    Duration,
    Holidays,
    LabelName,
    LabelSource,
    LeftoverAge,
    Period,
    PropertySource,
    Size,
    TableGlobs,
    TimeOfDay,
    Zone,
)
from monitor.model.facts import MIB
from monitor.model.findings import PRIORITY_RANK, Priority
from monitor.model.records import TableRecord
from monitor.model.tables import Table
from monitor.model.text import DAY, HOUR, MINUTE

MAX_LABEL_LENGTH = 200


def matches(name: str, glob: str) -> bool:
    """Whether `db.table` fits a glob. Case is ignored, as in Hive, and a bare `db` means all of its tables."""
    return fnmatchcase(name.lower(), glob.lower() if "." in glob else f"{glob.lower()}.*")


class Policy(Section):
    timezone: Zone | None = None
    interval: Period | None = None
    labels: dict[LabelName, str] = Field(default_factory=dict)
    labels_from: dict[LabelName, LabelSource] = Field(default_factory=dict)
    priority: Priority = "normal"
    priority_from: PropertySource | None = None
    depends_on: TableGlobs = ()
    flink_job: str | None = None
    flink_options: dict[str, str] = Field(default_factory=dict)

    quiet_period: Duration = 30 * MINUTE
    commit_grace: Duration = 15 * MINUTE
    history_after: Period = 7 * DAY
    dormant_after: DataAge | None = None

    small_file_warning: Size = 20 * MIB
    small_file_critical: Size = 5 * MIB
    target_file_size: Size = 128 * MIB
    min_removable_per_partition: PositiveInt = 10
    min_removable_per_table: PositiveInt = 100
    min_removable_per_day: PositiveInt = 100

    success_marker: Literal["auto", "required", "off"] = "auto"
    default_partition_name: str | None = None
    default_partition_recent: Duration = DAY
    stall_after: Period = 15 * MINUTE
    stuck_after: Period = HOUR

    max_partitions: PositiveInt = 10_000
    max_partitions_per_day: PositiveInt = 1_000
    over_partitioned_from: PositiveInt = 1_000

    freshness: Period | None = None
    ready_by: TimeOfDay | None = None
    holidays: Holidays = ()
    min_load_ratio: float = Field(default=0.1, ge=0, lt=1)
    batch_grace: Duration = 2 * HOUR
    leftover_after: LeftoverAge = DAY
    retention: DataAge | None = None

    compaction_overdue: Duration = DAY
    acid_max_deltas: PositiveInt = 10
    acid_max_delta_ratio: float = Field(default=0.1, gt=0)
    hudi_max_commits: PositiveInt = 500
    hudi_clean_overdue: Duration = 7 * DAY
    hudi_retained_commits: PositiveInt = 10
    hudi_sync_grace: Duration = HOUR
    lake_deleted_share: float = Field(default=0.2, gt=0, le=1)
    lake_max_delete_files: PositiveInt = 100
    lake_max_expired_snapshots: PositiveInt = 50
    lake_max_metadata_files: PositiveInt = 100
    lake_orphan_after: LeftoverAge = 3 * DAY
    paimon_hidden_after: Period = HOUR
    spark_catalog: str | None = None

    def labels_in(self, record: TableRecord) -> dict[str, str]:
        """Only the properties that are asked for are kept, since others can hold passwords."""
        values = {
            name: record.owner if source == "owner" else record.parameter(source.removeprefix("property:").lower())
            for name, source in self.labels_from.items()
        }
        return {name: value.strip()[:MAX_LABEL_LENGTH] for name, value in values.items() if value and value.strip()}

    def priority_in(self, record: TableRecord) -> str:
        source = self.priority_from
        return record.parameter(source.removeprefix("property:").lower()).strip()[:MAX_LABEL_LENGTH] if source else ""

    def priority_of(self, table: Table) -> Priority:
        """The fixed priority stands in where the table's property names none."""
        named = (priority for priority in PRIORITY_RANK if self.priority_from and priority == table.priority.lower())
        return next(named, self.priority)

    def labels_of(self, table: Table) -> dict[str, str]:
        """A fixed label stands in where the table lacks its owner or property."""
        return {**self.labels, **table.labels}


class Silence(Section):
    table: str
    check: str | None = None
    finding_reason: str | None = None
    partitions_older_than: Period | None = None
    # Why it is silenced.
    reason: str = Field(min_length=1)
    until: datetime | None = None

    @field_validator("check")
    @classmethod
    def _is_known(cls, check: str, info: ValidationInfo) -> str:
        """The context holds each check's reasons, by its name."""
        if info.context and check not in info.context:
            hint = suggestion(check, info.context) or f"; use one of {', '.join(info.context)}"
            raise ValueError(f"{check!r} is not valid{hint}")
        return check

    @field_validator("finding_reason")
    @classmethod
    def _is_known_reason(cls, reason: str, info: ValidationInfo) -> str:
        check = info.data.get("check")
        known = [each for name, reasons in (info.context or {}).items() if check in (None, name) for each in reasons]
        if known and reason not in known:
            hint = suggestion(reason, known) or f"; use one of {', '.join(dict.fromkeys(known))}"
            raise ValueError(f"{reason!r} is not a reason of {check or 'any check'}{hint}")
        return reason

    @field_validator("until", mode="before")
    @classmethod
    def _include_the_last_day(cls, value: str) -> datetime:
        try:
            if len(value) <= len("2026-05-01"):
                return datetime.combine(date.fromisoformat(value) + timedelta(days=1), time())
            return datetime.fromisoformat(value)
        except (ValueError, TypeError, OverflowError):
            raise ValueError(f"{value!r} is not a date; write it like 2026-05-01 or 2026-05-01 18:00") from None

    def is_active(self, now: float, zone: ZoneInfo) -> bool:
        return self.until is None or now < self.until.replace(tzinfo=self.until.tzinfo or zone).timestamp()
