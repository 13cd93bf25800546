"""One table in depth: its files, partitions, writer and Flink job."""

from monitor import formats
from monitor.bundle.dashboards import flink
from monitor.bundle.dashboards.layout import SCOPE, dashboard, variable
from monitor.bundle.dashboards.panels import Column, Json, bars, graph, stat, table
from monitor.config.policy import Policy
from monitor.model.batches import batches
from monitor.model.facts import SIZE_CLASSES

THIS = f'{SCOPE}, database="$database", table="$table"'
GRAPHS_IN_A_ROW = 3
MARKERS = {"0": ("no", "text"), "1": ("yes", "green")}
HEALTH = {"0": ("ok", "green"), "1": ("warning", "orange"), "2": ("critical", "red")}


def value(metric: str) -> str:
    return f"max(warehouse_table_{metric}{{{THIS}}})"


def age(metric: str) -> str:
    return f"time() - {value(f'{metric}_timestamp_seconds')}"


def build(runbook_url: str | None) -> Json:
    variables = [
        variable("database", f"warehouse_table_info{{{SCOPE}}}", everything=None),
        variable("table", f'warehouse_table_info{{{SCOPE}, database="$database"}}', everything=None),
    ]
    sections = {
        "Now": _now(runbook_url),
        "Files": _files(),
        "Partitions": _partitions(),
        "Writer": _writer(),
        "Flink job": flink.section(THIS),
        "Table format": _formats(),
    }
    return dashboard("warehouse-table", "Warehouse / Table", __doc__, variables, sections)


def _now(runbook_url: str | None) -> list[list[Json]]:
    findings = f"max by (severity, check, reason) (warehouse_table_findings{{{THIS}}})"
    silenced = f"max by (check) (warehouse_table_silenced_findings{{{THIS}}})"
    its_incident = f'count by (incident) (warehouse_table_finding_info{{{THIS}, incident!=""}})'
    incident = f"max by (first, summary) (warehouse_incident_info{{{SCOPE}}} and on (incident) {its_incident})"
    return [
        [
            stat(
                "Files",
                "Data files that a reader would read.",
                value("files"),
            ),
            stat("Size", "The size of the data files.", value("size_bytes"), "bytes"),
            stat("Partitions", "Partitions on storage.", value("partitions")),
            stat("Removable files", "Files that merging to the target size would remove.", value("removable_files")),
            stat("Since new data", "Rewrites of old partitions do not count.", age("last_data"), "s"),
            stat("Since read in full", "Everything on this page may be this old.", age("last_success"), "s"),
        ],
        [
            table(
                "Findings",
                "`monitor explain` gives the partitions, causes and settings to change.",
                ("severity", "check", "reason"),
                {"Findings": Column(findings)},
                "severity",
                runbook_url,
            ),
            graph(
                "Findings over time",
                "When each check began and stopped reporting.",
                {"{{check}}": f"sum by (check) ({findings})", "{{check}} (silenced)": silenced},
            ),
        ],
        [
            table(
                "Incident",
                "Empty unless the table's fault shares a cause with those of other tables.",
                ("first", "summary"),
                {"Open": Column(incident, "bool_yes_no")},
                "Open",
            ),
            graph(
                "Size and lost data",
                "A loss stays until the data is back, or the loss is accepted.",
                {"Size": value("size_bytes"), "Lost": value("lost_size_bytes")},
                "bytes",
            ),
        ],
    ]


def _files() -> list[list[Json]]:
    defaults = Policy()
    by_size = {name: f'max(warehouse_table_files_by_size{{{THIS}, size_class="{name}"}})' for name in SIZE_CLASSES}
    return [
        [
            bars("File sizes", "Data files in each size class.", by_size),
            graph(
                "Average file size",
                "The lines are the default thresholds, 5 and 20 MiB. This table may have its own.",
                {"Average": value("average_file_size_bytes")},
                "bytes",
                (("transparent", None), ("red", defaults.small_file_critical), ("orange", defaults.small_file_warning)),
            ),
            graph(
                "Files over time",
                "All data files, and those under the table's warning size.",
                {"All": value("files"), "Small": value("small_files")},
            ),
        ]
    ]


def _partitions() -> list[list[Json]]:
    def each(metric: str) -> str:
        return f"max by (partition) (warehouse_partition_{metric}{{{THIS}}})"

    return [
        [
            table(
                "Newest and worst partitions",
                "Those that fit the series budget. Many writers leave no marker; Health says if one is overdue.",
                ("partition",),
                {
                    "Health": Column(each("severity"), "none", HEALTH),
                    "Marker": Column(each("success_marker"), "none", MARKERS),
                    "Files": Column(each("files")),
                    "Size": Column(each("size_bytes"), "bytes"),
                    "Average file": Column(f"{each('size_bytes')} / ({each('files')} > 0)", "bytes"),
                    "In progress": Column(each("inprogress_files")),
                },
                "partition",
            )
        ],
        [
            graph(
                "Metastore against storage",
                "A partition is rightly unregistered until its commit is due.",
                {"Not registered": value("unregistered_partitions"), "No directory": value("missing_partitions")},
            ),
            graph(
                "Default partition",
                "Data whose partition value was null or empty.",
                {"Size": value("default_partition_size_bytes")},
                "bytes",
            ),
            graph(
                "Leftovers",
                "Staging and half-copied files of any age.",
                {"Size": value("leftover_size_bytes")},
                "bytes",
            ),
        ],
    ]


def _writer() -> list[list[Json]]:
    return [
        [
            stat("Parallelism", "The streaming sink's, inferred from file names.", value("writer_parallelism")),
            stat("Roll interval", "The time between one subtask's files.", value("writer_roll_interval_seconds"), "s"),
            stat("In-progress files", "Begun by a streaming writer, and not finished.", value("inprogress_files")),
        ],
        [
            graph(
                "In-progress age",
                "The oldest in-progress file. A steady climb is a stalled writer or an orphan.",
                {"Oldest": age("oldest_inprogress")},
                "s",
            ),
            graph(
                "Data age",
                "The time since new data arrived. A healthy table draws a sawtooth.",
                {"Age": age("last_data")},
                "s",
            ),
        ],
    ]


def _formats() -> list[list[Json]]:
    declared = {each.title: each for judge in formats.judges() for each in judge.graphs}
    graphs = [
        graph(title, description, {legend: _line(legend, metric) for legend, metric in lines.items()}, unit)
        for title, description, lines, unit in declared.values()
    ]
    graphs.append(
        graph("Superseded", "Files that await the cleaner.", {"Size": value("superseded_size_bytes")}, "bytes")
    )
    return list(batches(graphs, GRAPHS_IN_A_ROW))


def _line(legend: str, metric: str) -> str:
    by = f" by ({legend.strip('{}')}) " if legend.startswith("{{") else ""
    query = f"max{by}(warehouse_{metric}{{{THIS}}})"
    return f"time() - {query}" if metric.endswith("_timestamp_seconds") else query
