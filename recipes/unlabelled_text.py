"""The unlabelled text that the fast models are distilled on, as files of mixed genres."""

import csv
import gzip
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from math import ceil
from pathlib import Path
from random import Random

from sacremoses import MosesDetokenizer

from discas.core.errors import InputError

WORDS_IN_A_FILE = 700
AUTHORS = ("bryant", "carroll", "chesterton")

Paragraphs = list[str]


def untagged(path: Path, separator: str) -> Paragraphs:
    """A file with a sentence a line, and a tag after each word."""
    detokenizer = MosesDetokenizer("en")

    def sentence(line: str) -> str:
        words = (word.rpartition(separator)[0] for word in line.split())
        text = detokenizer.detokenize([re.sub("``|''", '"', word) for word in words])
        # Brown doubles the marks that end a sentence.
        return re.sub(r"([;?!])\1", r"\1", text.replace(" n't", "n't").replace("- -", "--"))

    blocks = re.split(r"\n\s*\n\s*\n|\n\t" if separator == "/" else r"\n\s*\n", read(path))
    return [" ".join(map(sentence, filter(str.strip, block.splitlines()))) for block in blocks]


def read(path: Path) -> str:
    return path.read_text("utf-8", errors="ignore")


def english(corpora: Path) -> Iterator[Paragraphs]:
    if not (corpora / "brown").is_dir():
        raise InputError("there is no folder brown here. Name NLTK's folder `corpora`.", corpora)
    for path in sorted(corpora.glob("masc_tagged/*/*.txt")):
        yield untagged(path, "_")
    for path in sorted(corpora.glob("brown/c[a-r][0-9][0-9]")):
        yield untagged(path, "/")
    for path in sorted(corpora.glob("state_union/[12]*.txt")):
        yield read(path).splitlines()
    for path in sorted(path for name in AUTHORS for path in corpora.glob(f"gutenberg/{name}-*")):
        yield [" ".join(block.split()) for block in re.split(r"\n\s*\n", read(path))]


def speeches(path: Path, column: int) -> Iterator[Paragraphs]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for speech in file.read().split("\n\n"):
            lines = [line.split("\t")[column] for line in speech.splitlines() if "\t" in line]
            yield [" ".join(lines[at : at + 3]) for at in range(0, len(lines), 3)]


def pieces(documents: Iterable[Paragraphs]) -> list[str]:
    found, piece, size = [], [], 0
    for paragraph in (each.strip() for document in documents for each in document):
        piece += [paragraph] if paragraph else []
        size += len(paragraph.split())
        if size >= WORDS_IN_A_FILE:
            found.append("\n\n".join(piece))
            piece, size = [], 0
    return found


def learner_essays(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8-sig", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)]


def write_unlabelled_text(
    folder: Path,
    *,
    language: str,
    words: int,
    europarl: str,
    europarl_share: float,
    nltk: str | None = None,
    essays: str | None = None,
) -> None:
    """A random choice of so many `words`, from that share of Europarl and all of the others."""
    random = Random(0)
    spoken = pieces(speeches(Path(europarl), ["en", "fr"].index(language)))
    texts = random.sample(spoken, ceil(len(spoken) * europarl_share))
    texts += pieces(english(Path(nltk))) if nltk else []
    texts += learner_essays(Path(essays)) if essays else []
    random.shuffle(texts)
    ends = accumulate(len(text.split()) for text in texts)
    for number, (text, end) in enumerate(zip(texts, ends, strict=True)):
        if end <= words or not number:
            (folder / f"{number:05}.txt").write_text(text, "utf-8")
