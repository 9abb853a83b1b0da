"""What the XMI and CAS JSON writers share: numbering, offsets, and a text that INCEpTION takes."""

from math import isfinite
from typing import Final

from discas.core import cas_graph, uima
from discas.core.uima import Cas, FeatureStructure
from discas.formats.inception.checks import BLANKS, import_problems
from discas.formats.uima.utf16 import Utf16Offsets

# As invisible as what it stands for, but no white space to INCEpTION.
_GRAPHEME_JOINER: Final = "\u034f"


class Numbering:
    """A CAS's structures, numbered afresh so that the output depends on its content alone."""

    def __init__(self, cas: Cas, inline: bool) -> None:
        self.structures = cas_graph.walk(cas, inline)
        self._ids = {id(fs): n for n, fs in enumerate([*cas.sofas, *self.structures], 1)}
        self._first_sofa = cas.sofas[0]
        self._offsets = {id(sofa): Utf16Offsets(sofa.sofaString or "") for sofa in cas.sofas}

    def id(self, fs: FeatureStructure | None) -> int:
        """0 stands for null."""
        return self._ids.get(id(fs), 0)

    def sofa_id(self, fs: FeatureStructure) -> int:
        return self._ids[id(fs.sofa or self._first_sofa)]

    def java_offsets(self, annotation: FeatureStructure) -> tuple[int, int]:
        to_java = self._offsets[id(annotation.sofa or self._first_sofa)].to_java
        return to_java(annotation.begin), to_java(annotation.end)


def java_float(value: float) -> str:
    if isfinite(value):
        return repr(float(value))
    return "Infinity" if value > 0 else "-Infinity" if value < 0 else "NaN"


def importable_text(cas: Cas, text: str) -> str:
    """The text, with a stand-in wherever a token starts or ends in what INCEpTION would trim."""
    edges = [
        offset
        for token in cas.select(uima.TOKEN)
        for offset in (token.begin, token.end - 1)
        if text[offset : offset + 1] in BLANKS
    ]
    if not edges:
        return text
    characters = list(text)
    for offset in edges:
        characters[offset] = _GRAPHEME_JOINER
    return "".join(characters)


@uima.paused_gc()
def losses(cas: Cas, original: str, written: str) -> tuple[str, ...]:
    """What the user must hear about a CAS that is written with the text `written`."""
    rules = dict.fromkeys(problem.rule for problem in import_problems(cas, written))
    replaced = ["control and invisible characters that INCEpTION refuses (stand-ins replace them)"]
    return (
        *(replaced if written != original else ()),
        *(f"a form that INCEpTION imports by default ({rule})" for rule in rules),
    )
