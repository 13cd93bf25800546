"""The real daemon and commands, on local folders."""

import json
import os
import shutil
import time
from urllib.error import HTTPError

import pytest

from tests.lab import wait_for
from tests.lab.server import http_get
from tests.report.conftest import browser, visit  # noqa: F401
from tests.support.command import Daemon, alarms_of, monitor, report, tables_of
from tests.support.warehouse import DAY, spell

EMPTIED = ("data-loss", "emptied")


@pytest.fixture
def database(tmp_path):
    for name in ("orders", "refunds"):
        for back in range(1, 6):
            file = tmp_path / "ods.db" / name / spell(time.time() - back * DAY) / "000000_0"
            file.parent.mkdir(parents=True)
            file.write_bytes(bytes(1000))
            os.utime(file, (time.time() - (back - 1) * DAY - 60,) * 2)
    return tmp_path / "ods.db"


def alarms(daemon):
    return alarms_of(tables_of(daemon.report()).get("ods.orders", {"findings": []}))


def test_by_default_a_loss_is_remembered_shown_and_accepted(database, visit):  # noqa: F811
    with Daemon("run", database, "--interval", "1s") as daemon:
        assert daemon.value("warehouse_monitor_history_up") == 1
        daemon.kill()
        shutil.rmtree(database / "orders")
        daemon.start()
        wait_for(lambda: EMPTIED in alarms(daemon), 60)
        assert daemon.value("warehouse_table_findings", check="data-loss", severity="critical") == 1

        served = json.loads(http_get(f"{daemon.url}/api/v1/changes", since="7d"))
        for source in ((), ("--daemon", daemon.url)):
            printed = monitor("changes", "-o", "json", *source, env=daemon.environment)
            assert json.loads(printed.stdout)["changes"] == served["changes"]
        assert {"dropped", "finding-opened"} <= {each["kind"] for each in served["changes"]}
        with pytest.raises(HTTPError, match="400"):
            http_get(f"{daemon.url}/api/v1/changes", since="friday")
        page = visit(f"{daemon.url}/#open=ods.orders")
        assert "it was dropped, with its data" in page.inner_text(".timeline")

        assert "accepted ods.orders" in monitor("accept", "ods.orders", env=daemon.environment).stdout
        wait_for(lambda: EMPTIED not in alarms(daemon), 60)


def test_a_folder_that_cannot_be_written_is_named_in_the_log_the_page_and_the_metrics(database, tmp_path):
    (tmp_path / "file").touch()
    with Daemon("run", database, env={"XDG_STATE_HOME": str(tmp_path / "file")}) as daemon:
        assert (daemon.value("warehouse_monitor_history_up"), daemon.value("warehouse_table_files")) == (0, 10)
        assert "cannot keep history" in daemon.get("/")
        assert "cannot keep history" in daemon.log.read_text()


def test_no_cache_writes_nothing(database, tmp_path):
    with Daemon("run", database, "--no-cache", env={"XDG_STATE_HOME": str(tmp_path / "state")}) as daemon:
        assert daemon.value("warehouse_monitor_history_up") is None
    assert not (tmp_path / "state").exists()


def test_once_finds_a_loss_by_its_baseline(database, tmp_path):
    (tmp_path / "before.json").write_text(json.dumps(report(database)))
    for file in (database / "orders").glob("*/*"):
        file.unlink()
    shutil.rmtree(database / "refunds")
    after = report(database, "--baseline", tmp_path / "before.json")
    assert after["exit"] == 1
    assert [EMPTIED in alarms_of(table) for table in after["tables"]] == [True, True]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("--since", "friday"), "is not a duration"), (("--daemon", "ftp://x"), "takes a URL"), ((), "holds no history")],
)
def test_bad_usage(arguments, message, tmp_path):
    result = monitor("changes", *arguments, env={"XDG_STATE_HOME": str(tmp_path)})
    assert (result.returncode, message in result.stderr) == (2, True)


def test_explain_shows_the_loss_that_a_daemon_of_this_user_has_seen(database):
    with Daemon("run", database, "--interval", "1s") as daemon:
        for file in (database / "orders").glob("*/*"):
            file.unlink()
        wait_for(lambda: EMPTIED in alarms(daemon), 60)
        assert "it was emptied" in monitor("explain", database / "orders", env=daemon.environment).stdout
        assert "data-loss" not in monitor("explain", database / "refunds", env=daemon.environment).stdout


def test_a_loss_stays_open_when_the_flags_move_into_a_file(database, tmp_path):
    state = {"XDG_STATE_HOME": str(tmp_path / "state")}
    (tmp_path / "monitor.yml").write_text(json.dumps({"targets": [str(database)]}))
    with Daemon("run", database, "--interval", "1s", env=state) as daemon:
        shutil.rmtree(database / "orders")
        wait_for(lambda: EMPTIED in alarms(daemon), 60)
    with Daemon("run", "--config", tmp_path / "monitor.yml", env=state) as daemon:
        assert EMPTIED in alarms(daemon)
