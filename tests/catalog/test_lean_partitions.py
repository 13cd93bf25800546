"""The replies are written by the full Thrift bindings. The lab's servers answer in test_metastore and test_versions."""

import pytest
from hmsclient import HMSClient
from hmsclient.genthrift.hive_metastore import ThriftHiveMetastore, ttypes
from thrift.protocol.TBinaryProtocol import TBinaryProtocol, TBinaryProtocolAccelerated
from thrift.protocol.TCompactProtocol import TCompactProtocolAccelerated
from thrift.Thrift import TMessageType
from thrift.transport.TTransport import TMemoryBuffer

from monitor.catalog.lean_partitions import partitions_by_names
from monitor.catalog.records import partition_record


def client_that_hears(protocol, **result):
    wire = protocol(TMemoryBuffer())
    wire.writeMessageBegin("get_partitions_by_names", TMessageType.REPLY, 0)
    ThriftHiveMetastore.get_partitions_by_names_result(**result).write(wire)
    wire.writeMessageEnd()
    return HMSClient(iprot=protocol(TMemoryBuffer(wire.trans.getvalue())), oprot=protocol(TMemoryBuffer()))


@pytest.mark.parametrize("protocol", [TBinaryProtocolAccelerated, TBinaryProtocol, TCompactProtocolAccelerated])
def test_it_reads_the_same_records_and_builds_no_column(protocol):
    columns = [ttypes.FieldSchema(f"c{number}", "string") for number in range(20)]
    storage = ttypes.StorageDescriptor(cols=columns, location="hdfs://nn/t/dt=é", inputFormat="Orc", numBuckets=4)
    sent = [
        ttypes.Partition(["é"], "db", "t", 1777600000, sd=storage, parameters={"a": "b"}),
        ttypes.Partition(["bare"]),
    ]
    read = partitions_by_names(client_that_hears(protocol, success=sent), "db", "t", ["dt=é", "dt=bare"])
    assert list(map(partition_record, read)) == list(map(partition_record, sent))
    assert read[0].sd.cols is None


def test_a_refusal_is_raised():
    client = client_that_hears(TBinaryProtocolAccelerated, o2=ttypes.NoSuchObjectException("no such table"))
    with pytest.raises(ttypes.NoSuchObjectException, match="no such table"):
        partitions_by_names(client, "db", "t", [])
