"""The folders that engines keep beside a warehouse: scratch space, job history and checkpoints. None is a table."""

import re
from collections.abc import Collection

from monitor.writers import WRITERS
from monitor.writers.base import Scratch

SESSIONS = Scratch(
    "Hive scratch space",
    "A session that has been idle for that long may still be open.",
    "Set hive.server2.clear.dangling.scratchdir to true.",
)
JOB_FILES = Scratch(
    "job staging files",
    "A running job needs its files to restart. With flink.yarn set, those of running applications are withheld. "
    "Without it, check `yarn application -list` first.",
)
HISTORY = Scratch(
    "job history and logs",
    "The history servers will no longer show these jobs.",
    "Set yarn.log-aggregation.retain-seconds, mapreduce.jobhistory.max-age-ms and spark.history.fs.cleaner.enabled.",
)

_ROOTS = {
    SESSIONS: re.compile(r"/tmp/hive(-[^/]+)?(/|$)"),
    HISTORY: re.compile(
        r"/(tmp/logs|app-logs|mr-history|user/history|tmp/hadoop-yarn/staging/history|ats/done|completed-jobs"
        r"|spark2?-(history|logs|events)|user/spark/(spark2A|a)pplicationHistory|var/log/(spark|hadoop-yarn)/apps)(/|$)"
    ),
    JOB_FILES: re.compile(r"/(user|tmp/hadoop-yarn/staging)/[^/]+/\.(sparkStaging|staging|flink)(/|$)"),
}
EVENT_LOGS = (
    *(f"/spark{version}-{name}" for version in ("", "2") for name in ("history", "logs", "events")),
    *("/user/spark/applicationHistory", "/user/spark/spark2ApplicationHistory", "/var/log/spark/apps"),
)
# Hadoop's property -> what lies in the folder that it names.
PROPERTIES = {
    "hive.exec.scratchdir": SESSIONS,
    "yarn.nodemanager.remote-app-log-dir": HISTORY,
    "mapreduce.jobhistory.done-dir": HISTORY,
}
# Servers expect these to exist, with their permissions.
LASTING_NAMES = frozenset({"done", "done_intermediate", "logs", "logs-tfile", "logs-ifile", "_resultscache_"})

_JOB = r"(eventlog_v2_)?(application|job)_\d{10,}_\d+.*|hive_\d{4}-\d\d-\d\d_.*"
_APPLICATION = re.compile(r"(?:application|job)(_\d{10,}_\d+)")
_ONE_JOB = re.compile(rf"{_JOB}|[0-9a-f]{{8}}(-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}.*")
_NEVER_A_TABLE = re.compile(rf"{_JOB}|savepoint-[0-9a-f]{{6}}-[0-9a-f]{{12}}|chk-\d+|rdd-\d+|_tmp_space\.db")
_WAREHOUSE = re.compile(r"(warehouse|(?<!_tmp_space)\.db)(/|$)")


def scratch_at(path: str) -> Scratch | None:
    """By the places that Hadoop's distributions use unless told otherwise."""
    if is_warehouse(path):
        return None
    return next((scratch for scratch, root in _ROOTS.items() if root.match(path)), None)


def is_warehouse(path: str) -> bool:
    """Small installations keep theirs in /tmp/hive/warehouse."""
    return _WAREHOUSE.search(path) is not None


def checkpoint_in(name: str, subdirectories: Collection[str]) -> Scratch | None:
    """A checkpoint can lie anywhere, so it is known by its shape."""
    found = (writer.checkpoint(name, subdirectories) for writer in WRITERS if writer.checkpoint)
    return next(filter(None, found), None)


def is_one_job(name: str) -> bool:
    """Whether a folder belongs to one job or session, which needs all of it or none."""
    return _ONE_JOB.fullmatch(name) is not None


def application_in(name: str) -> str | None:
    """The YARN application that a staging folder or a log is named after. A MapReduce job has its number."""
    match = _APPLICATION.search(name)
    return f"application{match[1]}" if match else None


def holds_no_table(path: str, asked_for: str = "/") -> bool:
    """Someone who asks for a path in scratch space knows better."""
    is_scratch = scratch_at(path) and not scratch_at(asked_for)
    return bool(is_scratch or _NEVER_A_TABLE.fullmatch(path.rpartition("/")[2]))
