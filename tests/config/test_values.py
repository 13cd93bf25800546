from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.config.loader import load
from monitor.config.values import parse_address, parse_duration, parse_metastore_uri, parse_size, parse_zone
from monitor.model.errors import UsageError

MIB = 1 << 20


@pytest.mark.parametrize(
    ("parse", "text", "value"),
    [
        (parse_size, "20MB", 20 * MIB),
        (parse_size, "128 mb", 128 * MIB),
        (parse_size, "1.5 GiB", 1536 * MIB),
        (parse_size, "64m", 64 * MIB),
        (parse_size, "134217728", 128 * MIB),
        (parse_size, "20\N{NO-BREAK SPACE}MB", 20 * MIB),
        (parse_duration, "1.5h", 5400),
        (parse_duration, "30 min", 1800),
        (parse_duration, "1h30m", 5400),
        (parse_duration, "2 Days", 172800),
        (parse_duration, "0", 0),
        (parse_zone, "asia/shanghai", ZoneInfo("Asia/Shanghai")),
        (parse_address, ":9000", ("0.0.0.0", 9000)),
        (parse_address, "[::1]:9000", ("::1", 9000)),
        (parse_metastore_uri, " hms-1 ", "thrift://hms-1:9083"),
        (parse_metastore_uri, "thrift://hms-1:9084/", "thrift://hms-1:9084"),
    ],
)
def test_values_as_people_type_them(parse, text, value):
    assert parse(text) == value


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (parse_size, "20", "needs a unit"),
        (parse_size, "1,5 GB", "not a size"),
        (parse_size, "-1MB", "not a size"),
        (parse_size, "9" * 400 + "GB", "over the limit"),
        (parse_duration, "300", "needs a unit"),
        (parse_duration, "1 month", "not a duration"),
        (parse_duration, "99999d", "over the limit"),
        (parse_zone, "Asia/Shangai", "did you mean 'Asia/Shanghai'"),
        (parse_zone, "UTC+8", "write it like Asia/Shanghai"),
        (parse_zone, "../etc/passwd", "not a time zone"),
        (parse_address, "localhost", "not HOST:PORT"),
        (parse_metastore_uri, "jdbc:hive2://host:10000", "that is HiveServer2"),
    ],
)
def test_an_ambiguous_or_wrong_value_names_its_cause(parse, text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(text)


@given(st.integers(1, 10**6), st.sampled_from(["", " "]), st.sampled_from([str.lower, str.upper, str.title]))
def test_spacing_and_case_do_not_matter(number, space, case):
    assert parse_size(f"{number}{space}{case('mib')}") == number * MIB
    assert parse_duration(f"{number}{space}{case('min')}") == number * 60


@pytest.mark.parametrize("parse", [parse_size, parse_duration, parse_address, parse_metastore_uri, parse_zone])
@given(text=st.text() | st.text("0123456789.:[] kmgbhdin"))
def test_any_text_is_read_or_quoted_in_the_error(parse, text):
    try:
        assert parse(text) is not None
    except ValueError as error:
        assert repr(text) in str(error)


@pytest.mark.parametrize("text", ["6M", "6 M", "1.5M", "1d6M"])
def test_a_capital_m_is_ambiguous(text):
    with pytest.raises(ValueError, match=r"months or minutes; write \d+d or [\d.]+ min"):
        parse_duration(text)


@pytest.mark.parametrize(
    ("section", "name", "floor"),
    [
        *(("defaults", name, "24 h") for name in ("retention", "dormant_after")),
        *(("defaults", name, "1 h") for name in ("leftover_after", "lake_orphan_after")),
        ("usage", "scratch_after", "24 h"),
    ],
)
def test_a_setting_that_leads_to_removals_has_a_floor(section, name, floor, tmp_path):
    (file := tmp_path / "monitor.yml").write_text(f"{section}: {{{name}: {floor}}}")
    load(file)
    file.write_text(f"{section}: {{{name}: 6m}}")
    with pytest.raises(UsageError, match=f"{name}.*6 min is too short.*write {floor} or more"):
        load(file)
