from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from monitor.report import markdown_report
from tests.report.sample import changed_snapshot
from tests.support.warehouse import MIB, nightly_table

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKUP = st.lists(st.sampled_from([*"`*_[]()<>&~|\\#!-+=.1a; ", "<b>", "&lt;", "@a"]), min_size=1).map("".join)


def render(snapshot, with_partitions=False):
    return markdown_report.render(snapshot, with_partitions)


def test_gives_the_summary_errors_and_worst_tables_with_their_fixes(sample):
    report = render(sample)
    assert "**2 critical, 1 warning, 1 unknown, 1 silenced, 1 healthy**" in report
    assert "incomplete:**\n\n- dwd.denied: " in report
    headings = [line for line in report.splitlines() if line.startswith("### `")]
    assert headings == ["### `ods.hidden`", "### `ods.tiny`", "### `dwd.gappy`", "### `dwd.legacy`"]
    assert "`monitor plan` prints the rewrites." in report
    assert "<td><code>dwd.clean</code></td>\n<td>healthy</td>" in PARSER.render(report)


def test_shows_and_counts_silenced_findings(sample):
    report = render(sample)
    assert "- **silenced** small-files: low-average in 3 partitions\n  - Retired in June." in report
    assert "Silenced: 3 findings in 1 table." in report


def test_gives_every_tables_findings_and_says_what_it_leaves_out(warehouse, monkeypatch):
    for number in range(100):
        nightly_table(warehouse, [1], f"ods.t{number}", files=12, size=MIB)
    snapshot = warehouse.audit()
    report = render(snapshot)
    assert (report.count("small-files: low-average"), report.count("prints the rewrites")) == (100, 1)
    assert len(report) < 20_000
    monkeypatch.setattr(markdown_report, "BRIEF_TABLES", 20)
    assert "And 40 more" in render(snapshot)


def test_lists_partitions_when_asked(sample):
    row = "| `dt=2026-05-20/hr=01` | 2 | 400 MiB |"
    assert row not in render(sample)
    assert row in render(sample, with_partitions=True)


def test_shows_changes_since_a_baseline():
    report = render(changed_snapshot())
    assert "1 new, 1 fixed, 8 unchanged." in report
    assert "small-files: low-average (**new**)" in report
    assert "### Fixed\n\n- dwd.gappy: partition-gap" in report


def test_a_name_cannot_mention_anyone_or_become_a_link(sample):
    report = render(replace(sample, errors=["@everyone saw www.example.com"]))
    assert "- `@everyone` saw `www.example.com`" in report


@given(name=MARKUP.filter(str.strip))
def test_no_name_changes_the_structure(sample, name):
    def structure(name):
        tables = [replace(each, table=replace(each.table, name=each.table.name + name)) for each in sample.tables]
        tokens = PARSER.parse(render(replace(sample, tables=tables, errors=[name])))
        inline = [child for token in tokens for child in token.children or ()]
        kinds = [token.type for token in (*tokens, *inline) if token.type not in ("text", "code_inline")]
        return kinds, [token.content for token in inline]

    kinds, words = structure(name)
    assert kinds == structure("plain")[0]
    assert {f"ods.tiny{name}", f"dwd.clean{name}"} <= set(words)
