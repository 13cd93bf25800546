"""Tables with habits of every sort, healthy and faulty. No weekday, hour or size is special to any of them."""

from datetime import datetime, timedelta

from tests.support.messy.faults import ABSENT, LATE
from tests.support.warehouse import DAY, HOUR, KIB, MIB, MINUTE, spell

QUIET = "stale-table", "stream-quiet", "warning"
SMALL = "load-size", "small-load", "warning"
ROLL = 20 * MINUTE


def _rest_days(job):
    first = job.random.randrange(7)
    return {(first + more) % 7 for more in range(job.random.choice((1, 2, 2)))}


def _stream(job, is_on, days=16, subtasks=lambda time: (0,), size=lambda time: 100 * MIB):
    """A Flink sink that finishes files at each roll at which `is_on(clock)`."""
    job.key, run = "dt=%Y-%m-%d/hr=%H", job.warehouse.new_id()
    job.create()
    for number, time in enumerate(range(int(job.now - days * DAY), int(job.now), ROLL)):
        if is_on(datetime.fromtimestamp(time, job.zone)):
            partition = spell(time, job.key, job.zone)
            for subtask in subtasks(time):
                job.table.write(f"{partition}/part-{run}-{subtask}-{number}", size(time), time)
            job.table.register(partition)


def _steady(job, days=30):
    job.noise, job.weekend = job.random.uniform(0.01, 0.06), 1
    return job.settled_runs(days)


def _keyed(job, key, times, name):
    job.key = f"{key}="
    job.create()
    for number, time in enumerate(times):
        job.load(f"{key}={name(number, datetime.fromtimestamp(time, job.zone))}", time)


def _times(runs):
    return [time for _, time in runs]


def _hourly(job, until, jitter=0):
    job.key = "dt=%Y-%m-%d/hr=%H"
    job.create()
    for back in range(job.random.choice((80, 240)), 0, -1):
        start = datetime.fromtimestamp(job.now - back * HOUR, job.zone).replace(minute=0, second=0)
        if (time := start.timestamp() + HOUR + 5 * MINUTE + job.random.uniform(0, jitter)) < until:
            job.load(start.strftime(job.key), time, job.volume(start.date()), files=1)


def _twice_daily(job, until):
    job.create()
    job.names, apart = "spark", job.random.uniform(7, 12) * HOUR
    for date, time in job.runs(25):
        for each in time, time + apart:
            if each < until:
                job.load(job.partition(date, 0), each, job.size)


def _wandering_week(job, ended):
    runs = job.runs(180, lambda date: (job.today - date).days % 7 == ended % 7, ended)
    shifts = [timedelta(job.random.choice((-1, 0, 0, 0, 1))) for _ in runs]
    moved = [(date + shift, time + shift.total_seconds()) for (date, time), shift in zip(runs, shifts, strict=True)]
    job.nightly([(date, time) for date, time in moved if time < job.now])


def _month_appends(job, ended):
    job.key, job.names = "month=%Y-%m", "spark"
    job.nightly(job.runs(100, ended=ended))


def _tenants(job, runs, lacks_largest):
    job.create("tenant")
    for at, (date, time) in enumerate(runs):
        if not (lacks_largest and at == len(runs) - 1):
            job.load(f"{job.partition(date)}/tenant=big", time, job.size, files=1)
        for tenant in range(8):
            if job.random.random() < 0.7:
                job.load(f"{job.partition(date)}/tenant={tenant}", time, job.size / 5, files=1)


def thin_stream(job):
    share, hours = job.random.uniform(0.3, 0.9), {}
    _stream(job, lambda clock: hours.setdefault((clock.date(), clock.hour), job.random.random() < share))


def days_with_rows(job):
    share = job.random.uniform(0.3, 0.7)
    job.nightly(job.runs(70, lambda date: job.random.random() < share))


def by_hand(job):
    days, back = set(), job.random.randint(0, 12)
    while back < 120:
        length = job.random.choice((1, 1, 2, 3, 4))
        days.update(range(back, back + length))
        back += length + job.random.randint(3, 20)
    runs = job.runs(120, lambda date: (job.today - date).days in days)
    job.nightly([(date, min(time + job.random.uniform(0, 8) * HOUR, job.now - MINUTE)) for date, time in runs])


def with_holidays(job):
    rest, holidays = _rest_days(job), {job.today - timedelta(back) for back in (0, 1, job.random.randint(3, 6))}
    job.settings = {"holidays": [str(date) for date in sorted(holidays)], "ready_by": "13:00"}
    job.nightly(job.runs(40, lambda date: (day := date - timedelta(1)).weekday() not in rest and day not in holidays))


