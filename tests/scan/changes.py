"""Writers and operators who change a warehouse at random. Each class has `change()`, which makes one change."""

from random import Random

from tests.support.hudi import hudi_table
from tests.support.memory import MemoryFile
from tests.support.warehouse import CLUSTER, DAY, MIB, NOON, day, spell


class Changes:
    """Each change is one that a directory's time shows, unless it is noted in `unseen_since`."""

    def __init__(self, seed, warehouse):
        self.random, self.warehouse, self.storage = Random(seed), warehouse, warehouse.storage
        # Partition -> its directory.
        self.places = {}
        self.unseen_since = {}
        # Whether it changes old periods below their own directories, which can take an hour to be seen.
        self.is_deep = False


class HiveChanges(Changes):
    def __init__(self, seed, warehouse):
        super().__init__(seed, warehouse)
        self.table, self.is_deep = warehouse.table(keys=("dt", "hr")), True
        for back in range(1, 5):
            for hour in range(3):
                self._load(f"{day(back)}/hr={hour:02}", NOON - back * DAY)

    def change(self):
        name = self.random.choice(sorted(self.places))
        changes = [self.create, self.open, self.close, self.append, self.rename, self.delete, self.nest]
        changes += [self.relocate, self.repoint, self.replace, self.add_partition, self.drop_partition, self.stage]
        self.random.choice([*changes, self.chmod])(name, self.places[name])

    def create(self, name, place):
        self._write(f"{place}/part-{self.warehouse.new_id()}-0-1")

    def open(self, name, place):
        self._write(f"{place}/.part-0-0.inprogress.{self.warehouse.new_id()}")

    def close(self, name, place):
        for place in self.places.values():
            for path in self._files(place, ".part-"):
                self.storage.grow(path, MIB, self.warehouse.now)
                if self.random.random() < 0.5:
                    self.table.rename(path, f"{place}/part-{self.warehouse.new_id()}-0-0")

    def append(self, name, place):
        for path in self._files(place)[:1]:
            self.storage.grow(path, MIB, self.warehouse.now)
            self.unseen_since[name] = self.warehouse.now

    def chmod(self, name, place):
        """Of a partition or its day, with all that lies below. Outside the table, no listing of a parent shows it."""
        if place == self.table.path(name):
            path = self.random.choice([place, place.rpartition("/")[0]])
            modes = sorted({0o700, 0o750, 0o770, 0o775} - {self.storage.find(path).access.mode})
            self.storage.set_access(path, recursive=True, mode=self.random.choice(modes))

    def rename(self, name, place):
        for path in self._files(place)[:1]:
            self.table.rename(
                path, f"{self.random.choice(sorted(self.places.values()))}/part-{self.warehouse.new_id()}"
            )

    def delete(self, name, place):
        for path in self._files(place)[:1]:
            self.table.remove(path)

    def nest(self, name, place):
        self._write(f"{place}/HIVE_UNION_SUBDIR_1/{self.warehouse.new_id()}")

    def stage(self, name, place):
        self._write(f"{place}/_temporary/0/{self.warehouse.new_id()}")

    def relocate(self, name, place):
        self.places[name] = f"/archive/{self.warehouse.new_id()}"
        self.table.rename(place, self.places[name])
        self.table.register(name, CLUSTER + self.places[name])

    def repoint(self, name, place):
        """ALTER TABLE ... SET LOCATION, with the old directory left in place."""
        self.places[name] = f"/archive/{self.warehouse.new_id()}"
        self.create(name, self.places[name])
        self.table.register(name, CLUSTER + self.places[name])
        self.unseen_since[name] = self.warehouse.now

    def replace(self, name, place):
        """An overwrite that renames an old directory into place."""
        staged = f"/scratch/{self.warehouse.new_id()}"
        self.table.load(staged, self.warehouse.now - self.random.uniform(0, DAY), register=False)
        self.table.remove(place)
        self.table.rename(staged, place)

    def add_partition(self, name, place):
        name = f"{day(0)}/hr={self.random.randrange(24):02}"
        if name not in self.places and name not in self.unseen_since:
            self._load(name, self.warehouse.now)

    def drop_partition(self, name, place):
        if len(self.places) > 4:
            self.table.remove(self.places.pop(name))
            del self.table.registered[name]

    def _load(self, name, time):
        self.table.load(name, time)
        self.places[name] = self.table.path(name)

    def _write(self, path):
        self.table.write(path, self.random.randrange(MIB, 200 * MIB), self.warehouse.now)

    def _files(self, place, prefix="part-"):
        children = self.storage.find(place).children.items()
        return [
            f"{place}/{name}" for name, node in children if isinstance(node, MemoryFile) and name.startswith(prefix)
        ]


class DeniedChanges(HiveChanges):
    """A change of permissions moves no directory's time, so a settled partition is denied only at its next listing."""

    def change(self):
        name = self.random.choice(sorted(self.places))
        if self.random.random() < 0.6:
            self.create(name, self.places[name])
        elif self.storage.denied:
            self.storage.denied.clear()
        elif self.random.random() < 0.5:
            self.storage.denied.add(self.places[name].rpartition("/")[0])
        else:
            self.storage.denied.add(self.places[name])
            self.unseen_since[name] = self.warehouse.now


