"""Builds databases, tables and partitions through a Metastore connection."""

from copy import copy

from hmsclient.genthrift.hive_metastore import ttypes
from thrift.Thrift import TMessageType, TType

PARQUET = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat"
ORC = "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat"
TEXT = "org.apache.hadoop.mapred.TextInputFormat"
AVRO = "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat"
OUTPUT_FORMAT_AND_SERDE = {
    PARQUET: (
        "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
        "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
    ),
    ORC: ("org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat", "org.apache.hadoop.hive.ql.io.orc.OrcSerde"),
    TEXT: (
        "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
        "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
    ),
}
ACID_WRITER = ("HIVEMANAGEDINSERTWRITE", "HIVEFULLACIDWRITE")
INSERT_ONLY_TABLES = 2
BATCH = 500


def _fields(columns):
    """Each column is a name, for a string, or a (name, type) pair."""
    return [ttypes.FieldSchema(*((column, "string") if isinstance(column, str) else column)) for column in columns]


class Catalog:
    """As in Hive, creating a table or partition creates its directory. Dropping one here leaves its files."""

    def create_database(self, name, location=None):
        self.client.create_database(ttypes.Database(name, locationUri=location and str(location), parameters={}))

    def create_table(
        self,
        db,
        name,
        location=None,
        partition_keys=(),
        parameters=None,
        serde_parameters=None,
        table_type="EXTERNAL_TABLE",
        input_format=PARQUET,
        buckets=-1,
        columns=(("id", "bigint"), "payload"),
    ):
        output_format, serde = OUTPUT_FORMAT_AND_SERDE.get(input_format, OUTPUT_FORMAT_AND_SERDE[PARQUET])
        fields = _fields(columns)
        storage = ttypes.StorageDescriptor(
            cols=fields,
            location=location and str(location),
            inputFormat=input_format,
            outputFormat=output_format,
            numBuckets=buckets,
            bucketCols=[fields[0].name] if buckets > 0 else [],
            sortCols=[],
            serdeInfo=ttypes.SerDeInfo(serializationLib=serde, parameters=serde_parameters or {}),
            parameters={},
        )
        external = {"EXTERNAL": "TRUE"} if table_type == "EXTERNAL_TABLE" else {}
        table = ttypes.Table(
            tableName=name,
            dbName=db,
            owner="lab",
            sd=storage,
            partitionKeys=_fields(partition_keys),
            parameters=external | (parameters or {}),
            tableType=table_type,
        )
        if self.version.startswith("4") and "transactional" in table.parameters:
            self._create_table_as_acid_writer(table)
        else:
            self.client.create_table(table)

    def _create_table_as_acid_writer(self, table):
        """Hive 4 wants create_table_req with the writer's capabilities, a call newer than hmsclient."""
        wire = self.client._oprot
        wire.writeMessageBegin("create_table_req", TMessageType.CALL, 0)
        wire.writeFieldBegin("request", TType.STRUCT, 1)
        wire.writeFieldBegin("table", TType.STRUCT, 1)
        table.write(wire)
        wire.writeFieldBegin("processorCapabilities", TType.LIST, 9)
        wire.writeListBegin(TType.STRING, len(ACID_WRITER))
        for capability in ACID_WRITER:
            wire.writeString(capability)
        wire.writeFieldStop()
        wire.writeFieldStop()
        wire.trans.flush()
        self.client.recv_create_table()  # The two calls reply alike.

    def get_table(self, db, name):
        if self.version == "2.1":
            return self.client.get_table(db, name)
        request = ttypes.GetTableRequest(db, name, ttypes.ClientCapabilities([INSERT_ONLY_TABLES]))
        return self.client.get_table_req(request).table

    def add_partition(self, db, table, values, location=None):
        self.add_partitions(db, table, [values], [location])

    def add_partitions(self, db, table, values, locations=None):
        """`values` holds one list of values for each partition."""
        table_storage = self.get_table(db, table).sd
        partitions = []
        for row, location in zip(values, locations or [None] * len(values), strict=True):
            storage = copy(table_storage)
            storage.location = location and str(location)
            partitions.append(ttypes.Partition(list(row), db, table, sd=storage, parameters={}))
        for start in range(0, len(partitions), BATCH):
            self.client.add_partitions(partitions[start : start + BATCH])

    def drop_partition(self, db, table, values):
        self.client.drop_partition(db, table, list(values), deleteData=False)

    def drop_table(self, db, name):
        self.client.drop_table(db, name, deleteData=False)

    def drop_database(self, name):
        for table in self.client.get_all_tables(name):
            self.drop_table(name, table)
        self.client.drop_database(name, deleteData=False, cascade=False)
