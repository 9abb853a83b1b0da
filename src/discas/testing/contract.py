"""Whether an annotator keeps the contract that the engine relies on.

Each check yields what it finds wrong.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from discas.core.annotator import Annotator, Trainable, Training
from discas.core.cas import uima
from discas.core.document import Document
from discas.core.layers.built_in import LAYERS
from discas.engine import given_layers
from discas.engine.config.components import create_alone
from discas.testing import samples
from discas.testing.snapshots import differing, snapshot
from discas.testing.trial import FailedRun, Trial, run, through_json, through_xmi

Check = Callable[[Trial], Iterator[str]]


def check_annotator(
    annotator: Annotator[Any] | str,
    documents: Iterable[Document] | None = None,
    *,
    optional: Iterable[str] = (),
    train: bool = True,
) -> None:
    """Raise an AssertionError that says how an annotator breaks the contract, if it does.

    Args:
        annotator: An instance, or anything that `use` takes.
        documents: Documents with every layer that it reads or learns; by default two short English
            texts.
        optional: Layers that it reads where they are there, but does not require.
        train: False leaves out `fit` and `save`.
    """
    if isinstance(annotator, str):
        annotator = create_alone(annotator)
    given = samples.annotated() if documents is None else list(documents)
    if not given:
        raise ValueError("check_annotator needs at least one document")
    # Each group takes for granted what the groups before it checked.
    groups: list[list[Check]] = [
        [_declarations],
        [_training] if train and isinstance(annotator, Trainable) else [],
        [_validity],
        [_determinism],
        [_independence],
        [_provides, _requires, _second_run, _given_tokens, _awkward_documents, _xmi, _json],
    ]
    with TemporaryDirectory() as folder:
        trial = Trial(annotator, given, frozenset(optional), Path(folder))
        for group in groups:
            found, cause = [], None
            for check in group:
                name = check.__name__.replace("_", " ").strip()
                try:
                    found += [f"{name}: {finding}" for finding in check(trial)]
                except FailedRun as failure:
                    found.append(f"{name}: {failure}")
                    cause = cause or failure.__cause__
            if found:
                heading = f"{type(annotator).__name__} breaks the contract:"
                raise AssertionError("\n  ".join([heading, *found])) from cause


def _listed(layers: Iterable[str]) -> str:
    return ", ".join(sorted(layers))


def _declarations(trial: Trial) -> Iterator[str]:
    types = uima.typesystem(*trial.typesystems)
    own = {layer.name for layer in trial.pattern.own_layers}
    for layer in sorted((trial.requires | trial.provides | trial.optional) - set(LAYERS)):
        if "." not in layer:
            yield f"'{layer}' is neither a type's full name nor one of {', '.join(LAYERS)}"
        elif (
            layer not in trial.requires
            and ":" not in layer
            and layer not in own
            and not types.contains_type(layer, True)
        ):
            yield f"its `typesystem` does not declare {layer}, nor do its `own_layers`"
    if not trial.provides:
        yield "it provides nothing"
    if missing := set(trial.pattern.needs) - trial.pattern.resources.keys():
        yield f"it needs the resources {_listed(missing)}; set them, loaded, in its `resources`"


def _training(trial: Trial) -> Iterator[str]:
    fitted, twin = trial.created(), trial.created()
    for annotator in (fitted, twin):
        documents = [trial.copy(document) for document in trial.documents]
        before = [snapshot(document) for document in documents]
        annotator.fit(Training(documents))
        if [snapshot(document) for document in documents] != before:
            yield "`fit` changes the training documents"
            return
    expected = trial.results(fitted)
    if trial.results(twin) != expected:
        yield "the same documents and seed give another model"
    fitted.save(trial.folder)
    if trial.results(trial.loaded(model=trial.folder)) != expected:
        yield "after `save` and `load`, it predicts something else"
    if trial.parameters.model is None:
        trial.parameters = trial.parameters.model_copy(update={"model": trial.folder})


def _validity(trial: Trial) -> Iterator[str]:
    # Getting the expected results fails on an error or an invalid layer.
    if unseen := trial.provides.difference(*trial.expected):
        yield f"it declares {_listed(unseen)}, but gave none for these documents"


def _determinism(trial: Trial) -> Iterator[str]:
    if trial.results(trial.loaded()) != trial.expected:
        yield "a second instance gives another result"


def _independence(trial: Trial) -> Iterator[str]:
    annotator = trial.loaded()
    for document, expected in reversed([*zip(trial.documents, trial.expected, strict=True)] * 2):
        if any(map(trial.declares, differing(run(annotator, trial.input(document)), expected))):
            yield f"the result for '{document.id}' depends on the documents before it"
            return


def _provides(trial: Trial) -> Iterator[str]:
    changed: set[str] = set()
    for document in trial.documents:
        twin = trial.input(document)
        changed |= differing(snapshot(twin), run(trial.annotator, twin))
        # Writing what is there already shows only once it is gone.
        twin = trial.input(document, trial.needed | trial.optional)
        with suppress(FailedRun):  # The next check reports it.
            changed |= differing(snapshot(twin), run(trial.annotator, twin))
    if undeclared := [layer for layer in changed if not trial.declares(layer)]:
        yield f"it changes {_listed(undeclared)}, which it does not declare"


def _requires(trial: Trial) -> Iterator[str]:
    try:
        trial.results(trial.annotator, trial.needed)
    except FailedRun as failure:
        raise FailedRun(f"given only what it requires, {failure}") from failure.__cause__
    declared = trial.needed | trial.optional
    bare = trial.results(trial.annotator, declared)
    if bare != trial.expected:
        read = [
            layer
            for layer in set(LAYERS) - declared
            if trial.results(trial.annotator, {"Token", layer, *declared}) != bare
        ]
        yield f"it reads {_listed(read) or 'layers'}, which it does not declare"


def _second_run(trial: Trial) -> Iterator[str]:
    refined = trial.provides & trial.requires
    for document in trial.documents:
        twin = trial.input(document)
        first = run(trial.annotator, twin)
        given_layers.clear(twin, trial.provides - refined)
        second = run(trial.annotator, twin)
        # A stage that refines a layer may go on refining it, but may not add the same again.
        if changed := [
            layer
            for layer in differing(first, second)
            if layer.partition(":")[0] not in refined
            or _doubles(second.get(layer, [])) > _doubles(first.get(layer, []))
        ]:
            yield f"on '{document.id}', it doubles or changes {_listed(changed)}"
            return


def _doubles(values: Sequence[Any]) -> int:
    return len(values) - len(set(map(repr, values)))


def _given_tokens(trial: Trial) -> Iterator[str]:
    for given, document in product(({"Token"}, {"Token", "Sentence"}), trial.documents):
        # The engine skips a stage if all that it provides is given.
        if trial.provides & given and trial.provides - given:
            twin = trial.copy(document)
            given_layers.clear(twin, set(LAYERS) - given - trial.needed)
            if changed := given & differing(snapshot(twin), run(trial.annotator, twin)):
                yield f"on '{document.id}', it does not keep the given {_listed(changed)}"
                return


def _awkward_documents(trial: Trial) -> Iterator[str]:
    for document in samples.awkward():
        document.language = trial.documents[0].language
        try:
            run(trial.annotator, trial.input(document))
        except FailedRun as failure:
            yield f"{failure} (the text is {document.text[:60]!r})"


def _xmi(trial: Trial) -> Iterator[str]:
    for document in trial.documents:
        twin = trial.input(document)
        result = run(trial.annotator, twin)
        try:
            lost = differing(result, snapshot(through_xmi(twin)))
        except Exception as error:
            raise FailedRun(f"'{document.id}' cannot be written and read: {error!r}") from error
        if lost:
            yield f"on '{document.id}', writing and reading changes {_listed(lost)}"
            return


def _json(trial: Trial) -> Iterator[str]:
    for document, layer in product(trial.documents, trial.pattern.own_layers):
        run(trial.annotator, twin := trial.input(document))
        try:
            same = through_json(twin).get(layer) == twin.get(layer)
        except Exception as error:
            raise FailedRun(f"'{document.id}' cannot be written and read: {error!r}") from error
        if not same:
            yield f"on '{document.id}', writing and reading changes {layer.name}"
            return
