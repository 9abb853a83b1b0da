"""Relation accuracy on the dev splits of DISRPT's corpora, as the shared task's scorer counts it.

Usage: python benchmarks/disrpt_relations.py FOLDER [CORPUS...], where FOLDER holds the corpora.
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import discas

PIPELINES = {
    "fra.sdrt.annodis": "fr",
    "deu.rst.pcc": "de",
    "nld.rst.nldt": "nl",
    "por.rst.cstn": "pt",
    "spa.rst.rststb": "es",
    "eng.pdtb.tedm": "en",
}


def labels(path: Path) -> list[str]:
    rows = path.read_text(encoding="utf-8").strip().split("\n")[1:]
    return [row.rstrip("\r").rpartition("\t")[2] for row in rows]


def main(folder: Path, corpora: list[str]) -> None:
    print("| Corpus | Pipeline | Rows | Without a label | Accuracy | Commonest label |")
    print("|---|---|---|---|---|---|")
    for corpus in corpora:
        pipeline, name = PIPELINES[corpus], f"{corpus}_dev.rels"
        with TemporaryDirectory() as output:
            options = {"to": "disrpt", "split": "dev", "keep": ["arguments"], "workers": 1}
            discas.run(pipeline, folder / corpus, output, **options)
            gold, predicted = labels(folder / corpus / name), labels(Path(output) / name)
        right = sum(a == b for a, b in zip(gold, predicted, strict=True))
        commonest = max(Counter(gold).values())
        print(
            f"| {corpus} | `{pipeline}` | {len(gold):,} | {predicted.count('_')} "
            f"| {100 * right / len(gold):.1f} | {100 * commonest / len(gold):.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or list(PIPELINES))
