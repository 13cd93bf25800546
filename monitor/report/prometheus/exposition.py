"""The text that a scrape gets. It is built afresh from each snapshot, so a dropped table's series disappear."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain
from typing import TYPE_CHECKING, get_args

from prometheus_client import generate_latest
from prometheus_client.metrics_core import Metric as Family

from monitor.audit.incidents.grouping import Incident, incidents_of
from monitor.audit.known import is_tidiness
from monitor.audit.onset import first_sign
from monitor.audit.recency import is_live_lack
from monitor.audit.snapshot import Snapshot, Status, TableResult
from monitor.config.settings import Settings
from monitor.flink.reporter import job_label
from monitor.history.file import HistoryFile
from monitor.judge.checks.data_loss import lost_bytes
from monitor.judge.habits.arrivals import last_data
from monitor.judge.view.table import TableView
from monitor.judge.view.writer import writer_of
from monitor.model.facts import SIZE_CLASSES
from monitor.model.findings import Finding
from monitor.model.job import Job
from monitor.model.meter import Meter
from monitor.model.text import printable
from monitor.report.incidents import notice
from monitor.report.prometheus import metrics, particulars, series_budget
from monitor.report.usage import metrics as capacity

if TYPE_CHECKING:
    from monitor.usage.watch import Capacity

# A metric's name, its labels, and its value. A value of None is unknown, and is left out.
Sample = tuple[str, Mapping[str, str], float | None]


@dataclass(frozen=True)
class Vitals:
    """The state of the monitor itself."""

    settings: Settings
    meter: Meter
    rate_limits: Mapping[str, float]
    reload_succeeded: bool = True
    capacity: "Capacity | None" = None
    history: HistoryFile | None = None


@dataclass
class _Families:
    by_name: dict[str, Family]

    def collect(self) -> Iterator[Family]:
        return (family for family in self.by_name.values() if family.samples)


def render(snapshot: Snapshot, vitals: Vitals) -> bytes:
    catalogue = (*metrics.TABLE, *metrics.PARTITION, *metrics.MONITOR, *capacity.CAPACITY)
    families = _Families({each.name: Family(metrics.PREFIX + each.name, each.help, each.kind) for each in catalogue})
    for name, labels, value in _samples(snapshot, vitals):
        if value is not None:
            family = families.by_name[name]
            family.add_sample(family.name + ("_total" if family.type == "counter" else ""), dict(labels), value)
    return generate_latest(families)


def _samples(snapshot: Snapshot, vitals: Vitals) -> Iterator[Sample]:
    tables = [table for table in snapshot.tables if table.status != "skipped"]
    interval = vitals.settings.scan.longest_interval(snapshot.as_of, vitals.settings.zone)
    incidents = incidents_of(snapshot)
    incident_of = {fault.name: incident for incident in incidents for fault in incident.faults}
    for table in tables:
        own, samples = _labels(table), chain(_table(table, interval), _findings(table, incident_of.get(table.name)))
        yield from ((name, {**own, **labels}, value) for name, labels, value in samples)
    for each in incidents:
        if len(each.faults) > 1:
            yield (
                "incident_info",
                {"incident": _label(each.id), "first": _label(each.first.name), "summary": notice(each)},
                1,
            )
    chosen, left_out = series_budget.choose(tables, vitals.settings.metrics.partition_series // len(metrics.PARTITION))
    for table, partition, severity in chosen:
        labels, contents = _labels(table) | {"partition": _label(partition.path)}, partition.contents
        yield "partition_files", labels, contents.files
        yield "partition_size_bytes", labels, contents.size
        yield "partition_inprogress_files", labels, contents.unfinished_files
        yield "partition_success_marker", labels, contents.marker is not None
        yield "partition_severity", labels, severity
    yield "monitor_dropped_series", {}, left_out * len(metrics.PARTITION)
    yield "monitor_crowded_out_tables", {}, series_budget.crowded_out(tables, chosen) if chosen and left_out else 0
    yield "monitor_scan_interval_seconds", {}, interval
    yield from _monitor(snapshot, vitals)
    if vitals.capacity:
        yield from capacity.samples(vitals.capacity, vitals.settings.usage.object_limit, _label)


def _labels(table: TableResult) -> dict[str, str]:
    return {"database": _label(table.table.database), "table": _label(table.table.name)}


def _label(name: str) -> str:
    """Doubling backslashes keeps a line break apart from a name that spells one, so no series is a duplicate."""
    return printable(name.replace("\\", "\\\\"))


def _table(table: TableResult, interval: float) -> Iterator[Sample]:
    policy = table.policy
    flink_job = job_label(policy.flink_job or "")
    configured = {name: printable(value) for name, value in table.labels.items()}
    yield "table_info", {"format": table.format, "flink_job": flink_job, **configured}, 1
    if table.owner:
        yield "table_owner_info", {"table_owner": printable(table.owner)}, 1
    if table.stage:
        yield "table_stage", {"stage": table.stage}, 1
    if table.priority != "normal":
        yield "table_priority", {"priority": table.priority}, 1
    yield "table_scan_success", {}, None if table.status == "pending" else table.status == "ok"
    yield "table_last_success_timestamp_seconds", {}, table.last_success
    yield "table_scan_interval_seconds", {}, policy.interval or interval
    accepted = Counter(each.check for each in table.active_findings)
    for check, count in (accepted - Counter(each.check for each in table.alerting_findings)).items():
        yield "table_accepted_findings", {"check": check}, count
    for check, count in Counter(finding.check for finding in table.findings if finding.silenced).items():
        yield "table_silenced_findings", {"check": check}, count
    yield "table_lost_size_bytes", {}, lost_bytes(table.alerting_findings) or None
    if table.job:
        yield from _job(table.job)
    if not (totals := table.totals) or not table.view:
        return
    yield "table_partitions", {}, totals.partitions
    yield "table_files", {}, totals.files
    yield "table_size_bytes", {}, totals.size
    yield "table_average_file_size_bytes", {}, totals.average_size
    for size_class, files in zip(SIZE_CLASSES, totals.size_counts, strict=True):
        yield "table_files_by_size", {"size_class": size_class}, files
    yield "table_small_files", {}, totals.small_files
    yield "table_removable_files", {}, totals.removable_files
    yield "table_rewrite_size_bytes", {}, totals.rewrite_size
    yield "table_inprogress_files", {}, totals.unfinished_files
    yield "table_oldest_inprogress_timestamp_seconds", {}, totals.oldest_unfinished
    yield "table_default_partition_files", {}, totals.null_files
    yield "table_default_partition_size_bytes", {}, totals.null_size
    yield "table_leftover_size_bytes", {}, totals.leftover_size
    yield "table_superseded_size_bytes", {}, totals.superseded_size if table.view.format.supersedes else None
    if not totals.on_disk:
        yield from _inferred(table.view, table.knows_registration)


def _findings(table: TableResult, incident: Incident | None) -> Iterator[Sample]:
    alike: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in table.alerting_findings:
        alike.setdefault((finding.check, finding.reason, finding.severity), []).append(finding)
    for (check, reason, severity), same in alike.items():
        labels = {"check": check, "reason": reason, "severity": severity}
        yield "table_findings", labels, len(same)
        yield "table_finding_start_timestamp_seconds", labels, first_sign(table.view, same)
        if severity != "info" and not is_tidiness(same[0]):
            name = incident.id if incident and any(is_live_lack(each, table.view) for each in same) else ""
            yield (
                "table_finding_info",
                labels | {"incident": _label(name)} | particulars.of_findings(table.view, same),
                1,
            )


def _job(job: Job) -> Iterator[Sample]:
    yield "table_job_info", {"job_name": printable(job.name), "state": printable(job.state.lower())}, 1
    yield "table_job_checkpoint_interval_seconds", {}, job.checkpoint_interval
    if job.checkpoints:
        yield "table_job_last_checkpoint_timestamp_seconds", {}, job.checkpoints.last_completed or None


def _inferred(view: TableView, knows_registration: bool) -> Iterator[Sample]:
    facts, writer = view.facts, view.derived(writer_of)
    yield "table_last_data_timestamp_seconds", {}, view.derived(last_data) or None
    yield "table_writer_parallelism", {}, writer.parallelism
    yield "table_writer_roll_interval_seconds", {}, writer.roll_interval
    if knows_registration:
        yield "table_unregistered_partitions", {}, view.derived(_unregistered)
        yield "table_missing_partitions", {}, sum(bool(each.name) for each in facts.missing)
    yield from view.format.samples(view)


def _unregistered(view: TableView) -> int:
    return sum(1 for each in view.facts.partitions if not each.registered_as and each.contents.files)


def _monitor(snapshot: Snapshot, vitals: Vitals) -> Iterator[Sample]:
    scan, meter = snapshot.last_scan, vitals.meter
    yield "monitor_build_info", {"version": version("warehouse-monitor")}, 1
    yield "monitor_shard", {}, vitals.settings.scan.shard
    yield "monitor_shards", {}, vitals.settings.scan.shards
    yield "monitor_scans", {}, sum(meter.totals("scans").values())
    yield "monitor_last_scan_timestamp_seconds", {}, scan.finished if scan else None
    yield "monitor_last_scan_duration_seconds", {}, scan.seconds if scan else None
    for status in get_args(Status):
        yield "monitor_tables", {"status": status}, sum(table.status == status for table in snapshot.tables)
    yield "monitor_catalog_errors", {}, len(snapshot.errors)
    yield "monitor_metastore_up", {}, snapshot.metastore_up
    by_server = {
        "monitor_calls": meter.totals("calls"),
        "monitor_call_seconds": meter.totals("call_seconds"),
        "monitor_call_errors": meter.totals("call_errors"),
        "monitor_call_rate_limit": vitals.rate_limits,
    }
    for name, values in by_server.items():
        yield from ((name, {"server": _label(server)}, value) for server, value in sorted(values.items()))
    for result in ("hit", "miss"):
        yield "monitor_cache_lookups", {"result": result}, meter.totals("cache").get(result, 0)
    yield "monitor_worker_restarts", {}, sum(meter.totals("worker_restarts").values())
    yield "monitor_history_up", {}, not vitals.history.problem if vitals.history else None
    yield "monitor_config_last_reload_successful", {}, vitals.reload_succeeded
