"""`--partition`: narrows results to the partitions under one."""

from dataclasses import replace

from monitor.audit.snapshot import Snapshot, TableResult
from monitor.model.errors import UsageError
from monitor.model.partition_time import period_of
from monitor.model.partitions import values_of


def lies_under(path: str, prefix: str) -> bool:
    """Compares decoded values, and keys where both sides spell them. A time may skip the levels above it."""
    values, wanted = values_of(path), values_of(prefix)
    values = values[_levels_above([key for key, _ in values], prefix) :]
    return len(values) >= len(wanted) and all(
        value == wanted_value and (key == wanted_key or not key or not wanted_key)
        for (key, value), (wanted_key, wanted_value) in zip(values, wanted, strict=False)
    )


def select(snapshot: Snapshot, prefix: str) -> Snapshot:
    def narrow(result: TableResult) -> TableResult:
        chosen = [each for each in result.partitions if lies_under(each.name, prefix) or lies_under(each.path, prefix)]
        paths = {partition.path for partition in chosen}
        findings = [
            finding
            for finding in result.findings
            if finding.partition and (finding.partition in paths or lies_under(finding.partition, prefix))
        ]
        return replace(result, selection=chosen, findings=findings)

    return replace(snapshot, tables=[narrow(result) for result in snapshot.tables])


def check_keys(snapshot: Snapshot, prefix: str) -> None:
    """A key that no table has would otherwise read as a partition that is yet to come."""
    wanted = [key for key, _ in values_of(prefix)]
    known = [(result.name, keys) for result in snapshot.tables if (keys := _keys_of(result))]
    if (
        known
        and all(wanted)
        and not any(keys[_levels_above(keys, prefix) :][: len(wanted)] == wanted for _, keys in known)
    ):
        name, keys = known[0]
        raise UsageError(f"--partition: {name} is partitioned like {'/'.join(f'{key}=...' for key in keys)}")


def _levels_above(keys: list[str], prefix: str) -> int:
    """On a table partitioned by region and then day, a day stands for all of its regions."""
    first_key, _ = values_of(prefix)[0]
    return keys.index(first_key) if first_key and first_key in keys and period_of(prefix, any_key=True) else 0


def _keys_of(result: TableResult) -> list[str]:
    if result.table.partition_keys:
        return [key.name for key in result.table.partition_keys]
    return [key for key, _ in values_of(result.partitions[-1].name) if key] if result.partitions else []
