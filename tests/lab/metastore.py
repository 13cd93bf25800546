"""A real Hive Metastore on Derby."""

import shutil
import zipfile
from importlib.util import find_spec
from pathlib import Path

from hmsclient.genthrift.hive_metastore import ThriftHiveMetastore
from thrift.protocol.TBinaryProtocol import TBinaryProtocolAccelerated
from thrift.transport.TSocket import TSocket
from thrift.transport.TTransport import TBufferedTransport

from .catalog import Catalog
from .jvm import QUICK_START, jars, java, write_conf
from .server import Server
from .tools import HOST, cached, free_port, is_listening, missing, run

VERSIONS = ("2.1", "2.3", "3.1", "4.1")
DATABASE = {
    "javax.jdo.option.ConnectionURL": "jdbc:derby:metastore_db;create=true",
    "javax.jdo.option.ConnectionDriverName": "org.apache.derby.jdbc.EmbeddedDriver",
    "javax.jdo.option.ConnectionUserName": "APP",
    "javax.jdo.option.ConnectionPassword": "mine",
    "datanucleus.identifierFactory": "datanucleus1",
    "datanucleus.rdbms.useLegacyNativeValueStrategy": True,
}
SERVER_SETTINGS = DATABASE | {
    "datanucleus.schema.autoCreateAll": True,
    "hive.async.log.enabled": False,
    "hive.metastore.schema.verification": False,
    "hive.metastore.server.min.threads": 4,
    "hive.stats.autogather": False,
    # A NameNode restarts faster than the default 10 s, and the first call on a stale connection fails.
    "ipc.client.connection.maxidletime": 500,
    # Housekeeping needs the transaction tables, whose SQL is not in Hive's jars.
    "metastore.housekeeping.leader.election": "host",
    "metastore.housekeeping.leader.hostname": "nobody",
    "metastore.task.threads.always": "org.apache.hadoop.hive.metastore.events.EventCleanerTask",
}
TRANSACTIONS = {"hive.in.test": True, "hive.metastore.client.capability.check": False}


def empty_database(version):
    """A Derby database with this version's schema, made from the mapping in Hive's own jar."""
    hive = jars(f"hive-{version}")

    def build(directory):
        for jar in map(zipfile.Path, Path(hive).parent.glob("hive-*.jar")):
            if (jar / "package.jdo").exists():
                (directory / "package.jdo").write_bytes((jar / "package.jdo").read_bytes())
        (directory / "properties").write_text("".join(f"{name}={value}\n" for name, value in DATABASE.items()))
        tool = java(write_conf(directory / "conf"), "org.datanucleus.store.schema.SchemaTool", more_jars=[hive])
        run(*tool, "-create", "-props", "properties", "package.jdo", cwd=directory)

    return cached(f"derby-{version}", f"{Path(hive).parent.name}{DATABASE}", build) / "metastore_db"


class Metastore(Server, Catalog):
    """Databases go under /warehouse on `hdfs` if one is given, and in a local directory if not.

    With `kdc` it demands SASL. Its `protection` must be one that `hdfs` accepts, and is the same by default.
    With `transactions`, Hive 3.1 creates its transaction tables, as it does in its own tests.
    """

    def __init__(
        self,
        version="2.3",
        *,
        hdfs=None,
        kdc=None,
        protection=None,
        transactions=False,
        settings=None,
        jvm_flags=QUICK_START,
    ):
        if kdc and not find_spec("gssapi"):
            missing("gssapi", 'pip install ".[kerberos]"')
        database = empty_database(version)
        super().__init__()
        shutil.copytree(database, self.directory / database.name)
        self.version = version
        self.jars = [jars(f"hive-{version}")]
        self.kdc = kdc
        self.port = free_port()
        self.uri = f"thrift://{'localhost' if kdc else HOST}:{self.port}"
        self.warehouse = f"{hdfs.uri}/warehouse" if hdfs else f"file:{self.directory}/warehouse"
        self._flags = (*jvm_flags, "-Dderby.system.durability=test")

        sites = {"core": {}} | (hdfs.sites if hdfs else {})
        hive = {"hive.metastore.warehouse.dir": self.warehouse}
        if kdc:
            sites["core"] = kdc.core_site(protection or sites["core"].get("hadoop.rpc.protection")) | {
                "fs.defaultFS": hdfs.uri if hdfs else "file:///"
            }
            hive |= kdc.hive_site()
        hive |= settings or {}
        self.conf_dir = write_conf(self.directory / "conf", **sites, hive=hive | {"hive.metastore.uris": self.uri})
        own = SERVER_SETTINGS | (TRANSACTIONS if transactions else {})
        self._conf = write_conf(self.directory / "server", **sites, hive=own | hive)
        if version == "2.1":  # It refuses to start on Hadoop 3, whose version it reads from this file.
            (self._conf / "common-version-info.properties").write_text("version=2.7.3\n")

    def command(self):
        launcher = java(self._conf, "Launcher", flags=self._flags, more_jars=self.jars)
        return [*launcher, "org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", self.port]

    def is_ready(self):
        return is_listening(self.port)

    def start(self):
        super().start()
        self.client = self.connect()

    def connect(self):
        """A new connection, as hmsclient's generated Thrift client."""
        socket = TSocket(HOST, self.port)
        if self.kdc:
            import gssapi  # It is optional.

            from monitor.catalog.sasl import KerberosTransport

            superuser = gssapi.Credentials(usage="initiate", store={"ccache": str(self.kdc.superuser_cache)})
            socket = KerberosTransport(socket, f"hive/localhost@{self.kdc.realm}", superuser)
        socket.open()
        return ThriftHiveMetastore.Client(TBinaryProtocolAccelerated(TBufferedTransport(socket)))
