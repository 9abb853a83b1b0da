"""INCEpTION's exports: a document ZIP, and a project as a ZIP or unpacked.

Members are only ever read into memory, so none is written anywhere.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Final

from discas.core.errors import InputError
from discas.core.reader_writer import Source
from discas.formats.inception.settings import (
    CURATOR,
    NOBODY_S_WORK,
    UPLOAD,
    Settings,
    chosen_versions,
    read_settings,
)
from discas.formats.uima.cas_input import without_extension
from discas.formats.zips import Archive, opened

_SETTINGS: Final = re.compile(r"(?:[^/]+/)?exportedproject[^/]*\.json")
_WORK: Final = re.compile(r"(?:[^/]+/)??(annotation|curation)(_ser)?/(.+)/([^/]+)")
# Older versions give a user's ZIP a random name, and name the user in the XMI file inside it.
_RANDOM_NAME: Final = re.compile(r"(?:webanno|inception)\d+export")
EXPORT_FIX: Final = "Export the project with the secondary format UIMA CAS XMI (XML 1.0)."


@dataclass(frozen=True)
class Member(Source):
    """One document of an export. `content` is XMI, CAS JSON, or a ZIP with XMI."""

    name: str = ""
    typesystem: bytes = b""
    notices: tuple[str, ...] = ()
    fault: str = ""
    user: str = ""
    """Whose version it is, in a project."""
    is_finished: bool = False
    layers: tuple[tuple[str, bool], ...] = ()
    """As the project's settings have them."""
    uploads: tuple[tuple[str, bytes], ...] = ()
    """The name and content of the project's copies of the document as it was uploaded."""


def with_suffix(names: Sequence[str], *suffixes: str) -> list[str]:
    return [name for name in names if name.lower().endswith(suffixes)]


def typesystems_of(archive: Archive) -> dict[PurePosixPath, str]:
    return {PurePosixPath(n).parent: n for n in with_suffix(archive.names, "typesystem.xml")}


def _project_files(archive: Archive) -> tuple[str | None, list[re.Match[str]]]:
    """A project's settings, and its users' work."""
    settings = next(filter(_SETTINGS.fullmatch, archive.names), None)
    works = [match for name in archive.names if (match := _WORK.fullmatch(name))]
    # Anyone may have a folder called annotation.
    if settings or with_suffix([work[0] for work in works], ".ser", ".zip", ".xmi"):
        return settings, works
    return None, []


def is_export(path: Path) -> bool:
    """Whether a ZIP is a project, or holds UIMA files and nothing else."""
    with opened(path, path) as archive:
        documents = with_suffix(archive.names, ".xmi", ".json")
        return any(_project_files(archive)) or (
            0 < len(documents) == len(archive.names) - len(typesystems_of(archive))
            and all(b'"%' in archive.read(n)[:200] for n in with_suffix(documents, ".json"))
        )


def scan_export(path: Path, annotator: str | None, unfinished: bool) -> Iterator[Member]:
    with opened(path, path) as archive:
        settings, works = _project_files(archive)
        if settings or works:
            yield from _scan_project(archive, works, settings, path, annotator, unfinished)
        else:
            yield from _scan_files(archive, path)


def _member(
    archive: Archive, name: str, id: str, path: Path, notices: Sequence[str], types: str | None
) -> Member:
    try:
        typesystem = archive.read(types) if types else b""
        return Member(id, path, 1, archive.read(name), (), name, typesystem, tuple(notices))
    except InputError as error:
        return Member(id, path, content=b"", fault=str(error))


def _scan_files(archive: Archive, path: Path) -> Iterator[Member]:
    names = with_suffix(archive.names, ".xmi", ".json")
    if not names:
        raise InputError("it holds no XMI. Export as UIMA CAS XMI (XML 1.0).", path)
    typesystems = typesystems_of(archive)
    others = sorted(set(archive.names) - {*names, *typesystems.values()})
    notices = [f"passed over {len(others)} other file(s), such as {others[0]}."] if others else []
    for name in names:
        member = PurePosixPath(name)
        # INCEpTION names the file after the user, and the ZIP after the document.
        id = path.stem if len(names) == 1 else without_extension(member.name)
        types = next((typesystems[up] for up in member.parents if up in typesystems), None)
        yield _member(archive, name, id, path, notices, types)
        notices = []


def _user(archive: Archive, name: str, path: Path) -> str:
    user = PurePosixPath(name).stem
    if _RANDOM_NAME.fullmatch(user):
        with opened(BytesIO(archive.read(name)), f"{path}!{name}") as inner:
            return next((PurePosixPath(n).stem for n in with_suffix(inner.names, ".xmi")), user)
    return user


def _settings(archive: Archive, name: str | None, path: Path) -> Settings:
    return read_settings(archive.read(name), f"{path}!{name}") if name else Settings()


def _by_user(
    archive: Archive, works: Sequence[re.Match[str]], path: Path
) -> dict[str, dict[str, str]]:
    """For each user and document, the member that holds their work."""
    by_user: dict[str, dict[str, str]] = defaultdict(dict)
    for match in works:
        name, (folder, serialised, document, _) = match[0], match.groups()
        if not serialised and with_suffix([name], ".zip", ".xmi", ".json"):
            by_user[CURATOR if folder == "curation" else _user(archive, name, path)][document] = (
                name
            )
    if works and not by_user:
        raise InputError(f"it holds its annotations in no UIMA format. {EXPORT_FIX}", path)
    return by_user


def users_of(path: Path, unfinished: bool = True) -> list[str]:
    """A project's annotators, and CURATOR if it is curated. Other exports have none.

    Without `unfinished`, only those who have finished a document.
    """
    with opened(path, path) as archive:
        name, works = _project_files(archive)
        settings, by_user = _settings(archive, name, path), _by_user(archive, works, path)
    if name and by_user.keys() <= {UPLOAD}:
        raise InputError(NOBODY_S_WORK, path)
    return sorted(
        user
        for user, documents in by_user.items()
        if user != UPLOAD and (unfinished or any(settings.may_count(user, d) for d in documents))
    )


def _scan_project(
    archive: Archive,
    works: Sequence[re.Match[str]],
    settings_name: str | None,
    path: Path,
    annotator: str | None,
    unfinished: bool,
) -> Iterator[Member]:
    by_user, settings = _by_user(archive, works, path), _settings(archive, settings_name, path)
    try:
        users, notices = chosen_versions(by_user, settings, annotator, unfinished)
    except InputError as error:
        raise InputError(str(error), path) from None
    typesystems, names = typesystems_of(archive), set(archive.names)
    sources = PurePosixPath(settings_name or ".").parent / "source"
    for document, user in sorted(users.items()):
        name, may_count = by_user[user][document], settings.may_count(user, document)
        if not may_count:
            notices.append("it is not marked as finished in INCEpTION.")
        # The source has all that was uploaded, and INCEpTION's own copy is there for any format.
        copies = with_suffix([f"{sources}/{document}"], ".xmi")
        copies += [by_user.get(UPLOAD, {}).get(document, "")]
        uploads = []
        for copy in filter(names.__contains__, copies):
            with suppress(InputError):
                uploads += [(copy, content)] if (content := archive.read(copy)) else []
        types = typesystems.get(PurePosixPath(name).parent)
        yield replace(
            _member(archive, name, without_extension(document), path, notices, types),
            user=user,
            is_finished=may_count and document in settings.documents and user != UPLOAD,
            layers=settings.layers,
            uploads=tuple(uploads),
        )
        notices = []
