"""The works that a methods paragraph may cite, in BibTeX."""

import re
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple


class _Work(NamedTuple):
    kind: str
    key: str
    author: str
    title: str
    fields: dict[str, str]


def _article(key: str, author: str, title: str, journal: str, volume: str, pages: str) -> _Work:
    return _Work(
        "article", key, author, title, {"journal": journal, "volume": volume, "pages": pages}
    )


def _paper(key: str, author: str, title: str, proceedings: str) -> _Work:
    return _Work(
        "inproceedings", key, author, title, {"booktitle": f"Proceedings of {proceedings}"}
    )


def _preprint(key: str, author: str, title: str, number: str) -> _Work:
    return _Work("misc", key, author, title, {"howpublished": f"arXiv:{number}"})


_WORKS: Final = {
    "Afantenos et al. 2012": _paper(
        "afantenos2012annodis",
        "Afantenos, Stergos and Asher, Nicholas and Benamara, Farah and Bras, Myriam and "
        r"Fabre, C{\'e}cile and Ho-Dac, Mai and Le Draoulec, Anne and Muller, Philippe and "
        r"P{\'e}ry-Woodley, Marie-Paule and Pr{\'e}vot, Laurent and Rebeyrolles, Josette and "
        "Tanguy, Ludovic and Vergez-Couret, Marianne and Vieu, Laure",
        "An empirical resource for discovering cognitive principles of discourse organisation: "
        "the {ANNODIS} corpus",
        "the Eighth International Conference on Language Resources and Evaluation",
    ),
    "Angelopoulos et al. 2023": _article(
        "angelopoulos2023ppi",
        "Angelopoulos, Anastasios N. and Bates, Stephen and Fannjiang, Clara and "
        "Jordan, Michael I. and Zrnic, Tijana",
        "Prediction-powered inference",
        *("Science", "382", "669--674"),
    ),
    "Angelopoulos, Duchi and Zrnic 2023": _preprint(
        "angelopoulos2023efficient",
        "Angelopoulos, Anastasios N. and Duchi, John C. and Zrnic, Tijana",
        "{PPI++}: Efficient prediction-powered inference",
        "2311.01453",
    ),
    "Bourgonje and Stede 2020": _paper(
        "bourgonje2020pcc",
        "Bourgonje, Peter and Stede, Manfred",
        "The {Potsdam Commentary Corpus} 2.2: Extending annotations for shallow discourse parsing",
        "the Twelfth Language Resources and Evaluation Conference",
    ),
    "Conneau et al. 2020": _paper(
        "conneau2020xlmr",
        "Conneau, Alexis and Khandelwal, Kartikay and Goyal, Naman and Chaudhary, Vishrav and "
        r"Wenzek, Guillaume and Guzm{\'a}n, Francisco and Grave, Edouard and Ott, Myle and "
        "Zettlemoyer, Luke and Stoyanov, Veselin",
        "Unsupervised cross-lingual representation learning at scale",
        "the 58th Annual Meeting of the Association for Computational Linguistics",
    ),
    "Fay and Feuer 1997": _article(
        "fay1997gamma",
        "Fay, Michael P. and Feuer, Eric J.",
        "Confidence intervals for directly standardized rates: a method based on the gamma "
        "distribution",
        *("Statistics in Medicine", "16", "791--801"),
    ),
    "Holm 1979": _article(
        "holm1979",
        "Holm, Sture",
        "A simple sequentially rejective multiple test procedure",
        *("Scandinavian Journal of Statistics", "6", "65--70"),
    ),
    "Liu et al. 2019": _preprint(
        "liu2019roberta",
        "Liu, Yinhan and Ott, Myle and Goyal, Naman and Du, Jingfei and Joshi, Mandar and "
        "Chen, Danqi and Levy, Omer and Lewis, Mike and Zettlemoyer, Luke and Stoyanov, Veselin",
        "{RoBERTa}: A robustly optimized {BERT} pretraining approach",
        "1907.11692",
    ),
    "Liu et al. 2024": _paper(
        "liu2024gdtb",
        "Liu, Yang Janet and Aoyama, Tatsuya and Scivetti, Wesley and Zhu, Yilun and "
        "Behzad, Shabnam and Levine, Lauren Elizabeth and Lin, Jessica and Tiwari, Devika and "
        "Zeldes, Amir",
        "{GDTB}: Genre diverse data for {English} shallow discourse parsing across modalities, "
        "text types, and domains",
        "the 2024 Conference on Empirical Methods in Natural Language Processing",
    ),
    "Peng, Liu and Zeldes 2022": _paper(
        "peng2022gcdt",
        "Peng, Siyao and Liu, Yang Janet and Zeldes, Amir",
        "{GCDT}: A {Chinese} {RST} treebank for multigenre and multilingual discourse parsing",
        "the 2nd Conference of the Asia-Pacific Chapter of the Association for Computational "
        "Linguistics and the 12th International Joint Conference on Natural Language Processing",
    ),
    "Zeldes 2017": _article(
        "zeldes2017gum",
        "Zeldes, Amir",
        "The {GUM} corpus: Creating multilayer resources in the classroom",
        *("Language Resources and Evaluation", "51", "581--612"),
    ),
    "Zou and Donner 2008": _article(
        "zou2008mover",
        "Zou, G. Y. and Donner, A.",
        "Construction of confidence limits about effect measures: a general approach",
        *("Statistics in Medicine", "27", "1693--1702"),
    ),
}
ENCODERS: Final = {
    "FacebookAI/roberta-base": "Liu et al. 2019",
    "FacebookAI/xlm-roberta-base": "Conneau et al. 2020",
}


def _entry(work: _Work) -> str:
    fields = {"author": work.author, "title": work.title} | work.fields
    lines = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items())
    return f"@{work.kind}{{{work.key},\n{lines}\n}}"


def bibtex(paragraph: str, versions: Iterable[str]) -> Iterator[str]:
    """Entries for these versions of discas, and for each known work that the paragraph cites."""
    title = "{discas}: a discourse parser and annotator framework"
    for version in dict.fromkeys(re.sub(r"[^\w.+-]", "", own) for own in versions):
        note = {"note": f"Version {version}"}
        yield _entry(_Work("misc", f"discas-{version}", "{The discas developers}", title, note))
    for citation, work in _WORKS.items():
        if citation in paragraph:
            yield _entry(work._replace(fields=work.fields | {"year": citation[-4:]}))
