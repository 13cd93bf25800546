"""One folder for each table format. Its `reading` exports a READER, and its `judging` exports a JUDGE.

They are loaded by name, so that shared code depends on no format, and a worker loads only the reading half.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from monitor.formats.reading import Reader
from monitor.model.facts import Listing

if TYPE_CHECKING:  # Workers load this, and have no use for the judging half.
    from monitor.judge.contract import Judge

# A format's name -> its folder. Where a table fits two, the first is taken.
# Delta and Paimon can both keep Iceberg's metadata beside their own.
FOLDERS = {
    "hudi": "hudi",
    "delta": "delta",
    "paimon": "paimon",
    "iceberg": "iceberg",
    "hive-acid": "acid",
    "hive": "hive",
}


@cache
def reader(name: str) -> Reader:
    found: Reader = import_module(f"{__name__}.{FOLDERS[name]}.reading").READER
    return found


@cache
def judge(name: str) -> "Judge":
    found: Judge = import_module(f"{__name__}.{FOLDERS[name]}.judging").JUDGE
    return found


def readers() -> list[Reader]:
    return [reader(name) for name in FOLDERS]


def judges() -> list["Judge"]:
    return [judge(name) for name in FOLDERS]


def on_disk(root: Listing, list_child: Callable[[str], Listing]) -> str | None:
    """The format whose own metadata lies in this directory."""
    return next((each.name for each in readers() if each.is_on_disk(root, list_child)), None)
