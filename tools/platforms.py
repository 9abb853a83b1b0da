"""Check that discas's dependencies resolve, from wheels alone, on each platform of the README.

Usage: python tools/platforms.py [EXTRA...]. It needs uv and a package index, and installs nothing.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import Final, NamedTuple

PROJECT: Final = Path(__file__).parents[1] / "pyproject.toml"


class Platform(NamedTuple):
    name: str
    target: str
    """As uv names it."""
    pythons: tuple[str, ...]


_ALL: Final = ("3.11", "3.12", "3.13", "3.14")
PLATFORMS: Final = (
    Platform("Linux on x86-64", "x86_64-manylinux_2_28", _ALL),
    Platform("Linux on ARM", "aarch64-manylinux_2_28", _ALL),
    Platform("Windows on x86-64", "x86_64-pc-windows-msvc", _ALL),
    # PyYAML has no wheel for Python 3.11 there.
    Platform("Windows on ARM", "aarch64-pc-windows-msvc", _ALL[1:]),
    Platform("macOS on Apple silicon", "aarch64-apple-darwin", _ALL),
    # ONNX Runtime's last release for it has no wheel for Python 3.14.
    Platform("macOS on Intel", "x86_64-apple-darwin", _ALL[:-1]),
)
OLDEST_MACOS: Final = "14.0"


def fault(target: str, python: str, extras: list[str]) -> str:
    """The resolver's reason, or nothing if every dependency has a wheel."""
    command = [sys.executable, "-m", "uv", "pip", "compile", str(PROJECT), "--quiet"]
    command += ["--python", sys.executable, "--only-binary", ":all:"]
    command += ["--python-platform", target, "--python-version", python]
    command += [f"--extra={extra}" for extra in extras]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    return (" ".join(done.stderr.split()) or "uv failed.") if done.returncode else ""


def main(extras: list[str]) -> int:
    failures = 0
    for name, target, pythons in PLATFORMS:
        for python in pythons:
            reason = fault(target, python, extras)
            print(f"{name}, Python {python}: {reason or 'ok'}", flush=True)
            failures += bool(reason)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
