import pytest

from monitor.storage.workers.throttle import Throttle


def test_calls_are_spaced_and_idle_time_earns_no_credit():
    throttle = Throttle(100)
    assert [throttle.reserve(10, now=5.0) for _ in range(3)] == pytest.approx([0, 0.1, 0.2])
    assert [throttle.reserve(10, now=500.0) for _ in range(2)] == pytest.approx([0, 0.1])


def test_a_fail_over_is_soon_forgotten_and_a_low_limit_does_not_crawl():
    usual, low = Throttle(500), Throttle(20)
    for throttle in usual, low:
        for seconds in [20] * 8 + [0.001] * 6:
            throttle.observe(calls=1, seconds=seconds)
    assert usual.rate >= 30
    assert low.rate == 10


def test_zero_is_no_limit():
    throttle = Throttle(0)
    assert [throttle.reserve(10**6, now=0.0) for _ in range(2)] == [0, 0]


def test_the_rate_falls_while_the_server_is_slow_and_then_recovers():
    throttle = Throttle(500)
    throttle.observe(calls=50, seconds=0.5)
    assert throttle.rate == 500
    throttle.observe(calls=1, seconds=2)
    assert throttle.rate == 250
    for _ in range(20):
        throttle.observe(calls=1, seconds=2)
    assert (throttle.rate, throttle.batch_size) == (10, 1)
    rates = [throttle.observe(calls=1, seconds=0.001) or throttle.rate for _ in range(100)]
    assert rates == sorted(rates)
    assert rates[20] < 250 < rates[-1] == 500
