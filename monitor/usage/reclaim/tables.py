"""What the scans of tables show can go. The judgement is the checks'; this turns it into objects."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from monitor.audit.snapshot import TableResult
from monitor.config.settings import Settings
from monitor.judge.checks.leftover import location_of
from monitor.judge.fixes import statements
from monitor.judge.fixes.quoting import UnspellableError, identifier
from monitor.judge.fixes.targets import DEAD_DATA, EXPIRY, LEFTOVER, REWRITE, UPKEEP, Rule, Target
from monitor.judge.habits.retention import expired_in_metastore
from monitor.judge.habits.stage import dormant_after
from monitor.judge.view.format import Scope
from monitor.judge.view.merging import merges_of
from monitor.judge.view.table import PartitionView, TableView
from monitor.model import text
from monitor.model.batches import batches
from monitor.model.location import Location
from monitor.usage.commands import plan_command
from monitor.usage.in_use.activity import awaited_load
from monitor.usage.locations import Locations
from monitor.usage.namespace import outermost
from monitor.usage.reclaim.claim import PATHS_PER_COMMAND, STAGING_RISK, Claim, Kind, Part, in_hive, removal
from monitor.usage.reclaim.ledger import Ledger, Request

DORMANT_RISK = "This drops the table, and the trash does not keep its definition. Ask its owner first."
STOPPED_RISK = "Its job may have stopped by mistake."
EXPIRED_RISK = "This removes the data of these partitions."
DROPPED_RISK = "They may never have been registered, and not dropped. Then this is the only copy of their data."
SUPERSEDED_RISK = (
    "Only the table's own cleaner may remove these; never delete them by hand. "
    "It keeps those that its retention settings or an open query still need, so this is the most that it can free."
)
ORPHAN_RISK = "Only the table's own procedure may remove these. Try its dry run first."
COMPACTION_RISK = (
    "The script rewrites data, so read it first. It names any partition that it will not rewrite, and why."
)
UNREAD = "part of the table could not be read"


def claims(ledger: Ledger, results: Sequence[TableResult], locations: Locations, settings: Settings) -> Iterator[Claim]:
    tables = [
        _Table(ledger, result, result.view, ledger.uses.resolve(result.table.location), locations, settings)
        for result in results
        if result.view and result.table.location
    ]
    # Tables can share directories, so all removals are booked before any files are counted in what remains.
    removals = _Table.dormant, _Table.expired, _Table.dropped, _Table.leftovers
    for find in (*removals, _Table.superseded, _Table.orphans, _Table.compaction):
        for table in tables:
            with suppress(UnspellableError):
                yield from find(table)


class _Table:
    def __init__(
        self,
        ledger: Ledger,
        result: TableResult,
        view: TableView,
        root: Location,
        locations: Locations,
        settings: Settings,
    ) -> None:
        self._ledger, self._result, self._view, self._root = ledger, result, view, root
        self._settings = settings
        self._table = table = result.table
        self._selected_by = next(filter(None, (locations.views.get(name) for name in table.full_names)), None)
        self._extended_at = max(locations.extended_at.get(name, 0.0) for name in table.full_names)
        self._is_registered = table.origin != "path"

    def dormant(self) -> Iterator[Claim]:
        view, ledger = self._view, self._ledger
        if self._result.stage != "dormant" or not ledger.is_free(self._root):
            return
        inside = [each for each in view.partitions if self._place(each).relative_to(self._root) is not None]
        outside = [each for each in view.partitions if self._place(each).relative_to(self._root) is None]
        if not (root := self._measure(self._root, inside)):
            return
        elsewhere = {place: self._measure(place, [each]) for each in outside if (place := self._place(each))}
        parts = [root, *(part for place in outermost(elsewhere) if (part := elsewhere[place]))]
        request = self._request("dormant", DEAD_DATA, dormant_after(view.policy))
        unseen = next((place for place, part in elsewhere.items() if not part or not ledger.is_free(place)), None)
        reason = self._reason_to_keep(request.quiet) or next(filter(None, ledger.obstacles(request, parts)), None)
        if reason or unseen:
            ledger.withhold(request, reason or f"its partition at {unseen} lies outside the paths that were read")
            return
        names = (self._table.name, *self._table.aliases)
        drops = [in_hive(f"DROP TABLE {identifier(self._table.database)}.{identifier(name)}") for name in names]
        for part in parts:
            ledger.book(part)
        risks = [DORMANT_RISK, STOPPED_RISK] if view.dated else [DORMANT_RISK]
        if merged := sum(merge.removable for merge in view.derived(merges_of)):
            risks.append(f"To keep it, merge its files, which frees {merged:,}.")
        summary = f"no new data; last written {view.ago(max(part.last_write for part in parts))} ago"
        commands = [" && ".join([*removal(parts), *drops])] if self._table.drop_deletes else drops + removal(parts)
        yield self._claim("dormant", parts, summary, commands, *risks)

    def expired(self) -> Iterator[Claim]:
        view, keep = self._view, self._view.policy.retention
        if not keep or not self._has_removable_partitions():
            return
        # A forecast is written ahead of its date, and is kept from that date on.
        cutoff = view.now - keep + min(view.shift, 0)
        past = self._unshared([each for each in view.dated if each.end < cutoff])
        self._drops(past)  # If one cannot be spelled, this raises before any is booked.
        if taken := self._take_partitions(self._request("retention", EXPIRY, keep), past):
            parts = self._with_emptied_parents(list(taken.values()))
            summary = f"{text.count(len(taken), 'partition')} older than its retention of {text.duration(keep)}"
            commands = self._expiry_commands([each for each in past if each.path in taken], taken, parts)
            yield self._claim("retention", parts, summary, commands, EXPIRED_RISK)

    def dropped(self) -> Iterator[Claim]:
        """Dropping an external table's partitions leaves their files, as a run of old ones before the first listed."""
        view = self._view
        if not self._has_removable_partitions() or not self._table.registers_in:
            return
        request = self._request("retention", DEAD_DATA, dormant_after(view.policy))
        if taken := self._take_partitions(request, self._unshared(view.derived(expired_in_metastore))):
            parts = self._with_emptied_parents(list(taken.values()))
            summary = f"{text.count(len(taken), 'partition')} on disk, older than those that the Metastore lists"
            yield self._claim("retention", parts, summary, removal(parts), DROPPED_RISK)

    def leftovers(self) -> Iterator[Claim]:
        evidence = (each.evidence for each in self._result.active_findings if each.check == "leftover")
        reported = {each["path"] for each in evidence if each["may_delete"]}
        request = self._request("leftover", LEFTOVER, self._view.policy.leftover_after)
        for leftover in self._view.facts.leftovers:
            if leftover.path not in reported:
                continue
            location = self._ledger.uses.resolve(location_of(self._view, self._root, leftover.path))
            part = Part(location, leftover.files, leftover.size, leftover.touched)
            if directory := self._ledger.directory(location):
                part = self._ledger.part_of(directory)
            elif self._ledger.directory(location.parent):  # It names one of several half-copied files.
                part = part._replace(inodes=1, size=leftover.size // max(leftover.files, 1))
            if part.inodes and self._ledger.take(request, [part]):
                summary = f"staging files, untouched for {self._view.ago(leftover.touched)}"
                claim = self._claim("leftover", [part], summary, removal([part]), STAGING_RISK)
                yield claim._replace(location=location)

    def superseded(self) -> Iterator[Claim]:
        piles = [(each, pile) for each in self._view.partitions if (pile := each.contents.superseded)]
        parts = [Part(self._place(each), pile.files, pile.size, pile.newest) for each, pile in piles]
        summary = "old versions that no reader of the present data needs"
        yield from self._for_the_cleaner("superseded", parts + self._unused("retained"), summary, SUPERSEDED_RISK)

    def orphans(self) -> Iterator[Claim]:
        summary = "files that no version of the table refers to"
        yield from self._for_the_cleaner("leftover", self._unused("orphaned"), summary, ORPHAN_RISK)

    def compaction(self) -> Iterator[Claim]:
        """As `monitor plan` does, this takes the partitions that a finding names, or all if one names the table."""
        view = self._view
        named = {each.partition for each in self._result.active_findings if each.check == "small-files"}
        merges = [
            merge
            for merge in (view.derived(merges_of) if named else ())
            if not view.is_open(merge.partition) and not self._ledger.is_taken(self._place(merge.partition))
        ]
        # Once its expired partitions have gone, the table as a whole may no longer be worth a finding.
        takes_all = None in named and sum(merge.removable for merge in merges) >= view.policy.min_removable_per_table
        parts = [
            Part(self._place(merge.partition), merge.removable, 0, merge.partition.contents.last_write)
            for merge in merges
            if takes_all or (merge.partition.path or None) in named
        ]
        if parts := [part for part in self._mergeable(parts) if self._ledger.count(part, "compaction")]:
            where = f" in {text.count(len(parts), 'partition')}" if view.partitions[0].path else ""
            yield self._in_place("compaction", parts, f"small files to merge{where}", COMPACTION_RISK)

    def _reason_to_keep(self, quiet: float) -> str | None:
        """What speaks against dropping the table, besides the state of its files."""
        view = self._view
        if not self._is_registered:
            return "without a Metastore, nothing shows whether a table or a view uses it"
        if self._result.status != "ok":
            return UNREAD
        if self._selected_by:
            return f"the view {self._selected_by} selects from it"
        if view.now - self._table.changed_at < quiet:  # A copy can keep the old times of its files.
            return f"it was created or altered {view.ago(self._table.changed_at)} ago"
        if view.now - self._extended_at < quiet:
            return f"a partition was registered in it {view.ago(self._extended_at)} ago"
        return awaited_load((end for each in view.partitions for _, end in each.contents.spans), view.now)

    def _has_removable_partitions(self) -> bool:
        return Scope.DIRECTORIES in self._view.format.scopes and not self._view.facts.logged_by

    def _expiry_commands(
        self, partitions: Sequence[PartitionView], taken: Mapping[str, Part], parts: Sequence[Part]
    ) -> list[str]:
        """Where DROP would delete the files for good, it runs only once they are in the trash."""
        if not self._table.drop_deletes:
            return self._drops(partitions) + removal(parts)
        commands = [
            " && ".join([*removal([taken[each.path] for each in batch]), *self._drops(batch)])
            for batch in batches(partitions, PATHS_PER_COMMAND)
        ]
        partition_parts = set(taken.values())
        return commands + removal([part for part in parts if part not in partition_parts])

    def _for_the_cleaner(self, kind: Kind, parts: Sequence[Part], summary: str, risk: str) -> Iterator[Claim]:
        if not parts or self._ledger.is_taken(self._root):
            return
        request = self._request(kind, UPKEEP)
        [obstacle] = self._ledger.obstacles(request, [Part(self._root, 0, 0, 0.0)])
        if reason := self._view.format.no_removal(self._view) or obstacle:
            self._ledger.withhold(request, reason)
        elif parts := [part for part in parts if self._ledger.count(part, kind)]:
            yield self._in_place(kind, parts, summary, risk, "--clean")

    def _mergeable(self, parts: Sequence[Part]) -> Sequence[Part]:
        """`monitor plan` looks at the files itself, so only other tables are looked for here."""
        request, users = self._request("compaction", REWRITE), self._ledger.uses.users
        refusal = self._view.format.no_change(self._view)
        overwrites = Scope.PLAIN_FILES in self._view.format.scopes
        kept = []
        for part in parts:
            target = Target(part.location, REWRITE, own=request.own)
            if reason := refusal or (overwrites and (users.obstacle(target) or users.doubt(target))):
                self._ledger.withhold(request, reason)
            else:
                kept.append(part)
        return kept

    def _request(self, kind: Kind, rule: Rule, quiet: float = 0.0) -> Request:
        return Request(kind, self._root, rule, quiet, self._table.full_names, self._table.full_name)

    def _unused(self, kind: str) -> list[Part]:
        pile = self._view.format.unused_files(self._view.facts).get(kind)
        return [Part(self._root, pile.files, pile.size, pile.newest)] if pile else []

    def _unshared(self, going: Sequence[PartitionView]) -> list[PartitionView]:
        """Those whose files no partition that stays has too, as `dt=latest` may."""
        if not going:
            return []
        names = {each.name for each in going}
        staying = {self._place(each) for each in self._view.partitions if each.name not in names} - {self._root}
        holding = staying.union(*(place.ancestors for place in staying))
        places = ((each, self._place(each)) for each in going if not each.facts.aliases)
        return [each for each, place in places if place not in holding and staying.isdisjoint(place.ancestors)]

    def _drops(self, partitions: Sequence[PartitionView]) -> list[str]:
        names = [each.facts.registered_as for each in partitions if each.facts.registered_as]
        groups = batches(names, PATHS_PER_COMMAND)
        return [in_hive(statements.drop_partitions("hive", self._table, each).replace("\n ", "")) for each in groups]

    def _take_partitions(self, request: Request, partitions: Sequence[PartitionView]) -> dict[str, Part]:
        """By their paths in the table."""
        measured = {each.path: part for each in partitions if (part := self._measure(self._place(each), [each]))}
        if measured and self._result.status != "ok":
            self._ledger.withhold(request, UNREAD)
            return {}
        taken = set(self._ledger.take(request, list(measured.values())))
        return {path: part for path, part in measured.items() if part in taken}

    def _with_emptied_parents(self, parts: list[Part]) -> list[Part]:
        """When every hour of a day goes, the day's directory goes too."""
        by_parent = defaultdict(list)
        for part in parts:
            by_parent[part.location.parent].append(part)
        merged = []
        for parent, children in by_parent.items():
            directory = self._ledger.directory(parent) if parent.relative_to(self._root) else None
            if directory and directory.count.inodes == 1 + sum(child.inodes for child in children):
                merged.append(self._ledger.part_of(directory))
            else:
                merged += children
        return parts if set(merged) == set(parts) else self._with_emptied_parents(merged)

    def _measure(self, location: Location, partitions: Sequence[PartitionView]) -> Part | None:
        """Exactly, from the namespace. With none, from what the scan kept, which leaves out hidden files."""
        if self._ledger.has_namespace:
            directory = self._ledger.directory(location)
            return self._ledger.part_of(directory) if directory else None
        contents = [each.contents for each in partitions]
        inodes = sum(1 + each.files + each.unfinished_files + (each.marker is not None) for each in contents)
        last_write = max((each.last_write for each in contents), default=0.0)
        return Part(location, inodes, sum(each.size for each in contents), last_write)

    def _place(self, partition: PartitionView) -> Location:
        elsewhere = partition.facts.location
        return self._ledger.uses.resolve(elsewhere) if elsewhere else self._root.child(partition.path)

    def _in_place(self, kind: Kind, parts: Sequence[Part], summary: str, risk: str, *flags: str) -> Claim:
        claim = self._claim(kind, parts, summary, [plan_command(self._settings, self._view, *flags)], risk)
        return claim._replace(removes_parts=False)

    def _claim(self, kind: Kind, parts: Sequence[Part], summary: str, commands: Sequence[str], *risks: str) -> Claim:
        directory = self._ledger.directory(self._root)
        owner = self._result.owner or (directory.owner if directory else None)
        return Claim(kind, self._root, parts, summary, commands, " ".join(risks), self._table.full_name, owner)
