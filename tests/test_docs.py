"""The commands in the README and the docs work as they are written."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from discas.core import limits

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"
SET_UP = re.compile(
    r"\s*(make\b|git clone|cd discas|\S*pip install|\S*python3? -m (venv|pip)|\S+ \S*/activate)"
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return "\n".join(line for line in lines if not SET_UP.match(line)).strip()


def run_in_a_clean_root(command, folder):
    """What a page writes under out/ stays out of the checkout, and out of the other pages' way."""
    for entry in ROOT.iterdir():
        if entry.name not in ("out", "build", ".git"):
            (folder / entry.name).symlink_to(entry)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr[-3000:]
    return result.stdout


@pytest.mark.parametrize(
    "page", [p for p in PAGES if commands(p) and p != TUTORIAL], ids=lambda page: page.name
)
def test_shell_commands(page, tmp_path):
    run_in_a_clean_root(["bash", "-eux", "-c", commands(page)], tmp_path)


def test_the_tutorial_finds_more_concessions_in_the_better_essays(tmp_path):
    printed = run_in_a_clean_root(["bash", "-eux", "-c", commands(TUTORIAL)], tmp_path)
    row = r"^Comparison.Concession +([ABC]) +4 +\d+ +"
    for figure in (r"([\d.]+) +\[", r"[\d.]+ +([\d.]+)\?? +\["):  # The parser's, and corrected.
        rates = dict(re.findall(row + figure, printed, re.M))
        assert float(rates["A"]) > 2 * max(float(rates["B"]), float(rates["C"]))
    assert "out/sample holds 75 of" in printed and "accuracy in 75 checked sentence(s)," in printed
    assert re.search(r"We analysed 12 English .* a precision of \d+% .*\n\n@misc\{discas", printed)
    assert "[Although] phones distract many pupils" in printed
    assert (tmp_path / "out/concessions.png").read_bytes().startswith(b"\x89PNG")
    assert "essay12" in (tmp_path / "out/essays/index.html").read_text("utf-8")
    hits = list(
        csv.DictReader((tmp_path / "out/concessions.csv").read_text("utf-8-sig").split("\n"))
    )
    assert f"\n{sum(hit['grade'] == 'A' for hit in hits)} found.\n" in printed
    for page, anchor in (hit["page"].split("#") for hit in hits):
        assert f'id="{anchor}"' in (tmp_path / page).read_text("utf-8")


def test_python_examples(tmp_path):
    code = "".join(blocks(ROOT / "docs/python.md", "python"))
    assert "discas.load" in code
    run_in_a_clean_root([sys.executable, "-c", code], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_only_public_modules_are_imported(page):
    imported = re.findall(r"(?:from|import) discas\.(\w+)", page.read_text("utf-8"))
    assert set(imported) <= {"classifiers", "core", "testing", "trees"}


def test_every_limit_is_documented():
    page = (ROOT / "docs/limits.md").read_text("utf-8")
    rows = re.findall(r"\| ([\d,]+)[^|]*\| `(MAX_\w+)` \|$", page, re.M)
    stated = {name: int(value.replace(",", "")) for value, name in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name[:4] == "MAX_"}
