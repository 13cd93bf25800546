"""An audit of a dump, with no NameNode."""

import io
from collections import Counter
from dataclasses import replace
from datetime import tzinfo
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from monitor.audit import wiring
from monitor.audit.auditor import Auditor
from monitor.audit.known import RULEBOOK
from monitor.audit.snapshot import Snapshot, TableResult
from monitor.catalog.inventory import Catalog, default_filesystem
from monitor.config.flink import FlinkSettings
from monitor.config.settings import Settings
from monitor.judge.checks import base
from monitor.model.location import Location
from monitor.model.meter import Meter
from monitor.model.tables import Table
from monitor.storage.dump import spill
from monitor.storage.listings import open_listing
from monitor.storage.places import Resolve
from monitor.storage.workers.pool import Limits, Pool


class ListingAuditor(Auditor):
    def __init__(self, settings: Settings, file: io.BufferedReader, zone: tzinfo, taken: float | None) -> None:
        self._folder = TemporaryDirectory(prefix="monitor-listing-")
        try:
            self.listing = open_listing(
                file, Path(self._folder.name), zone, settings.site, partial(_filesystem, settings)
            )
            self._spill, self.doubts, tops = self.listing.source, self.listing.doubts, self.listing.tops
            now, meter, scan = taken or self.listing.newest, Meter(), settings.scan
            changes = {
                "targets": _targets(settings, self._spill.filesystem, tops),
                "scan": scan.model_copy(update={"relist_after": 0}),
                "flink": FlinkSettings(),  # What a job does now says nothing of the moment of a dump.
            }
            pool = Pool(self._spill, Limits(scan.workers, scan.workers, 0, scan.timeout, scan.skip_schemes), meter)
            super().__init__(settings.model_copy(update=changes), pool=pool, clock=lambda: now, meter=meter)
        except BaseException:
            self._folder.cleanup()
            raise

    def snapshot(self) -> Snapshot:
        snapshot = super().snapshot()
        if {result.table.skip_reason for result in snapshot.tables} == {spill.OUTSIDE}:
            return replace(
                snapshot, errors=[*snapshot.errors, f"no table is in the listing of {self._spill.filesystem}"]
            )
        return snapshot

    def close(self) -> None:
        super().close()
        self._folder.cleanup()

    def _result(self, table: Table, previous: TableResult | None, focus: str | None) -> TableResult | None:
        if table.location and not table.skip_reason and not self._spill.has_directory(table.location):
            table = replace(table, skip_reason=spill.OUTSIDE)
        result = super()._result(table, previous, focus)
        return result and _within_what_a_dump_shows(result)


def _within_what_a_dump_shows(result: TableResult) -> TableResult:
    """Partitions come and go after a dump is taken, and no second read can tell that from drift."""
    if not (view := result.view):
        return result
    not_run = dict(result.not_run)
    for check in RULEBOOK.checks_for(view):
        if not check.is_wanted(view):
            continue
        if base.live_files in check.needs and view.facts.on_disk:
            not_run[check.name] = f"needs {view.format.metadata}, and a listing has no file contents"
        elif base.metastore in check.needs:
            not_run[check.name] = "needs live storage to compare with the Metastore"
    return replace(result, not_run=not_run, findings=[each for each in result.findings if each.check not in not_run])


def _filesystem(settings: Settings, resolve: Resolve) -> Location:
    """The filesystem that bare paths are on: a target's, or that of most tables, or the default one."""
    given = settings.targets or settings.usage.paths
    places = [Location.parse(target) for target in given if "://" in target and ":///" not in target]
    if not places and (metastore := wiring.metastore(settings, Meter())):
        globs = settings.model_copy(update={"targets": [each for each in settings.targets if "/" not in each]})
        tables = Catalog(globs, metastore, wiring.pool(settings, Meter())).inventory().tables
        places = [table.location for table in tables if table.location and table.location.scheme in ("hdfs", "viewfs")]
        metastore.reset()
    uses = Counter(resolve(place)._replace(path="/") for place in places)
    return max(uses, key=uses.__getitem__, default=default_filesystem(settings) or Location("hdfs", "", "/"))


def _targets(settings: Settings, filesystem: Location, tops: list[str]) -> tuple[str, ...]:
    """A path is one in the dump, never on this host. One above the dump's top directories stands for those."""
    targets: list[str] = []
    for target in settings.targets or (() if settings.metastore.uris else ("/",)):
        if "/" not in target or target.startswith("thrift://"):
            targets.append(target)
            continue
        path = Location.parse(target, filesystem)
        below = [top for top in map(filesystem.child, (top[1:] for top in tops)) if top.relative_to(path) is not None]
        targets += map(str, below or [path])
    return tuple(targets)
