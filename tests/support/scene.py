"""One table, described by the ages of its files, and all that the monitor says about it."""

from typing import NamedTuple

from monitor.audit.known import RULEBOOK
from monitor.judge.explain.explanation import explain
from tests.advice.support import printed
from tests.lab.catalog import ORC
from tests.support.warehouse import CLUSTER, DAY, HOUR, MIB, MINUTE, Warehouse, at, spell

# A Thursday, and not on the hour.
NOW = at("2026-05-21 14:37:11")
ROOT = "/wh/ods.db/t"


def named(age, pattern="dt=%Y-%m-%d"):
    return spell(NOW - age, pattern)


def millis(age):
    return int((NOW - age) * 1000)


def nights(count=14, pattern="dt=%Y-%m-%d", skip=()):
    """(nights back, partition, age) of a job that loads the day before, and last ran five hours ago."""
    ages = {back: 5 * HOUR + back * DAY for back in range(count) if back not in skip}
    return [(back, named(age + DAY, pattern), age) for back, age in ages.items()]


def beats(since, every, until=0):
    """The ages of a stream's writes, oldest first."""
    return range(since + 30, until, -every)


class Verdict(NamedTuple):
    # "check/reason" -> its findings, at warning or above.
    alarms: dict
    files: int
    result: object
    plan: str

    @property
    def text(self):
        return " ".join(f"{each.partition} {each.message}" for found in self.alarms.values() for each in found)

    @property
    def advice(self):
        return " ".join(each.advice for found in self.alarms.values() for each in found)

    @property
    def checks(self):
        return {name.partition("/")[0] for name in self.alarms}

    @property
    def explanation(self):
        return explain(self.result.view, self.result.active_findings, RULEBOOK)


class Scene:
    """Without `keys` there is no Metastore, and the table is found under /wh. Paths start at its root."""

    def __init__(self, keys=None, input_format=ORC, root=ROOT, name="ods.t", parameters=None, **definition):
        self.warehouse, self.root, self.keys = Warehouse(NOW, with_metastore=keys is not None), root, keys
        self.input_format = input_format
        self.table = self.warehouse.table(
            name, keys or (), parameters, input_format=input_format, root=root, **definition
        )
        self.new_id = self.warehouse.new_id

    def put(self, path, size, age, register=True):
        """`size` may be the content. A path that starts with a slash is taken as it is."""
        self.table.write(path, size, NOW - age)
        if self.keys and register:
            self.register("/".join(path.split("/")[: len(self.keys)]))

    def mkdir(self, path, age):
        self.table.mkdir(path, NOW - age)

    def register(self, partition, directory=None, input_format=None):
        self.table.register(partition, f"{CLUSTER}{self.root}/{directory or partition}")
        self.table.registered[partition].sd.inputFormat = input_format or self.input_format

    def hive_loads(self, **calendar):
        for _, partition, age in nights(**calendar):
            for task in range(4):
                self.put(f"{partition}/{task:06}_0", 120 * MIB, age)
        return self

    def connect_stream(self, since, until=0, topic="clicks", every=30 * MINUTE):
        """Two Kafka partitions, under the default partitioner. Returns the files' paths and ages."""
        written = []
        for number, age in enumerate(beats(since, every, until)):
            for source in range(2):
                path = f"partition={source}/{connect_name(topic, source, number * 1000, number * 1000 + 999)}"
                self.put(path, 64 * MIB, age)
                written.append((path, age))
        return written

    def flume_stream(self, pattern="dt=%Y%m%d", until=0, prefix="web1", every=30 * MINUTE):
        for age in beats(4 * DAY, every, until):
            self.put(f"{named(age, pattern)}/{prefix}.{millis(age + every)}", 100 * MIB, age)
        return self

    def judge(self):
        """Also holds that nothing but the table was taken for one."""
        [result] = self.warehouse.audit().tables
        assert not result.errors
        alarms = {}
        for finding in self.table.findings() if result.name == self.table.name else result.findings:
            if finding.severity != "info":
                alarms.setdefault(f"{finding.check}/{finding.reason}", []).append(finding)
        return Verdict(alarms, result.totals.files, result, printed(self.warehouse))


def connect_name(topic, source, first, last, ending="avro"):
    return f"{topic}+{source}+{first:010}+{last:010}.{ending}"
