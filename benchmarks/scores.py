"""Regenerate docs/scores.md: the bundled pipelines on dev, and the effect of each swap."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import score_english
import score_languages
from pages import ROOT, fill
from score_runs import Runs, bundled, f1_table, stage, stages_of, with_stages

from discas.annotators.boundary_maxent import LEARNED, fixed_classes
from discas.core.values import BOUNDARY_LABELS, Boundary
from discas.decoding.brackets import classes_of
from discas.engine.config.descriptors import load_pipeline
from discas.evaluation.metrics import score, total
from discas.evaluation.results import Result
from discas.evaluation.tables import HEADLINE, Table, f1_cell, genre_table, metric_name, score_table
from discas.evaluation.tree_metrics import LINK_METRICS
from discas.storage.files import write_atomically

EDU_METRICS = ("segment", "nested_edu", "embedded_edu")
RELATION_METRICS = ("connective", "arg1", "arg2", "explicit", "non_explicit", "parser")
CORPUS_OF = {"en": "GUM", "fr": "ANNODIS"}
HEADLINE_ROWS = (
    ("en", "GUM", "raw text"),
    ("open-en", "GUM", "raw text"),
    ("fast-en", "GUM", "raw text"),
    ("classic-en", "GUM", "gold parses"),
    ("paper-edu-en", "GUM", "gold parses"),
    ("paper-clac", "GUM", "gold parses"),
    ("fr", "ANNODIS", "raw text"),
    ("fast-fr", "ANNODIS", "raw text"),
    ("classic-fr", "ANNODIS", "automatic parses"),
    ("paper-edu-fr", "ANNODIS", "automatic parses"),
    ("de", "PCC", "raw text"),
    ("zh", "GCDT", "raw text"),
)
HEAD = """# Scores

Each figure is an F1 score, from 0 to 100; [evaluation](evaluation.md) defines the metrics. The
models learnt from the train splits, and are scored on the **dev** splits. Their settings were
chosen on those too, so expect a little less on other text of the same kind. GUM has 30 dev
documents and ANNODIS 11, so a difference of one point is often chance. The neural pipelines'
figures also move by a few tenths with the type of CPU, and two sections may differ by that much.

This page and the README's table are generated. To redo all of it, or the sections that you name:

```console
$ DISCAS_CORPORA=/path/to/corpora python benchmarks/scores.py [SECTION...]
```
"""


def swap_table(base: Result | None, swaps: Iterable[Result | None], metrics: Sequence[str]) -> str:
    """Each swap's F1, with its difference from the base where there is one."""
    if base is None:
        return ""
    rows = [[f"**{base.name}**", *(f1_cell(base.metrics.get(metric)) for metric in metrics)]]
    for swap in filter(None, swaps):
        changes = {m: c for m, c in swap.against(base).items() if c.low or c.high}
        cells = (f"{f1_cell(swap.metrics.get(m))}<br>{changes.get(m, '')}" for m in metrics)
        rows.append([swap.name, *(c.removesuffix("<br>").replace("*", r"\*") for c in cells)])
    return Table("", ["Pipeline", *map(metric_name, metrics)], rows).markdown()


def pipelines(runs: Runs) -> Iterator[str]:
    yield (
        "Unless a row says raw text, the pipeline is given the corpus's tokens and sentences, and "
        "the paper and classic pipelines its syntax too (in ANNODIS, automatic "
        "parses). `stanza-en` and `stanza-fr` have not been measured with Stanza's own models."
    )
    for language, corpus in CORPUS_OF.items():
        names = [f"paper-edu-{language}", *["paper-clac"] * (language == "en")]
        results = [bundled(runs, n, corpus) for n in (*names, f"classic-{language}", language)]
        results.append(bundled(runs, language, corpus, raw=True))
        results += [bundled(runs, "open-en", corpus, raw=True)] if language == "en" else []
        yield f"### {corpus}"
        yield f1_table(results, EDU_METRICS + (RELATION_METRICS if language == "en" else ()))


def headlines(runs: Runs) -> str:
    results = (
        runs.score(f"`{name}`, {given}", load_pipeline(name), corpus, given == "raw text")
        for name, corpus, given in HEADLINE_ROWS
    )
    return f1_table(results, HEADLINE)


