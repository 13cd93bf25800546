"""A healthy lake table, and one for each of the lake formats' own checks."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from monitor.demo.builder import SampleTable, Site
from monitor.demo.lake.delta import DeltaWriter
from monitor.demo.lake.iceberg import IcebergWriter
from monitor.demo.lake.paimon import PaimonWriter
from monitor.demo.lake.writer import LakeWriter
from monitor.model.facts import MIB
from monitor.model.text import DAY, HOUR, MINUTE

Writer = TypeVar("Writer", bound=LakeWriter)
_DECLARATIONS: Mapping[type, Mapping[str, str]] = {
    IcebergWriter: {"table_type": "ICEBERG"},
    DeltaWriter: {"spark.sql.sources.provider": "delta"},
    PaimonWriter: {"table_type": "PAIMON"},
}


@contextmanager
def _table(site: Site, name: str, kind: type[Writer], properties: Mapping[str, str] | None = None) -> Iterator[Writer]:
    table = SampleTable(site, name, keys=(), parameters=_DECLARATIONS[kind])

    def write(path: str, content: int | bytes, time: float) -> None:
        """A file has exactly the size that the metadata gives it."""
        table.write(path, content if isinstance(content, bytes) else b"", time)
        if isinstance(content, int):
            os.truncate(table.root / path, content)
            os.utime(table.root / path, (time, time))

    writer = kind(write, f"file:{table.root}", properties)
    yield writer
    if isinstance(writer, IcebergWriter):
        table.record.parameters["metadata_location"] = writer.pointer


def _nights(site: Site, count: int) -> Iterator[tuple[float, str]]:
    return ((time, partition.removeprefix("dt=")) for partition, time in site.nightly_loads(count))


def healthy_iceberg(site: Site) -> None:
    """Most of its files on disk are small, but compaction has replaced them."""
    with _table(site, "lake.page_views", IcebergWriter) as table:
        for time, day in _nights(site, 6):
            table.load(time, day, files=24, size=12 * MIB)
            table.compact(time + 10 * MINUTE, day)


def unmaintained_iceberg(site: Site) -> None:
    """Nothing expires its snapshots or removes its failed writes, and its writer never merges manifests."""
    properties = {"write.metadata.previous-versions-max": "5", "commit.manifest.min-count-to-merge": "10"}
    with _table(site, "lake.inventory", IcebergWriter, properties) as table:
        table.merges_manifests = False
        for time, day in _nights(site, 28):
            for batch in range(4):
                table.load(time + batch * MINUTE, day, files=1, size=150 * MIB)
            table.new_file(time, day, 150 * MIB)


def deletes_in_delta(site: Site) -> None:
    with _table(site, "lake.subscriptions", DeltaWriter) as table:
        nights = list(_nights(site, 10))
        for number, (time, day) in enumerate(nights):
            table.load(time, day, files=2, size=200 * MIB)
            if number == 5:
                table.delete_rows(time + HOUR, nights[0][1], share=0.45)


def lost_delta_file(site: Site) -> None:
    with _table(site, "lake.invoices", DeltaWriter) as table:
        for time, day in _nights(site, 10):
            table.load(time, day, files=2, size=200 * MIB)
    (site.root / "lake.db" / "invoices" / table.live[4].path).unlink()


def empty_delta_hint(site: Site) -> None:
    with _table(site, "lake.coupons", DeltaWriter) as table:
        for time, day in _nights(site, 10):
            table.load(time, day, files=2, size=200 * MIB)
        table.checkpoint(time)
        table.write("_delta_log/_last_checkpoint", b"", time)


def uncompacted_paimon(site: Site) -> None:
    """Its compaction job stopped two days ago, and with deletion vectors that hides every row since."""
    options = {"primary-key": "id,dt", "write-only": "true", "deletion-vectors.enabled": "true"}
    with _table(site, "lake.balances", PaimonWriter, options) as table:
        for time, day in _nights(site, 8):
            table.load(time, day, files=2, size=100 * MIB)
            if time < site.now - 2 * DAY:
                table.compact(time + 10 * MINUTE, day)


TABLES = (
    healthy_iceberg,
    unmaintained_iceberg,
    deletes_in_delta,
    lost_delta_file,
    empty_delta_hint,
    uncompacted_paimon,
)
