import codecs

import pytest

from monitor.audit.known import REASON_NAMES
from monitor.config.loader import load
from monitor.config.yaml_file import YamlFile
from monitor.model.errors import UsageError

CLEAN = """\
# Überwachung: 数据仓库
targets: [ods.*]
defaults:
  timezone: Asia/Shanghai
  small_file_warning: 20MB
  labels: {team: platform, tier: 2}
tables:
  ods.*:
    success_marker: off
    labels: {team: ingest}
  ods.orders:
    freshness: 1.5h
    flink_options: {auto-compaction: true}
"""


@pytest.fixture(autouse=True)
def no_site_files(monkeypatch):
    for name in (
        "HADOOP_CONF_DIR",
        "HADOOP_HOME",
        "HIVE_CONF_DIR",
        "HIVE_HOME",
        "METASTORE_CONF_DIR",
        "METASTORE_HOME",
    ):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def read(tmp_path):
    def read(content, **flags):
        (tmp_path / "monitor.yml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(tmp_path / "monitor.yml", flags, REASON_NAMES)

    return read


def test_overrides_apply_in_order_and_labels_merge(read):
    settings = read(CLEAN)
    orders, other = settings.policy_for("ODS.Orders"), settings.policy_for("dwd.orders")
    assert (orders.freshness, orders.success_marker, orders.labels) == (5400, "off", {"team": "ingest", "tier": "2"})
    assert orders.flink_options == {"auto-compaction": "true"}
    assert (other.freshness, other.success_marker, other.labels["team"]) == (None, "auto", "platform")


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        codecs.BOM_UTF8 + CLEAN.replace("\n", "  \r\n").encode(),
        CLEAN.encode("utf-16"),
        f"---\n{CLEAN}\n\n\n".encode(),
        CLEAN.rstrip().encode(),
        f"{CLEAN}silences:\n#  - table: ods.x\nscan:\n".encode(),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(read, saved):
    assert read(saved) == read(CLEAN)


def test_flags_win_over_the_file(read):
    settings = read("scan: {cron: '0 * * * *'}\ntargets: a.*", interval="2 min", targets=("b.*",), timezone=None)
    assert (settings.scan.cron, settings.scan.interval, settings.targets) == (None, 120, ("b.*",))


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("scan:\n  intervall: 5m", ":2: scan.intervall: unknown key; did you mean 'interval'?"),
        ("tables:\n  a.b:\n    freshnes: 1h", ":3: tables.a.b.freshnes: unknown key; did you mean 'freshness'?"),
        ("timezone: UTC", ":1: timezone: unknown key; it belongs under 'defaults'"),
        ("hdfs:\n  driver: nativ", ":2: hdfs.driver: 'nativ' is not valid; did you mean 'native'?"),
        ("scan:\n  interval: 300", ":2: scan.interval: '300' needs a unit, like 300s or 300 min"),
        ("scan:\n  workers: many", ":2: scan.workers: should be a valid integer"),
        ("scan: {cron: '61 * * * *'}", ":1: scan.cron: '61 * * * *' is not a cron line"),
        ("scan: {cron: '0 * * * *', interval: 5m}", ":1: scan: set interval or cron, not both"),
        ("scan: {shard: 3, shards: 3}", ":1: scan: shard 3 is out of range"),
        ("defaults: {interval: 1h}", ":1: defaults: interval belongs under 'scan'"),
        ("defaults: {labels: {table: x}}", "the label 'table' is already set"),
        ("silences:\n  - table: a.b", ":2: silences.0.reason: is required"),
        ("silences:\n  - {table: a.b, reason: x, check: smallfiles}", "did you mean 'small-files'?"),
        ("silences:\n  - {table: a.b, reason: x, until: 01/02/2027}", "'01/02/2027' is not a date"),
        ("silences:\n  - {table: a.b, reason: x, check:small-files}", ":2: an entry in { } has no value; put a space"),
        ("defaults: {holidays: CN, US }", "and a list in [ ]"),
        ("scan: {}\nscan: {}", ":2: scan: set twice"),
        ("scan:\n\tinterval: 5m", "(indent with spaces, not tabs)"),
        ("exclude:\n  - *.tmp", "(a glob that starts with * needs quotes)"),
        ("targets: [a.b\n", "not valid YAML"),
        ("metastore: thrift://a:1", ":1: metastore: expected indented `key: value` lines here, such as `uris:`"),
        ("scan:\n  interval:\xa05m", "(a no-break space follows a colon)"),
        ("silences:\n  - reason: Ticket: DATA-12", "quote a value that holds ': '"),
        ("- a.b", "expected `key: value` lines at the top level"),
        ("# 数据仓库\n".encode("gbk"), "not YAML in UTF-8"),
        ("targets: !!python/object/apply:os.getpid []", "not valid YAML"),
        pytest.param("#" * (5 << 20), "over the limit of 4 MiB", id="size"),
        pytest.param("a: " + "[" * 5000, "nested over the limit of 20 levels", id="depth"),
        pytest.param("a: &a [*a]", "nested over the limit of 20 levels", id="cycle"),
        pytest.param(ALIAS_BOMB, "over the limit of 500,000 values once aliases are expanded", id="aliases"),
    ],
)
def test_a_mistake_names_the_file_the_place_and_the_cause(read, tmp_path, content, message):
    with pytest.raises(UsageError) as raised:
        read(content)
    assert str(raised.value).startswith(str(tmp_path / "monitor.yml"))
    assert message in str(raised.value)


