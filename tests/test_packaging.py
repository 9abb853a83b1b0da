import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from discas.engine.config.descriptors import load_pipeline

ROOT = Path(__file__).parents[1]
DATA_PACKAGES = ("annotators", "descriptors", "models", "pipelines", "recipes", "typesystem")
MEGABYTE = 1_000_000


@pytest.fixture(scope="module")
def tracked():
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()


def test_the_wheel_holds_exactly_the_tracked_files(tracked, tmp_path):
    for name in tracked:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name, follow_symlinks=False)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    built = subprocess.run([sys.executable, "-c", build], cwd=tmp_path, capture_output=True)
    assert built.returncode == 0, built.stderr.decode()
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    files = [name for name in tracked if not (ROOT / name).is_symlink()]
    expected = {name.removeprefix("src/") for name in files if name.startswith("src/")}
    expected |= {f"discas/{name}" for name in files if name.split("/")[0] in DATA_PACKAGES}
    assert packed == expected


def model_folders(*pipelines):
    components = (each for name in pipelines for each in load_pipeline(name).components)
    return {model for each in components if (model := getattr(each.parameters, "model", None))}


@pytest.mark.parametrize(
    ("pipelines", "megabytes"),
    [
        ("paper-edu-fr paper-edu-en paper-clac", 10),
        ("classic-en classic-fr", 20),
        ("en", 15),
        ("fr multi", 15),
        ("fast-en", 20),
        ("fast-fr", 20),
    ],
)
def test_models_keep_to_their_budgets(pipelines, megabytes):
    files = [path for folder in model_folders(*pipelines.split()) for path in folder.rglob("*")]
    assert 0 < sum(path.stat().st_size for path in files) <= megabytes * MEGABYTE


def test_every_model_has_a_card_with_its_licence():
    models = ROOT / "models"
    folders = {models / p.relative_to(models).parts[0] for p in models.rglob("manifest.json")}
    assert folders
    for folder in folders:
        assert "licen" in (folder / "README.md").read_text(encoding="utf-8").lower(), folder


def test_make_models_rebuilds_every_scikit_learn_model():
    named = re.findall(r"\w+=([a-z][\w-]+)", (ROOT / "Makefile").read_text())
    pipelines = "paper-edu-fr", "paper-edu-en", "paper-clac", "classic-en", "classic-fr"
    assert set(named) == {folder.name for folder in model_folders(*pipelines)}


def test_constraints_are_plain_pins():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [line for line in lines if not line.startswith("#")]
    assert "torch==2.13.0" in pins
    assert [pin for pin in pins if not re.fullmatch(r"[\w.-]+==[\w.]+", pin)] == []
