"""The whole configuration."""

import os
import zlib
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import Literal, Self
from zoneinfo import ZoneInfo

import tzlocal
from cronsim import CronSim
from pydantic import Field, FilePath, NonNegativeInt, PositiveInt, SecretStr, field_validator, model_validator

from monitor.config.flink import FlinkSettings
from monitor.config.globs import Globs
from monitor.config.policy import Policy, Silence
from monitor.config.section import Section
from monitor.config.spelling import suggestion
from monitor.config.usage import UsageSettings
from monitor.config.values import Address, Cron, Duration, LabelPairs, MetastoreUris, Period, Strings
from monitor.model.errors import UsageError
from monitor.model.tables import Table
from monitor.model.text import HOUR, MINUTE


class MetastoreSettings(Section):
    uris: MetastoreUris = ()
    conf_dir: Path | None = None
    timeout: Period = MINUTE
    # The server's Kerberos principal, such as hive/_HOST@REALM. Setting it turns SASL on.
    principal: str | None = None
    # The next four are taken from the site files unless they are set here.
    framed: bool = False
    compact: bool = False
    tls: bool = False
    catalog: str | None = None
    # PEM certificates to trust for TLS, in place of the host's.
    ca_file: FilePath | None = None


class HdfsSettings(Section):
    driver: Literal["auto", "pyarrow", "native"] = "auto"
    conf_dir: Path | None = None


class S3Settings(Section):
    endpoint: str | None = None
    region: str | None = None
    access_key: SecretStr | None = None
    secret_key: SecretStr | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.access_key) != bool(self.secret_key):
            raise ValueError("set both access_key and secret_key, or neither")
        return self


class KerberosSettings(Section):
    principal: str | None = None
    keytab: Path | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.principal) != bool(self.keytab):
            raise ValueError("set both principal and keytab, or neither to use the ticket cache")
        if self.keytab and not (os.access(self.keytab, os.R_OK) and self.keytab.is_file()):
            raise ValueError(f"the keytab {self.keytab} is not a file that this user can read")
        return self


