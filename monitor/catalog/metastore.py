"""The few read-only calls that the monitor makes to a Metastore, with fail-over between its URIs."""

import logging
import re
import ssl
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from hmsclient import HMSClient
from hmsclient.genthrift.hive_metastore import ttypes
from thrift.protocol.TProtocol import TProtocolException
from thrift.Thrift import TApplicationException, TException
from thrift.transport.TTransport import TTransportException

from monitor.catalog.catalog_names import catalog_names
from monitor.catalog.catalogs import choose_catalog, in_catalog, tables_of
from monitor.catalog.connection import connect
from monitor.catalog.lean_partitions import partitions_by_names, partitions_without_columns
from monitor.catalog.records import partition_record, table_record
from monitor.catalog.transactions import Transactions
from monitor.config.settings import KerberosSettings, MetastoreSettings
from monitor.model.errors import NotFoundError, ReadError
from monitor.model.meter import Meter
from monitor.model.records import PartitionRecord, TableRecord, Uncommitted
from monitor.storage.interface import first_line

MAX_CONNECTIONS = 4
# How a server refuses more partitions than its metastore.limit.partition.request.
_OVER_THE_LIMIT = re.compile(r"exceeds limit \(=(\d+)\)")
_CONNECTION_ERRORS = (TTransportException, TProtocolException, OSError, EOFError)
# All that connecting or calling can raise.
FAILURES = (TException, ReadError, *_CONNECTION_ERRORS)

Result = TypeVar("Result")

# Thrift logs a traceback for every refused connection; we report it in one line.
logging.getLogger("thrift").setLevel(logging.CRITICAL)


