"""A column that was dropped or changed its type. One look cannot show that, so history makes the findings."""

from monitor.judge.checks import base
from monitor.judge.view.format import Scope

ADVICE = "Queries and jobs that use the column may now fail or read nulls. Tell their owners, or change it back."

CHECK = base.Check(
    "schema-change",
    "A column was dropped or changed its type",
    lambda _: (),
    (
        base.Reason("column-dropped", {"warning": "has lost a column"}, "page", subject="column"),
        base.Reason("type-changed", {"warning": "has a column whose type changed"}, "page", subject="column"),
    ),
    Scope.LOCATION,
    is_wanted=lambda _: False,
)
