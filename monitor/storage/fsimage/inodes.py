"""The sections that describe files and directories. Field numbers are those of Hadoop's fsimage.proto."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from monitor.model.access import MODE_BITS
from monitor.model.facts import MIB
from monitor.storage.fsimage.messages import Bytes, DamagedError, Field, Messages, Numbers
from monitor.storage.fsimage.sections import Sections

# A permission is 24 bits of user, 24 of group and 16 of mode.
_USER_SHIFT, _GROUP_SHIFT, _NAME_MASK = 40, 16, (1 << 24) - 1
# The kinds of name in the string table.
USERS, GROUPS = 1, 2
_NO_LIMIT = np.iinfo(np.int64).max
# Some slack below the year 10000, which no date can show.
_LATEST_TIME = 250_000_000_000_000
# By id: data units and parity units.
_BUILT_IN_POLICIES = {1: (6, 3), 2: (3, 2), 3: (6, 3), 4: (2, 1), 5: (10, 4)}
# Cutting records is a quarter of the work and holds the GIL, so more threads than this gain little.
DECODERS = 2

INODE = np.dtype(
    [
        ("size", np.int64),
        # What it takes of a space quota: replicas and parity included.
        ("space", np.int64),
        # In milliseconds. `accessed` is zero for a directory.
        ("modified", np.int64),
        ("accessed", np.int64),
        ("blocks", np.int32),
        ("owner", np.int32),
        ("group", np.int32),
        ("mode", np.uint16),
        ("has_acl", np.bool_),
        # Zero for an erasure-coded file.
        ("replicas", np.uint16),
        ("is_directory", np.bool_),
        ("is_open", np.bool_),
    ]
)


class Limits(NamedTuple):
    inodes: int | None
    space: int | None


class Batch(NamedTuple):
    ids: Numbers
    inodes: np.ndarray
    names: Bytes
    name_lengths: Numbers
    # By inode id.
    quotas: dict[int, Limits]


class Striping(NamedTuple):
    """An erasure coding policy."""

    data_units: int
    parity_units: int
    cell_bytes: int

    def space(self, sizes: Numbers) -> Numbers:
        """Each parity block of a group is as long as its first data block."""
        stripes, rest = np.divmod(sizes, self.data_units * self.cell_bytes)
        parity: Numbers = self.parity_units * (stripes * self.cell_bytes + np.minimum(rest, self.cell_bytes))
        return sizes + parity


def read_inodes(sections: Sections) -> Iterator[Batch]:
    """NumPy lets go of the GIL, so batches are decoded side by side while the next ones are cut into records."""
    policies = _policies(sections)
    promised, seen = None, 0
    decoding: deque[Future[Batch]] = deque()
    with ThreadPoolExecutor(DECODERS, thread_name_prefix="decoder") as threads:
        for records in sections.batches("INODE"):
            if promised is None:
                promised = int(records.part(slice(1)).fields(2)[0].numbers()[0])
                records = records.part(slice(1, None))
            seen += len(records.starts)
            decoding.append(threads.submit(_batch, records, policies))
            if len(decoding) > DECODERS:
                yield decoding.popleft().result()
        yield from (batch.result() for batch in decoding)
    if seen != promised or not seen:
        raise DamagedError(f"it holds {seen:,} inodes and promises {promised or 0:,}")


def read_names(sections: Sections, kind: int) -> dict[int, str]:
    """User or group names by their number. Newer images keep users, groups and attributes apart by an id's top bits."""
    names: dict[int, str] = {}
    kind_bits = None
    for records in sections.batches("STRING_TABLE"):
        if kind_bits is None:
            kind_bits = int(records.part(slice(1)).fields(2)[0].numbers()[0]) % 32
            records = records.part(slice(1, None))
        number, name = records.fields(1, 2)
        names.update(zip(number.numbers().tolist(), name.texts(), strict=True))
    first = kind << (32 - kind_bits) if kind_bits else 0
    return {number - first: name for number, name in names.items() if 0 <= number - first <= _NAME_MASK}


