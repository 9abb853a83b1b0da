"""Remake view.png: python docs/images/screenshot.py PIPELINE

It needs Playwright, and Chromium on PATH.
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

import discas
from discas.views.html import analysis

HERE = Path(__file__).resolve().parent
SIZE = {"width": 1000, "height": 520}


def main(pipeline: str) -> None:
    chromium = shutil.which("chromium") or sys.exit("There is no chromium on PATH.")
    document = discas.load(pipeline).document(HERE.parents[1] / "examples" / "bridge.txt")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport=SIZE)
        page.set_content(analysis(document).html)
        page.get_by_role("button", name="Explicit").first.hover()
        page.screenshot(path=HERE / "view.png")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
