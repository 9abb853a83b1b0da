"""A folder that release 0.2 trained gives the analysis that it gave.

That release wrote released_0_2/pipeline.yaml for `fast-fr`, and its analysis of musee.txt. The
folder's models were copies of those that `fast-fr` still has. Should they change, move them here.
"""

import json
import shutil
from pathlib import Path

import pytest

import discas

STORED, ROOT = Path(__file__).parent / "released_0_2", Path(__file__).parents[2]
# Each family of CPUs rounds 8-bit products its own way.
DRIFT = 0.05


def test_a_folder_of_0_2_gives_its_analysis(tmp_path):
    folder = shutil.copytree(ROOT / "models" / "fast-fr", tmp_path / "trained")
    shutil.copy(STORED / "pipeline.yaml", folder)
    found = discas.load(folder).document(ROOT / "examples" / "musee.txt").to_json()
    for layer, entries in json.loads((STORED / "musee.json").read_bytes()).items():
        for old, new in zip(entries, json.loads(json.dumps(found[layer])), strict=True):
            sure = {k: pytest.approx(v, abs=DRIFT) for k, v in old.items() if "confidence" in k}
            assert {key: new[key] for key in old} == old | sure
