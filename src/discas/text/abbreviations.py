"""Each language's abbreviations: Moses's non-breaking prefixes, with gaps and slips mended."""

from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Final, NamedTuple

import regex

_TITLES: Final = "Dr Prof Mr Mrs Ms St Doç vs"
_MORE_TITLES: Final = {
    "de": "Abb Abs Anm Bd Dipl Dipl.-Ing Fa Fr Hl Hr Hrsg Ing Kap Mill Tab Tel Tsd bspw dt ehem "
    "engl evang exkl frz geb gem gest hl inkl insb kath lat lt med nat phil rer zzgl",
    "es": "Avda Dña Dres Ing Mons Sres Sras aprox art arts ed fig pp",
    "nl": "blz ca excl fig incl mw resp zgn",
    "pt": "Av Exma Ilmo Profa Sta aprox av cap ed pág págs séc tel vol",
    "ru": "акад англ букв им канд лат напр рис рр табл филол",
    "tr": "Av Cad Mah Op Sn Sok Yrd bkz örn",
}
# These end sentences too, or are ordinary words as well.
_DOUBTFUL: Final = {
    "de": "Art Aug Bart Chr Con Dez Feb Febr Gen Hon Jan Jh Jhd Min Nov Okt Res Sek Sen Sep Sept "
    "Std Str Mo Di Mi Do Sa dgl dergl ff f max min u.ä o.ä u.s.w usf usw",
    "es": "Cía Da Let cm kg km mm ss vid",
    "it": "all ecc on post",
    "nl": "e.a e.d enz kol tint",
    "pl": "gram im itd itp kat kult lek",
    "pt": "Cia Ltda",
    "ru": "др кол коп н.э пр руб т.д т.п тех туп хор",
    "tr": "vb vd",
}
_DOUBTFUL_ANYWHERE: Final = "etc al Inc Ltd Jr"
# Moses lists numbers, Roman ones too, and acronyms that are written without a stop.
_NO_TITLE: Final = regex.compile(r"\p{Lu}{2,}|[ivx]{2,}|\d.+")
_BEFORE_NUMBERS: Final = "#NUMERIC_ONLY#"


class Abbreviations(NamedTuple):
    """All without their last stop."""

    certain: frozenset[str]
    """A capital after one of these is no sign of a new sentence."""
    doubtful: frozenset[str]
    """These keep their stop only where the sentence plainly goes on."""


@cache
def abbreviations_of(language: str) -> Abbreviations:
    certain = {*_TITLES.split(), *_MORE_TITLES.get(language, "").split()}
    doubtful = {*_DOUBTFUL_ANYWHERE.split(), *_DOUBTFUL.get(language, "").split()}
    for line in _moses_lists().get(f"nonbreaking_prefix.{language}", "").splitlines():
        word = line.partition("#")[0].strip()
        if word and not word.isdecimal():
            is_doubtful = _BEFORE_NUMBERS in line or _NO_TITLE.fullmatch(word)
            (doubtful if is_doubtful else certain).add(word)
    certain |= {word.capitalize() for word in certain - doubtful if word.islower()}
    return Abbreviations(frozenset(certain - doubtful), frozenset(doubtful))


@cache
def _moses_lists() -> dict[str, str]:
    """Importing sacremoses takes half a second, so its module of lists is loaded alone."""
    package = find_spec("sacremoses")
    folders = package.submodule_search_locations if package else None
    spec = PathFinder.find_spec("_data_nonbreaking_prefixes", folders) if folders else None
    if spec is None or spec.loader is None:
        raise ImportError("abbreviations need sacremoses 0.2: pip install 'sacremoses==0.2.*'")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return dict(module.NONBREAKING_PREFIXES)
