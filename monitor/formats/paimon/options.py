"""Reads a table's options, with the defaults of Paimon's own releases."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from monitor.formats.lake.ledger import flag, number
from monitor.model.facts import MIB
from monitor.model.text import DAY, HOUR, MINUTE

NAMES = (
    *("target-file-size", "write-only", "write.compaction-skip", "merge-engine", "partition.default-name"),
    *("num-sorted-run.compaction-trigger", "num-sorted-run.stop-trigger"),
    *("deletion-vectors.enabled", "deletion-vectors.merge-on-read"),
    *("snapshot.time-retained", "snapshot.num-retained.min", "consumer.expiration-time"),
)
_AMOUNT = re.compile(r"\s*(\d{1,18})\s*([a-z]*)\s*")
_BYTES = {"": 1, "b": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}
# By the start of the unit's name. A bare number is milliseconds.
_SECONDS = {"ms": 0.001, "milli": 0.001, "d": DAY, "h": HOUR, "m": MINUTE, "s": 1, "": 0.001}


class Options(NamedTuple):
    target_file_size: int
    compaction_trigger: int
    stop_trigger: int
    write_only: bool
    # Readers skip level 0, so its rows appear only once they are compacted.
    hides_level_0: bool
    retention: float
    min_snapshots: int
    expires_consumers: bool
    null_name: str | None


def options_of(given: Mapping[str, str], is_keyed: bool) -> Options:
    trigger = number(given, "num-sorted-run.compaction-trigger", 5)
    has_vectors = flag(given, "deletion-vectors.enabled", False)
    merges_on_read = flag(given, "deletion-vectors.merge-on-read", False)
    return Options(
        target_file_size=_size(given.get("target-file-size")) or (128 if is_keyed else 256) * MIB,
        compaction_trigger=trigger,
        stop_trigger=max(trigger, number(given, "num-sorted-run.stop-trigger", trigger + 3)),
        write_only=flag(given, "write-only", flag(given, "write.compaction-skip", False)),
        hides_level_0=is_keyed and ((has_vectors and not merges_on_read) or given.get("merge-engine") == "first-row"),
        retention=_duration(given.get("snapshot.time-retained")) or HOUR,
        min_snapshots=number(given, "snapshot.num-retained.min", 10),
        expires_consumers="consumer.expiration-time" in given,
        null_name=given.get("partition.default-name"),
    )


def _size(text: str | None) -> int | None:
    match = _AMOUNT.fullmatch((text or "").lower())
    return int(match[1]) * _BYTES.get(match[2][:1], 0) if match else None


def _duration(text: str | None) -> float | None:
    match = _AMOUNT.fullmatch((text or "").lower())
    return int(match[1]) * next(each for unit, each in _SECONDS.items() if match[2].startswith(unit)) if match else None
