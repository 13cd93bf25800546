"""After each step of a random history, a repeat scan finds the files that pyiceberg and deltalake find."""

from collections import Counter
from datetime import date
from random import Random

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.expressions import EqualTo, LessThan
from pyiceberg.transforms import IdentityTransform

from monitor.formats.lake.state import state_of
from monitor.model.partitions import NULL_NAMES, values_of
from monitor.storage.local import LocalStorage
from tests.support.warehouse import DAY, Warehouse

VALUES = ["2026-05-01", "2026-05-02", None, "a/b=c", "50% + 1", "北京"]
STEPS = 12


def rows(random):
    count = random.randint(1, 5)
    return pa.table(
        {
            "id": pa.array([random.randrange(100) for _ in range(count)], pa.int64()),
            "dt": pa.array(random.choices(VALUES, k=count), pa.string()),
            "day": pa.array([date(2026, 5, random.randint(1, 2)) for _ in range(count)]),
        }
    )


def on_local_disk(root, parameters):
    """It is judged a month from now, when every file that nothing refers to has become an orphan."""
    warehouse = Warehouse(root.stat().st_mtime + 30 * DAY, scan={"relist_after": 0})
    table = warehouse.table("lake.t", keys=(), parameters=parameters)
    table.record.sd.location = f"file://{root}"
    warehouse.auditor.pool.storage = LocalStorage()
    return table


def found(result):
    """For each partition's values, its files and their bytes."""
    assert (result.status, result.errors) == ("ok", [])
    assert not state_of(result.view.facts).lost
    totals = Counter()
    for partition in result.partitions:
        values = tuple(None if value in NULL_NAMES else value for _, value in values_of(partition.path))
        totals.update({(values, "files"): partition.contents.files, (values, "bytes"): partition.contents.size})
    return totals


def expected(files):
    totals = Counter()
    for values, size in files:
        totals.update({(values, "files"): 1, (values, "bytes"): size})
    return totals


def change_iceberg(table, random):
    step = random.choice(["append"] * 4 + ["overwrite", "delete", "evolve", "rollback", "branch", "expire"])
    snapshots = table.snapshots()
    if step == "append" or not snapshots:
        table.append(rows(random))
    elif step == "overwrite":
        table.overwrite(rows(random), EqualTo("dt", random.choice(VALUES[:2])))
    elif step == "delete":
        table.delete(LessThan("id", random.randrange(100)))
    elif step == "evolve" and len(table.spec().fields) < 2:
        with table.update_spec() as spec:
            spec.add_field("day" if table.spec().fields else "dt", IdentityTransform())
    elif step == "rollback":
        table.manage_snapshots().set_current_snapshot(random.choice(snapshots).snapshot_id).commit()
    elif step == "branch":
        if "audit" not in table.refs():
            table.manage_snapshots().create_branch(table.current_snapshot().snapshot_id, "audit").commit()
        table.append(rows(random), branch="audit")
    elif step == "expire":
        heads = {reference.snapshot_id for reference in table.refs().values()}
        if doomed := [each.snapshot_id for each in snapshots if each.snapshot_id not in heads][:2]:
            table.maintenance.expire_snapshots().by_ids(doomed).commit()


@pytest.mark.filterwarnings("ignore:Delete operation did not match")
@pytest.mark.parametrize("seed", range(4))
def test_iceberg(tmp_path, seed):
    random = Random(seed)
    catalog = SqlCatalog("lab", uri=f"sqlite:///{tmp_path}/catalog.sqlite", warehouse=f"file://{tmp_path}")
    catalog.create_namespace("lake")
    properties = {"format-version": str(1 + seed % 2), "commit.manifest-merge.enabled": str(seed > 1)}
    properties |= {"commit.manifest.min-count-to-merge": "3"}
    theirs = catalog.create_table("lake.t", rows(random).schema, f"file://{tmp_path}/t", properties=properties)
    if seed:
        with theirs.update_spec() as spec:
            spec.add_identity("dt")
    ours = on_local_disk(tmp_path / "t", {"table_type": "ICEBERG"})

    def values(file):
        types = [field.field_type for field in theirs.specs()[file.spec_id].partition_type(theirs.schema()).fields]
        spell = IdentityTransform().to_human_string
        return tuple(
            None if value is None else spell(kind, value) for kind, value in zip(types, file.partition, strict=False)
        )

    for _ in range(STEPS):
        change_iceberg(theirs, random)
        ours.record.parameters["metadata_location"] = theirs.metadata_location
        result = ours.audit()
        live = [task.file for task in theirs.scan().plan_files()]
        assert found(result) == expected((values(file), file.file_size_in_bytes) for file in live)
        state = state_of(result.view.facts)
        assert state.description.snapshots == len(theirs.snapshots())
    used = {
        task.file.file_path
        for each in theirs.snapshots()
        for task in theirs.scan(snapshot_id=each.snapshot_id).plan_files()
    }
    assert (state.disk.live.files, state.disk.retained.files) == (len(live), len(used) - len(live))
    assert state.orphaned_metadata + state.on_disk.files - len(used) == state.disk.orphaned.files


def change_delta(root, random):
    step = random.choice(
        ["append"] * 4 + ["overwrite", "delete", "update", "compact", "checkpoint", "restore", "clean"]
    )
    table = DeltaTable(root)
    if step in ("append", "overwrite"):
        write_deltalake(table, rows(random), mode=step)
    elif step == "delete":
        table.delete(f"id < {random.randrange(100)}")
    elif step == "update":
        table.update({"id": "id + 1"}, predicate=f"id > {random.randrange(100)}")
    elif step == "compact":
        table.optimize.compact()
    elif step == "checkpoint":
        table.create_checkpoint()
    elif step == "restore" and table.version() and (root / f"_delta_log/{0:020}.json").exists():
        table.restore(random.randrange(table.version()), ignore_missing_files=True)
    elif step == "clean":
        table.create_checkpoint()
        for version in range(table.version()):
            (root / f"_delta_log/{version:020}.json").unlink(missing_ok=True)


@pytest.mark.parametrize("seed", range(6))
def test_delta(tmp_path, seed):
    random, root, keys = Random(seed), tmp_path / "t", [[], ["dt"], ["dt", "day"]][seed % 3]
    write_deltalake(root, rows(random), partition_by=keys or None)
    ours = on_local_disk(root, {"spark.sql.sources.provider": "delta"})
    for _ in range(STEPS):
        change_delta(root, random)
        adds = pa.table(DeltaTable(root).get_add_actions(flatten=True)).to_pylist()
        live = [
            (tuple(add[f"partition.{key}"] and str(add[f"partition.{key}"]) for key in keys), add["size_bytes"])
            for add in adds
        ]
        assert found(ours.audit()) == expected(live)
