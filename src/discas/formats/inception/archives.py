"""INCEpTION's exports: a document ZIP, and a project as a ZIP or unpacked.

Members are only ever read into memory, so none is written anywhere.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Final

from discas.core.document import Document
from discas.core.errors import InputError, unknown_name
from discas.core.reader_writer import Source
from discas.formats.uima.cas_input import without_extension
from discas.formats.uima.cas_json import read_cas_json
from discas.formats.uima.xmi_input import read_types, read_xmi
from discas.formats.zips import Archive, opened
from discas.storage.files import decode

CURATOR: Final = "CURATION_USER"
_NO_ANNOTATORS: Final = (CURATOR, "INITIAL_CAS")
_SETTINGS: Final = re.compile(r"(?:[^/]+/)?exportedproject[^/]*\.json")
_WORK: Final = re.compile(r"(?:[^/]+/)??(annotation|curation)(_ser)?/(.+)/([^/]+)")
# Older versions give a user's ZIP a random name, and name the user in the XMI file inside it.
_RANDOM_NAME: Final = re.compile(r"(?:webanno|inception)\d+export")
_EXPORT_FIX: Final = "Export the project with the secondary format UIMA CAS XMI (XML 1.0)."


@dataclass(frozen=True)
class Member(Source):
    """One document of an export. `content` is XMI, CAS JSON, or a ZIP with XMI."""

    name: str = ""
    typesystem: bytes = b""
    notices: tuple[str, ...] = ()
    fault: str = ""


def _with_suffix(names: Sequence[str], *suffixes: str) -> list[str]:
    return [name for name in names if name.lower().endswith(suffixes)]


def _typesystems(archive: Archive) -> dict[PurePosixPath, str]:
    return {PurePosixPath(n).parent: n for n in _with_suffix(archive.names, "typesystem.xml")}


def _project_files(archive: Archive) -> tuple[str | None, list[re.Match[str]]]:
    """A project's settings, and its users' work."""
    settings = next(filter(_SETTINGS.fullmatch, archive.names), None)
    works = [match for name in archive.names if (match := _WORK.fullmatch(name))]
    # Anyone may have a folder called annotation.
    if settings or _with_suffix([work[0] for work in works], ".ser", ".zip", ".xmi"):
        return settings, works
    return None, []


def is_export(path: Path) -> bool:
    """Whether a ZIP is a project, or holds UIMA files and nothing else."""
    with opened(path, path) as archive:
        documents = _with_suffix(archive.names, ".xmi", ".json")
        return any(_project_files(archive)) or (
            0 < len(documents) == len(archive.names) - len(_typesystems(archive))
            and all(b'"%' in archive.read(n)[:200] for n in _with_suffix(documents, ".json"))
        )


def scan_export(path: Path, annotator: str | None) -> Iterator[Member]:
    with opened(path, path) as archive:
        settings, works = _project_files(archive)
        if settings or works:
            yield from _scan_project(archive, works, settings, path, annotator)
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
    names = _with_suffix(archive.names, ".xmi", ".json")
    if not names:
        raise InputError("it holds no XMI. Export as UIMA CAS XMI (XML 1.0).", path)
    typesystems = _typesystems(archive)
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
            return next((PurePosixPath(n).stem for n in _with_suffix(inner.names, ".xmi")), user)
    return user


def _unfinished(archive: Archive, settings: str | None, path: Path) -> set[tuple[str, str]]:
    """The pairs of user and document that are not marked as finished."""
    if settings is None:
        return set()
    try:
        project = json.loads(archive.read(settings))
        annotated, sources = (
            project["annotation_documents"] or (),
            project["source_documents"] or (),
        )
        return {(d["user"], d["name"]) for d in annotated if d["state"] != "FINISHED"} | {
            (CURATOR, d["name"]) for d in sources if d["state"] != "CURATION_FINISHED"
        }
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError("these are not a project's settings.", f"{path}!{settings}") from None


def _chosen_user(users: Sequence[str], annotator: str | None, path: Path) -> str:
    annotators = sorted(user for user in users if user not in _NO_ANNOTATORS)
    if annotator is not None:
        if annotator not in users:
            raise InputError(unknown_name("annotator", annotator, annotators), path)
        return annotator
    if CURATOR in users:
        return CURATOR
    if not annotators:
        raise InputError("no document has been annotated or curated.", path)
    if len(annotators) > 1:
        raise InputError(
            f"no document is curated, and there are several annotators: {', '.join(annotators)}. "
            f"Choose one: --from inception --set reader.annotator={annotators[0]}",
            path,
        )
    return annotators[0]


def _by_user(
    archive: Archive, works: Sequence[re.Match[str]], path: Path
) -> dict[str, dict[str, str]]:
    """For each user and document, the member that holds their work."""
    by_user: dict[str, dict[str, str]] = defaultdict(dict)
    for match in works:
        name, (folder, serialised, document, _) = match[0], match.groups()
        if not serialised and _with_suffix([name], ".zip", ".xmi", ".json"):
            by_user[CURATOR if folder == "curation" else _user(archive, name, path)][document] = (
                name
            )
    if works and not by_user:
        raise InputError(f"it holds its annotations in no UIMA format. {_EXPORT_FIX}", path)
    return by_user


def users_of(path: Path) -> list[str]:
    """A project's annotators, and CURATOR if it is curated. Other exports have none."""
    with opened(path, path) as archive:
        users = _by_user(archive, _project_files(archive)[1], path)
    return sorted(user for user in users if user == CURATOR or user not in _NO_ANNOTATORS)


def _scan_project(
    archive: Archive,
    works: Sequence[re.Match[str]],
    settings: str | None,
    path: Path,
    annotator: str | None,
) -> Iterator[Member]:
    by_user = _by_user(archive, works, path)
    user = _chosen_user(list(by_user), annotator, path)
    unfinished, typesystems = _unfinished(archive, settings, path), _typesystems(archive)
    left_out = sorted({match[3] for match in works} - by_user[user].keys())
    whose = "curated version" if user == CURATOR else f"annotations by {user}"
    notices = [
        f"{len(left_out)} other document(s) of the project have no {whose} and are left out, "
        f"such as {left_out[0]!r}."
    ] if left_out else []  # fmt: skip
    for document, name in sorted(by_user[user].items()):
        if (user, document) in unfinished:
            notices.append("it is not marked as finished in INCEpTION.")
        id = without_extension(document)
        yield _member(archive, name, id, path, notices, typesystems.get(PurePosixPath(name).parent))
        notices = []


def read_member(member: Member) -> Document:
    if member.fault:
        raise InputError(member.fault)
    place, content, types = f"{member.path}!{member.name}", member.content or b"", member.typesystem
    if _with_suffix([member.name], ".zip"):
        with opened(BytesIO(content), place) as inner:
            names = _with_suffix(inner.names, ".xmi")
            if len(names) != 1:
                raise InputError(f"it holds {len(names)} XMI files, not one. {_EXPORT_FIX}", place)
            content = inner.read(names[0])
            types = next(map(inner.read, _typesystems(inner).values()), types)
        place += f"!{names[0]}"
    if _with_suffix([member.name], ".json"):
        document = read_cas_json(decode(content, place), member.id, place)
    else:
        declared = read_types(types, f"{member.path}!TypeSystem.xml") if types else ()
        document = read_xmi(content, declared, member.id, place)
    if _WORK.fullmatch(member.name):
        document.id = member.id
    document.notices[:0] = member.notices
    return document
