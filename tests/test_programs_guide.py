"""docs/programs.md does what it says. Its `sh` block is run with those of the other pages."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from llm_support import mock_endpoint, pipeline_file
from server_support import serving

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/programs.md").read_text("utf-8")
LEAD = "The lower town flooded in March because two of its three pumps failed on the same night."


def commands(pattern):
    return re.findall(rf"^\$ ({pattern}.*)", PAGE, re.M)


def run(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "LLM_KEY": "any key"}
    result = subprocess.run(
        command, shell=True, cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr[-3000:]
    return result.stdout


def test_in_python(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec("".join(re.findall(r"^```python\n(.*?)^```", PAGE, re.M | re.S)), {})
    printed = capsys.readouterr().out
    assert printed.startswith(LEAD)
    assert "Recommendations > Compensation\n" in printed
    assert "its cables ran along the floor -> The second pump lost power" in printed
    assert "the parts arrive by June" in printed
    assert "Damage ... first street.\n" in printed


def test_over_http():
    [start] = commands("discas serve")
    with serving(*start.split()[2:]) as server:
        health, analysis, summary, chunks, pairs, batch = (
            json.loads(run(f"{command.replace('127.0.0.1:8765', server.address)} --noproxy '*'"))
            for command in commands("curl")
        )
    assert (health["status"], "tree" in analysis, "tokens" in analysis) == ("ok", True, False)
    assert summary["summary"].startswith(LEAD)
    assert "".join(piece["text"] for piece in chunks["chunks"]) == analysis["text"]
    assert pairs["pairs"][0]["effect"]["text"] == "The lower town flooded in March"
    assert [len(each["pairs"]) for each in batch["documents"]] == [1, 0]


def test_in_a_search_index():
    [printed] = map(run, commands("python examples/retrieval.py"))
    assert "> Compensation [" in printed
    assert "up to 5,000 pounds if they were not insured" in printed


def test_with_a_language_model(tmp_path):
    with mock_endpoint() as mock:
        own = pipeline_file(tmp_path, mock.url)
        pairs, scores = (run(c.replace("llm.yaml", own)) for c in commands(r"discas .*llm\.yaml"))
    # The mock takes every Arg2 for a reason.
    assert "cause: the parts arrive by June" in pairs
    assert "Parser" in scores