def new_writer(job):
    runs, since = _steady(job), job.random.randint(1, 5)
    job.names = "hive"
    job.nightly(runs[:-since])
    job.names, job.size = "spark", job.size / job.random.uniform(3, 12)
    job.files = 1
    job.nightly(runs[-since:])


def overwrite_running(job):
    runs = job.settled_runs()
    job.nightly(runs[:-1])
    for age in 40 * MINUTE, 2 * MINUTE:
        job.table.write(f"{job.partition(runs[-1][0])}/_temporary/0/part-{age}", MIB, job.now - age)


def old_twin(job):
    job.nightly(job.runs(15))
    job.name, job.table = job.name + job.random.choice(("_old", "_bak")), None
    job.nightly(job.runs(15, ended=job.random.randint(3, 20)))


def deprecated(job):
    job.create(parameters=job.random.choice(({"deprecated": "true"}, {"comment": "DEPRECATED: use the new table"})))
    job.nightly(job.runs(ended=job.random.randint(3, 20)))


def quarters(job):
    runs = job.runs(900, lambda date: date.day == 3 and date.month % 3 == 1)
    _keyed(job, "quarter", _times(runs), lambda _, clock: f"{clock.year}Q{clock.month // 3 + 1}")


def weeks(job):
    weekday, pattern = job.random.randrange(7), job.random.choice(("%G-W%V", "%G%V", "FY%yW%W"))
    runs = job.runs(200, lambda date: date.weekday() == weekday)
    _keyed(job, "week", _times(runs), lambda _, clock: clock.strftime(pattern))


def batch_ids(job):
    rest = _rest_days(job)
    _keyed(job, "batch_id", _times(job.runs(30, lambda date: date.weekday() not in rest)), lambda number, _: number)


def heavy_tailed(job):
    runs = [(date, time + min(job.random.lognormvariate(7, 1), 5 * HOUR)) for date, time in job.runs(45)]
    job.nightly([(date, time) for date, time in runs if time < job.now])


def opening_hours(job):
    rest, opens = _rest_days(job), job.random.randint(5, 11)
    _stream(job, lambda clock: clock.weekday() not in rest and opens <= clock.hour < opens + 9)


def quiet_rest_days(job):
    rest = _rest_days(job)
    job.noise, job.weekend, job.files = 0.04, 1, 1
    job.create()
    for date, time in job.runs(30):
        job.load(job.partition(date), time, job.volume(date) * (0.03 if date.weekday() in rest else 1))


def sales(job):
    job.noise, job.weekend = 0.05, 1
    job.create()
    for date, time in job.runs(60):
        job.load(job.partition(date), time, job.volume(date) * job.random.choices((1, 3, 5), (10, 1, 1))[0])


def swings_a_hundredfold(job):
    job.create()
    for date, time in job.runs(45):
        job.load(job.partition(date), time, job.size * 100 ** job.random.random())


def changed_for_good(job):
    runs, since = _steady(job, 40), job.random.randint(4, 20)
    job.nightly(runs[:-since])
    job.size, job.files = job.size * job.random.choice((0.3, 10)), 1
    job.nightly([(date, time + 5 * HOUR) for date, time in runs[-since:]])


