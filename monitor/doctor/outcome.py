"""What one test found, and the likely fix for each failure."""

import re
from typing import Literal, NamedTuple

# The first pattern that fits a failure gives its fix.
_KERBEROS = {
    "needs the gssapi package": "It is built against the headers in libkrb5-dev or krb5-devel.",
    "libgssapi|library not found": "Install the system's Kerberos library: libgssapi-krb5-2 or krb5-libs.",
    "expired": "Run kinit again. For the daemon, set kerberos.principal and kerberos.keytab, which need no kinit.",
    "has no key for|Preauthentication|Client .* not found": (
        "kerberos.principal must be one that `klist -k KEYTAB` shows, and the keytab must hold its current key."
    ),
    "No (Kerberos )?credentials": "Run kinit, or set kerberos.principal and kerberos.keytab.",
    "Cannot (contact any|find) KDC": "Check the realm's kdc lines in krb5.conf (or KRB5_CONFIG), and that it is up.",
    "Clock skew": "Synchronise this host's clock with the KDC's.",
    "Server .* not found|refused the Kerberos login": (
        "The server's principal is wrong. Check metastore.principal or the site files, "
        "and name the server as its principal does, since _HOST becomes that name."
    ),
}
METASTORE = _KERBEROS | {
    "connection refused": "Nothing listens there. Start the Metastore, or correct the port, which is usually 9083.",
    "not known|name resolution|no address": "The host name does not resolve. Correct it, or this host's DNS.",
    "does not use Kerberos": "Remove metastore.principal, or hive.metastore.sasl.enabled from hive-site.xml.",
    "closed the connection|connection reset": (
        "It probably wants Kerberos: set metastore.principal to hive/_HOST@REALM, or HIVE_CONF_DIR to the cluster's "
        "folder. Otherwise it wants TLS (metastore.tls: true), or this is another service's port."
    ),
    "does not answer in": (
        "If the Metastore uses TLS, set metastore.tls: true. Otherwise this is another service's port, "
        "or the Metastore uses the HTTP transport, which is not supported."
    ),
    "another kind of Thrift": "Set those two, or set HIVE_CONF_DIR to the cluster's folder.",
    "does not use TLS": "Set metastore.tls: false, or remove hive.metastore.use.SSL from hive-site.xml.",
    "not valid for": "Name the server as its certificate does.",
    "TLS: ": (
        "Set metastore.ca_file to the cluster's certificates in PEM. "
        "`keytool -list -rfc -keystore TRUSTSTORE > ca.pem` takes them from a Java truststore."
    ),
    "no catalog": "Correct metastore.catalog, or metastore.catalog.default in the site files.",
    "timed out": "The Metastore is frozen or overloaded, or a firewall drops the packets.",
    "no table": "Correct the targets and `exclude`. A target is db.table or a glob such as 'ods.*'.",
}
STORAGE = _KERBEROS | {
    "mount table": "Set HADOOP_CONF_DIR, or hdfs.conf_dir, to a folder whose core-site.xml has the cluster's mounts.",
    "without libhdfs": "Set JAVA_HOME and HADOOP_HOME, and run `export CLASSPATH=$(hadoop classpath --glob)`.",
    "for this directory": "Raise scan.timeout, or set hdfs.driver to native, which waits for as long as pages arrive.",
    "name service": "Set HADOOP_CONF_DIR, or hdfs.conf_dir, to a folder with the cluster's own hdfs-site.xml.",
    "standby": "Name the cluster by its name service, with its hdfs-site.xml in HADOOP_CONF_DIR, to follow fail-overs.",
    "no NameNode is active": "See `hdfs haadmin -getAllServiceState` and the failover controllers' logs.",
    "requires Kerberos|closed the connection|connection reset": (
        "If the cluster uses Kerberos, set HADOOP_CONF_DIR to its folder, and run kinit or set kerberos.keytab. "
        "Otherwise check that this is the NameNode's RPC port, often 8020, and not its web port."
    ),
    "pyarrow HDFS driver": "Run `export CLASSPATH=$(hadoop classpath --glob)`, or set hdfs.driver to native.",
    "connection refused": "Nothing listens there. Start the NameNode, or correct the port, which is often 8020.",
    "no answer": "The server is frozen or overloaded, or a firewall drops the packets.",
    "permission denied": (
        "Grant this user read and execute there, and execute on the parents: "
        "hdfs dfs -setfacl -R -m user:NAME:r-x,default:user:NAME:r-x PATH. On S3, check the keys and their policy."
    ),
    "AWS Error": "Check s3.endpoint, s3.region and the keys.",
    "does not exist|no table|is a file": "Give a table's directory, or one above it.",
}
FLINK = _KERBEROS | {
    "Server .* not found": "Name the server as its principal does, which is HTTP/HOST.",
    "connection refused": "Nothing listens there. A JobManager's port is usually 8081, and a ResourceManager's 8088.",
    "not known|name resolution|no address": "The host name does not resolve. Correct it, or this host's DNS.",
    "no answer within": "The server is frozen or overloaded, or a firewall drops the packets. See flink.timeout.",
    "mismatch": "Name the server as its certificate does.",
    "certificate verify": "Set flink.ca_file to the cluster's certificates in PEM.",
    "certificate required|disconnected|reset": "It may want https://, or a certificate in flink.cert_file.",
    "wrong.version|record layer": "It does not use TLS. Write http://.",
    "redirects": "List every ResourceManager under flink.yarn, by the names that they have in yarn-site.xml.",
    "HTTP 40[13]": "It refuses this user. Only Kerberos and client certificates are supported.",
    "HTTP 404|makes no sense": "Put a JobManager's address under flink.urls, and a ResourceManager's under flink.yarn.",
    "no JobManager yet": "The application is starting. Try again.",
}


class Outcome(NamedTuple):
    status: Literal["ok", "skip", "note", "FAIL"]
    subject: str
    detail: str
    fix: str | None = None


def failure(subject: object, cause: object, fixes: dict[str, str]) -> Outcome:
    fix = next((fix for pattern, fix in fixes.items() if re.search(pattern, str(cause), re.IGNORECASE)), None)
    return Outcome("FAIL", str(subject), str(cause), fix)
