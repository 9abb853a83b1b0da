"""A MkDocs hook that brings into the site what the manual links to outside docs/.

So the same relative links work in a checkout and on the site. One that leads nowhere is left as
it is, and fails the build.
"""

import os
import posixpath
import re
from pathlib import Path

from mkdocs.structure.files import File, InclusionLevel

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
TOP_PAGES = {"README.md": "index.md", "CHANGELOG.md": "changelog.md"}
TOP_PAGES["CONTRIBUTING.md"] = "contributing.md"
LINK = re.compile(r"(?s)```.*?```|(?<=\]\()(?!\w+:)(?P<target>[^)#\s]+)")

_sources: dict[str, Path] = {}


def _address(path: Path) -> str:
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS).as_posix()
    name = (path / "README.md" if path.is_dir() else path).relative_to(ROOT).as_posix()
    return TOP_PAGES.get(name, f"repository/{name}")


def _target(source: Path, link: str) -> Path | None:
    path = Path(os.path.normpath(source.parent / link))
    return path if path.exists() and path.is_relative_to(ROOT) else None


def _listing(folder: Path) -> str:
    names = sorted(each.name for each in folder.iterdir() if each.name[0] not in "._")
    entries = (
        f"- `{name}/`" if (folder / name).is_dir() else f"- [{name}]({name})" for name in names
    )
    return f"# {folder.relative_to(ROOT).as_posix()}\n\n" + "\n".join(entries)


def on_files(files, config):
    _sources.clear()
    pending = [*(ROOT / name for name in TOP_PAGES), *DOCS.glob("*.md")]
    while pending:
        path = pending.pop()
        if (address := _address(path)) in _sources:
            continue
        _sources[address] = source = path / "README.md" if path.is_dir() else path
        content = source.read_bytes() if source.exists() else _listing(path).encode()
        if not path.is_relative_to(DOCS):
            level = InclusionLevel.NOT_IN_NAV
            files.append(File.generated(config, address, content=content, inclusion=level))
        if source.suffix == ".md":
            links = filter(None, (found["target"] for found in LINK.finditer(content.decode())))
            pending += filter(None, (_target(source, link) for link in links))
    return files


def on_page_markdown(markdown, page, **_):
    here = page.file.src_uri

    def relinked(found: re.Match[str]) -> str:
        target = found["target"] and _target(_sources[here], found["target"])
        return posixpath.relpath(_address(target), posixpath.dirname(here)) if target else found[0]

    return LINK.sub(relinked, markdown)