def _batch(records: Messages, policies: dict[int, Striping]) -> Batch:
    id_, name, file, directory, link = records.fields(2, 3, 4, 5, 6)
    ids = id_.numbers()
    inodes = np.zeros(len(ids), INODE)
    _fill_files(inodes, file, policies)

    modified, inode_quota, space_quota, permission, acl = directory.messages().fields(1, 2, 3, 4, 5)
    inodes["is_directory"][directory.rows] = True
    _fill(inodes, directory, modified, permission)
    inodes["has_acl"][directory.rows[acl.rows]] = True
    limits = np.column_stack([inode_quota.numbers(-1), space_quota.numbers(-1)])
    limits[limits == _NO_LIMIT] = -1
    quotas = {
        int(ids[directory.rows[row]]): Limits(*(limit if limit >= 0 else None for limit in limits[row].tolist()))
        for row in np.flatnonzero((limits >= 0).any(axis=1))
    }

    permission, modified = link.messages().fields(1, 3)
    _fill(inodes, link, modified, permission)
    return Batch(ids, inodes, name.joined(), name.numbers(), quotas)


def _fill(inodes: np.ndarray, kind: Field, modified: Field, permission: Field) -> None:
    inodes["modified"][kind.rows] = modified.numbers().clip(0, _LATEST_TIME)
    packed = permission.numbers()
    inodes["owner"][kind.rows] = packed >> _USER_SHIFT & _NAME_MASK
    inodes["group"][kind.rows] = packed >> _GROUP_SHIFT & _NAME_MASK
    inodes["mode"][kind.rows] = packed & MODE_BITS


def _fill_files(inodes: np.ndarray, file: Field, policies: dict[int, Striping]) -> None:
    fields = file.messages().fields(1, 2, 3, 4, 5, 6, 7, 8, 12)
    replication, modified, accessed, block_size, permission, block, being_written, acl, policy = fields
    _fill(inodes, file, modified, permission)
    inodes["has_acl"][file.rows[acl.rows]] = True
    inodes["replicas"][file.rows] = np.where(policy.numbers() > 0, 0, replication.numbers())
    inodes["accessed"][file.rows] = accessed.numbers().clip(0, _LATEST_TIME)
    inodes["is_open"][file.rows[being_written.rows]] = True
    inodes["blocks"][file.rows] = np.bincount(block.rows, minlength=len(file.rows))

    sizes = block.messages().fields(3)[0].numbers()
    np.add.at(inodes["size"], file.rows[block.rows], sizes)

    # A quota is charged in full for the last block of a file that is still open.
    last_blocks = block.spread(np.arange(len(sizes)), default=-1)[being_written.rows]
    is_open = np.isin(np.arange(len(sizes)), last_blocks)
    full_sizes, policy_ids = block_size.numbers()[block.rows], policy.numbers()[block.rows]
    space = np.where(is_open, full_sizes, sizes) * replication.numbers()[block.rows]
    for policy_id in np.unique(policy_ids[policy_ids > 0]).tolist():
        if not (striping := policies.get(policy_id)):
            raise DamagedError(f"a file has the erasure coding policy {policy_id}, which the image does not define")
        these = policy_ids == policy_id
        space[these] = striping.space(np.where(is_open, full_sizes * striping.data_units, sizes)[these])
    np.add.at(inodes["space"], file.rows[block.rows], space)


def _policies(sections: Sections) -> dict[int, Striping]:
    """An image describes only the policies that were added to Hadoop's own."""
    policies = {number: Striping(data, parity, MIB) for number, (data, parity) in _BUILT_IN_POLICIES.items()}
    for records in sections.batches("ERASURE_CODING"):
        schema, cell, id_ = records.fields(1)[0].messages().fields(2, 3, 4)
        data, parity = (schema.spread(units.numbers()) for units in schema.messages().fields(2, 3))
        for number, *shape in np.column_stack([id_.numbers(), data, parity, cell.numbers()]).tolist():
            if min(shape) > 0 and max(shape) < 1 << 31:
                policies[number] = Striping(*shape)
    return policies
