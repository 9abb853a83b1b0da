"""The example plug-in, really installed, in a discas that knows nothing of it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import cassis
import pytest
from format_support import read

from discas import evaluate, load, run
from discas.evaluation.counts import Counts

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Runs Python with the plug-in installed, and gives what it prints."""
    folder = tmp_path_factory.mktemp("plugin")
    # A copy, since building leaves files beside the source.
    source = shutil.copytree(EXAMPLES / "plugin", folder / "source")
    paths = filter(None, [str(folder / "site"), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}

    def run(*arguments):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    run("-m", "pip", "install", *offline, "--target", folder / "site", source)
    shutil.rmtree(source)
    return run


def discas(python, *arguments):
    return python("-c", "from discas.cli.main import main; main()", *arguments)


def test_it_is_listed_and_keeps_the_contract(python):
    assert "flat-edus" in discas(python, "list")
    python("-c", "from discas.testing import check_annotator; check_annotator('flat-edus')")


def test_it_swaps_in_and_its_type_reaches_the_xmi(python, tmp_path):
    discas(
        python,
        *("run", "classic-en", EXAMPLES / "bridge.conllu", "-o", tmp_path),
        *("--to", "json", "--to", "xmi"),
        *("--set", "repair.use=flat-edus", "--set", "repair.margin=1"),
    )
    analysis = json.loads((tmp_path / "bridge.json").read_text(encoding="utf-8"))
    assert len(analysis["edus"]) > len(analysis["sentences"])
    assert {edu["parent"] for edu in analysis["edus"]} == {None}
    types = cassis.load_typesystem(tmp_path / "TypeSystem.xml")
    doubts = cassis.load_cas_from_xmi(tmp_path / "bridge.xmi", types).select("org.example.Doubt")
    assert len(doubts) == len(analysis["tokens"])


def test_its_layer_is_stored_read_back_and_scored(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES / "plugin")
    from discas_flat import DOUBTS

    def flat(margin):
        return ["repair.use=discas_flat:FlatEdus", f"repair.margin={margin}"]

    source = EXAMPLES / "bridge.conllu"
    doubts = load("classic-en", overrides=flat(0.49)).document(source).get(DOUBTS)
    assert doubts
    for kind in ("json", "xmi"):
        run("classic-en", source, tmp_path / kind, to=kind, overrides=flat(0.49))
        (stored,) = read(tmp_path / kind / f"bridge.{kind}")
        assert stored.get(DOUBTS) == doubts
        scores = evaluate("classic-en", tmp_path / kind, overrides=flat(1)).results[0].metrics
        assert scores[DOUBTS.name] == Counts(len(doubts), len(stored.tokens), len(doubts))
