"""How often a text's language is told rightly, by the length of the text.

Usage: python benchmarks/language_detection.py FOLDER, which holds disrpt/, ted-mdb/ and biodrb/.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

from discas.core.document import Document
from discas.core.languages import ANY_LANGUAGE
from discas.engine import language_detection

LENGTHS = (100, 300, 1000)
PIECES = 30
PIPELINES = ("en", "fr", "de", "es", "pt", "nl", "ru", "zh")
CODES = {
    "deu": "de", "eng": "en", "fra": "fr", "nld": "nl", "por": "pt", "rus": "ru", "spa": "es",
    "zho": "zh",
}  # fmt: skip


def corpus_texts(folder: Path, split: str = "dev") -> dict[str, str]:
    texts: dict[str, str] = defaultdict(str)
    for path in sorted(folder.glob(f"disrpt/*/*_{split}.conllu")):
        lines = path.read_text("utf-8")
        parts = re.findall(r"(?m)^# text = (.*)", lines) or re.findall(r"(?m)^\d+\t(\S+)", lines)
        texts[CODES[path.name[:3]]] += " ".join(each for each in parts if "___" not in each)
    if split == "dev":
        for path in sorted(folder.glob("ted-mdb/*/raw/*/*.txt")):
            texts[path.stem.split("_")[2]] += path.read_text("utf-8", "ignore")
        texts["en"] += "".join(p.read_text("utf-8") for p in sorted(folder.glob("biodrb/*.txt")))
    return texts


def pieces(texts: dict[str, str], length: int) -> list[tuple[str, str]]:
    """Evenly spaced, and no more than PIECES in a language."""
    found = []
    for code, text in texts.items():
        text = " ".join(text.split())
        begins = range(0, len(text) - length, max(length, len(text) // PIECES))
        found += [(code, text[begin : begin + length]) for begin in begins[:PIECES]]
    return found


def rates(cases: list[tuple[str, str]], detection=language_detection) -> list[float]:
    named = warned = mistaken = others = 0
    for number, (code, text) in enumerate(cases):
        document = Document(text)
        detection.settle_language(document, ANY_LANGUAGE)
        named += document.language == code
        mistaken += bool(detection.other_language(text, code))
        wrong = [each for each in PIPELINES if each != code]
        for pipeline in {wrong[0], wrong[number % len(wrong)]}:
            warned += bool(detection.other_language(text, pipeline))
            others += 1
    return [100 * named / len(cases), 100 * warned / others, 100 * mistaken / len(cases)]


def main(corpora: Path) -> None:
    texts = corpus_texts(corpora)
    print("Languages:", *sorted(texts))
    print("| Characters | Texts | Language named | Wrong pipeline noticed | False alarms |")
    print("|---|---|---|---|---|")
    for length in LENGTHS:
        cases = pieces(texts, length)
        shares = " | ".join(f"{share:.1f}%" for share in rates(cases))
        print(f"| {length:,} | {len(cases)} | {shares} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
