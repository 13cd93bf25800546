from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.flink import options as flink

KEYS = [value for name, value in vars(flink).items() if name.isupper() and isinstance(value, str)]


@pytest.mark.parametrize(
    ("text", "seconds"), [("1 h", 3600), ("5MIN", 300), ("1500", 1.5), ("2d", 172800), ("PT1H", 3600)]
)
def test_durations(text, seconds):
    assert flink.parse_options({flink.DELAY: text}).delay == seconds


@pytest.mark.parametrize(
    ("key", "text"),
    [(flink.DELAY, text) for text in ("1.5h", "1h30m", "1 mins", "1w", "-1s", "")]
    + [(flink.ROLL_SIZE, text) for text in ("1MiB", "1.5g")],
)
def test_what_flink_rejects(key, text):
    assert [rejected.key for rejected in flink.parse_options({key: text}).rejected] == [key]


@pytest.mark.parametrize(
    ("pattern", "formatter", "values", "expected"),
    [
        (None, None, ("2024-05-01", "07"), "2024-05-01 00:00"),
        ("$dt $hr:00:00", None, ("2024-5-1", "7"), "2024-05-01 07:00"),
        ("$dt $hr:00:00", None, ("2024-05-01", "24"), "2024-05-02 00:00"),
        ("$dt $hr", None, ("2024-05-01", "07"), None),
        ("$dt $hr:00", None, ("2024-05-01", "07"), None),
        (None, None, ("20240501", "07"), None),
        (None, None, ("__HIVE_DEFAULT_PARTITION__", "07"), None),
        ("$dt$hr", "yyyyMMddHH", ("20240501", "07"), "2024-05-01 07:00"),
        ("$dt $hr", "yyyy-MM-dd hh", ("2024-05-01", "07"), "2024-05-01 00:00"),
        ("${dt}T$hr", "yyyy-MM-dd'T'HH", ("2024-05-01", "07"), None),
        ("$dtT$hr", "yyyy-MM-dd'T'HH", ("2024-05-01", "07"), "2024-05-01 07:00"),
        (None, "yyyy-MM", ("2024-05", "07"), None),
    ],
)
def test_the_extractor_reads_or_throws_as_flinks_does(pattern, formatter, values, expected):
    given_options = {key: value for key, value in ((flink.PATTERN, pattern), (flink.FORMATTER, formatter)) if value}
    extractor = flink.parse_options(given_options).extractor
    assert extractor.parse(extractor.text(("dt", "hr"), values)) == (expected and datetime.fromisoformat(expected))


@given(
    st.dictionaries(st.sampled_from(KEYS), st.text() | st.text("yMdHms'[]-: +0123456789GT")), st.text("0123456789-: ")
)
def test_any_options_are_read_or_rejected_by_name(options, value):
    parsed = flink.parse_options(options)
    assert all(options[rejected.key] == rejected.value for rejected in parsed.rejected)
    if parsed.extractor and parsed.extractor.parse(value):
        assert any(character.isdigit() for character in value)
