from rich.cells import cell_len

from monitor.report import terminal
from tests.report.sample import as_text, changed_snapshot
from tests.support.warehouse import MIB, nightly_table


def block(report, table):
    return next(part for part in report.split("\n\n") if part.startswith(f"{table}\n"))


def test_leads_with_a_summary_then_the_worst_tables(sample):
    lines = as_text(sample).splitlines()
    assert lines[1] == "2 critical, 1 warning, 1 unknown, 1 silenced, 1 healthy"
    # Hidden data comes before untidiness of the same severity, although that has more findings.
    headings = [line for line in lines if line in {table.name for table in sample.tables}]
    assert headings == ["ods.hidden", "ods.tiny", "dwd.gappy", "dwd.legacy"]


def test_groups_like_findings_and_gives_their_fix_once(sample):
    assert block(as_text(sample), "ods.tiny").splitlines() == [
        "ods.tiny",
        "  5 partitions, 200 files, 200 MiB, average 1 MiB",
        "  team=ingest",
        "  critical small-files: low-average in 5 partitions",
        "           200 files average 1 MiB; merging would remove 195",
        "           newest dt=2026-05-19, oldest dt=2026-05-15",
        "      Fix: Repartition by the partition keys before writing. `monitor plan`",
        "           prints the rewrites.",
    ]


def test_fits_80_columns_except_that_a_name_is_never_broken(warehouse):
    nightly_table(warehouse, name="ods." + "订" * 70, files=20, size=MIB)
    nightly_table(warehouse, name="ods." + "Z" * 128)
    report = as_text(warehouse.audit(), with_partitions=True)
    prose = [block for block in report.split("\n\n") if "Files" not in block]
    assert max(cell_len(line) for block in prose for line in block.splitlines() if "ods." not in line) <= 80
    assert not any(line.endswith(" ") for line in report.splitlines())
    assert (report.count("ods." + "订" * 70), report.count("ods." + "Z" * 128)) == (2, 2)


def test_an_unread_table_is_named_with_its_cause_and_has_no_figures(sample):
    report = as_text(sample)
    assert "so this report is incomplete\n  dwd.denied: " in report
    assert "permission denied" in report
    assert not any(line.startswith("dwd.denied") for line in report.splitlines())


def test_shows_and_counts_silenced_findings(sample):
    report = as_text(sample)
    assert block(report, "dwd.legacy").endswith(
        "  silenced small-files: low-average in 3 partitions\n           Retired in June."
    )
    assert "Silenced: 3 findings in 1 table." in report


def test_a_healthy_warehouse_is_a_short_list(warehouse):
    nightly_table(warehouse)
    assert as_text(warehouse.audit()).splitlines()[:5] == [
        "1 table, 28 files, 5.5 GiB",
        "1 healthy",
        "",
        "Table      Health   Partitions  Files     Size  Average",
        "dwd.facts  healthy          14     28  5.5 GiB  200 MiB",
    ]


def test_partitions_get_a_row_each_only_when_asked(sample):
    assert "dt=2026-05-20/hr=01" not in as_text(sample)
    rows = [line for line in as_text(sample, with_partitions=True).splitlines() if line.startswith("dt=")]
    assert len(rows) == sum(len(table.partitions) for table in sample.tables)
    assert sum(row.endswith("unregistered") for row in rows) == 2


def test_says_how_many_tables_it_leaves_out(warehouse):
    for number in range(terminal.LISTED_UNTIDY + 43):
        nightly_table(warehouse, [1], f"ods.t{number}", files=11, size=MIB)
    assert "and 43 more; --output csv has them all" in as_text(warehouse.audit())


def test_against_a_baseline_old_debt_is_only_listed():
    report = as_text(changed_snapshot())
    assert "Findings since 2026-05-20 12:00 UTC: 1 new, 1 fixed, 8 unchanged." in report
    assert "small-files: low-average [new]" in block(report, "dwd.clean")
    assert "Fixed\n  dwd.gappy: partition-gap: missing-period" in report
    assert "\nods.tiny  critical" in report
    assert "\nods.tiny\n" not in report