def french_links(runs: Runs) -> Iterator[str]:
    yield "On ANNODIS, under its own labels. [Trees](trees.md#scoring) defines the metrics."
    given = runs.score("`fr`, gold EDUs", load_pipeline("fr"), "ANNODIS", gold="edus")
    results = [*(bundled(runs, "fr", "ANNODIS", raw) for raw in (True, False)), given]
    yield f1_table(results, LINK_METRICS)


def genres(runs: Runs) -> Iterator[str]:
    yield "A GUM genre has two dev documents, so these figures are rough."
    for name, corpus in (("en", "GUM"), ("classic-en", "GUM"), ("fr", "ANNODIS")):
        if result := bundled(runs, name, corpus):
            yield f"### `{name}` on {corpus}"
            yield genre_table(result).markdown()


def connectives(runs: Runs) -> Iterator[str]:
    yield "By DISRPT's convention. No model was trained on TED-MDB, which is transcribed talks."
    rows = [
        [f"{result.name}, {corpus}", *(f"{x:.1f}" for x in (c.precision, c.recall, c.f1))]
        for corpus in ("TED-MDB in DISRPT", "GUM in DISRPT")
        for name in ("classic-en", "en")
        if (result := bundled(runs, name, corpus))
        for c in [result.metrics["connective"]]
    ]
    yield Table("", ["Pipeline and corpus", "Precision", "Recall", "F1"], rows).markdown()


def resampling_ceiling(runs: Runs, corpus: str) -> list[str]:
    """The scores of a classifier that is right wherever resampling leaves it the choice."""
    chunker, repair = stage("chunks", "chunker").create(), stage("repair", "repair").create()
    chunker.load()
    scores = []
    for gold, *_ in runs.dev(corpus):
        document = gold.without_discourse()
        chunker.process(document)
        pairs = zip(fixed_classes(document), classes_of(gold.edus, len(gold.tokens)), strict=True)
        labels = [BOUNDARY_LABELS[true if fixed == LEARNED else fixed] for fixed, true in pairs]
        document.boundaries = [Boundary(name, **{"nothing": 0.0, name: 1.0}) for name in labels]
        repair.process(document)
        scores.append(score(gold, document))
    return [corpus, *(f1_cell(total(scores)[metric]) for metric in EDU_METRICS)]


def brackets(runs: Runs) -> Iterator[str]:
    for language, corpus in CORPUS_OF.items():
        if result := bundled(runs, f"paper-edu-{language}", corpus):
            yield f"### {result.name} on {corpus}"
            yield score_table(result).markdown()
    yield "### The ceiling of resampling"
    yield "The classes that resampling fixes, the gold class everywhere else, then repair."
    rows = [resampling_ceiling(runs, corpus) for corpus in CORPUS_OF.values()]
    yield Table("", ["Corpus", *map(metric_name, EDU_METRICS)], rows).markdown()


def edu_swaps(runs: Runs) -> Iterator[str]:
    yield (
        "Under each F1 is its difference from the first row, with the 95% interval from a paired "
        r"bootstrap over documents; \* marks an interval that excludes 0."
    )
    for language, corpus in CORPUS_OF.items():
        name = f"paper-edu-{language}"
        paper, classic = load_pipeline(name), load_pipeline(f"classic-{language}")
        classic = replace(classic, stages=tuple(stages_of(classic, "chunks", "boundary", "repair")))
        flip = not paper.stages[1].parameters.model_dump()["resampling"]
        setting = f"boundary.resampling={str(flip).lower()}"
        into_paper = {
            "without repair": with_stages(paper, [], without="repair"),
            f"trained with `{setting}`": runs.retrained(name, corpus, setting),
        }
        into_classic = {}
        for swaps, spec, other in ((into_paper, paper, classic), (into_classic, classic, paper)):
            for ids in (("chunks", "boundary"), ("repair",)):
                stages = stages_of(other, *ids)
                swaps[f"with `{stages[-1].use}`"] = with_stages(spec, stages)
        yield f"### {corpus}"
        for spec, swaps in ((paper, into_paper), (classic, into_classic)):
            results = [runs.score(label, variant, corpus) for label, variant in swaps.items()]
            yield swap_table(runs.score(f"`{spec.name}`", spec, corpus), results, EDU_METRICS)


