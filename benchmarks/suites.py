"""Each suite fills a NameNode of its own, prints what it measures, and yields a verdict on each target."""

from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import chain

from benchmarks import scans, scrape
from benchmarks.commands import audit_cost, cost_of, in_turns, module
from benchmarks.daemon import daemon
from benchmarks.fsimage import image, large_image
from benchmarks.history import history
from benchmarks.lake import lake
from benchmarks.measures import Target, show
from benchmarks.million import million
from benchmarks.repeat import repeat
from benchmarks.wide import wide
from benchmarks.worst_cases import worst
from tests.lab import FULL_SPEED, Hdfs, Metastore, libhdfs_environment

# Ten million files and their blocks.
LARGE_HEAP = ("-Xmx8g", "-XX:+UseParallelGC")
# A new server's compiler takes a core to itself for about this many audits. A real one has run for weeks.
NAMENODE_WARM_UPS, METASTORE_WARM_UPS = 3, 6


def live(warehouse, scratch):
    files = warehouse.total_files
    with Hdfs(jvm_flags=FULL_SPEED) as hdfs:
        hdfs.load(warehouse.entries())
        path = hdfs.uri + warehouse.path
        unlimited = partial(audit_cost, scratch, files, path)
        cached = partial(audit_cost, scratch, files, path, "--cache-dir", scratch / "commands", is_default=True)
        by_ls = partial(cost_of, hdfs.cli_command("dfs", "-ls", "-R", warehouse.path))
        unlimited(runs=NAMENODE_WARM_UPS)
        first = show("monitor once PATH --cache-dir, at default settings, the first time", cached(runs=1))
        names = "the same again", "monitor once PATH, with no rate limit", "hdfs dfs -ls -R"
        second, cold, ls = map(show, names, in_turns(cached, unlimited, by_ls))
    yield Target("A second once --cache-dir, times faster than -ls -R", ls.seconds / second.seconds, at_least=4)
    yield Target("Cold with no rate limit, times faster than -ls -R", ls.seconds / cold.seconds, at_least=3.5)
    yield Target("Memory, MB", max(each.megabytes for each in (first, second, cold)), at_most=500)


def catalog(warehouse, scratch):
    """The same warehouse through a Metastore, with no rate limit."""
    with Hdfs(jvm_flags=FULL_SPEED) as hdfs:
        hdfs.load(warehouse.entries())
        with Metastore(hdfs=hdfs, jvm_flags=FULL_SPEED) as metastore:
            warehouse.register(metastore, hdfs)
            by_name = partial(audit_cost, scratch, warehouse.total_files, "--metastore", metastore.uri)
            by_ls = partial(cost_of, hdfs.cli_command("dfs", "-ls", "-R", warehouse.path))
            by_name(runs=METASTORE_WARM_UPS)
            named, _ = map(show, ("monitor once --metastore", "hdfs dfs -ls -R"), in_turns(by_name, by_ls))
    yield Target("Memory with the Metastore, MB", named.megabytes, at_most=500)


def peers(warehouse, scratch):
    """The other ways to read the same warehouse. They have no targets."""
    files = warehouse.total_files
    with Hdfs(jvm_flags=FULL_SPEED) as hdfs:
        hdfs.load(warehouse.entries())
        cost_of(hdfs.cli_command("dfs", "-ls", "-R", warehouse.path), scratch / "ls.txt", runs=1)
        show("bare hdfs-native loop", cost_of(module("bare_loop", hdfs.uri, warehouse.path)))
        show("hdfs dfs -count", cost_of(hdfs.cli_command("dfs", "-count", f"{warehouse.path}/*/*/*"), runs=1))
        show("hdfs oiv", _oiv(hdfs, scratch / "oiv.tsv"))
        for dump in ("ls.txt", "oiv.tsv"):
            show(f"monitor once --listing {dump}", audit_cost(scratch, files, "--listing", scratch / dump, runs=1))
        with_jvm = {"driver": "pyarrow", "env": libhdfs_environment(hdfs), "runs": 1}
        show("monitor once PATH, pyarrow driver", audit_cost(scratch, files, hdfs.uri + warehouse.path, **with_jvm))
    return ()


def growth(warehouse, scratch):
    partitions = warehouse.tables * warehouse.partitions
    many = replace(warehouse, root="/many", tables=warehouse.tables * 6, partitions=12, files=5)
    long_ago = warehouse.first_hour - timedelta(hours=partitions)
    deep = replace(warehouse, root="/deep", tables=1, partitions=partitions, files=5, first_hour=long_ago)
    pairs = {
        "tables": (replace(many, root="/few", tables=many.tables // 10), many),
        "partitions": (replace(deep, root="/shallow", partitions=partitions // 10), deep),
    }
    with Hdfs(jvm_flags=FULL_SPEED) as hdfs:
        hdfs.load(chain.from_iterable(each.entries() for pair in pairs.values() for each in pair))
        scans.cold_seconds(hdfs, deep)
        for grown, pair in pairs.items():
            small, large = (scans.cold_seconds(hdfs, each) for each in pair)
            show(f"{getattr(pair[0], grown):,} {grown}, and ten times that", f"{small:.2f} s, {large:.2f} s")
            yield Target(f"Ten times the {grown}, times the time", large / small, at_most=12)
        scrapes = show("scrapes, in seconds", scrape.measure(scratch, hdfs.uri + many.path))
        yield Target("Scrape p99, times faster than generate_latest", scrapes.render_slowest / scrapes.p99, at_least=20)


def large(warehouse, scratch):
    dense = replace(warehouse, root="/dense", files=warehouse.files * 10)
    with Hdfs(jvm_flags=LARGE_HEAP) as hdfs:
        hdfs.load(dense.entries())
        more = show("ten times the files", audit_cost(scratch, dense.total_files, hdfs.uri + dense.path, runs=1))
        oiv = show("hdfs oiv of those", _oiv(hdfs, scratch / "oiv.tsv"))
    read = show("--listing of those", audit_cost(scratch, dense.total_files, "--listing", scratch / "oiv.tsv", runs=1))
    with Hdfs(jvm_flags=FULL_SPEED) as hdfs:
        hdfs.load(warehouse.entries())
        usual = audit_cost(scratch, warehouse.total_files, hdfs.uri + warehouse.path, runs=1)
    yield Target("Ten times the files, % more memory", 100 * max(more.megabytes / usual.megabytes - 1, 0), at_most=25)
    yield Target("--listing, times faster than oiv", oiv.seconds / read.seconds, at_least=1)
    yield Target("--listing, MB", read.megabytes, at_most=1000)


def _oiv(hdfs, output):
    image = max(hdfs.storage.glob("current/fsimage_*.md5")).with_suffix("")  # Loading saved it.
    return cost_of(hdfs.cli_command("oiv", "-p", "Delimited", "-i", image, "-o", output), runs=1)


SUITES = {
    "live": live,
    "repeat": repeat,
    "catalog": catalog,
    "growth": growth,
    "worst": worst,
    "daemon": daemon,
    "million": million,
    "history": history,
    "wide": wide,
    "peers": peers,
    "large": large,
    "image": image,
    "large-image": large_image,
    "lake": lake,
}
