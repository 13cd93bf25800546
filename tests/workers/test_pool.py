"""Real worker processes. A busy machine can only make calls later and fewer, so no bound here depends on speed."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from itertools import accumulate
from time import monotonic

import pytest

from monitor.model.location import Location
from monitor.model.meter import Meter
from monitor.scan.tasks import read_times
from monitor.storage.access import Access
from monitor.storage.workers import server
from monitor.storage.workers.pool import Limits, Pool
from tests.lab import wait_for
from tests.workers import tasks


@pytest.fixture
def meter():
    return Meter()


@pytest.fixture
def new_pool(meter):
    def new(processes=2, in_flight=4, per_second=0, timeout=120, source=None):
        return stack.enter_context(
            closing(Pool(source or Access("native"), Limits(processes, in_flight, per_second, timeout), meter))
        )

    with ExitStack() as stack:
        yield new


@pytest.fixture
def place(hdfs):
    return Location.parse(hdfs.uri)


def from_many_tables(pool, place, tables, calls, seconds):
    with ThreadPoolExecutor(tables) as threads:
        batches = threads.map(lambda _: pool.map(tasks.timed, [(place, seconds)] * calls, None), range(tables))
        return [call for batch in batches for call in batch]


def test_calls_in_flight_are_limited_across_workers(new_pool, place):
    pool = new_pool(processes=2, in_flight=3)
    from_many_tables(pool, place, tables=6, calls=1, seconds=0.1)
    calls = from_many_tables(pool, place, tables=12, calls=2, seconds=0.1)
    changes = sorted([(call.start, 1) for call in calls] + [(call.end, -1) for call in calls])
    assert max(accumulate(change for _, change in changes)) == 3
    assert len({call.process for call in calls}) == 2


def test_the_rate_is_limited_across_workers(new_pool, place):
    pool = new_pool(per_second=100)
    from_many_tables(pool, place, tables=4, calls=1, seconds=0)
    began = monotonic()
    calls = from_many_tables(pool, place, tables=8, calls=25, seconds=0)
    burst = 10
    for number, start in enumerate(sorted(call.start for call in calls), start=1):
        assert number <= 100 * (start - began) + burst + 1
    assert len({call.process for call in calls}) == 2


def test_calls_held_up_by_a_stall_do_not_burst_when_it_ends(new_pool, place):
    pool = new_pool(processes=1, in_flight=1, per_second=100)
    pool.map(tasks.timed, [(place, 0)], None)
    with ThreadPoolExecutor(1) as aside:
        stall = aside.submit(pool.map, tasks.timed, [(place, 1.5)], None)
        calls = from_many_tables(pool, place, tables=8, calls=20, seconds=0)
    ended = stall.result()[0].end
    for number, start in enumerate(sorted(call.start for call in calls if call.start > ended), start=1):
        assert number <= 100 * (start - ended) + 21


def test_a_slow_namenode_is_given_fewer_calls(new_pool, place, hdfs):
    pool = new_pool(processes=1, per_second=500)
    pool.map(read_times, [(place, None)], None)
    [before] = pool.rates().values()
    hdfs.freeze()
    with ThreadPoolExecutor(1) as aside:
        answer = aside.submit(pool.map, read_times, [(place, None)], None)
        wait([answer], timeout=3)
        hdfs.thaw()
    assert isinstance(answer.result()[0], dict)
    assert pool.rates() == {hdfs.uri: before / 2}


def test_a_huge_table_uses_every_worker_and_lets_a_small_one_through(new_pool, place, meter):
    pool = new_pool()
    with ThreadPoolExecutor(1) as aside:
        huge = aside.submit(pool.map, tasks.timed, [(place, 0.005)] * 2000, None)
        wait_for(lambda: meter.totals("calls"), 60)
        [small] = pool.map(tasks.timed, [(place, 0)], None)
    assert len({call.process for call in huge.result()}) == 2
    assert sum(call.start > small.end for call in huge.result()) > 200


def test_results_keep_their_order_and_a_failure_costs_only_its_own(new_pool, place):
    arguments = [*range(1, 200), "refuse", 0, 200]
    *numbers, refused, broken, last = new_pool().map(tasks.echo, [(place, each) for each in arguments], None)
    assert [*numbers, last] == list(range(1, 201))
    assert str(refused) == "refused"
    assert str(broken).startswith("internal error: ZeroDivisionError")


def test_a_crashed_worker_is_replaced(new_pool, place, meter, tmp_path):
    pool = new_pool(processes=1)
    assert pool.map(tasks.echo, [(place._replace(path=str(tmp_path / "crashed")), "crash once")], None) == [
        "crash once"
    ]
    assert meter.totals("worker_restarts") == {"": 1}
    assert str(pool.map(tasks.echo, [(place, "crash")], None)[0]) == "the worker process died"
    assert pool.map(tasks.echo, [(place, 1)], None) == [1]


def test_slow_answers_do_not_add_up_to_a_missed_deadline(new_pool, place):
    pool = new_pool(processes=1, in_flight=1, timeout=5)
    wait_for(lambda: pool.retry_servers() or pool.map(tasks.echo, [(place, 1)], None) == [1], 120)
    assert {type(result) for result in pool.map(tasks.timed, [(place, 0.5)] * 11, None)} == {tasks.Call}


def test_a_silent_server_costs_a_scan_one_deadline(new_pool, place, hdfs):
    pool = new_pool(processes=1, timeout=3)
    hdfs.freeze()
    try:
        [hung] = pool.map(read_times, [(place, None)], None)
    finally:
        hdfs.thaw()
    assert str(hung) == "no answer within 3 s"
    assert str(pool.map(tasks.echo, [(place, 1)], None)[0]) == str(hung)
    wait_for(lambda: pool.retry_servers() or pool.map(tasks.echo, [(place, 1)], None) == [1], 120)


def test_an_item_that_hangs_costs_neither_its_batch_nor_a_long_neighbour_anything(new_pool, tmp_path):
    pool, place = (
        new_pool(processes=1, in_flight=2, timeout=3, source=tasks.EmptyStorage()),
        Location.parse(str(tmp_path)),
    )
    pool.map(tasks.echo, [(place, 1)], None)
    began = monotonic()
    with ThreadPoolExecutor(1) as aside:
        neighbour = aside.submit(pool.map, tasks.calling_for, [(place, 4)], None)
        first, hung, last = pool.map(tasks.echo, [(place, 1), (place, "hang"), (place, 3)], None)
    assert (first, last, "for this directory" in str(hung)) == (1, 3, True)
    assert neighbour.result()[0].start < began + 3  # It was not begun again.


def test_a_server_that_answers_only_probes_is_given_up(new_pool, tmp_path, monkeypatch):
    monkeypatch.setattr(server, "MAX_STALLS", 1)
    pool, place = (
        new_pool(processes=1, in_flight=1, timeout=1, source=tasks.EmptyStorage()),
        Location.parse(str(tmp_path)),
    )
    assert str(pool.map(tasks.echo, [(place, "hang"), (place, 1)], None)[1]) == "no answer within 1 s"
