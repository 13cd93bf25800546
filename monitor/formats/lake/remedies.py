"""What each lake format tells the checks that they share: its advice, and its statements for Spark."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from monitor.formats.lake.state import Description, state_of
from monitor.judge.contract import Judge
from monitor.judge.fixes.quoting import identifier, literal
from monitor.judge.view.table import TableView
from monitor.model.findings import Finding

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")

# A column -> its value, or None for null. Empty for the whole table.
Filter = Mapping[str, str | None]


class Statement(NamedTuple):
    summary: str
    sql: str
    # A statement with a risk is printed commented out.
    risk: str | None = None


class Remedied(Judge, ABC):
    title: str
    deletes_advice: str
    orphans_advice: str
    # Where its procedures lie in a Spark catalog.
    namespace = "system"

    @abstractmethod
    def compaction(self, view: TableView, where: Filter, files: int) -> str:
        """The statement that merges a number of small files."""

    @abstractmethod
    def purge(self, view: TableView, where: Filter) -> list[str]:
        """The statements that rewrite files without their deleted rows."""

    def orphan_statements(self, view: TableView) -> Iterator[Statement]:
        """Removal cannot be undone, so only a dry run may be free of risk."""
        sql = self.call(view, "remove_orphan_files", "dry_run => true")
        yield Statement("list the orphans; this deletes nothing", sql)

    @abstractmethod
    def metadata_findings(self, view: TableView) -> Iterator[Finding]: ...

    def damage_findings(self, view: TableView) -> Iterator[Finding]:
        yield from ()

    def metadata_statements(self, view: TableView, reason: str) -> Iterator[Statement]:
        yield from ()

    def expiry_advice(self, view: TableView) -> str:
        """Asked only of a format that expires snapshots."""
        return ""

    def expiry_statements(self, view: TableView) -> Iterator[Statement]:
        yield from ()

    def call(self, view: TableView, procedure: str, *arguments: str) -> str:
        catalog = f"{identifier(view.policy.spark_catalog)}." if view.policy.spark_catalog else ""
        names = view.table.database, view.table.name
        table = literal(".".join(name if _PLAIN_NAME.fullmatch(name) else identifier(name) for name in names))
        return f"CALL {catalog}{self.namespace}.{procedure}({', '.join([f'table => {table}', *arguments])});"

    def table(self, view: TableView) -> str:
        parts = view.policy.spark_catalog, view.table.database, view.table.name
        return ".".join(identifier(part) for part in parts if part)


def remedies_of(view: TableView) -> Remedied:
    assert isinstance(view.format, Remedied)
    return view.format


def description_of(view: TableView) -> Description:
    """For a check that needs `live_files`."""
    description = state_of(view.facts).description
    assert description
    return description


def condition(where: Filter) -> str:
    tests = (
        f"{identifier(column)} {'IS NULL' if value is None else f'= {literal(value)}'}"
        for column, value in where.items()
    )
    return " AND ".join(tests)


def quoted_condition(where: Filter) -> str:
    """A condition as a procedure's argument. Spark unescapes it once there, and again when it is parsed."""
    return '"' + condition(where).replace("\\", "\\\\") + '"'


def is_compacted_regularly(view: TableView) -> bool:
    """A compaction has run within the time that a nightly one would take to come round."""
    last = description_of(view).last("compaction")
    return last is not None and view.now - last <= compaction_period(view)


def compaction_period(view: TableView) -> float:
    return view.policy.compaction_overdue + view.policy.batch_grace
