from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.model.partition_time import period_of
from monitor.model.partitions import values_of

HIVE_ESCAPES = "\"#%'*/:=?[\\]^{\x7f" + "".join(map(chr, range(32)))
SPELLINGS = {
    "dt=%Y-%m-%d": "day",
    "dt=%Y%m%d": "day",
    "region=emea/ds=%Y-%m-%d/shop_id=2026": "day",
    "year=%Y/month=%m/day=%d": "day",
    "%Y/%m/%d": "day",
    "dt=%Y%m%d/hr=%H": "hour",
    "dt=%Y%m%d%H": "hour",
    "%Y-%m-%d--%H": "hour",
    "y=%Y/m=%-m/d=%-d/h=%-H": "hour",
    "dt=%Y-%m-%d/hour=%H/minute=%M": "minute",
    "ts=%Y-%m-%d %H%%3A%M%%3A00": "minute",
    "month=%Y%m": "month",
}


@given(st.text(min_size=1), st.sampled_from([HIVE_ESCAPES, HIVE_ESCAPES + "}"]))
def test_hives_and_flinks_escapes_decode_to_the_value(value, escapes):
    escaped = "".join(f"%{ord(character):02X}" if character in escapes else character for character in value)
    assert values_of(f"Tag={escaped}") == (("tag", value),)


@given(st.datetimes(datetime(1971, 1, 1), datetime(2199, 1, 1)), st.sampled_from(sorted(SPELLINGS)))
def test_a_moment_lies_in_the_period_that_spells_it(moment, spelling):
    period = period_of(moment.strftime(spelling))
    seconds = (period.end - period.start).total_seconds()
    assert period.start <= moment < period.end
    assert {60: "minute", 3600: "hour", 86400: "day"}.get(seconds, "month") == SPELLINGS[spelling]


@pytest.mark.parametrize(
    "path", ["", "dt=2026-02-30", "dt=latest", "id=20260501", "shop=2026", "hr=07", "dt=9999-12-31"]
)
def test_values_that_are_no_time(path):
    assert period_of(path) is None


@given(st.text() | st.text("0123456789-/=%dthr"))
def test_any_path_has_a_forward_period_or_none(path):
    period = period_of(path)
    assert period is None or period.start < period.end
