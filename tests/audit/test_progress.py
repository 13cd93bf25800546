import logging

import pytest

from monitor.audit import progress as module
from monitor.audit.progress import Progress, logging_progress
from monitor.model.meter import Meter
from tests.lab import wait_for

SERVER = "hdfs://sim"


class Backlog:
    def __init__(self, items, rate):
        self.waiting, self.rates = lambda: items, lambda: {SERVER: rate} if rate else {}


def line_after(seconds, calls, waiting=30_000, rate=500, tables=(0, 1)):
    meter, now = Meter(), [0]
    meter.add("calls", SERVER, 777)
    progress = Progress("Scanning", meter, Backlog(waiting, rate), 500, lambda: now[0])
    progress.note(*tables)
    meter.add("calls", SERVER, calls)
    meter.add("calls", "metastore", 9999)
    now[0] = seconds
    return progress.line()


def test_a_scan_at_the_limit_says_so_with_the_time_left():
    assert line_after(10, 5000) == (
        "Scanning: 0 of 1 table, 5,000 calls, about 1 min left; "
        "the limit of 500 calls a second sets the pace (--calls-per-second)"
    )


@pytest.mark.parametrize("options", [{"calls": 1000}, {"calls": 5000, "rate": 0}])
def test_the_limit_is_not_blamed_unless_it_is_reached(options):
    assert line_after(10, **options).endswith(" left")


def test_a_rate_that_was_lowered_is_put_down_to_the_server():
    assert line_after(10, 500, rate=50).endswith("slowed to 50 calls a second, because the server is slow")


def test_tables_that_have_not_begun_count_like_the_others():
    assert "about 3 min left" in line_after(20, 10_000, waiting=0, tables=(36, 1000))


def test_nothing_is_promised_at_the_start():
    assert line_after(0, 0, tables=(0, 0)) == "Scanning: 0 calls"


def test_a_long_scan_logs_its_progress_and_a_short_one_does_not(monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    with logging_progress(lambda: "short"):
        pass
    monkeypatch.setattr(module, "LOG_SECONDS", 0.01)
    with logging_progress(lambda: "long"):
        wait_for(lambda: caplog.messages)
    assert set(caplog.messages) == {"long"}