def site_file(folder, name, properties, extra=""):
    folder.mkdir(exist_ok=True)
    rows = (f"<property><name> {key} </name><value>\n{value}\n</value></property>" for key, value in properties.items())
    xml = f"<?xml version='1.0'?><configuration xmlns:xi='http://www.w3.org/2001/XInclude'>{''.join(rows)}{extra}"
    (folder / name).write_text(f"{xml}</configuration>", encoding="utf-8-sig")


def test_site_files_come_from_the_usual_variables(tmp_path, monkeypatch):
    site_file(tmp_path / "hadoop", "core-site.xml", {"fs.defaultFS": "hdfs://${ns}"}, "<xi:include href='ns.xml'/>")
    site_file(tmp_path / "hadoop", "ns.xml", {"ns": "prod"})
    hive = {"hive.metastore.uris": "thrift://a:1, thrift://b:2", "hive.exec.default.partition.name": "NONE"}
    site_file(tmp_path / "conf", "hive-site.xml", hive)
    monkeypatch.setenv("HADOOP_CONF_DIR", str(tmp_path / "hadoop"))
    monkeypatch.setenv("HIVE_HOME", str(tmp_path))
    settings = load()
    assert settings.metastore.uris == ("thrift://a:1", "thrift://b:2")
    assert (settings.site["fs.defaultFS"], settings.defaults.default_partition_name) == ("hdfs://prod", "NONE")
    assert load(flags={"metastore": "c"}).metastore.uris == ("thrift://c:9083",)


def test_a_named_folder_wins_and_a_broken_site_file_is_named(read, tmp_path, monkeypatch):
    site_file(tmp_path / "named", "hive-site.xml", {"metastore.thrift.uris": "thrift://named:1"})
    site_file(tmp_path / "broken", "hive-site.xml", {"url": "a&b"})
    monkeypatch.setenv("HIVE_CONF_DIR", str(tmp_path / "broken"))
    assert read(f"metastore: {{conf_dir: {tmp_path}/named}}").metastore.uris == ("thrift://named:1",)
    with pytest.raises(UsageError, match=r"broken/hive-site.xml: not valid XML: .* line 2"):
        load()


def test_a_key_with_a_colon_and_no_value_means_the_default(tmp_path):
    (tmp_path / "a.yml").write_text("scan: {interval: , cron: &none ''}\ndefaults:\n  timezone:\nhdfs: *none\n")
    assert YamlFile(tmp_path / "a.yml").values == {"scan": {"cron": ""}, "defaults": {}, "hdfs": ""}