class ScanSettings(Section):
    interval: Period = 5 * MINUTE
    cron: Cron | None = None
    timeout: Period = MINUTE
    workers: int = Field(default=min(os.cpu_count() or 1, 4), ge=1, le=64)
    # Zero turns the limit off.
    calls_per_second: float = Field(default=500, ge=0)
    calls_in_flight: int = Field(default=8, ge=1, le=256)
    relist_after: Duration = 6 * HOUR
    # Tables and partitions on these, such as oss, are left unread, and that is no failure.
    skip_schemes: Strings = ()
    shard: NonNegativeInt = 0
    shards: PositiveInt = 1

    @field_validator("skip_schemes")
    @classmethod
    def _as_in_locations(cls, schemes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(scheme.lower().rstrip(":/") for scheme in schemes)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.shard >= self.shards:
            raise ValueError(f"shard {self.shard} is out of range: shards count from 0 to {self.shards - 1}")
        if self.cron and "interval" in self.model_fields_set:
            raise ValueError("set interval or cron, not both")
        return self

    def longest_interval(self, now: float, zone: ZoneInfo) -> float:
        """A cron line can have long pauses, such as weekends, in which no scan is overdue."""
        if not self.cron:
            return self.interval
        times = islice(CronSim(self.cron, datetime.fromtimestamp(now, zone), reverse=True), 1)
        starts = [*times, *islice(CronSim(self.cron, datetime.fromtimestamp(now, zone)), 24 * 8)]
        return max(later.timestamp() - earlier.timestamp() for earlier, later in pairwise(starts))

    def owns(self, table: str) -> bool:
        return zlib.crc32(table.encode(errors="surrogateescape")) % self.shards == self.shard


class WebSettings(Section):
    listen: Address = ("127.0.0.1", 10880)
    config_file: Path | None = None


class MetricsSettings(Section):
    partition_series: NonNegativeInt = 10_000


class LogSettings(Section):
    level: Literal["debug", "info", "warning", "error"] = "info"
    format: Literal["text", "json"] = "text"


class Config(Section):
    """The keys of the configuration file."""

    targets: Strings = ()
    exclude: Strings = ()
    select_labels: LabelPairs = ()
    metastore: MetastoreSettings = MetastoreSettings()
    hdfs: HdfsSettings = HdfsSettings()
    s3: S3Settings = S3Settings()
    kerberos: KerberosSettings = KerberosSettings()
    flink: FlinkSettings = FlinkSettings()
    scan: ScanSettings = ScanSettings()
    web: WebSettings = WebSettings()
    metrics: MetricsSettings = MetricsSettings()
    usage: UsageSettings = UsageSettings()
    log: LogSettings = LogSettings()
    defaults: Policy = Policy()
    tables: dict[str, Policy] = Field(default_factory=dict)
    silences: tuple[Silence, ...] = ()

    @field_validator("defaults")
    @classmethod
    def _has_no_interval(cls, defaults: Policy) -> Policy:
        if defaults.interval:
            raise ValueError("interval belongs under 'scan', or under a glob in 'tables'")
        return defaults


class Settings(Config):
    """The configuration, with what the *-site.xml files add to it."""

    # Hadoop's and Hive's properties. They can hold secrets.
    site: dict[str, str] = Field(default_factory=dict, repr=False)
    # With no Metastore, the names on the command line choose among the tables under the file's paths.
    chosen: Strings = ()
    # The words of the command line that say what to connect to, for the commands that a report prints.
    connection_flags: tuple[str, ...] = ()

    @property
    def zone(self) -> ZoneInfo:
        try:
            return self.defaults.timezone or tzlocal.get_localzone()
        except (KeyError, ValueError):
            raise UsageError("this host's time zone has no name like Asia/Shanghai; pass --timezone") from None

    def selects(self, table: Table) -> bool:
        """It must have each label that is asked for. A label that is asked for twice may have either value."""
        if not self.select_labels:
            return True
        has = {f"{name}={value}" for name, value in self.policy_for(table.full_name).labels_of(table).items()}
        names = {pair.partition("=")[0] for pair in self.select_labels}
        return names == {pair.partition("=")[0] for pair in has.intersection(self.select_labels)}

    def policy_for(self, table: str) -> Policy:
        """The defaults under every override that matches, later ones last. Labels and options are merged."""
        # The default zone is only a fallback, which a table's watermark zone outranks.
        policy = self.defaults.model_copy(update={"timezone": None})
        globs, overrides = self._overrides
        for override in (overrides[position] for position in globs.matching(table)):
            changes = {key: getattr(override, key) for key in override.model_fields_set}
            changes["labels"] = policy.labels | override.labels
            # A fixed label outranks a source that an earlier section gave.
            sources = {name: source for name, source in policy.labels_from.items() if name not in override.labels}
            changes["labels_from"] = sources | override.labels_from
            if "priority" in changes:
                changes["priority_from"] = override.priority_from
            changes["flink_options"] = policy.flink_options | override.flink_options
            policy = policy.model_copy(update=changes)
        return policy

    def idle_globs(self, names: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Each section with an entry that fits no table, and a message. A misspelt name costs a table its settings."""
        sections = {
            "tables": list(self.tables),
            "silences": [each.table for each in self.silences],
            "depends_on": list(dict.fromkeys(glob for each in self.tables.values() for glob in each.depends_on)),
        }
        for section, globs in sections.items():
            for glob in Globs(globs).idle(names):
                yield section, f"{glob!r} matches no table to audit{suggestion(glob, names)}"

    def silences_for(self, table: str) -> list[Silence]:
        return [self.silences[position] for position in self._silenced_globs.matching(table)]

    @cached_property
    def _overrides(self) -> tuple[Globs, list[Policy]]:
        return Globs(self.tables), list(self.tables.values())

    @cached_property
    def _silenced_globs(self) -> Globs:
        return Globs(silence.table for silence in self.silences)
