"""What a scan needs of Flink. With none configured, nothing is asked and no HTTP library is loaded."""

from collections.abc import Iterable

from monitor.config.policy import Policy
from monitor.model.facts import TableFacts
from monitor.model.job import Job
from monitor.model.tables import Table


class JobFinder:
    def begin_scan(self, tables: Iterable[Table]) -> None:
        """Forget what the last scan was told. `tables` are all that are known, due or not."""

    def with_job(self, facts: TableFacts, policy: Policy, earlier: Job | None) -> TableFacts:
        """The facts, with what Flink says of their writer. `earlier` is the table's job at its last scan."""
        return facts

    def close(self) -> None:
        """End the calls that are under way."""
