"""A seeded warehouse as they really are: mostly batch tables, years of history, dead tables, and a few faults.

The expected verdicts are model-labelled.
"""

from dataclasses import dataclass, field
from random import Random
from zoneinfo import ZoneInfo

from tests.support.messy.faults import FAULTS
from tests.support.messy.jobs import Job
from tests.support.messy.kinds import DORMANT, KINDS
from tests.support.warehouse import DAY, Warehouse, at

ZONES = ("Asia/Shanghai", "UTC", "America/New_York", "Europe/Berlin", "Asia/Kolkata")
DATABASES = ("ods", "dwd", "dws", "ads", "tmp")
OWNERS = ("etl", "analytics", "ingest", "finance")


@dataclass
class Messy:
    warehouse: Warehouse
    zone: str
    # A table's name -> its MemoryTable, its kind or fault, and the (check, reason, severity) that a fault must show.
    tables: dict = field(default_factory=dict)
    kinds: dict = field(default_factory=dict)
    faults: dict = field(default_factory=dict)

    @property
    def dormant(self):
        return {name for name, kind in self.kinds.items() if kind in {each.__name__ for each in DORMANT}}


def build(seed, now=None, tables=300, makers=(*FAULTS, *KINDS, *DORMANT)):
    """Each of the makers at least once. Without `now`, the seed chooses a day of 2026 and an hour."""
    random = Random(seed)
    zone = random.choice(ZONES)
    now = now or at("2026-01-01") + random.randrange(365) * DAY + (seed * 7 % 24 + random.random()) * 3600
    messy = Messy(Warehouse(now, defaults={"timezone": zone}), zone)
    makers = [*makers, *random.choices([*KINDS, *DORMANT], k=max(tables - len(makers), 0))]
    settings = {}
    for number, make in enumerate(makers):
        name = f"{random.choice(DATABASES)}.{make.__name__}_{number}"
        job = Job(messy.warehouse, name, ZoneInfo(zone), Random(f"{seed} {number}"))
        if expected := make(job):
            messy.faults[name] = expected
        job.table.record.owner = random.choice(OWNERS)
        messy.tables[name], messy.kinds[name] = job.table, make.__name__
        if job.settings:
            settings[name] = job.settings
    messy.warehouse.configure(defaults={"timezone": zone}, tables=settings)
    return messy
