"""Flink's streaming sink on the simulated clock, with switches for its faults."""

from datetime import UTC

from monitor.flink import options as flink
from tests.support.warehouse import HOUR, MIB, MINUTE, spell

DAILY, HOURLY = "dt=%Y-%m-%d", "dt=%Y-%m-%d/hr=%H"
BOTH_POLICIES = {flink.POLICY: "metastore,success-file"}
PARTITION_TIME = BOTH_POLICIES | {flink.TRIGGER: "partition-time", flink.DELAY: "1 h", flink.PATTERN: "$dt $hr:00:00"}


class Sink:
    """Files roll and partitions commit at each checkpoint. It behaves as told, and never reads the table's options."""

    def __init__(
        self, table, start, pattern=HOURLY, zone=UTC, parallelism=1, checkpoint=5 * MINUTE, size=100 * MIB, delay=None
    ):
        """With a `delay` it commits by process time, and without, by partition time and an hour."""
        self.table, self.clock, self.pattern, self.zone = table, start, pattern, zone
        self.parallelism, self.checkpoint, self.size, self.delay = parallelism, checkpoint, size, delay
        self.checkpoints_work = self.registers = self.marks = True
        self.watermark_lag, self.watermark_stop = 0, float("inf")
        # The event times of the rows that arrive at a given time.
        self.traffic = lambda time: [time]
        self._due = {}
        self.restart()

    def restart(self):
        """Without state: open files are abandoned."""
        self._run, self._counter, self._open = self.table.warehouse.new_id(), 0, {}

    def run(self, until):
        while self.clock + self.checkpoint <= until:
            self._begin_files()
            self.clock += self.checkpoint
            if self.checkpoints_work:
                self._finish_files()
                self._commit()
        self._begin_files()
        self.table.warehouse.now = until
        return self

    def _begin_files(self):
        for event_time in self.traffic(self.clock):
            partition = spell(event_time, self.pattern, self.zone)
            if partition not in self._open:
                self._counter += 1
                names = [f"part-{self._run}-{subtask}-{self._counter}" for subtask in range(self.parallelism)]
                self._open[partition] = event_time, names
                for name in names:
                    self.table.write(self._unfinished(partition, name), 0, self.clock)

    def _finish_files(self):
        for partition, (event_time, names) in self._open.items():
            for name in names:
                self.table.storage.grow(self.table.path(self._unfinished(partition, name)), self.size, self.clock)
                self.table.rename(self._unfinished(partition, name), f"{partition}/{name}", self.clock)
            due = event_time // HOUR * HOUR + HOUR if self.delay is None else self.clock + self.delay
            self._due.setdefault(partition, due)
        self._open = {}

    def _commit(self):
        progress = min(self.clock - self.watermark_lag, self.watermark_stop) if self.delay is None else self.clock
        for partition in [partition for partition, due in self._due.items() if progress > due or self.delay == 0]:
            del self._due[partition]
            if self.marks:
                self.table.write(f"{partition}/_SUCCESS", 0, self.clock)
            if self.registers:
                self.table.register(partition)

    def _unfinished(self, partition, name):
        return f"{partition}/.{name}.inprogress.{self._run}"


def hourly_stream(warehouse, hours=30, name="ods.orders", parameters=PARTITION_TIME, **behaviour):
    """A job that began so many hours ago and has not run yet."""
    table = warehouse.table(name, ("dt", "hr"), parameters)
    return table, Sink(table, warehouse.now - hours * HOUR, **behaviour)