class ThriftMetastore:
    def __init__(self, settings: MetastoreSettings, login: KerberosSettings, meter: Meter) -> None:
        self._settings, self._login, self._meter = settings, login, meter
        # The URI that last worked comes first.
        self._uris = list(settings.uris)
        self._idle: list[tuple[str, HMSClient]] = []
        self._slots = threading.Semaphore(MAX_CONNECTIONS)
        self._lock = threading.Lock()
        self._has_request_calls = True
        self._can_skip_columns = True
        self._catalog = settings.catalog
        self._partition_limit: int | None = None
        self._may_connect = True
        self._transactions = Transactions(self._call)
        self.down: str | None = None

    def catalogs(self) -> list[str]:
        return self._call(catalog_names)

    def databases(self) -> list[str]:
        self._catalog, names = self._call(lambda client: choose_catalog(client, self._settings.catalog))
        return names

    def database_location(self, database: str) -> str | None:
        database = in_catalog(self._catalog, database)
        return self._call(lambda client: client.get_database(database).locationUri or None)

    def table_names(self, database: str) -> list[str]:
        return self._call(lambda client: list(client.get_all_tables(in_catalog(self._catalog, database))))

    def tables(self, database: str, names: Sequence[str]) -> list[TableRecord]:
        def fetch(client: HMSClient) -> list[Any]:
            if self._has_request_calls:
                try:
                    return tables_of(client, self._catalog, database, names)
                except TApplicationException as error:
                    if error.type != TApplicationException.UNKNOWN_METHOD:
                        raise
                    self._has_request_calls = False  # Before Hive 2.3.
            return list(client.get_table_objects_by_name(database, names))

        return [table_record(table) for table in self._call(fetch)]

    def partition_names(self, database: str, table: str) -> list[str]:
        database = in_catalog(self._catalog, database)
        return self._call(lambda client: list(client.get_partition_names(database, table, -1)))

    def partition_names_under(self, database: str, table: str, value: str) -> list[str]:
        database = in_catalog(self._catalog, database)
        return self._call(lambda client: list(client.get_partition_names_ps(database, table, [value], -1)))

    def partitions(self, database: str, table: str, names: Sequence[str]) -> list[PartitionRecord]:
        records: list[PartitionRecord] = []
        done = 0
        while batch := names[done : done + (self._partition_limit or len(names))]:
            try:
                records += self._partitions(in_catalog(self._catalog, database), table, batch)
                done += len(batch)
            except ReadError as error:
                refusal = _OVER_THE_LIMIT.search(str(error))
                if not (refusal and 0 < int(refusal[1]) < len(batch)):
                    raise
                self._partition_limit = int(refusal[1])
        return records

    def uncommitted(self, database: str, table: str) -> Uncommitted | None:
        return self._transactions.uncommitted(database, table)

    def reset(self) -> None:
        self._transactions.forget()
        with self._lock:
            idle, self._idle, self._may_connect = self._idle, [], True
        for _, client in idle:
            client.close()

    def _partitions(self, database: str, table: str, names: Sequence[str]) -> list[PartitionRecord]:
        def fetch(client: HMSClient) -> list[Any]:
            if self._can_skip_columns:
                try:
                    return partitions_without_columns(client, database, table, names)
                except TApplicationException as error:
                    if error.type != TApplicationException.UNKNOWN_METHOD:
                        raise
                    self._can_skip_columns = False
            return partitions_by_names(client, database, table, names)

        return [partition_record(partition) for partition in self._call(fetch)]

    def _call(self, call: Callable[[HMSClient], Result]) -> Result:
        with self._slots:
            for _ in range(len(self._uris) + 1):
                uri, client = self._borrow()
                started = time.monotonic()
                try:
                    result = call(client)
                except _CONNECTION_ERRORS as error:
                    self._meter.record_calls("metastore", 1, time.monotonic() - started, errors=1)
                    client.close()
                    self._demote(uri)
                    cause = describe(error)
                    if cause == "timed out" and self._reconnect() == uri:
                        break  # The server is alive, so the call was too heavy, and is not repeated.
                except (TException, ReadError) as error:
                    gone = isinstance(error, ttypes.NoSuchObjectException | ttypes.UnknownDBException)
                    self._meter.record_calls("metastore", 1, time.monotonic() - started, errors=not gone)
                    self._idle.append((uri, client))
                    raise (NotFoundError if gone else ReadError)(f"Metastore {uri}: {describe(error)}") from None
                else:
                    self._meter.record_calls("metastore", 1, time.monotonic() - started, errors=0)
                    self._idle.append((uri, client))
                    return result
            raise ReadError(f"Metastore {uri}: {cause}")

    def _borrow(self) -> tuple[str, HMSClient]:
        with self._lock:
            if self._idle:
                return self._idle.pop()
            if self._may_connect:
                causes = []
                for uri in list(self._uris):
                    try:
                        client = connect(uri, self._settings, self._login)
                    except FAILURES as error:
                        self._meter.record_calls("metastore", 1, 0.0, errors=1)
                        causes.append(f"{uri}: {describe(error)}")
                        self._uris.append(self._uris.pop(0))
                    else:
                        self.down = None
                        return uri, client
                self._may_connect = False
                self.down = f"cannot reach the Metastore at {'; '.join(causes)}"
            raise ReadError(self.down)

    def _reconnect(self) -> str:
        uri, client = self._borrow()
        self._idle.append((uri, client))
        return uri

    def _demote(self, uri: str) -> None:
        with self._lock:
            self._uris.sort(key=lambda other: other == uri)
            idle, self._idle = self._idle, []
        for _, client in idle:
            client.close()


def describe(error: BaseException) -> str:
    inner = getattr(error, "inner", None) or error
    if isinstance(inner, TimeoutError):
        return "timed out"
    if isinstance(inner, ssl.SSLCertVerificationError):
        return f"TLS: its certificate is not trusted: {inner.verify_message}"
    if isinstance(inner, ssl.SSLError):
        return f"TLS: {(inner.reason or 'the handshake failed').lower().replace('_', ' ')}"
    if isinstance(inner, OSError) and inner.strerror:
        return inner.strerror.lower()
    if isinstance(error, TTransportException) and error.type == TTransportException.END_OF_FILE:
        return "it closed the connection"
    if isinstance(error, TProtocolException) and error.type == TProtocolException.BAD_VERSION:
        return "it does not answer in plain Thrift"
    return first_line(Exception(getattr(error, "message", None) or error))
