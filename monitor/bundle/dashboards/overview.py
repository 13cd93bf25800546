"""The whole warehouse: what is broken, and where work pays most."""

from monitor.bundle.dashboards.layout import SCOPE, dashboard, variable
from monitor.bundle.dashboards.panels import ORANGE_IF_ANY, RED_IF_ANY, Column, Json, bars, graph, stat, table
from monitor.model.facts import SIZE_CLASSES

NAME = ("database", "table")
CHOSEN = f'on (job, database, table) warehouse_table_info{{{SCOPE}, database=~"$database", team=~"$team"}}'
TROUBLE = 'severity!="info"'
IN_AN_INCIDENT = 'incident!=""'


def each(metric: str, matcher: str = "", by: str = "") -> str:
    """`max` counts a table once while it moves between shards."""
    selector = f"warehouse_table_{metric}{{{', '.join(filter(None, (SCOPE, matcher)))}}}"
    return f"max by ({', '.join(filter(None, (*NAME, by)))}) ({selector} and {CHOSEN})"


def findings(matcher: str, by: str = "database, table") -> str:
    return f"sum by ({by}) ({each('findings', matcher, 'check, reason, severity')})"


def tables_with(expression: str) -> str:
    """Zero only while tables are being reported: with the monitor down, the panel has no data."""
    return f"count({expression}) or 0 * count({each('info')})"


def build(runbook_url: str | None) -> Json:
    variables = [
        variable("database", f"warehouse_table_info{{{SCOPE}}}"),
        variable("team", f"warehouse_table_info{{{SCOPE}}}", everything=".*"),
    ]
    sections = {"Now": _now(runbook_url), "Flink jobs": _jobs(), "Small files": _small_files(), "Growth": _growth()}
    return dashboard("warehouse-overview", "Warehouse / Overview", __doc__, variables, sections)


def _now(runbook_url: str | None) -> list[list[Json]]:
    critical, warning = findings('severity="critical"'), findings('severity="warning"')
    worst = f"topk(20, 1e6 * {critical} or {warning})"
    members = f"count by (incident) ({each('finding_info', IN_AN_INCIDENT, 'incident')})"
    described = f"max by (incident, first, summary) (warehouse_incident_info{{{SCOPE}}})"
    return [
        [
            stat(
                "Incidents",
                "Late, short or lost data. Faults that share a cause count once.",
                tables_with(members),
                steps=RED_IF_ANY,
            ),
            stat(
                "Lost data",
                "Tables that have lost data, until it is back or the loss is accepted.",
                tables_with(findings('check="data-loss"')),
                steps=RED_IF_ANY,
            ),
            stat("Critical", "Tables with a critical finding.", tables_with(critical), steps=RED_IF_ANY),
            stat(
                "Warning",
                "Tables whose worst finding is a warning.",
                tables_with(f"{warning} unless {critical}"),
                steps=ORANGE_IF_ANY,
            ),
            stat(
                "Unreadable",
                "Tables that the last scan could not read in full. Their health is unknown.",
                tables_with(f"{each('scan_success')} == 0"),
                steps=RED_IF_ANY,
            ),
            stat("Tables", "Tables being watched.", f"count({each('info')})"),
            stat("Files", "Data files that a reader would read.", f"sum({each('files')})"),
            stat("Size", "The size of the data files, before replication.", f"sum({each('size_bytes')})", "bytes"),
        ],
        [
            table(
                "Incidents of several tables",
                "Look at the first table first. The count is of the chosen databases and teams.",
                ("first", "summary"),
                {"Tables": Column(f"sum by (first, summary) ({described} * on (incident) group_left () {members})")},
                "Tables",
            ),
            table(
                "What was lost",
                "The table's page on the daemon has the commands that restore it.",
                NAME,
                {"Lost": Column(each("lost_size_bytes"), "bytes")},
                "Lost",
            ),
        ],
        [
            table(
                "What is broken now",
                "Every warning and critical finding, less silenced ones.",
                (*NAME, "severity", "check", "reason"),
                {"Findings": Column(each("findings", TROUBLE, "severity, check, reason"))},
                "severity",
                runbook_url,
            )
        ],
        [
            table(
                "Worst tables",
                "The 20 tables with most critical findings, and then most warnings.",
                NAME,
                {
                    "Critical": Column(f"({critical} or 0 * {warning}) and {worst}"),
                    "Warnings": Column(f"({warning} or 0 * {critical}) and {worst}"),
                    "Files": Column(f"{each('files')} and {worst}"),
                    "Average file": Column(f"{each('average_file_size_bytes')} and {worst}", "bytes"),
                },
                "Critical",
            ),
            graph(
                "Tables by check",
                "Tables on which each check has a finding of any severity.",
                {"{{check}}": f"count by (check) ({each('findings', by='check')})"},
            ),
        ],
    ]


