"""Putting measured figures into the README and the manual."""

import platform
import re
from pathlib import Path

from discas.storage.files import write_atomically

ROOT = Path(__file__).resolve().parents[1]


def fill(page: str, name: str, text: str) -> None:
    """Replace what stands between `<!-- NAME -->` and `<!-- end -->`."""
    path = ROOT / page
    before, opening, rest = path.read_text(encoding="utf-8").partition(f"<!-- {name} -->\n")
    _, closing, after = rest.partition("<!-- end -->")
    if not closing:
        raise SystemExit(f"{page} has no place for '{name}'.")
    write_atomically(path, f"{before}{opening}\n{text.strip()}\n\n{closing}{after}")


def processor() -> str:
    """The CPU, and whether it has the instructions that make int8 products twice as fast."""
    path = Path("/proc/cpuinfo")
    facts = path.read_text() if path.exists() else ""
    if name := re.search(r"model name\s*: (.*)", facts):
        plain = re.sub(r"\((R|TM)\)| Processor| CPU", "", name[1])
        return f"{plain}, {'with' if 'vnni' in facts else 'without'} VNNI"
    return platform.machine()
