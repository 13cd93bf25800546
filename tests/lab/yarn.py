"""Real ResourceManagers with no NodeManager, and applications that need none."""

from .jvm import JDK_HINT, SOURCES, jars, java, write_conf
from .server import Server, get_json
from .tools import HOST, cached, free_port, is_listening, require, run, wait_for

SERVICES = ("address", "scheduler.address", "resource-tracker.address", "admin.address", "webapp.address")
APPLICATION = SOURCES / "yarn" / "LabApplication.java"
PACKAGE = "org.apache.hadoop.yarn.server.resourcemanager"
SETTINGS = {
    "yarn.resourcemanager.bind-host": HOST,
    "yarn.resourcemanager.scheduler.class": f"{PACKAGE}.scheduler.fifo.FifoScheduler",
    "yarn.resourcemanager.ha.enabled": True,
    "yarn.resourcemanager.ha.automatic-failover.enabled": False,
    "yarn.resourcemanager.cluster-id": "lab",
    "yarn.am.liveness-monitor.expiry-interval-ms": 3_600_000,
}


def resource_managers(kdc=None):
    """A pair that has not been started. Both start as standbys. With a `kdc`, their pages demand Kerberos."""
    ports = {name: {service: free_port() for service in SERVICES} for name in ("rm1", "rm2")}
    settings = SETTINGS | {"yarn.resourcemanager.ha.rm-ids": ",".join(ports)}
    for name, own in ports.items():
        settings[f"yarn.resourcemanager.hostname.{name}"] = "localhost"
        settings |= {f"yarn.resourcemanager.{service}.{name}": f"localhost:{port}" for service, port in own.items()}
    return [ResourceManager(name, own["webapp.address"], settings, kdc) for name, own in ports.items()]


class ResourceManager(Server):
    def __init__(self, name, port, settings, kdc):
        super().__init__()
        self.name, self.port, self.url = name, port, f"http://localhost:{port}"
        core = (
            {}
            if not kdc
            else {
                "hadoop.http.filter.initializers": "org.apache.hadoop.security.AuthenticationFilterInitializer",
                "hadoop.http.authentication.type": "kerberos",
                "hadoop.http.authentication.kerberos.principal": f"HTTP/localhost@{kdc.realm}",
                "hadoop.http.authentication.kerberos.keytab": kdc.keytab("HTTP/localhost"),
                "hadoop.security.auth_to_local": "DEFAULT",
            }
        )
        self._admin_port = int(settings[f"yarn.resourcemanager.admin.address.{name}"].rpartition(":")[2])
        self.conf_dir = write_conf(
            self.directory / "conf", core=core, yarn=settings | {"yarn.resourcemanager.ha.id": name}
        )

    def command(self):
        return [*_java(self.conf_dir), f"{PACKAGE}.ResourceManager"]

    def is_ready(self):
        return is_listening(self.port) and is_listening(self._admin_port)

    def activate(self):
        admin = *_java(self.conf_dir), "org.apache.hadoop.yarn.client.cli.RMAdminCLI"
        run(*admin, "-transitionToActive", "--forceactive", self.name)  # The other one may be down.

    def state_of(self, application):
        return get_json(f"{self.url}/ws/v1/cluster/apps/{application}")["app"]["state"]


class Application(Server):
    """It runs outside YARN, which shows `url` as its page."""

    def __init__(self, manager, url, kind="Apache Flink"):
        super().__init__()
        self._manager, self._arguments = manager, (kind, url)

    @property
    def id(self):
        return (self.directory / "id").read_text()

    def command(self):
        return [*_java(self._manager.conf_dir), "LabApplication", *self._arguments]

    def is_ready(self):
        return self.id and self._manager.state_of(self.id) == "RUNNING"

    def end(self, status, diagnostics=""):
        (self.directory / "draft").write_text(f"{status}\n{diagnostics}")
        (self.directory / "draft").rename(self.directory / "end")
        wait_for(lambda: self._manager.state_of(self.id) == "FINISHED", 120)


def _java(conf_dir):
    def compile_into(directory):
        run(require("javac", JDK_HINT), "-proc:none", "-cp", jars("yarn"), "-d", directory, APPLICATION)

    classes = cached("yarn-application", APPLICATION.read_text(), compile_into)
    return java(conf_dir, "Launcher", more_jars=[classes, jars("yarn")])
