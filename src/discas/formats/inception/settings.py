"""What a project's settings say: who finished which document, and which layers were shown."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Final, NamedTuple

from discas.core.errors import InputError, unknown_name

CURATOR: Final = "CURATION_USER"
UPLOAD: Final = "INITIAL_CAS"
"""The name under which an export has each document as INCEpTION first read it."""

NOBODY_S_WORK: Final = (
    "no document has been annotated or curated. Give the archive that INCEpTION exports once the "
    "annotators have finished."
)
UNFINISHED_FIX: Final = "--set reader.unfinished=true reads unfinished documents too."


class Settings(NamedTuple):
    documents: frozenset[str] = frozenset()
    unfinished: frozenset[tuple[str, str]] = frozenset()
    """Pairs of user and document."""
    layers: tuple[tuple[str, bool], ...] = ()
    """The type of each layer, and whether it is enabled."""

    def may_count(self, user: str, document: str) -> bool:
        return (user, document) not in self.unfinished


def read_settings(content: bytes, place: str) -> Settings:
    try:
        project = json.loads(content)
        annotated, sources, layers = (
            project.get(key) or () for key in ("annotation_documents", "source_documents", "layers")
        )
        return Settings(
            frozenset(str(source["name"]) for source in sources),
            frozenset(
                [(d["user"], d["name"]) for d in annotated if d["state"] != "FINISHED"]
                + [(CURATOR, d["name"]) for d in sources if d["state"] != "CURATION_FINISHED"]
            ),
            tuple((str(layer["name"]), bool(layer.get("enabled", True))) for layer in layers),
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("these are not a project's settings.", place) from None


class Choice(NamedTuple):
    users: dict[str, str]
    """For each document that is read, whose version."""
    notices: list[str]


def chosen_versions(
    work: Mapping[str, Collection[str]], settings: Settings, annotator: str | None, unfinished: bool
) -> Choice:
    """Whose version of each document to read. `work` has the documents that each user opened.

    Opening a document is enough to give a user a version of it, so finished ones come first.
    """
    people = sorted(user for user in work if user != UPLOAD)
    if annotator is not None and annotator not in work:
        raise InputError(unknown_name("annotator", annotator, set(people) - {CURATOR}))
    users = people if annotator is None else [annotator]
    opened = [(user, document) for user in users for document in work[user]]
    if not opened:
        raise InputError(NOBODY_S_WORK)
    finished = [pair for pair in opened if settings.may_count(*pair)]
    chosen, rivals = _one_version_each(finished)
    if unfinished:
        done = {document for _, document in finished}
        rest = [
            (user, document)
            for user, document in opened
            if document not in chosen and (user == CURATOR or document not in done)
        ]
        others, other_rivals = _one_version_each(rest)
        chosen, rivals = chosen | others, rivals or other_rivals
    if not chosen:
        raise InputError(_why_none(rivals, opened, annotator, unfinished))
    everything = settings.documents.union(*work.values())
    uncurated = {document for _, document in (opened if unfinished else finished)} - chosen.keys()
    not_done = everything - uncurated - chosen.keys()
    verb = ("opened" if unfinished else "finished") + (f" by {annotator}" if annotator else "")
    fix = "" if unfinished else f" {UNFINISHED_FIX}"
    notices = [
        f"{len(names)} other document(s) of the project {why} and are left out, such as "
        f"{min(names)!r}.{advice}"
        for names, why, advice in (
            (uncurated, "have no curated version", ""),
            (not_done, f"have not been {verb}", fix),
        )
        if names
    ]
    return Choice(chosen, notices)


def _one_version_each(versions: Collection[tuple[str, str]]) -> tuple[dict[str, str], list[str]]:
    """The user of each document, and the annotators if they have worked on the same ones.

    Annotators who shared the documents out need no curator. Where they overlap, the project is
    meant to be curated, and only the curated documents count.
    """
    curated = {document: user for user, document in versions if user == CURATOR}
    annotators = defaultdict(list)
    for user, document in versions:
        if user != CURATOR:
            annotators[document].append(user)
    if any(len(users) > 1 for users in annotators.values()):
        return curated, sorted(set().union(*annotators.values()))
    return {document: user for document, (user,) in annotators.items()} | curated, []


def _why_none(
    rivals: list[str], opened: Collection[tuple[str, str]], annotator: str | None, unfinished: bool
) -> str:
    if not rivals:
        count = len({document for _, document in opened})
        return (
            f"none of the {count} document(s) that {annotator or 'anyone'} has opened is marked as "
            f"finished. Finish them in INCEpTION and export again. {UNFINISHED_FIX}"
        )
    is_begun = not unfinished and any(user == CURATOR for user, _ in opened)
    return (
        f"no document's curation is finished, and there are several annotators: "
        f"{', '.join(rivals)}. Choose one: --set reader.annotator={rivals[0]}"
        + (f". {UNFINISHED_FIX}" if is_begun else "")
    )
