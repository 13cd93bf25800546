"""The package works away from this checkout."""

import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.lab import require
from tests.lab.tools import run

ROOT = Path(__file__).parents[1]
UV = Path(sys.executable).with_name("uv")


def wheel(folder):
    run(UV, "build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(_folder):
    require("git", "apt install git")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_a_fresh_install_runs_the_demo(source, tmp_path):
    run(UV, "venv", "--python", sys.executable, tmp_path / "venv")
    run(UV, "pip", "install", "--python", tmp_path / "venv", "-c", ROOT / "constraints.txt", source(tmp_path / "dist"))

    def demo(output):
        return subprocess.check_output([tmp_path / "venv/bin/monitor", "demo", "-o", output], cwd=tmp_path, text=True)

    assert json.loads(demo("json"))["complete"]
    assert "ods.payments" in demo("html")

    run(tmp_path / "venv/bin/monitor", "bundle", tmp_path / "bundle")
    for name in ("alerts/prometheus.yml", "alerts/alertmanager.yml", "dashboards/json/table.json"):
        assert (tmp_path / "bundle" / name).read_text() == (ROOT / name).read_text()


def test_a_wheel_has_every_template(tmp_path):
    templates = {str(file.relative_to(ROOT)) for file in ROOT.glob("monitor/**/templates/**/*.*")}
    assert {Path(name).suffix for name in templates} == {".html", ".css", ".js"}
    with ZipFile(wheel(tmp_path)) as archive:
        assert templates <= set(archive.namelist())
