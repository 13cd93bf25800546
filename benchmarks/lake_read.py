"""One cold read of a lake table's live files, in a new process: `python -m benchmarks.lake_read READER PATH`.

Each reader prints the number of files, and must have each file's path, partition and size at hand.
"""

import gc
import sys
from pathlib import Path


def ours(format_, root):
    from monitor import formats
    from monitor.formats.lake.metadata_files import MetadataFiles
    from monitor.model.location import Location
    from monitor.storage.local import LocalStorage
    from tests.support.memory import InlinePool

    reader, files = formats.reader(format_), MetadataFiles(InlinePool(LocalStorage()), Location.parse(root), {})
    return len(reader.replay(files, reader.find_head(files, None, 0)).files)


def pyiceberg(root):
    from pyiceberg.table import StaticTable

    table = StaticTable.from_metadata(str(max(Path(root).glob("metadata/*.metadata.json"))))
    return len(
        [(task.file.file_path, task.file.partition, task.file.file_size_in_bytes) for task in table.scan().plan_files()]
    )


def deltalake(root):
    from deltalake import DeltaTable

    adds = DeltaTable(root).get_add_actions(flatten=True)
    return len(list(zip(*(adds[name].to_pylist() for name in ("path", "partition.dt", "size_bytes")), strict=True)))


if __name__ == "__main__":
    name, path = sys.argv[1:]
    gc.set_threshold(20_000, 2, 50)  # As an audit does, and so for every reader.
    print({"pyiceberg": pyiceberg, "deltalake": deltalake}[name](path) if name in globals() else ours(name, path))
