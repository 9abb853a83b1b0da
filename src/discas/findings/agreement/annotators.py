"""Finding each annotator's version of each document."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from discas.annotators.readers.inception import InceptionReader
from discas.core.document import Document
from discas.core.errors import ConfigurationError, InputError, unknown_name
from discas.findings.corpus.documents import Corpus, Entry
from discas.findings.corpus.required_layers import DISCOURSE
from discas.formats.inception.archives import users_of
from discas.formats.inception.settings import CURATOR

Versions: TypeAlias = dict[str, Document]
"""One document, by annotator."""

log = logging.getLogger("discas")


class Annotator(NamedTuple):
    name: str
    path: Path
    user: str | None = None
    """In an INCEpTION project."""


def annotators_of(paths: Sequence[Path], wanted: Sequence[str] = ()) -> list[Annotator]:
    """Each input is one annotator's work, but a project is that of each of its `wanted` users."""
    found: list[Annotator] = []
    known: set[str] = set()
    for path in paths:
        users = users_of(path) if path.exists() and InceptionReader.claims(path) else []
        known.update(users)
        usual = [user for user in users if user != CURATOR] or users
        chosen = [user for user in dict.fromkeys(wanted) if user in users] if wanted else usual
        found += [Annotator(user, path, user) for user in chosen]
        if not users:
            found.append(Annotator(str(path), path))
    for user in wanted:
        if user not in known:
            raise ConfigurationError(unknown_name("annotator", user, known))
    if len(found) < 2:
        raise ConfigurationError(
            f"this is the work of one annotator, {found[0].name}. Give two files or folders, or "
            "the export of an INCEpTION project that has several."
        )
    uses = Counter(each.name for each in found)
    return [
        each._replace(name=f"{each.name} ({number})") if uses[each.name] > 1 else each
        for number, each in enumerate(found, 1)
    ]


def read_versions(
    annotators: Sequence[Annotator], reader: str | None = None, encoding: str = "utf-8"
) -> tuple[dict[str, Versions], int]:
    """The documents that two or more have annotated, and the number that could not be read."""
    work, failed = {}, 0
    for name, path, user in annotators:
        own, settings = (
            ("inception", [f"reader.annotator={json.dumps(user)}"]) if user else (reader, [])
        )
        corpus = Corpus(
            [path], DISCOURSE, reader=own, overrides=settings, encoding=encoding, whole=True
        )
        work[name] = list(corpus)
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


def _paired(work: dict[str, list[Entry]]) -> dict[str, Versions]:
    """By id, or by sub-folder and id where someone has that id twice."""
    firsts = [own[0].outline.id for own in work.values() if len(own) == 1]
    uses = [Counter(entry.outline.id for entry in own) for own in work.values()]
    documents: dict[str, Versions] = defaultdict(dict)
    for annotator, own in work.items():
        for entry in own:
            assert entry.document
            # Single files are compared whatever their names.
            id = firsts[0] if len(firsts) == len(work) else entry.outline.id
            name = entry.name if any(counts[id] > 1 for counts in uses) else id
            if annotator in documents[name]:
                raise InputError(
                    f"{annotator} has the document '{name}' twice. Remove or rename one of them.",
                    entry.found.original or entry.found.source.path,
                )
            documents[name][annotator] = entry.document
    return documents
