"""One scan of one table."""

from concurrent.futures import Executor
from dataclasses import replace

from monitor import formats
from monitor.config.policy import Policy
from monitor.flink.options import options_of
from monitor.formats.folders import Role, Rules
from monitor.formats.reading import Opening
from monitor.model.errors import NotFoundError, ReadError
from monitor.model.facts import Missing, Partition, TableFacts
from monitor.model.tables import Table
from monitor.scan import assemble, drift, tasks
from monitor.scan.access import settle_access
from monitor.scan.cache import FolderCache, Key
from monitor.scan.comparison import Comparison, Registration, Walked
from monitor.scan.file_formats import settle_short_files
from monitor.scan.focus import narrow
from monitor.scan.memory import Memory
from monitor.scan.outline import Outline, outline_of, still_holds
from monitor.scan.registry import bare_levels
from monitor.scan.services import Services
from monitor.scan.walk import MOVED, Node, Walker


class TableGoneError(Exception):
    """The table was dropped or moved during the scan."""


class TableVisit:
    """It begins at the table's root, which settles the format that reads the rest."""

    def __init__(
        self,
        table: Table,
        policy: Policy,
        services: Services,
        before: Memory | None,
        aside: Executor,
        now: float,
        focus: str | None,
    ) -> None:
        """The Metastore is read `aside`, while the directories are listed."""
        assert table.location
        self.table, self.policy, self.pool, self.now, location = table, policy, services.pool, now, table.location
        self._services, self._before, self._focus = services, before, focus
        self.previous = before.facts if before else None
        self._settled = before.settled.doubting(before.watched()) if before and before.settled else None
        self._bare_levels = before.bare_levels if before else 0
        self._comparison = Comparison(services, policy.quiet_period, before.compared if before else None)
        self._registration = aside.submit(self._comparison.read, table, now) if table.registers_in else None
        self.listed: set[Key] = set()
        self._walked: TableFacts | None = None
        self._outline: Outline | None = None
        self._root = Node(location, "", Role.LEVEL, is_inside=True)
        self.rules, self.opening = self._declared_rules(), Opening()
        keepsake = formats.reader(self.previous.format).keepsake(self.previous) if self.previous else None
        if metastore := services.metastore:
            state = formats.reader(self.table.format).ask(metastore, self.table, keepsake)
            self.rules = self.rules._replace(state=state)
        [root] = self.pool.map(tasks.read_root, [(location, keepsake)], self.rules)
        if isinstance(root, NotFoundError):  # One missed call does not make a table missing.
            [root] = self.pool.map(tasks.read_root, [(location, keepsake)], self.rules)
        if isinstance(root, tasks.Root):
            self._root.folder, self.rules, self.opening = root
        elif not isinstance(root, NotFoundError) or self.table.origin == "path":
            raise ReadError(f"{location}: {root}")

    def walk(self, state: object = None) -> TableFacts:
        if state is not None:
            self._change_rules(self.rules._replace(state=state))
        walker = self._walker()
        facts = self._as_before(walker)
        if not facts:
            facts, walker = self._afresh(walker)
        beside = self._services.neighbours.staging_of(self._root.location, walker)
        self._settled = walker.cache.settled()
        self.listed |= walker.cache.listed
        self._walked = replace(facts, leftovers=(*facts.leftovers, *assemble.leftovers(beside)))
        return self._walked

    def wake(self) -> bool:
        if not self._settled or not (resting := self._settled.branches.keys() - self.listed):
            return False
        self._settled = self._settled.doubting(resting)
        return True

    def memory(self, facts: TableFacts) -> Memory:
        # The outline cannot vouch for facts that a format made from more than the walk.
        outline = self._outline if facts is self._walked else None
        alarms = self._before.alarms if self._before else {}
        return Memory(facts, self._settled, self._comparison.outcome(), self._bare_levels, outline, alarms)

    def _as_before(self, walker: Walker) -> TableFacts | None:
        """The last facts, if all that they were made from reads the same."""
        before = self._before
        if not before or not before.outline or self._focus:
            return None
        last = before.facts
        if self.rules.state != last.state or self.opening.unread != last.unread:
            return None
        registered = Registration(before.compared.registry.entries)
        if not still_holds(before.outline, walker) or self._registered() != registered:
            return None
        walker.keep_cache()
        settled = walker.cache.settled()
        self._outline = {path: seen for path, seen in before.outline.items() if not settled.holds(path)}
        inside = tuple(each for each in last.leftovers if not each.is_beside)
        return replace(last, table=self.table, leftovers=inside)

    def _afresh(self, walker: Walker) -> tuple[TableFacts, Walker]:
        walked, first = self._walk(walker), self._registered()
        comparison = self._comparison
        walked = self._by_the_right_keys(walked, first)
        match, metastore_error = comparison.compare(self.table, walked, first)
        # Confirming a mismatch fetches locations again, which may show that the layout has changed.
        registration = Registration(comparison.entries, metastore_error)
        if (rewalked := self._by_the_right_keys(walked, registration)) is not walked:
            walked = rewalked
            match, metastore_error = comparison.compare(self.table, walked, registration)
        if self.table.origin != "path" and self._may_be_gone(match, metastore_error):
            self.current_table()
        match.partitions = list(settle_short_files(match.partitions, self.table, registration))
        listed = self._facts(match, metastore_error)
        facts = settle_access(listed, self.pool, self.policy.history_after)
        # No listing of the table shows a directory that only the Metastore leads to, or a change in an ACL.
        is_all_listed = not self._focus and not match.elsewhere and facts is listed
        had_one_answer = not metastore_error and first.entries == comparison.entries
        self._outline = outline_of(walked.walker) if is_all_listed and had_one_answer else None
        return facts, walked.walker

    def _registered(self) -> Registration:
        return self._registration.result() if self._registration else Registration({})

    def _declared_rules(self) -> Rules:
        table, policy = self.table, self.policy
        keys = None if table.partition_keys is None else tuple(key.name for key in table.partition_keys)
        return Rules(
            format=table.format,
            keys=("",) * self._bare_levels or keys,
            marker=options_of(table, policy).marker,
            small_size=policy.small_file_warning,
            file_format=table.file_format,
            is_bucketed=bool(table.buckets),
        )

    def _change_rules(self, rules: Rules) -> None:
        """The root was folded under the old ones."""
        self.rules, root = rules, self._root
        if root.folder:
            [folder] = self.pool.map(tasks.read_folder, [(root.location, (root.path, root.role))], rules)
            if isinstance(folder, ReadError):
                raise ReadError(f"{root.location}: {folder}")
            root.folder = folder

    def _walker(self) -> Walker:
        root, relist_after = self._root, self._services.relist_after
        cache = FolderCache(self._settled, root.location, self.rules, self.now, relist_after, self.policy.quiet_period)
        return Walker(self.pool, cache, self._services.meter, root, self.rules, self.now)

    def _walk(self, walker: Walker) -> Walked:
        walker.expand(self._root)
        is_wanted = narrow(self._root, self._focus)
        walker.walk(self._root.children)
        return Walked(self._root, walker, is_wanted)

    def _by_the_right_keys(self, walked: Walked, registration: Registration) -> Walked:
        """A walk goes by the last scan's bare levels. If the Metastore now shows others, it is made again."""
        levels = bare_levels(registration.entries, self._root.location)
        if levels == self._bare_levels or not formats.reader(self.rules.format).follows_keys:
            return walked
        self._bare_levels = levels
        self._change_rules(self.rules._replace(keys=self._declared_rules().keys))
        return self._walk(self._walker())

    def _may_be_gone(self, match: drift.Match, metastore_error: str | None) -> bool:
        """Each Metastore version has its own answer about a dropped table's partitions: an error, or none at all."""
        metastore = self._services.metastore
        was_refused = metastore_error and metastore and not metastore.down
        has_none = self.table.registers_in and match.unregistered and not self._comparison.entries
        has_moved = any(spot.cause == MOVED for spot in assemble.unread([self._root, *match.elsewhere]))
        return bool(not self._root.folder or has_moved or was_refused or has_none)

    def current_table(self) -> Table:
        current = self._services.current(self.table)
        place = self.table.place_of(self._root.location)
        if not current or (current.location and current.place_of(current.location) != place):
            raise TableGoneError
        return current

    def _facts(self, match: drift.Match, metastore_error: str | None) -> TableFacts:
        trees = [self._root, *match.elsewhere]
        exists = self._root.folder or match.partitions
        logs = (node.folder.logged_by for node in trees if node.folder and node.folder.logged_by)
        return TableFacts(
            table=self.table,
            format=assemble.format_shown(trees) or self.rules.format,
            partitions=tuple(_without_empty_levels(match.partitions, self.rules)),
            leftovers=tuple(assemble.leftovers(trees)),
            missing=tuple(match.missing) if exists else (Missing("", self._root.location),),
            lost_names=() if exists else tuple(each.name for each in match.missing),
            unread=(*self.opening.unread, *assemble.unread(trees)),
            metastore_error=metastore_error,
            state=self.rules.state,
            on_disk=self.opening.on_disk,
            logged_by=next(logs, None),
            log_gap=assemble.log_gap(self._root),
            upper_levels=tuple(assemble.upper_levels([self._root])),
        )


def _without_empty_levels(partitions: list[Partition], rules: Rules) -> list[Partition]:
    """With no keys to go by, an empty `dt=1` looks like a partition until its `dt=2/hr=0` neighbour is seen."""
    if rules.keys is not None or all(partition.contents.files for partition in partitions):
        return partitions
    depth = max((partition.path.count("/") for partition in partitions), default=0)
    return [
        each for each in partitions if each.path.count("/") == depth or each.contents.files or each.contents.unfinished
    ]