def parallelism_halved(job):
    def subtasks(time):
        return range(4 if time < job.now - 5 * HOUR else 2)

    _stream(job, lambda _: True, 3, subtasks, lambda time: 400 * MIB // len(subtasks(time)))


def tenants_come_and_go(job):
    _tenants(job, job.settled_runs(20), lacks_largest=False)


def reruns_and_late_rows(job):
    job.create()
    for date, time in job.runs(30):
        rerun = time + job.random.uniform(0.2, 3) * DAY
        time = rerun if job.random.random() < 0.1 and rerun < job.now - 2 * DAY else time
        job.load(job.partition(date), time, job.volume(date))
        if (late := time + job.random.uniform(0.1, 2) * DAY) < job.now and job.random.random() < 0.4:
            job.load(job.partition(date), late, job.size / 200, files=1, copy="_copy_1")


def cold_tier(job):
    for partition in job.nightly(job.runs(30))[:-10]:
        cold = f"/cold/{job.name}/{partition}"
        job.table.storage.mkdir(f"/cold/{job.name}", job.now - DAY)
        job.table.rename(partition, cold, job.now - DAY)
        job.table.register(partition, f"hdfs://sim{cold}")


def shared_location(job):
    partitions, first = job.nightly(), job.table
    twin = job.warehouse.table(f"{job.name}_alias", [key.name for key in first.record.partitionKeys], root=first.root)
    for partition in partitions:
        twin.register(partition)


def swapped_in(job):
    job.nightly()
    job.table.rename(job.table.root, f"{job.table.root}_new", job.now - HOUR)
    job.table.rename(f"{job.table.root}_new", job.table.root, job.now - HOUR)


def jittery_hours(job):
    job.weekend = 1
    _hourly(job, job.now, 50 * MINUTE)


def twice_daily(job):
    _twice_daily(job, job.now)


def wandering_week(job):
    _wandering_week(job, job.random.randint(0, 6))


def month_appends(job):
    _month_appends(job, 0)


def small_leak(job):
    runs = job.settled_runs()
    job.nightly(runs)
    value = job.random.choice(("__HIVE_DEFAULT_PARTITION__", datetime(1970, 1, 1).strftime(job.key).partition("=")[2]))
    job.load(f"{job.key.partition('=')[0]}={value}", runs[-1][1], 4 * KIB, files=1)
    return "default-partition", "has-data", "warning"


def resting_stream_stopped(job):
    stop = job.now - 2 * HOUR
    working = {datetime.fromtimestamp(time, job.zone).weekday() for time in (stop - HOUR, job.now + HOUR)}
    rest = _rest_days(job) - working
    _stream(job, lambda clock: clock.weekday() not in rest and clock.timestamp() < stop)
    return QUIET


def did_not_wake(job):
    opens = datetime.fromtimestamp(job.now - 2 * HOUR, job.zone).hour
    _stream(job, lambda clock: (clock.hour - opens) % 24 < 9 and clock.timestamp() < job.now - 4 * HOUR)
    return QUIET


def jittery_hours_stopped(job):
    job.weekend = 1
    _hourly(job, job.now - 4.5 * HOUR, 50 * MINUTE)
    return LATE


def twice_daily_stopped(job):
    _twice_daily(job, job.now - 25 * HOUR)
    return LATE


def wandering_week_stopped(job):
    _wandering_week(job, 15)
    return LATE


def month_appends_stopped(job):
    _month_appends(job, 3)
    return LATE


def batch_ids_stopped(job):
    _keyed(job, "run", _times(job.runs(20, ended=3)), lambda *_: job.warehouse.new_id())
    return LATE


def _last_load_of(job, share):
    *runs, (date, time) = _steady(job)
    job.nightly(runs)
    job.load(job.partition(date), time, job.size * share)


def half_a_load(job):
    _last_load_of(job, 0.5)
    return SMALL


def eight_loads(job):
    _last_load_of(job, 8)
    return "load-size", "large-load", "warning"


def under_its_own_ratio(job):
    *runs, (date, time) = job.settled_runs(30)
    job.noise, job.weekend, job.settings = 0.4, 1, {"min_load_ratio": job.random.uniform(0.75, 0.99)}
    job.nightly(runs)
    job.load(job.partition(date), time, job.size / 2)
    return SMALL


def largest_tenant_absent(job):
    _tenants(job, job.settled_runs(20), lacks_largest=True)
    return ABSENT


def silent_subtasks(job):
    _stream(job, lambda _: True, 3, lambda time: range(4) if time < job.now - 5 * HOUR else (0, 3))
    return "load-size", "silent-subtasks", "warning"


def frozen_source(job):
    runs = job.settled_runs()
    job.create()
    for at, (date, time) in enumerate(runs):
        job.load(job.partition(date), time, job.size * 1.003 ** min(at, len(runs) - 4))
    return "load-size", "frozen-source", "warning"


HEALTHY = (
    thin_stream,
    days_with_rows,
    by_hand,
    with_holidays,
    new_writer,
    overwrite_running,
    old_twin,
    deprecated,
    quarters,
    weeks,
    batch_ids,
    heavy_tailed,
    opening_hours,
    quiet_rest_days,
    sales,
    swings_a_hundredfold,
    changed_for_good,
    parallelism_halved,
    tenants_come_and_go,
    reruns_and_late_rows,
    cold_tier,
    shared_location,
    swapped_in,
    jittery_hours,
    twice_daily,
    wandering_week,
    month_appends,
)
FAULTY = (
    small_leak,
    resting_stream_stopped,
    did_not_wake,
    jittery_hours_stopped,
    twice_daily_stopped,
    wandering_week_stopped,
    month_appends_stopped,
    batch_ids_stopped,
    half_a_load,
    eight_loads,
    under_its_own_ratio,
    largest_tenant_absent,
    silent_subtasks,
    frozen_source,
)
