"""Remake the pictures of the pages, the editor and a figure: python screenshot.py PIPELINE

It needs Playwright, and Chromium on PATH.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import Page, sync_playwright

import discas
from discas.core.document import Document
from discas.figures.saving import figure
from discas.formats.native.json_output import json_line, to_json
from discas.review.editor import Editor
from discas.review.server import listen
from discas.views.html import analysis

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"
TEXT = (
    "The bridge, which is old, shakes when trucks pass. The town closed it in March because an "
    "engineer found a crack. Drivers now take the ferry, but it doesn't run at night. "
    "If the council finds the money, work will start in June."
)


def view(page: Page, document: Document) -> None:
    page.set_viewport_size({"width": 1100, "height": 420})
    page.set_content(analysis(document).html)
    page.get_by_role("button", name="Explicit").first.click()
    # The whole page, with the list of relations cut to the height of the text beside it.
    page.locator("aside ol").evaluate("list => list.style.maxHeight = '15rem'")
    page.locator(".card.active").evaluate("e => e.parentElement.scrollTop = e.offsetTop")
    page.screenshot(path=HERE / "view.png", full_page=True)


def index(page: Page, pipeline: str, folder: Path) -> None:
    discas.run(pipeline, EXAMPLES / "essays", folder, to="html", metadata=EXAMPLES / "grades.csv")
    page.set_viewport_size({"width": 1100, "height": 620})
    page.goto(f"{(folder / 'index.html').as_uri()}#query=concession&by=grade&least=0.5")
    page.screenshot(path=HERE / "index.png")


def editor(page: Page, document: Document, folder: Path) -> None:
    folder.mkdir()
    (folder / "bridge.json").write_bytes(json_line(to_json(document)))
    with listen(Editor(folder, "anna", folder.parent), folder.parent / "address") as server:
        Thread(target=server.serve_forever, daemon=True).start()
        page.set_viewport_size({"width": 1100, "height": 680})
        page.goto(str(server.address))
        page.locator("main[aria-busy=false]").wait_for()
        page.keyboard.press("Enter")
        page.get_by_text("1 of 4 sentences checked").wait_for()
        page.keyboard.press("ArrowDown")
        page.screenshot(path=HERE / "review.png")
        server.shutdown()


def main(pipeline: str) -> None:
    chromium = shutil.which("chromium") or sys.exit("There is no chromium on PATH.")
    document = discas.load(pipeline).document(TEXT)
    document.id = "bridge"
    if not document.tree:
        sys.exit(f"{pipeline} builds no tree. Name a pipeline that does, such as en.")
    with TemporaryDirectory() as work, sync_playwright() as playwright:
        drawn = figure(document, Path(work, "tree.png"), sentences=(1, 2))
        shutil.copy(drawn, HERE / "figure-tree.png")
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        view(page, document)
        index(page, pipeline, Path(work, "pages"))
        editor(page, document, Path(work, "sample"))


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
