"""Whatever mixture of writers, times and options a table holds, the advice stays sane."""

from random import Random

import pytest

from monitor.flink import options as flink
from tests.support.sink import PARTITION_TIME
from tests.support.warehouse import DAY, GIB, MIB, NOON, Warehouse

from .support import explained, printed, runnable

RUN = "7b806f39-8d4e-4873-a53b-ef84081f46ee"
NAMES = [
    f"part-{RUN}-{{subtask}}-{{number}}",
    f"compacted-part-{RUN}-{{subtask}}-{{number}}",
    f".part-{RUN}-{{subtask}}-{{number}}.inprogress.x",
    "part-{subtask}-{number}",
    "FlumeData.17776000000{number:02}",
    "{number:06}_0",
    "delta_{number:07}_{number:07}/bucket_00000",
    "export{number}",
]
VALUES = ["2026-05-20", "2026-05-19", "2026-05-18", "2026-05-01", "2030-01-01", "x", "__HIVE_DEFAULT_PARTITION__"]
PARAMETERS = [{}, PARTITION_TIME, {"transactional": "true"}, {flink.ROLL_SIZE: "0", flink.ROLLOVER: "0"}]


@pytest.mark.parametrize("seed", range(60))
def test_every_forecast_is_a_gain_and_every_overwrite_is_guarded(seed):
    random = Random(seed)
    warehouse = Warehouse(defaults={"min_removable_per_partition": 1})
    table = warehouse.table(parameters=random.choice(PARAMETERS))
    names = random.sample(NAMES, random.randint(1, 2))
    for value in random.sample(VALUES, random.randint(1, 5)):
        last = NOON - random.choice([-100, 60, DAY, 20 * DAY])
        gap, size = random.choice([0, 0.001, 60, 5000]), random.choice([0, 100, MIB, GIB])
        for number in range(random.randint(1, 15)):
            name = random.choice(names).format(subtask=random.randint(0, 5), number=number)
            table.write(f"dt={value}/{name}", size, last - number * gap)
        if random.random() < 0.7:
            table.commit(f"dt={value}", last)

    explanation = explained(table)
    assert sum(len(cause.findings) for cause in explanation.causes) == len(table.findings())
    assert all(0 < each.forecast.files < explanation.now.files for each in explanation.changes if each.forecast)
    script = runnable(printed(warehouse))
    assert script.count("INSERT OVERWRITE") == script.count("has changed since the plan")
