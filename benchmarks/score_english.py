"""The sections of docs/scores.md that say how far `en` can be trusted."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import probe
import real_writing as writing
from score_runs import Runs, bundled, f1_table

import discas
from discas.engine.config.descriptors import load_pipeline
from discas.engine.pipeline import Pipeline
from discas.evaluation.metrics import METRICS
from discas.evaluation.raw import raw_document
from discas.evaluation.reference import Reference
from discas.evaluation.results import Result
from discas.evaluation.tables import HEADLINE, Table, f1_cell, threshold_table
from discas.evaluation.tree_metrics import LINK_METRICS, TREE_METRICS
from discas.training.calibrating import calibrate

ENGLISH = ("en", "open-en", "fast-en")
UNSEEN = ("conversation", "essay", "fiction", "letter", "podcast", "whow")


def trees(runs: Runs) -> Iterator[str]:
    yield "On GUM, by the [original Parseval](trees.md#scoring)."
    given = runs.score("`en`, gold EDUs", load_pipeline("en"), "GUM", gold="edus")
    yield f1_table([bundled(runs, "en", "GUM", raw=True), given], [*TREE_METRICS, *LINK_METRICS])


def talks(runs: Runs) -> Iterator[str]:
    yield (
        "Explicit relations in the two English dev talks of TED-MDB, from raw text. No model was "
        "trained on them. Their annotators leave other connectives out of an argument's start, "
        "and GDTB does not, so the [option](neural-annotators.md#stages) matters here."
    )
    setting = "arguments.pdtb_edges=true"
    results = [
        runs.score("`en`", load_pipeline("en"), "TED-MDB", raw=True),
        runs.score(f"`en`, `{setting}`", load_pipeline("en", [setting]), "TED-MDB", raw=True),
        runs.score("`fast-en`", load_pipeline("fast-en"), "TED-MDB", raw=True),
        runs.score("`open-en`", load_pipeline("open-en"), "TED-MDB", raw=True),
    ]
    yield f1_table(results, ("connective", "connective_sense", "connective_arguments"))


def real_writing(runs: Runs) -> Iterator[str]:
    yield (
        "Explicit relations from raw text, compared by their letters and digits. For careless "
        "typing, GUM dev loses its paragraph breaks, 40% of its full stops and 60% of its commas, "
        "and 10% of its longer words get a wrong letter; a relation is whole if its connective, "
        "sense and both arguments are right. BioDRB is eight research articles, on which no model "
        "was trained. Its connectives count by their last word, without *and*, *to*, *by*, *for* "
        "and *in order to*."
    )
    articles, rows = sorted((runs.corpora / "biodrb").rglob("*.txt")), []
    for name in ENGLISH:
        analyse = discas.load(name).document
        careless = Result(
            name, [writing.careless_scores(analyse, r.document) for r in runs.dev("GUM")]
        )
        science = Result(name, [writing.biodrb_scores(analyse, article) for article in articles])
        counts = (
            *(careless.metrics[metric] for metric in ("connective_sense", "explicit")),
            *(science.metrics[metric] for metric in ("connective", "connective_arguments")),
        )
        rows.append([f"`{name}`", *map(f1_cell, counts)])
    header = "Careless: connective with sense", "Whole", "BioDRB: connective", "With arguments"
    yield Table("", ["Pipeline", *header], rows).markdown()


def back_ends(runs: Runs) -> Iterator[str]:
    yield "`en` on GUM from raw text, on each [back end](neural-annotators.md#pytorch-and-gpus)."
    results = [
        runs.score("ONNX Runtime, 8 bits", load_pipeline("en"), "GUM", raw=True),
        runs.score("PyTorch, 32 bits", load_pipeline("en", ["encoder.backend=torch"]), "GUM", True),
    ]
    yield f1_table(results, HEADLINE)


def rare_connectives(runs: Runs) -> Iterator[str]:
    yield (
        "A [probe set](../benchmarks/probes/connectives-en.tsv) of model-labelled sentences, each "
        "with one connective or look-alike. None of its sentences was trained on, but most of its "
        "phrases are in the lexicon. `benchmarks/probe.py` "
        "lists the mistakes."
    )
    yield probe.table(ENGLISH)


def cross_calibrated(pipeline_name: str, dev: list[Reference]) -> Result:
    """Each half of the documents is scored with a calibration that was fitted on the other."""
    pipeline = Pipeline(load_pipeline(pipeline_name), given={"Token", "Sentence"})
    pipeline.load()
    result, metrics = Result(pipeline_name), {m: METRICS[m] for m in HEADLINE}
    for fitted, scored in ((dev[::2], dev[1::2]), (dev[1::2], dev[::2])):
        ids = [stage.id for stage in pipeline.stages]
        calibrate(pipeline.stages, ids, [reference.document for reference in fitted])
        for reference in scored:
            pipeline.process(document := raw_document(reference.document, "en"))
            result.documents.append(reference.scores(document, metrics))
    return result


def confidences(runs: Runs) -> Iterator[str]:
    yield (
        "The relations of `en` that have at least some confidence, on GUM from raw text. One is "
        "right if both arguments and its sense are. The bundled calibration is fitted on dev, so "
        "here each half of dev is scored with one that was fitted on the other half."
    )
    table = threshold_table(cross_calibrated("en", runs.dev("GUM")))
    yield table.markdown()
    yield table.note


def _part(result: Result, name: str, genres: Iterable[str]) -> Result:
    return replace(result, name=name, documents=[d for d in result.documents if d.genre in genres])


def unseen_genres(runs: Runs) -> Iterator[str]:
    yield (
        f"`open-en` has never seen GUM's genres {', '.join(UNSEEN)}, and `en` has. Both are scored "
        "from raw text. Less data costs something in every genre; what it costs more in those six "
        "is the price of a new kind of text. They have twelve dev documents, so this is rough."
    )
    short, full = (runs.score(f"`{n}`", load_pipeline(n), "GUM", True) for n in ("open-en", "en"))
    others = {reference.genre for reference in runs.dev("GUM")} - set(UNSEEN)
    results = [
        _part(result, f"{result.name}, {name}", genres)
        for name, genres in (("the six genres", UNSEEN), ("the other nine", others))
        for result in filter(None, (short, full))
    ]
    yield f1_table(results, HEADLINE)
