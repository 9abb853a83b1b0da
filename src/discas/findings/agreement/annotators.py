"""Finding each annotator's version of each document."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from discas.annotators.readers.inception import InceptionReader
from discas.core.errors import ConfigurationError, InputError, unknown_name
from discas.engine.config.descriptors import load_pipeline
from discas.findings.agreement.versions import Version, Versions
from discas.findings.corpus.documents import Corpus
from discas.findings.corpus.required_layers import DISCOURSE
from discas.formats.inception.archives import Member, users_of
from discas.formats.inception.settings import CURATOR, UNFINISHED_FIX
from discas.formats.inception.versions import hidden_layers, read_upload
from discas.review.checks import read_correction
from discas.review.coverage import is_for_checking
from discas.storage.corrections import CORRECTIONS, checkers

log = logging.getLogger("discas")


class Annotator(NamedTuple):
    name: str
    path: Path
    kind: Literal["files", "project", "review"] = "files"
    """Where the work is: in any files, in an INCEpTION project, or in a checker's folder."""
    user: str = ""


class _Read(NamedTuple):
    name: str
    """Its id, after its sub-folder."""
    version: Version
    path: Path

    @property
    def id(self) -> str:
        return self.version.document.id


def _people_in(path: Path) -> list[Annotator]:
    if path.is_dir() and path.resolve().parent.name == CORRECTIONS:
        return [Annotator(name := path.resolve().name, path, "review", name)]
    folder = path.resolve().parent if path.resolve().name == CORRECTIONS else path
    if people := checkers(folder):
        return [Annotator(name, own, "review", name) for name, own in people.items()]
    users = users_of(path) if path.exists() and InceptionReader.claims(path) else []
    return [Annotator(user, path, "project", user) for user in users]


def _reads_unfinished(overrides: Sequence[str]) -> bool:
    spec = load_pipeline(None, overrides, reader="inception").reader
    return bool(spec and spec.create().parameters.unfinished)


def annotators_of(
    paths: Sequence[Path], wanted: Sequence[str] = (), overrides: Sequence[str] = ()
) -> list[Annotator]:
    """Each input is one annotator's work, unless it holds that of several named people.

    Of those, the `wanted` ones are taken, or else all but the curator and those who have only
    opened documents.
    """
    found: list[Annotator] = []
    known: set[str] = set()
    idle: list[str] = []
    for path in paths:
        people = {each.user: each for each in _people_in(path)}
        known.update(people)
        if not people:
            found.append(Annotator(str(path), path))
        elif wanted:
            found += [people[user] for user in dict.fromkeys(wanted) if user in people]
        else:
            usual = [user for user in people if user != CURATOR] or list(people)
            is_project = people[usual[0]].kind == "project"
            busy = users_of(path, _reads_unfinished(overrides)) if is_project else usual
            found += [people[user] for user in usual if user in busy]
            idle += [user for user in usual if user not in busy]
    for user in wanted:
        if user not in known:
            raise ConfigurationError(unknown_name("annotator", user, known))
    left_out = f"Left out {', '.join(idle)}, who finished no document. {UNFINISHED_FIX}"
    if len(found) < 2:
        whose = f"one annotator, {found[0].name}" if found else "no annotator"
        advice = (
            "Give two files or folders, a sample that two have checked, or the export of an "
            "INCEpTION project that has several."
        )
        raise ConfigurationError(f"this is the work of {whose}. {left_out if idle else advice}")
    if idle:
        log.warning("%s", left_out)
    uses = Counter(each.name for each in found)
    return [
        each._replace(name=f"{each.name} ({number})") if uses[each.name] > 1 else each
        for number, each in enumerate(found, 1)
    ]


def read_versions(
    annotators: Sequence[Annotator],
    reader: str | None = None,
    overrides: Sequence[str] = (),
    encoding: str = "utf-8",
) -> tuple[dict[str, Versions], int]:
    """The documents that two or more have annotated, and the number that could not be read."""
    work, failed = {}, 0
    for name, path, kind, user in annotators:
        if kind == "review":
            work[name] = list(_corrections(path))
            continue
        own, settings = reader, list(overrides)
        if kind == "project":
            own, settings = "inception", [*overrides, f"reader.annotator={json.dumps(user)}"]
        corpus = Corpus(
            [path], DISCOURSE, reader=own, overrides=settings, encoding=encoding, whole=True
        )
        work[name] = list(_documents(corpus))
        failed += corpus.failed
    documents = _paired(work)
    shared = {name: versions for name, versions in documents.items() if len(versions) > 1}
    if not shared:
        examples = " and ".join(f"'{own[0].name}' of {name}" for name, own in work.items())
        raise InputError(
            f"no two have annotated the same document ({examples}). Give the versions of a "
            "document the same id or file name."
        )
    if alone := [name for name in documents if name not in shared]:
        message = "Left out %d document(s) that only one has annotated, such as %s."
        log.warning(message, len(alone), alone[0])
    return shared, failed


def _documents(corpus: Corpus) -> Iterator[_Read]:
    for entry in corpus:
        source, version = entry.found.source, Version(corpus.whole(entry))
        if isinstance(source, Member) and source.user:
            version = Version(version.document, read_upload(source), hidden_layers(source))
        yield _Read(entry.name, version, entry.found.original or source.path)


def _corrections(folder: Path) -> Iterator[_Read]:
    if not (paths := sorted(folder.rglob("[!.]*.json"))):
        raise InputError("this person has checked nothing.", folder)
    for path in paths:
        (corrected, model, _), _ = read_correction(path)
        is_blind = corrected.metadata.get("checked_blind") is True
        name = "/".join([*path.parent.relative_to(folder).parts, corrected.id])
        yield _Read(name, Version(corrected, None if is_blind else model), path)


def _paired(work: dict[str, list[_Read]]) -> dict[str, Versions]:
    """By id, or by sub-folder and id where someone has that id twice."""
    # Single files are compared whatever their names, but the sentences of a sample are not.
    firsts = [
        own[0].id
        for own in work.values()
        if len(own) == 1 and not is_for_checking(own[0].version.document)
    ]
    uses = [Counter(each.id for each in own) for own in work.values()]
    documents: dict[str, Versions] = defaultdict(dict)
    for annotator, own in work.items():
        for each in own:
            id = firsts[0] if len(firsts) == len(work) else each.id
            name = each.name if any(counts[id] > 1 for counts in uses) else id
            if annotator in documents[name]:
                raise InputError(
                    f"{annotator} has the document '{name}' twice. Remove or rename one of them.",
                    each.path,
                )
            documents[name][annotator] = each.version
    return documents