def _jobs() -> list[list[Json]]:
    job = each("job_info", by="job_name, state")

    def of_job(figure: str) -> str:
        return f"{job} * on (database, table) group_left () ({figure})"

    faults = findings(f'check="flink-job", {TROUBLE}')
    return [
        [
            table(
                "Jobs",
                "The job that writes each table. Needs `flink.urls` or `flink.yarn`.",
                (*NAME, "job_name", "state"),
                {
                    "Faults": Column(f"{of_job(faults)} or 0 * {job}"),
                    "Since a checkpoint": Column(
                        of_job(f"time() - {each('job_last_checkpoint_timestamp_seconds')}"), "s"
                    ),
                    "Checkpoint interval": Column(of_job(each("job_checkpoint_interval_seconds")), "s"),
                },
                "Faults",
            )
        ]
    ]


def _small_files() -> list[list[Json]]:
    removable, rewrite = each("removable_files"), each("rewrite_size_bytes")
    most = f"topk(20, {removable} > 0)"
    return [
        [
            stat("Removable files", "Files that merging to the target size would remove.", f"sum({removable})"),
            stat(
                "NameNode objects wasted",
                "An inode and a block for each removable file.",
                f"2 * sum({removable})",
            ),
            stat(
                "Leftovers", "Staging and half-copied files of any age.", f"sum({each('leftover_size_bytes')})", "bytes"
            ),
            stat(
                "Superseded",
                "Hudi and ACID files that await the cleaner.",
                f"sum({each('superseded_size_bytes')})",
                "bytes",
            ),
        ],
        [
            table(
                "Where compaction pays most",
                "The 20 tables with most removable files. `monitor plan` prints the statements.",
                NAME,
                {
                    "Removable files": Column(most),
                    "To rewrite": Column(f"{rewrite} and {most}", "bytes"),
                    "Files removed per GiB": Column(f"{most} / ({rewrite} > 0) * 2^30"),
                },
                "Removable files",
            ),
            bars(
                "File sizes",
                "Data files in each size class.",
                {name: "sum({})".format(each("files_by_size", f'size_class="{name}"')) for name in SIZE_CLASSES},
            ),
        ],
    ]


def _growth() -> list[list[Json]]:
    def gained(metric: str) -> str:
        return f"sum by (database, table) (delta(warehouse_table_{metric}{{{SCOPE}}}[$__range]) and {CHOSEN})"

    fastest = f"topk(20, {gained('files')})"
    return [
        [
            graph(
                "Files over time",
                "All data files, and those under each table's warning size.",
                {"All": f"sum({each('files')})", "Small": f"sum({each('small_files')})"},
            ),
            graph("Partitions over time", "Partitions on storage.", {"Partitions": f"sum({each('partitions')})"}),
            graph("Size over time", "The size of the data files.", {"Size": f"sum({each('size_bytes')})"}, "bytes"),
        ],
        [
            table(
                "Fastest growing",
                "The 20 tables that gained most files in the time range.",
                NAME,
                {
                    "Files gained": Column(fastest),
                    "Partitions gained": Column(f"{gained('partitions')} and {fastest}"),
                    "Size gained": Column(f"{gained('size_bytes')} and {fastest}", "bytes"),
                },
                "Files gained",
            )
        ],
    ]
