"""Saves a table from the lab's HDFS as a fixture, beside its Metastore entry and its engine's own answers."""

import json
import time
import zipfile
from pathlib import Path

OUTPUT = Path(__file__).parents[2] / "data" / "lake"
METADATA_DIRECTORIES = {
    *("metadata", "_delta_log"),
    *("schema", "snapshot", "manifest", "tag", "branch", "changelog", "consumer"),
}
DAY = 86400


class LabTable:
    def __init__(self, hdfs, metastore, database, name, *, registered=True):
        self.hdfs, self.metastore, self.database, self.short_name = hdfs, metastore, database, name
        self.registered = registered
        self.name = f"{database}.{name}"
        # Iceberg's Hadoop catalog alone leaves out the suffix.
        is_hadoop = database.startswith("hadoop")
        self.location = f"{metastore.warehouse}/{database}{'' if is_hadoop else '.db'}/{name}"
        self.path = self.location.removeprefix(hdfs.uri)

    def files(self):
        statuses = self.hdfs.client.list_status(self.path, recursive=True)
        return {each.path.removeprefix(f"{self.path}/"): each for each in statuses if not each.isdir}

    def read(self, relative):
        with self.hdfs.client.read(f"{self.path}/{relative}") as file:
            return bytes(file.read()) if len(file) else b""

    def write(self, relative, content, *, days_ago=0):
        self.hdfs.write(f"{self.path}/{relative}", content, mtime=time.time() - days_ago * DAY)

    def delete(self, relative):
        self.hdfs.client.delete(f"{self.path}/{relative}")

    def age(self, days):
        """The engines refuse to look for orphans among new files."""
        for relative, status in self.files().items():
            self.hdfs.set_mtime(f"{self.path}/{relative}", status.modification_time / 1000 - days * DAY)

    def relative(self, uris):
        return sorted(uri.partition(f"{self.path}/")[2] for uri in uris)

    def save(self, format_, engine, answers):
        """`answers()` may change the files' times. Data files become zeros, so that the archive stays small."""
        stem = f"{format_}_{self.short_name}"
        with zipfile.ZipFile(OUTPUT / f"{stem}.zip", "w") as archive:
            for relative, status in sorted(self.files().items()):
                is_metadata = relative.partition("/")[0] in METADATA_DIRECTORIES
                entry = zipfile.ZipInfo(relative, time.gmtime(status.modification_time / 1000)[:6])
                content = self.read(relative) if is_metadata else bytes(status.length)
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=9)
        record = {"engine": engine, "location": self.location, "written": round(time.time())}
        record |= {"metastore": self._entry() if self.registered else None, "answers": answers()}
        (OUTPUT / f"{stem}.json").write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n")

    def _entry(self):
        table = self.metastore.get_table(self.database, self.short_name)
        return {
            "location": table.sd.location,
            "input_format": table.sd.inputFormat,
            "serde_parameters": table.sd.serdeInfo.parameters,
            "partition_keys": [key.name for key in table.partitionKeys],
            "parameters": table.parameters,
        }
