from contextlib import ExitStack, closing

import pytest

from tests.flink.stand_in import StandIn
from tests.support.sink import hourly_stream
from tests.support.warehouse import MINUTE, NOON, Warehouse


@pytest.fixture
def warehouse():
    warehouse = Warehouse(NOON + 20 * MINUTE)
    yield warehouse
    warehouse.auditor.close()


@pytest.fixture
def new_server(warehouse):
    with ExitStack() as servers:
        yield lambda **options: servers.enter_context(closing(StandIn(lambda: warehouse.now, **options)))


@pytest.fixture
def flink(warehouse, new_server):
    server = new_server()
    warehouse.configure(flink={"urls": server.url, "timeout": "60s"})
    return server


@pytest.fixture
def sink(warehouse):
    """A healthy stream into ods.orders, which has just finished a file."""
    _, sink = hourly_stream(warehouse, hours=6)
    return sink.run(warehouse.now)


@pytest.fixture
def table(sink):
    return sink.table
