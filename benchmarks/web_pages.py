"""How well the article of a web page is found, beside trafilatura alone and the whole page.

Each page has snippets that its article holds and snippets that it does not. FOLDER is the `tests`
folder of trafilatura's repository, with `evaldata.json`, or that of its source distribution 1.0.0,
whose `realworld_tests.py` has the snippets of about a hundred of those pages.
"""

import argparse
import json
import re
import unicodedata
from pathlib import Path

import trafilatura

from discas.formats.documents.html_tree import page_text
from discas.formats.documents.web_page import read_page

ADDRESS = re.compile(r"(?m)^'(http[^']+)': '([^']+\.html)',")
SNIPPET = re.compile(r"""(['"])((?:(?!\1).)+)\1 (not )?in result""")


def snippets_of_tests(source):
    """The assertions that are commented out count too: they are those that trafilatura failed."""
    files, pages = dict(ADDRESS.findall(source)), {}
    for test in source.split("load_mock_page('")[1:]:
        name = files.get(test.partition("'")[0], "exotic")
        if name.startswith("exotic"):
            continue
        page = pages.setdefault(name, {"file": name, "with": [], "without": []})
        for _, snippet, is_absent in SNIPPET.findall(test.partition("\ndef ")[0]):
            # Others test trafilatura's own markup.
            if not re.search(r"[<>\\]|&\w+;|^- ", snippet):
                page["without" if is_absent else "with"].append(snippet)
    return pages


def pages_in(folder):
    if (listed := folder / "evaldata.json").exists():
        pages = json.loads(listed.read_text("utf-8"))
    else:
        pages = snippets_of_tests((folder / "realworld_tests.py").read_text("utf-8"))
    for page in pages.values():
        for path in (folder / "cache" / page["file"], folder / "eval" / page["file"]):
            if path.exists():
                yield path, set(page["with"]), set(page["without"])
                break


def part_of(path, part):
    return read_page(path.read_bytes(), path, "cp1252", part).document("a", "").text


def ours(path, with_comments):
    return part_of(path, "article") + ("\n" + part_of(path, "comments") if with_comments else "")


def alone(path, with_comments):
    text = page_text(path.read_bytes(), path, "cp1252")
    return trafilatura.extract(text, include_comments=with_comments) or ""


def plain(text):
    return " ".join(unicodedata.normalize("NFC", text).replace("\xad", "").split())


READERS = {
    "discas": ours,
    "trafilatura": alone,
    "The whole page": lambda path, _: part_of(path, "all"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=READERS)
    parser.add_argument("--errors", action="store_true", help="List the snippets that are wrong.")
    arguments = parser.parse_args()
    pages = list(pages_in(arguments.folder))
    # The tests want some comments too, whereas evaldata.json lists those apart.
    with_comments = not (arguments.folder / "evaldata.json").exists()
    wanted, unwanted = (sum(len(page[at]) for page in pages) for at in (1, 2))
    print(f"{len(pages)} pages, {wanted} snippets of articles and {unwanted} of other text\n")
    print("| Reader | Precision | Recall |\n|---|---|---|")
    for name in [arguments.only] if arguments.only else READERS:
        lost, kept = [], []
        for path, present, absent in pages:
            text = plain(READERS[name](path, with_comments))
            lost += [f"lost {path.name}: {each}" for each in present if plain(each) not in text]
            kept += [f"kept {path.name}: {each}" for each in absent if plain(each) in text]
        right = wanted - len(lost)
        print(f"| {name} | {100 * right / (right + len(kept)):.1f} | {100 * right / wanted:.1f} |")
        if arguments.errors:
            print(*lost, *kept, sep="\n")


if __name__ == "__main__":
    main()
