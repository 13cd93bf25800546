"""The lab has no observer NameNode, so this shows only what the native driver is told."""

from monitor.model.location import Location
from monitor.storage.access import Access, open_storage

PROVIDER = "dfs.client.failover.proxy.provider.ns"


def test_the_native_driver_is_not_sent_to_an_observer(monkeypatch):
    monkeypatch.setattr("monitor.storage.native.NativeHdfs", lambda _uri, properties, _conf_dir: properties)
    site = {PROVIDER: "org.apache.hadoop.hdfs.server.namenode.ha.ObserverReadProxyProvider"}
    given = open_storage(Location("hdfs", "127.0.0.1:1", "/"), Access("native", hadoop=site))
    assert given[PROVIDER].endswith(".ConfiguredFailoverProxyProvider")