def relation_swaps(runs: Runs) -> Iterator[str]:
    yield "On GUM, with differences as above."
    paper, classic = load_pipeline("paper-clac"), load_pipeline("classic-en")
    for spec, other in ((paper, classic), (classic, paper)):
        swaps = {}
        for id in ("connective", "arguments", "nonexplicit", "sense"):
            stages = stages_of(other, id)
            label = f"with `{stages[0].use}`" if stages else f"without `{id}`"
            swaps[label] = with_stages(spec, stages, without="" if stages else id)
        results = [runs.score(label, variant, "GUM") for label, variant in swaps.items()]
        yield swap_table(bundled(runs, spec.name, "GUM"), results, RELATION_METRICS)


def gold_layers(runs: Runs) -> Iterator[str]:
    yield "The later stages on GUM when they are fed a gold layer (`--gold`)."
    for name in ("classic-en", "en"):
        results = [
            runs.score(f"with gold {layer}", load_pipeline(name), "GUM", gold=layer)
            for layer in ("edus", "connectives", "arguments")
        ]
        yield swap_table(bundled(runs, name, "GUM"), results, RELATION_METRICS)


def syntax(runs: Runs) -> Iterator[str]:
    yield "The classic stages, not retrained, on spaCy's syntax in the place of the corpus's own."
    for language, corpus in CORPUS_OF.items():
        results = [bundled(runs, f"spacy-{language}", corpus, raw) for raw in (False, True)]
        metrics = EDU_METRICS[:2] + (("connective", "explicit", "parser") * (language == "en"))
        yield swap_table(bundled(runs, f"classic-{language}", corpus), results, metrics)


SECTIONS: dict[str, tuple[str, Callable[[Runs], Iterator[str]]]] = {
    "pipelines": ("The bundled pipelines", pipelines),
    "fast": ("The fast pipelines", score_languages.fast),
    "writing": ("Real writing", score_english.real_writing),
    "backends": ("Back ends", score_english.back_ends),
    "trained": ("German and Chinese", score_languages.trained),
    "languages": ("Unseen languages", score_languages.unseen),
    "translated": ("Talks in seven languages", score_languages.talks),
    "french": ("French connectives", score_languages.french_connectives),
    "trees": ("RST trees", score_english.trees),
    "links": ("French links", french_links),
    "confidences": ("Confidences", score_english.confidences),
    "probe": ("Rare connectives", score_english.rare_connectives),
    "talks": ("Another corpus", score_english.talks),
    "unseen": ("Unseen genres", score_english.unseen_genres),
    "genres": ("By genre", genres),
    "connectives": ("Connectives on DISRPT data", connectives),
    "edu-swaps": ("Swapping an EDU stage", edu_swaps),
    "relation-swaps": ("Swapping a relation stage", relation_swaps),
    "gold": ("Where errors start", gold_layers),
    "syntax": ("Predicted syntax", syntax),
    "brackets": ("Brackets before and after repair", brackets),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}")
    parser.add_argument("--corpora", type=Path, default=os.environ.get("DISCAS_CORPORA"))
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "scores.md")
    parser.add_argument("--cache", type=Path, default=ROOT / "out" / "scores")
    parser.add_argument("--fresh", action="store_true", help="ignore the cache: code has changed")
    arguments = parser.parse_args()
    if not arguments.corpora or not arguments.corpora.is_dir():
        parser.error("set DISCAS_CORPORA to the folder that holds gum/ and disrpt/")
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"unknown section {unknown.pop()}; choose from {', '.join(SECTIONS)}")
    runs = Runs(arguments.corpora, arguments.cache, arguments.fresh)
    old = arguments.page.read_text(encoding="utf-8") if arguments.page.exists() else ""
    bodies = dict(re.findall(r"^## ([^\n]*)\n(.*?)(?=^## |\Z)", old, re.M | re.S))
    for name in arguments.sections or SECTIONS:
        title, build = SECTIONS[name]
        bodies[title] = "\n\n".join(block.strip() for block in build(runs) if block)
    titles = [title for title, _ in SECTIONS.values() if title in bodies]
    page = [HEAD, *(f"## {title}\n\n{bodies[title].strip()}\n" for title in titles)]
    write_atomically(arguments.page, "\n".join(page))
    if "pipelines" in (arguments.sections or SECTIONS) and not runs.skipped:
        fill("README.md", "scores", headlines(runs))
    for reason in dict.fromkeys(runs.skipped):
        print(f"left out: {reason}", file=sys.stderr)
    return 1 if runs.skipped else 0


if __name__ == "__main__":
    sys.exit(main())
