"""The settings of `monitor usage`, and of the daemon's survey of the namespace."""

from pydantic import Field, PositiveInt

from monitor.config.section import Section
from monitor.config.values import DataAge, Duration, Period, Strings
from monitor.model.text import DAY, MINUTE


class UsageSettings(Section):
    paths: Strings = ()
    object_limit: PositiveInt | None = None
    team_label: str = "team"
    quotas: Strings = ()
    scratch: Strings = ()
    scratch_after: DataAge = 7 * DAY

    # The daemon's survey. An interval of zero turns it off.
    interval: Duration = DAY
    quota_interval: Period = 30 * MINUTE
    calls_per_second: float = Field(default=20, gt=0)
    max_directories: PositiveInt = 100_000
