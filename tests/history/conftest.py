import pytest

from tests.history.support import Watched
from tests.support.warehouse import nightly_table


@pytest.fixture
def watched(tmp_path):
    warehouse = Watched(tmp_path / "state")
    yield warehouse
    warehouse.history.close()


@pytest.fixture
def table(watched):
    """Thirty nights, which history has seen."""
    table = nightly_table(watched, range(1, 31))
    assert watched.losses() == []
    return table
