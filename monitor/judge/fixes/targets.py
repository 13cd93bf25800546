"""What a command would destroy, and which signs of use forbid that. `usage/in_use` looks for the signs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from monitor.model.location import Location


class Rule(NamedTuple):
    """A table that lies at or in the target always forbids the command."""

    # A table whose directory holds the target forbids it too.
    yields_to_enclosing_table: bool = True
    # Tables could read its files, so every table's manifests must be known.
    holds_rows: bool = True
    # A read within the quiet time forbids it, as a write does.
    counts_reads: bool = False
    # The quiet time is at least three of the target's own intervals between loads.
    waits_for_next_load: bool = False
    # The table's own procedure chooses the files. Their times do not matter, and it follows its manifests anywhere.
    is_by_procedure: bool = False


# A table, or a directory of data, that nobody has asked to expire.
DEAD_DATA = Rule(counts_reads=True, waits_for_next_load=True)
SCRATCH = Rule(holds_rows=False, counts_reads=True)
TRASH = Rule(holds_rows=False)
# Partitions that the user's `retention` expires, or that are overwritten with their own rows.
EXPIRY = REWRITE = Rule()
# No reader of an enclosing table needs staging or unfinished files.
LEFTOVER = Rule(yields_to_enclosing_table=False, holds_rows=False)
UPKEEP = Rule(is_by_procedure=True)


class Target(NamedTuple):
    """A file, or a directory with all that is in it."""

    location: Location
    rule: Rule
    # For how long it must have been left alone.
    quiet: float = 0.0
    # The names of the table that the command is for.
    own: Sequence[str] = ()


class Withheld(NamedTuple):
    """Something that would have had a command, but for a sign of use or something unread."""

    kind: str
    location: Location
    table: str | None
    reason: str


# For each target, why it must be left alone, or None if nothing speaks against the command.
Obstacles = Callable[[Sequence[Target]], Sequence[str | None]]
