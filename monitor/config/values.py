"""Setting types that accept values as people type them."""

import re
from datetime import datetime, time
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from monitor.config.holidays import parse_holiday
from monitor.config.spelling import suggestion
from monitor.model.text import DAY, HOUR, MINUTE, duration

_NUMBER = r"\d+(?:\.\d+)?|\.\d+"
_SIZE = re.compile(rf"({_NUMBER})\s*(?:([kmgtp])(?:i?b)?|(b|bytes?))?")
_DURATION_PART = re.compile(rf"({_NUMBER})\s*([a-z]+)\s*")
_SECONDS = {
    unit: seconds
    for units, seconds in (
        ("ms", 0.001),
        ("s sec secs second seconds", 1),
        ("m min mins minute minutes", MINUTE),
        ("h hr hrs hour hours", HOUR),
        ("d day days", DAY),
        ("w week weeks", 7 * DAY),
    )
    for unit in units.split()
}
LARGEST_SIZE = 1 << 60
LONGEST_DURATION = 3650 * DAY
# Labels that the monitor or Prometheus already sets.
RESERVED_LABELS = frozenset(
    {"database", "table", "format", "flink_job", "check", "reason", "severity", "partition"}
    | {"job", "instance", "alertname", "route"}
)


def parse_size(value: object) -> int:
    """Units are powers of 1,024 however they are spelled, as in Hadoop and Flink."""
    match = _SIZE.fullmatch(str(value).strip().lower())
    if not match:
        raise ValueError(f"{value!r} is not a size; write it like 20MB or 1.5 GiB")
    number, prefix = float(match[1]), match[2]
    if not prefix and not match[3] and number < 1024:
        raise ValueError(f"{value!r} needs a unit, like {match[1]}MB")
    size = number * 1024 ** ("kmgtp".index(prefix) + 1 if prefix else 0)
    if size > LARGEST_SIZE:
        raise ValueError(f"{value!r} is over the limit of 1,024 PB")
    return int(size)


def parse_duration(value: object) -> float:
    if months := re.search(rf"({_NUMBER})\s*M(?![a-zA-Z])", str(value)):
        days = f"{float(months[1]) * 30:g}"
        raise ValueError(f"{value!r} could mean months or minutes; write {days}d or {months[1]} min")
    text = str(value).strip().lower()
    if text == "0":
        return 0.0
    if re.fullmatch(_NUMBER, text):
        raise ValueError(f"{value!r} needs a unit, like {text}s or {text} min")
    parts = _DURATION_PART.findall(text)
    if not parts or _DURATION_PART.sub("", text) or any(unit not in _SECONDS for _, unit in parts):
        raise ValueError(f"{value!r} is not a duration; write it like 30 min, 1.5h or 2d")
    seconds = float(sum(float(number) * _SECONDS[unit] for number, unit in parts))
    if seconds > LONGEST_DURATION:
        raise ValueError(f"{value!r} is over the limit of ten years")
    return seconds


def _removal_delay(floor: float, example: str) -> AfterValidator:
    """For a setting that says when data may be removed, where a slip in the unit would offer live data."""

    def check(seconds: float) -> float:
        if seconds < floor:
            raise ValueError(
                f"{duration(seconds)} is too short for a setting that leads to removals; "
                f"write {duration(floor)} or more, like {example} (m means minutes, and there is no unit for months)"
            )
        return seconds

    return AfterValidator(check)


def parse_zone(value: object) -> ZoneInfo:
    try:
        return ZoneInfo(str(value))
    except (KeyError, ValueError, OSError):
        names = {name.lower(): name for name in available_timezones()}
    if str(value).lower() in names:
        return ZoneInfo(names[str(value).lower()])
    # The nearest spelling to an offset such as UTC+8 is a different time.
    hint = suggestion(str(value), names.values()) if "/" in str(value) else ""
    raise ValueError(f"{value!r} is not a time zone{hint or '; write it like Asia/Shanghai or UTC'}")


