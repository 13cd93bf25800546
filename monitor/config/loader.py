"""The one way in: start-up, reload and `doctor` all call `load`."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from monitor.config import hive_site, site_xml
from monitor.config.settings import Config, Settings
from monitor.config.yaml_file import YamlFile, mistakes_of, problem
from monitor.model.errors import UsageError

# Command-line flags, and the setting that each overrides.
FLAGS = {
    "targets": ("targets",),
    "exclude": ("exclude",),
    "label": ("select_labels",),
    "metastore": ("metastore", "uris"),
    "flink": ("flink", "urls"),
    "timezone": ("defaults", "timezone"),
    "interval": ("scan", "interval"),
    "cron": ("scan", "cron"),
    "calls_per_second": ("scan", "calls_per_second"),
    "shard": ("scan", "shard"),
    "shards": ("scan", "shards"),
    "listen": ("web", "listen"),
    "web_config_file": ("web", "config_file"),
    "log_level": ("log", "level"),
    "log_format": ("log", "format"),
}
_REPLACES = {"interval": "cron", "cron": "interval"}


def load(
    path: Path | None = None,
    flags: Mapping[str, object] | None = None,
    checks: Mapping[str, Sequence[str]] | None = None,
) -> Settings:
    """Flags win over the file, and the file over *-site.xml. `checks` has the reasons that silences may name."""
    values: dict[str, Any] = {}
    if path:
        file = YamlFile(path)
        file.validate(Config, checks)
        values = file.values
    settings = _with_site_files(with_flags(values, flags or {}))
    paths = tuple(target for target in with_flags(values, {}).targets if not _is_table_name(target))
    if paths and not settings.metastore.uris and all(map(_is_table_name, settings.targets)):
        settings = settings.model_copy(update={"targets": paths, "chosen": settings.targets})
    return settings.model_copy(update={"defaults": settings.defaults.model_copy(update={"timezone": settings.zone})})


def with_flags(file_values: Mapping[str, Any], flags: Mapping[str, object]) -> Settings:
    values = deepcopy(dict(file_values))
    given = {flag: value for flag, value in flags.items() if value not in (None, ())}
    for flag, value in given.items():
        *section, key = FLAGS[flag]
        home = values.setdefault(section[0], {}) if section else values
        if flag in _REPLACES and _REPLACES[flag] not in given:
            home.pop(_REPLACES[flag], None)
        home[key] = value
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        detail = mistakes_of(error)[0]
        culprits = (flag for flag in given if all(a == b for a, b in zip(FLAGS[flag], detail["loc"], strict=False)))
        raise UsageError(f"--{', --'.join(culprits).replace('_', '-')}: {problem(Config, detail)}") from None


def _is_table_name(target: str) -> bool:
    return "/" not in target and not Path(target).is_dir()


def _with_site_files(settings: Settings) -> Settings:
    hadoop = site_xml.find_folder(settings.hdfs.conf_dir, "HADOOP_CONF_DIR", "HADOOP_HOME", "etc/hadoop")
    hive = site_xml.find_folder(settings.metastore.conf_dir, "HIVE_CONF_DIR", "HIVE_HOME", "conf")
    hive = hive or site_xml.find_folder(None, "METASTORE_CONF_DIR", "METASTORE_HOME", "conf")
    # Cluster managers put copies of Hadoop's files in Hive's folder, which is then all that a client has.
    files = [folder / name for folder in (hive, hadoop) if folder for name in ("core-site.xml", "hdfs-site.xml")]
    site = site_xml.read_properties([*files, *(hive / name for name in hive_site.FILES if hive)])
    null_name = settings.defaults.default_partition_name or site.get("hive.exec.default.partition.name")
    return settings.model_copy(
        update={
            "site": site,
            "metastore": hive_site.completed(settings.metastore, site, hive),
            "hdfs": settings.hdfs.model_copy(update={"conf_dir": hadoop or hive}),
            "defaults": settings.defaults.model_copy(update={"default_partition_name": null_name}),
        }
    )
