"""Writes a bundle, laid out as `alerts/` and `dashboards/` are in the repository."""

from collections.abc import Mapping
from pathlib import Path

from monitor.bundle.alerts import formats
from monitor.bundle.alerts.rule import Options
from monitor.bundle.dashboards import catalogue
from monitor.model.errors import UsageError
from monitor.report import shipped

# People fill these in, so one that exists is kept.
EXAMPLES = ("alerts/alertmanager.yml", "dashboards/provisioning/datasource.yml", "dashboards/provisioning/provider.yml")


def write_bundle(folder: Path, options: Options) -> list[str]:
    """Returns a line about each file."""
    files = {f"alerts/{name}": text for name, text in formats.files(options).items()}
    files |= {f"dashboards/json/{name}": text for name, text in catalogue.files(options.links).items()}
    kept = [name for name in EXAMPLES if (folder / name).exists()]
    files |= {name: (shipped.ROOT / name).read_text("utf-8") for name in EXAMPLES if name not in kept}
    _write_files(folder, files)
    return [f"wrote {folder / name}" for name in sorted(files)] + [f"kept {folder / name}" for name in kept]


def _write_files(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8")
        except OSError as error:
            raise UsageError(f"cannot write {folder / name}: {error.strerror}") from None
