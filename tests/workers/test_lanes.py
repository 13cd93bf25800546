import threading
from functools import partial

import pytest

from monitor.storage.workers.lanes import Lanes


def order_of(requests):
    """The order in which one lane serves requests that all arrive while it is busy. Each has so many batches."""
    lanes, begun, release, served = Lanes(1), threading.Event(), threading.Event(), []
    lanes.submit([(1, lambda _: begun.set() or release.wait(60))])
    begun.wait(60)
    futures = []
    for name, size in requests.items():
        futures += lanes.submit([(1000, partial(lambda name, _: served.append(name), name))] * size)
    assert lanes.waiting == 1000 * sum(requests.values())
    release.set()
    for future in futures:
        future.result()
    assert lanes.waiting == 0
    lanes.close()
    return "".join(served)


def test_small_requests_go_first_and_then_the_smaller_of_the_big():
    assert order_of({"B": 9, "M": 2, "s": 1, "t": 1}) == "stMM" + "B" * 9


def test_small_requests_cannot_starve_a_big_one():
    assert order_of({"B": 2} | dict.fromkeys("abcdefg", 1)) == "abBcdeBfg"


def test_batches_in_flight_never_share_a_lane():
    lanes, together = Lanes(3), threading.Barrier(3)
    futures = lanes.submit([(1, lambda lane: (together.wait(60), lane)[1])] * 3)
    assert sorted(future.result() for future in futures) == [0, 1, 2]
    lanes.close()


def test_a_batch_that_fails_gives_its_lane_back():
    lanes = Lanes(1)
    failed, served = lanes.submit([(1, lambda _: 1 / 0), (1, lambda lane: [lane])])
    with pytest.raises(ZeroDivisionError):
        failed.result()
    assert served.result() == [0]
    lanes.close()
