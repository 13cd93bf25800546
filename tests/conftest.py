import pytest
from hypothesis import settings

from tests.support.warehouse import Warehouse

pytest_plugins = ["tests.lab.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _state_outside_the_real_home(tmp_path_factory):
    """For a daemon that a test starts by itself. Each `Daemon` has a folder of its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture
def warehouse():
    return Warehouse()
