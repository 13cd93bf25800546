"""Seeded chains of nightly tables, each built from the one before it. The expected incidents are model-labelled."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from tests.support.warehouse import HOUR, MIB, MINUTE

DATABASES = ("ods", "dwd", "dws", "ads")
OWNERS = ("etl", "analytics", "ingest", "finance")


@dataclass
class Chain:
    # Each table -> the one that it is built from. The source comes first, and has none.
    sources: dict

    @property
    def first(self):
        return next(iter(self.sources))

    @property
    def settings(self):
        return {name: {"depends_on": [source]} for name, source in self.sources.items() if source}


def add_chain(warehouse, random, length, hours_ago, stopped=True, on_timetable=False, days=None):
    """Its source runs each day, last `hours_ago`. If `stopped`, that last run never came, and nor did the others'.

    A job starts when its source is done. `on_timetable`, it starts at a set time by which the source is always done.
    """
    zone, days = warehouse.settings.zone, days or random.choice((12, 25, 45, 70))
    due = datetime.fromtimestamp(warehouse.now - hours_ago * HOUR, zone)
    runs = [due - timedelta(back) for back in range(days, 0 if stopped else -1, -1)]
    jitter = random.choice((5, 20, 45, 75)) * MINUTE
    sources, arrivals, latest = {}, {}, {}
    for position in range(length):
        # Names say nothing about the order.
        name = f"{random.choice(DATABASES)}.t{random.getrandbits(32):08x}"
        source = random.choice(list(sources)[-2:]) if position else None
        takes, noise = random.uniform(5, 45) * MINUTE, random.choice((0.05, 0.15, 0.3))
        if not source:
            arrivals[name], latest[name] = [run.timestamp() + random.uniform(0, jitter) for run in runs], jitter
        else:
            starts = [run.timestamp() + latest[source] for run in runs] if on_timetable else arrivals[source]
            arrivals[name] = [start + takes * random.uniform(1 - noise, 1 + noise) for start in starts]
            latest[name] = latest[source] + takes * (1 + noise)
        table, sources[name] = warehouse.table(name), source
        table.record.owner = random.choice(OWNERS)
        for run, arrival in zip(runs, arrivals[name], strict=True):
            table.load(f"dt={run - timedelta(1):%Y-%m-%d}", arrival, files=1, size=200 * MIB)
    return Chain(sources)


def add_chains(warehouse, random):
    """Two sound chains and a stopped one, and two tables that stopped in one hour and have nothing in common.

    Returns the stopped chain, and the names of those two.
    """
    for _ in range(2):
        add_chain(warehouse, random, random.randint(2, 7), random.uniform(11, 20), stopped=False, days=12)
    is_timed = random.random() < 0.15
    chain = add_chain(warehouse, random, random.randint(2, 7), random.uniform(11, 20), on_timetable=is_timed)
    hours_ago = random.uniform(6, 20)
    return chain, [add_chain(warehouse, random, 1, hours_ago + random.random()).first for _ in range(2)]
