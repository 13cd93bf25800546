"""A real NameNode and DataNode."""

import os
from datetime import datetime

import hdfs_native

from .jvm import QUICK_START, java, write_conf
from .server import Server, get_json
from .tools import HOST, free_port, is_listening, run

TOOLS = {
    "dfs": "org.apache.hadoop.fs.FsShell",
    "dfsadmin": "org.apache.hadoop.hdfs.tools.DFSAdmin",
    "ec": "org.apache.hadoop.hdfs.tools.ECAdmin",
    "haadmin": "org.apache.hadoop.hdfs.tools.DFSHAAdmin",
    "oiv": "org.apache.hadoop.hdfs.tools.offlineImageViewer.OfflineImageViewerPB",
}
SERVER_SETTINGS = {
    "dfs.permissions.enabled": True,
    "dfs.heartbeat.interval": 1,
    "dfs.namenode.safemode.extension": 0,
    "dfs.namenode.safemode.threshold-pct": 0,
    "dfs.namenode.fs-limits.min-block-size": 0,
    "dfs.namenode.edits.noeditlogchannelflush": True,
    "dfs.namenode.redundancy.considerLoad": False,
    "dfs.namenode.resource.du.reserved": 0,
    "dfs.datanode.http.address": f"{HOST}:0",
    "dfs.datanode.ipc.address": f"{HOST}:0",
    "dfs.datanode.hostname": HOST,
    "ipc.client.connect.retry.interval": 200,
    "ipc.client.connect.max.retries": 1000,
}


class DataNode(Server):
    def __init__(self, core, hdfs):
        super().__init__()
        self.port = free_port()
        own = {"dfs.datanode.data.dir": self.directory / "data", "dfs.datanode.address": f"{HOST}:{self.port}"}
        self._conf = write_conf(self.directory / "server", core=core, hdfs=SERVER_SETTINGS | hdfs | own)

    def command(self):
        return [*java(self._conf, "Launcher"), "LabDataNode"]

    def is_ready(self):
        return is_listening(self.port)


class NameNode(Server):
    def __init__(self, jvm_flags=QUICK_START):
        super().__init__()
        self.port = free_port()
        self.http_port = free_port()
        self.uri = f"hdfs://{HOST}:{self.port}"
        self.audit_log = self.directory / "audit.log"
        self.storage = self.directory / "name"
        self._flags = (*jvm_flags, f"-Dlab.audit={self.audit_log}")

    def configure(self, core, hdfs):
        own = {"dfs.namenode.name.dir": self.storage, "dfs.namenode.http-address": f"{HOST}:{self.http_port}"}
        self._conf = write_conf(self.directory / "server", core=core, hdfs=SERVER_SETTINGS | hdfs | own)

    def command(self):
        return [*java(self._conf, "Launcher", flags=self._flags), "LabNameNode"]

    def is_ready(self):
        """Whether it can take writes: a DataNode has reported free space."""
        state = self.jmx("FSNamesystemState")
        return state.get("FSState") == "Operational" and state["CapacityRemaining"] > 0

    def jmx(self, bean):
        reply = get_json(f"http://{HOST}:{self.http_port}/jmx", qry=f"Hadoop:service=NameNode,name={bean}")
        return next(iter(reply["beans"]), {})


class HdfsAccess:
    """Ways to use the cluster that `uri` and `conf_dir` describe."""

    kdc = None

    def connect(self):
        """A new superuser client."""
        login = self.kdc.superuser_login() if self.kdc else {}
        return hdfs_native.Client(self.uri, config_dir=str(self.conf_dir), **login)

    def write(self, path, content=0, *, mtime=None):
        """Create or replace a file, with its parents. `content` is bytes, or a number of zero bytes."""
        path = path.removeprefix(self.uri)
        with self.client.create(path, hdfs_native.WriteOptions(overwrite=True)) as file:
            if content:
                file.write(bytes(content))
        if mtime is not None:
            self.set_mtime(path, mtime)

    def set_mtime(self, path, mtime):
        """`mtime` is a datetime or seconds since the epoch."""
        milliseconds = round(1000 * (mtime.timestamp() if isinstance(mtime, datetime) else mtime))
        self.client.set_times(path.removeprefix(self.uri), milliseconds, milliseconds)

    def cli_command(self, tool, *arguments, jvm_flags=()):
        """The command line of `hdfs <tool> ...`, with the JVM's defaults, as Hadoop's own script runs it."""
        return [*java(self.conf_dir, TOOLS[tool], flags=jvm_flags), *map(str, arguments)]

    def cli(self, tool, *arguments):
        ticket = {"KRB5CCNAME": str(self.kdc.superuser_cache)} if self.kdc else {}
        return run(*self.cli_command(tool, *arguments, jvm_flags=QUICK_START), env=os.environ | ticket)


class Hdfs(NameNode, HdfsAccess):
    """One NameNode, which `freeze`, `kill` and `start` act on, and its DataNode."""

    def __init__(self, settings=None, *, kdc=None, protection="authentication", jvm_flags=QUICK_START):
        super().__init__(jvm_flags)
        self.kdc = kdc
        core, hdfs = {}, {"dfs.replication": 1}
        if kdc:
            self.uri = f"hdfs://localhost:{self.port}"  # _HOST in a principal needs a name.
            core |= kdc.core_site(protection)
            hdfs |= kdc.hdfs_site(protection)
        core["fs.defaultFS"] = self.uri
        hdfs |= settings or {}
        self.sites = {"core": core, "hdfs": hdfs}
        self.conf_dir = write_conf(self.directory / "conf", **self.sites)
        self.configure(core, hdfs)
        self.datanode = DataNode(core, hdfs)

    def start(self):
        self.launch()
        self.datanode.start()
        super().start()
        self.client = self.connect()

    def close(self):
        self.datanode.close()
        super().close()

    def save_fsimage(self):
        """Save the namespace and return the path of the new image."""
        for arguments in ("-safemode", "enter"), ("-saveNamespace",), ("-safemode", "leave"):
            self.cli("dfsadmin", *arguments)
        return max(self.storage.glob("current/fsimage_*.md5")).with_suffix("")

    def load(self, entries):
        """Restart with many more files, given as (path, length, mtime in seconds). They can be listed, not read.

        A new directory takes the mtime of its newest child.
        """
        self.kill()
        manifest = self.directory / "manifest.tsv"
        with manifest.open("w", encoding="utf-8") as lines:
            lines.writelines(f"{length}\t{round(mtime * 1000)}\t{path}\n" for path, length, mtime in entries)
        self.launch()
        self.wait_until(lambda: not manifest.exists())
        self.start()
