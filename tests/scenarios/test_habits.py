"""Every kind of habit, with random schedules, rest days, zones and sizes, judged at several times of the week."""

from datetime import UTC, datetime
from random import Random
from zoneinfo import ZoneInfo

import pytest

from monitor.audit.known import pages
from tests.support import messy
from tests.support.messy import habits
from tests.support.warehouse import DAY, HOUR, MIB, MINUTE, Warehouse, at

MAKERS = tuple(dict.fromkeys((*habits.HEALTHY, *habits.FAULTY, *messy.FAULTS, *messy.KINDS, *messy.DORMANT)))
CHECKS = {"stale-table", "partition-gap", "load-size"}


@pytest.mark.parametrize(("seeds", "moments"), [(2, 2), pytest.param(10, 5, marks=pytest.mark.clusters)])
def test_no_false_page_few_false_warnings_and_no_miss(seeds, moments):
    healthy, noisy = 0, {}
    for seed in range(seeds):
        for moment in range(moments):
            now = at("2026-01-05") + seed * 37 * DAY + moment * 7 * DAY / moments + Random(seed).uniform(0, DAY)
            site = messy.build(seed, now, tables=0, makers=MAKERS)
            for table in site.warehouse.audit().tables:
                alarms = {each[:3] for each in table.findings if each.severity != "info"}
                assert table.status == "ok"
                assert (table.stage == "dormant") == (table.name in site.dormant), (seed, moment, table.name)
                if table.name in site.faults:
                    assert site.faults[table.name] in alarms, (seed, moment, table.name)
                    continue
                assert not any(map(pages, table.findings)), (seed, moment, table.name)
                healthy += 1
                if alarms:
                    noisy[seed, moment, table.name] = alarms
    print(f"{len(noisy)} of {healthy} healthy tables were warned about: {noisy}")
    assert len(noisy) < 0.02 * healthy, noisy


def random_history(random):
    """A key's pattern, the writes as (period, time, bytes, whether a stream wrote it), and some later moments."""
    rest = set(random.sample(range(7), random.choice((0, 1, 2, 6))))
    days, skips, noise = random.choice((4, 9, 16, 30)), random.choice((0, 0, 0.05, 0.4)), random.choice((0.02, 0.4))
    hours = random.choice((None, None, range(24), range(8, 17)))
    lag = random.uniform(0, 9) * HOUR if hours is None else 5 * MINUTE
    is_stream, writes = hours is not None and random.random() < 0.5, []
    for day in range(days if hours is None else min(days, 16)):
        for hour in hours or [0]:
            if day % 7 not in rest and random.random() >= skips:
                start = day * DAY + hour * HOUR
                time = start + (0 if is_stream else HOUR if hours else DAY) + lag + random.uniform(0, 20 * MINUTE)
                writes.append([start, time, 100 * MIB * random.uniform(1 - noise, 1 + noise), is_stream])
    if writes:
        writes[-1][2] *= random.choice((1, 0.5, 0.05, 8))
    last = writes[-1][1] if writes else 0
    return "dt=%Y-%m-%d/hr=%H" if hours else "dt=%Y-%m-%d", writes, [last + each * HOUR for each in (1.5, 7, 30, 80)]


def verdicts(history, first_day, zone, scale):
    pattern, writes, moments = history
    origin, warehouse = at(first_day, ZoneInfo(zone)), Warehouse(defaults={"timezone": zone})
    table, job = warehouse.table(keys=[level.partition("=")[0] for level in pattern.split("/")]), warehouse.new_id()
    for number, (start, time, size, is_stream) in enumerate(writes):
        partition = datetime.fromtimestamp(at(first_day) + start, UTC).strftime(pattern)
        name = f"part-{job}-0-{number}" if is_stream else "000000_0"
        table.write(f"{partition}/{name}", int(size * scale), origin + time)
        table.register(partition)
    found = (table.findings(now=origin + moment) for moment in moments)
    return [[each[:3] for each in findings if each.check in CHECKS] for findings in found]


@pytest.mark.parametrize("seed", range(40))
def test_another_weekday_zone_or_scale_changes_no_verdict(seed):
    random = Random(seed)
    history = random_history(random)
    expected = verdicts(history, "2026-05-04", "UTC", 1)
    for _ in range(2):
        first_day, zone = f"2026-06-{random.randint(1, 28):02}", random.choice((*messy.ZONES, "Asia/Kathmandu"))
        assert verdicts(history, first_day, zone, 10 ** random.uniform(-3, 3)) == expected
