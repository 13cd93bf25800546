"""The manual's commands run, its configuration examples load, its links lead somewhere, and its lists are whole."""

import os
import re
import shlex
import subprocess
import time
from pathlib import Path

import pytest
from hmsclient.genthrift.hive_metastore import ThriftHiveMetastore
from pydantic import BaseModel

from monitor.cli import main
from monitor.config.loader import load
from monitor.config.policy import Policy
from monitor.config.settings import Config
from tests.lab import Metastore
from tests.lab.jvm import QUICK_START
from tests.support.command import ISOLATED, MONITOR, Daemon
from tests.support.warehouse import DAY

ROOT = Path(__file__).parents[1]
PAGES = {str(page.relative_to(ROOT)): page.read_text() for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md"))}
OTHER_PAGES = ("CONTRIBUTING.md", "CHANGELOG.md", "tests/lab/README.md", "tests/writers/README.md")
PARTITION = "ods.db/orders/dt=2026-05-01"
# The rest need Docker, a cluster or root, or are what runs these tests.
RUNNABLE = re.compile(r"monitor |grep |hdfs (dfsadmin|oiv|dfs -ls -R /warehouse \|)")


def blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def scripts():
    """The runnable lines of each block, and the Airflow sensor's command. A repeated script runs once."""
    found = {}
    for name, text in sorted(PAGES.items()):
        sensors = [command.replace("{{ ds }}", "2026-05-01") for command in re.findall(r'bash_command="(.*)"', text)]
        for block in blocks("sh", text) + sensors:
            if lines := tuple(filter(RUNNABLE.match, block.replace("\\\n", "").splitlines())):
                found.setdefault(lines, name)
    return [pytest.param(lines, id=name) for lines, name in found.items()]


@pytest.fixture(scope="module")
def site(hdfs, tmp_path_factory):
    """Stands in for the names in the examples. /warehouse is both a local path and one in HDFS."""
    root = tmp_path_factory.mktemp("docs") / "warehouse"
    file, written = root / PARTITION / "000000_0", time.time() - DAY
    file.parent.mkdir(parents=True)
    file.write_bytes(bytes(100))
    hdfs.write(str(file), 100, mtime=written)
    hdfs.save_fsimage()
    with Metastore(hdfs=hdfs) as metastore:
        metastore.create_database("ods")
        metastore.create_table("ods", "orders", f"{hdfs.uri}{root}/ods.db/orders", ["dt"])
        metastore.add_partition("ods", "orders", ["2026-05-01"])
        names = {
            "/tmp/sample": "./sample",
            r"thrift://\w+:9083": metastore.uri,
            r"(?<= |0)/warehouse": str(root),
            "hdfs://namenode:8020": hdfs.uri,
        }
        yield names, {"HIVE_CONF_DIR": str(metastore.conf_dir), "HADOOP_CONF_DIR": str(hdfs.conf_dir)}


@pytest.mark.parametrize("lines", scripts())
def test_commands_succeed_on_a_healthy_warehouse(lines, site, hdfs, tmp_path):
    names, variables = site
    (tmp_path / "monitor.yml").write_text("defaults: {timezone: UTC}\n")
    for line in lines:
        for example, real in names.items():
            line = re.sub(example, real, line)
        words = shlex.split(line, comments=True)
        if words[:2] == ["monitor", "run"]:
            arguments = [tmp_path / word if word.endswith((".yml", ".json")) else word for word in words[1:]]
            with Daemon(*arguments, env=variables) as daemon:
                assert daemon.value("warehouse_table_files", table="orders") == 1
            continue
        if words[0] == "hdfs":
            web = [f"-Ddfs.namenode.http-address=127.0.0.1:{hdfs.http_port}"] * (words[1] == "dfsadmin")
            tool = hdfs.cli_command(words[1], *web, jvm_flags=QUICK_START)
            line = shlex.join(tool) + line.removeprefix(f"hdfs {words[1]}")
        paths = {"PATH": f"{Path(MONITOR).parent}{os.pathsep}{os.environ['PATH']}"}
        environment = os.environ | ISOLATED | variables | paths
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", line], cwd=tmp_path, env=environment, capture_output=True
        )
        assert result.returncode == 0, (line, result.stderr)


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if blocks("yaml", text)])
def test_configuration_examples_load(name, tmp_path):
    # tests/daemon covers the web file, whose example here has a shortened hash.
    for example in (block for block in blocks("yaml", PAGES[name]) if "tls_server_config" not in block):
        (tmp_path / "monitor.keytab").touch()
        (tmp_path / "monitor.yml").write_text(example.replace("/etc/monitor", str(tmp_path)))
        assert load(tmp_path / "monitor.yml") != load()


def test_every_setting_is_documented():
    for section, field in Config.model_fields.items():
        keys = type(field.default).model_fields if isinstance(field.default, BaseModel) else ()
        for name in [key if section == "defaults" else f"{section}.{key}" for key in keys] or [section]:
            assert re.search(rf"`{name}`|^{name}:", PAGES["docs/configuration.md"], re.MULTILINE), name


def test_the_documented_defaults_are_the_real_ones():
    rows = re.findall(r"^\| (`.*?) \| (`[^ ]+`(?:, `[^ ]+`)*) \|", PAGES["docs/configuration.md"], re.MULTILINE)
    documented = {}
    for keys, values in rows:
        documented |= zip(re.findall(r"`(.+?)`", keys), re.findall(r"`(.+?)`", values), strict=True)
    assert {name for name, value in Policy() if value} <= set(documented)
    for name, value in documented.items():
        section, _, key = name.rpartition(".")
        real = getattr(Config(), section or "defaults")
        assert getattr(type(real)(**{key: value}), key) == getattr(real, key), name


def test_every_flag_is_documented():
    manual = "".join(PAGES.values())
    for name, command in main.commands.items():
        assert f"| `{name}" in PAGES["docs/commands.md"]
        for flag in (flag for option in command.params for flag in option.opts if flag.startswith("--")):
            assert re.search(rf"{flag}(?![\w-])", manual), (name, flag)


def test_the_documented_metastore_calls_are_those_in_the_code():
    """A call is made through the client's method, or by its name where it is newer than the client."""
    source = "".join(file.read_text() for file in (ROOT / "monitor/catalog").glob("*.py"))
    methods = set(re.findall(r"\.(?:send_)?(\w+)\(", source)) & set(vars(ThriftHiveMetastore.Iface))
    by_name = set(re.findall(r'(?:writeMessageBegin\(|_ask\(client, )"(\w+)"', source))
    row = re.search(r"^\| Metastore \|.*", PAGES["docs/security.md"], re.MULTILINE)[0]
    assert set(re.findall(r"`(\w+)`", row)) == methods | by_name


def test_the_readme_lists_every_page():
    listed = PAGES["README.md"].partition("## Documentation")[2]
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in listed] == []


@pytest.mark.parametrize("name", [*PAGES, *OTHER_PAGES])
def test_links(name):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", (ROOT / name).read_text()):
        target = (ROOT / name).parent / path if path else ROOT / name
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
