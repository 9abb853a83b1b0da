"""How often a text's language is told rightly, by the length of the text.

Usage: python benchmarks/language_detection.py CORPORA [UDHR]

CORPORA holds gum/, disrpt/, ted-mdb/ and biodrb/, whose dev splits are read. UDHR is NLTK's
udhr2 folder, with the Universal Declaration of Human Rights in many languages.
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
# Three-letter codes, as in the names of DISRPT's and the Declaration's files.
_CODES = """
afr af  arb ar  bel be  ben bn  bul bg  cat ca  ces cs  cmn_hans zh  cym cy  dan da  deu de
deu_1996 de  ell_monotonic el  eng en  epo eo  est et  eus eu  fin fi  fra fr  gle ga  glg gl
heb he  hin hi  hrv hr  hun hu  hye hy  ind id  isl is  ita it  jpn ja  kat ka  kor ko  lat la
lav lv  lit lt  mkd mk  mlt mt  nld nl  nob no  pes_1 fa  pol pl  por pt  por_PT pt  ron ro
rus ru  slk sk  slv sl  spa es  srp_cyrl sr  swe sv  swh sw  tam ta  tha th  tur tr  ukr uk
urd ur  vie vi  zho zh
""".split()  # noqa: SIM905
CODES = dict(zip(_CODES[::2], _CODES[1::2], strict=True))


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


def declarations(folder: Path) -> dict[str, str]:
    paths = {folder / f"{name}.txt": code for name, code in CODES.items()}
    return {code: path.read_text("utf-8") for path, code in paths.items() if path.is_file()}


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


def main(corpora: str, udhr: str = "") -> None:
    sets = {"Dev splits": corpus_texts(Path(corpora))}
    sets |= {"Declaration": declarations(Path(udhr))} if udhr else {}
    print("| Texts | Languages | Characters | Named | Wrong pipeline noticed | False alarms |")
    print("|---|---|---|---|---|---|")
    for name, texts in sets.items():
        for length in LENGTHS:
            shares = " | ".join(f"{share:.1f}" for share in rates(pieces(texts, length)))
            print(f"| {name} | {len(texts)} | {length:,} | {shares} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