class HudiChanges(Changes):
    def __init__(self, seed, warehouse):
        super().__init__(seed, warehouse)
        self.table, self.writer = hudi_table(warehouse, NOON - 9 * DAY, merge_on_read=bool(seed % 2))
        self.pending, self.bases = [], {}
        for back in range(1, 9):
            self.bases[day(back)] = self.writer.commit(NOON - back * DAY, [day(back)], groups="ab")
            self.table.register(day(back))

    def change(self):
        changes = [self.commit, self.begin, self.finish, self.log, self.replace, self.clean, self.archive]
        self.random.choice(changes)(self.random.choice(sorted(self.bases)))

    def commit(self, name):
        self.bases[name] = self.writer.commit(self.warehouse.now, [name], groups=self.random.choice("abc"))

    def begin(self, name):
        self.pending.append(self.writer.commit(self.warehouse.now, [name], completes=False))

    def finish(self, name):
        if self.pending:
            self.table.write(f".hoodie/{self.pending.pop(0)}.{self.writer.action}", b"{}", self.warehouse.now)

    def log(self, name):
        if self.writer.action == "deltacommit":
            self.writer.commit(self.warehouse.now, [name], size=MIB, logs_on=self.bases[name])

    def replace(self, name):
        self.writer.replace(self.warehouse.now, {name: self.random.choice("abc")})

    def clean(self, name):
        files = [file for file in self.storage.find(self.table.path(name)).children if file.startswith("a-")]
        for file in sorted(files)[:-1]:
            self.table.remove(f"{name}/{file}")
        self.writer.instant(self.warehouse.now, "clean")

    def archive(self, name):
        files = sorted(file for file in self.storage.find(self.table.path(".hoodie")).children if file[0].isdigit())
        oldest = files[0].partition(".")[0]
        if len(files) > 12 and oldest not in self.pending:
            for file in files:
                if file.startswith(oldest):
                    self.table.remove(f".hoodie/{file}")


class AcidChanges(Changes):
    def __init__(self, seed, warehouse):
        super().__init__(seed, warehouse)
        self.table, self.write_id = warehouse.table(parameters={"transactional": "true"}), 0
        self.names = [day(back) for back in range(1, 9)]
        for back, name in enumerate(self.names, start=1):
            self.table.write(f"{name}/000000_0", 200 * MIB, NOON - back * DAY)
            self.table.register(name)
        self.insert(self.names[0])

    def change(self):
        changes = [self.insert, self.insert, self.stream, self.compact, self.clean]
        self.random.choice(changes)(self.random.choice(self.names[:4]))

    def insert(self, name):
        self.write_id += 1
        self._write(f"{name}/delta_{self.write_id:07}_{self.write_id:07}_0000/bucket_00000")

    def stream(self, name):
        for delta in self._directories(name, "delta_")[-1:]:
            self._write(f"{name}/{delta}/bucket_{self.random.randrange(1, 99):05}")

    def compact(self, name):
        self._write(f"{name}/base_{self.write_id:07}/bucket_00000")

    def clean(self, name):
        for directory in self._directories(name, "base_")[:-1] + self._directories(name, "delta_")[:1]:
            self.table.remove(f"{name}/{directory}")

    def _directories(self, name, prefix):
        return sorted(each for each in self.storage.find(self.table.path(name)).children if each.startswith(prefix))

    def _write(self, path):
        self.table.write(path, self.random.randrange(MIB, 200 * MIB), self.warehouse.now)


class LayoutChanges(Changes):
    """A table moves between dt=2026-05-01 and 2026/05/01, and a folder is by turns a table and the home of two."""

    PATTERNS = ("dt=%Y-%m-%d", "%Y/%m/%d", "%Y%m%d")

    def __init__(self, seed, warehouse):
        super().__init__(seed, warehouse)
        self.table, self.is_table = warehouse.table(), False
        self.move()
        self.repurpose()

    def change(self):
        self.random.choice([self.move, self.repurpose, lambda: None, lambda: None])()

    def move(self):
        pattern = self.random.choice(self.PATTERNS)
        self._empty(self.table.root)
        self.table.registered.clear()
        for back in range(1, 9):
            path = spell(NOON - back * DAY, pattern)
            self.table.load(path, NOON - back * DAY, register=False)
            # Only a walk by the right keys finds the unregistered ones.
            if back > 2:
                self.table.register(day(back), CLUSTER + self.table.path(path))

    def repurpose(self):
        self.is_table = not self.is_table
        self._empty("/wh/team")
        for path in ("/wh/team",) if self.is_table else ("/wh/team/a", "/wh/team/b"):
            self.table.load(f"{path}/{day(1)}", self.warehouse.now, register=False)

    def _empty(self, path):
        for name in list(self.storage.mkdir(path, self.warehouse.now).children):
            self.table.remove(f"{path}/{name}")
