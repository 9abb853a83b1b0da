"""The sections of docs/scores.md on the multilingual model, and on the fast pipelines."""

from collections.abc import Iterator

import probe
from score_runs import TALKS, Runs, bundled, f1_table

from discas.engine.config.descriptors import load_pipeline
from discas.evaluation.tables import HEADLINE, Table, f1_cell

FRENCH_PROBE = probe.PROBE.with_name("connectives-fr.tsv")
TRAINED = {"de": "PCC", "zh": "GCDT"}
UNSEEN = {"nl": "NLDT", "es": "RST Spanish Treebank", "pt": "CSTNews", "ru": "RuRSTreebank"}
STYLES = ("gum", "pcc", "annodis")
LATER_STAGES = ("connective", "arguments", "nonexplicit", "sense", "tree")
TALK_METRICS = ("connective", "connective_sense", "connective_arguments")


def trained(runs: Runs) -> Iterator[str]:
    yield (
        "On PCC (17 dev documents) and GCDT (5), whose train splits the model learnt from. GCDT "
        "has no connectives. Unless a row says raw text, the tokens and sentences are given."
    )
    results = [bundled(runs, *own, raw) for own in TRAINED.items() for raw in (False, True)]
    yield f1_table(
        results,
        (
            "segment",
            "nested_edu",
            "connective",
            "connective_sense",
            "parser",
            "tree_span",
            "tree_full",
        ),
    )


def unseen(runs: Runs) -> Iterator[str]:
    yield (
        "Segment F1 from given tokens, in each [style](languages.md#what-an-edu-is). The model was "
        "trained on none of these languages. The default style, in bold, was chosen by this table."
    )
    rows = []
    for name, corpus in UNSEEN.items():
        [stage] = [each for each in load_pipeline(name).stages if each.id == "boundary"]
        rows.append([f"`{name}`, {corpus}"])
        for style in STYLES:
            spec = load_pipeline(
                name, [f"boundary.style={style}", *(f"{id}.use=none" for id in LATER_STAGES)]
            )
            result = runs.score(f"`{name}`, {style}", spec, corpus)
            cell = f1_cell(result and result.metrics["segment"])
            rows[-1].append(f"**{cell}**" if style == stage.parameters.style_of(name) else cell)
    yield Table("", ["Pipeline and corpus", *(f"`{s}`" for s in STYLES)], rows).markdown()


def talks(runs: Runs) -> Iterator[str]:
    yield (
        "Explicit relations in the two dev talks of TED-MDB, from raw text, with "
        "`arguments.pdtb_edges=true`. No model was trained on them. Each language has about 100 "
        "connectives, so a difference of a few points is noise."
    )
    results = [
        runs.score(
            f"{language}, `{name}`",
            load_pipeline(name, ["arguments.pdtb_edges=true"]),
            f"TED-MDB, {language}",
            raw=True,
        )
        for language, name in TALKS.items()
    ]
    yield f1_table(results, TALK_METRICS)


def french_connectives(runs: Runs) -> Iterator[str]:
    yield (
        "**No French gold was scored**, as there is none at hand. This "
        "[probe set](../benchmarks/probes/connectives-fr.tsv) is model-written and model-labelled, "
        "like the lexicon and the example sentences that `fr` learnt from, so it flatters `fr`. "
        "None of its sentences was trained on, but most of its phrases are in the lexicon."
    )
    yield probe.table(("fr", "fast-fr"), FRENCH_PROBE)


def fast(runs: Runs) -> Iterator[str]:
    yield "Each beside its teacher, from raw text. Their probe sets' figures stand further down."
    yield f1_table([bundled(runs, name, "GUM", raw=True) for name in ("fast-en", "en")], HEADLINE)
    french = [bundled(runs, name, "ANNODIS", raw=True) for name in ("fast-fr", "fr")]
    yield f1_table(french, ("segment", "nested_edu", "link_attachment", "link_labelled"))
