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
SIZE = {"width": 1100, "height": 420}
TEXT = (
    "The bridge, which is old, shakes when trucks pass. The town closed it in March because an "
    "engineer found a crack. Drivers now take the ferry, but it doesn't run at night. "
    "If the council finds the money, work will start in June."
)


def main(pipeline: str) -> None:
    chromium = shutil.which("chromium") or sys.exit("There is no chromium on PATH.")
    document = discas.load(pipeline).document(TEXT)
    document.id = "bridge"
    if not document.tree:
        sys.exit(f"{pipeline} builds no tree. Name a pipeline that does, such as en.")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport=SIZE)
        page.set_content(analysis(document).html)
        page.get_by_role("button", name="Explicit").first.click()
        # The whole page, with the list of relations cut to the height of the text beside it.
        page.locator("aside ol").evaluate("list => list.style.maxHeight = '15rem'")
        page.locator(".card.active").evaluate("e => e.parentElement.scrollTop = e.offsetTop")
        page.screenshot(path=HERE / "view.png", full_page=True)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