def parse_address(value: object) -> tuple[str, int]:
    host, _, port = str(value).strip().rpartition(":")
    if not port.isdecimal() or int(port) > 65535:
        raise ValueError(f"{value!r} is not HOST:PORT")
    return host.strip("[]") or "0.0.0.0", int(port)


def parse_metastore_uri(value: str) -> str:
    match = re.fullmatch(r"(?:thrift://)?([\w.-]+|\[[\da-fA-F:]+\])(?::(\d+))?/?", value.strip())
    if not match or int(match[2] or 0) > 65535:
        hint = (
            "that is HiveServer2, so see hive.metastore.uris"
            if "hive2:" in value
            else "write it like thrift://host:9083"
        )
        raise ValueError(f"{value!r} is not a Metastore URI; {hint}")
    return f"thrift://{match[1]}:{match[2] or 9083}"


def parse_time_of_day(value: object) -> time:
    match = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9]))?", str(value).strip())
    if not match:
        raise ValueError(f"{value!r} is not a time of day; write it like 07:00 or 19:30")
    return time(int(match[1]), int(match[2]), int(match[3] or 0))


def _label_source(source: str) -> str:
    if not re.fullmatch(r"owner|property:\S+", source):
        raise ValueError(f"{source!r} is not a source of labels; write owner, or property:NAME")
    return source


def _property_source(source: str) -> str:
    if not re.fullmatch(r"property:\S+", source):
        raise ValueError(f"{source!r} is not a table property; write property:NAME")
    return source


def _table_glob(glob: str) -> str:
    if not glob.strip() or "," in glob:
        raise ValueError(f"{glob!r} is not one table or glob; write a list, like [ods.orders, ods.users]")
    return glob.strip()


def _label_pair(pair: str) -> str:
    name, equals, value = pair.partition("=")
    if not equals:
        raise ValueError(f"{pair!r} is not NAME=VALUE")
    return f"{_label_name(name.strip())}={value.strip()}"


def _cron(line: str) -> str:
    try:
        next(CronSim(line, datetime.now()))
    except (CronSimError, StopIteration) as error:
        raise ValueError(f"{line!r} is not a cron line: {str(error).lower() or 'it never fires'}") from None
    return line


def _label_name(name: str) -> str:
    if not re.fullmatch(r"[a-zA-Z][a-zA-Z0-9_]*", name):
        raise ValueError(f"{name!r} is not a Prometheus label name")
    if name in RESERVED_LABELS:
        raise ValueError(f"the label {name!r} is already set by the monitor or Prometheus")
    return name


def _one_or_many(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _comma_list(value: object) -> object:
    return [item for item in value.split(",") if item.strip()] if isinstance(value, str) else value


Size = Annotated[int, BeforeValidator(parse_size), Field(gt=0)]
Duration = Annotated[float, BeforeValidator(parse_duration)]
Period = Annotated[Duration, Field(gt=0)]
DataAge = Annotated[Duration, _removal_delay(DAY, "180d")]
LeftoverAge = Annotated[Duration, _removal_delay(HOUR, "3d")]
Zone = Annotated[ZoneInfo, PlainValidator(parse_zone)]
Address = Annotated[tuple[str, int], PlainValidator(parse_address)]
Cron = Annotated[str, AfterValidator(_cron)]
LabelName = Annotated[str, AfterValidator(_label_name)]
LabelSource = Annotated[str, AfterValidator(_label_source)]
PropertySource = Annotated[str, AfterValidator(_property_source)]
TableGlobs = Annotated[tuple[Annotated[str, AfterValidator(_table_glob)], ...], BeforeValidator(_one_or_many)]
LabelPairs = Annotated[tuple[Annotated[str, AfterValidator(_label_pair)], ...], BeforeValidator(_one_or_many)]
TimeOfDay = Annotated[time, PlainValidator(parse_time_of_day)]
Holidays = Annotated[tuple[Annotated[str, BeforeValidator(parse_holiday)], ...], BeforeValidator(_comma_list)]
Strings = Annotated[tuple[str, ...], BeforeValidator(_one_or_many)]
MetastoreUris = Annotated[tuple[Annotated[str, AfterValidator(parse_metastore_uri)], ...], BeforeValidator(_comma_list)]
