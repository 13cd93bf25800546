"""Fetches partitions without building the parts that the monitor does not use.

The Metastore repeats every column of the table in each partition, and only Hive 4 can be asked not to. Thrift's
decoder passes over any field that a structure's description lacks, so these descriptions name only what is used.
"""

from collections.abc import Sequence
from typing import Any

from hmsclient import HMSClient
from hmsclient.genthrift.hive_metastore import ttypes
from thrift.protocol.TBase import TBase
from thrift.Thrift import TApplicationException, TMessageType, TType


class _Structure(TBase):  # type: ignore[misc]
    """A field that was not sent is None."""

    def __getattr__(self, name: str) -> Any:
        return None


class _Storage(_Structure):
    thrift_spec = (
        None,
        None,
        (2, TType.STRING, "location", "UTF8", None),
        (3, TType.STRING, "inputFormat", "UTF8", None),
        None,
        None,
        (6, TType.I32, "numBuckets", None, None),
    )


class _Partition(_Structure):
    thrift_spec = (
        None,
        (1, TType.LIST, "values", (TType.STRING, "UTF8", False), None),
        None,
        None,
        (4, TType.I32, "createTime", None, None),
        None,
        (6, TType.STRUCT, "sd", [_Storage, _Storage.thrift_spec], None),
    )


def _failure(number: int, name: str, kind: Any) -> tuple[Any, ...]:
    return number, TType.STRUCT, name, [kind, kind.thrift_spec], None


_PARTITIONS = (TType.STRUCT, [_Partition, _Partition.thrift_spec], False)
_FAILURES = (_failure(1, "refusal", ttypes.MetaException), _failure(2, "absence", ttypes.NoSuchObjectException))


class _Reply(_Structure):
    thrift_spec = ((0, TType.LIST, "result", _PARTITIONS, None), *_FAILURES)


class _Request(_Structure):
    """Hive 4's GetPartitionsByNamesRequest, which hmsclient predates."""

    thrift_spec = (
        None,
        (1, TType.STRING, "database", "UTF8", None),
        (2, TType.STRING, "table", "UTF8", None),
        (3, TType.LIST, "names", (TType.STRING, "UTF8", False), None),
        *(None,) * 7,
        (11, TType.BOOL, "skips_columns", None, None),
    )


class _RequestArguments(_Structure):
    thrift_spec = (None, (1, TType.STRUCT, "request", [_Request, _Request.thrift_spec], None))


class _RequestResult(_Structure):
    thrift_spec = (None, (1, TType.LIST, "partitions", _PARTITIONS, None))


class _RequestReply(_Structure):
    thrift_spec = ((0, TType.STRUCT, "result", [_RequestResult, _RequestResult.thrift_spec], None), *_FAILURES)


def partitions_by_names(client: HMSClient, database: str, table: str, names: Sequence[str]) -> list[Any]:
    client.send_get_partitions_by_names(database, table, names)
    return list(_receive(client, _Reply()))


def partitions_without_columns(client: HMSClient, database: str, table: str, names: Sequence[str]) -> list[Any]:
    """A server before Hive 4 answers that the method is unknown."""
    arguments, request = _RequestArguments(), _Request()
    request.database, request.table, request.names, request.skips_columns = database, table, list(names), True
    arguments.request = request
    protocol = client._oprot
    protocol.writeMessageBegin("get_partitions_by_names_req", TMessageType.CALL, 0)
    arguments.write(protocol)
    protocol.writeMessageEnd()
    protocol.trans.flush()
    return list(_receive(client, _RequestReply()).partitions or ())


def _receive(client: HMSClient, expected: _Structure) -> Any:
    protocol = client._iprot
    _, kind, _ = protocol.readMessageBegin()
    reply = TApplicationException() if kind == TMessageType.EXCEPTION else expected
    reply.read(protocol)
    protocol.readMessageEnd()
    if isinstance(reply, TApplicationException):
        raise reply
    if reply.result is None:
        raise reply.refusal or reply.absence or TApplicationException(message="it gave no partitions and no reason")
    return reply.result
