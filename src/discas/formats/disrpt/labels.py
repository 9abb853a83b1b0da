"""DISRPT 2025's 17 unified labels, for PDTB's senses and the relations of RST and SDRT."""

import re
from typing import Final

# A name also stands for the finer ones below it, unless those are listed themselves.
# The Spanish RST treebank has RST's names in Spanish.
_NAMES: Final = {
    "alternation": "expansion.disjunction expansion.alternative joint-disjunction disjunction"
    " alternation alternative"
    " alternativa disyunción",
    "attribution": "attribution",
    "causal": "contingency.cause contingency.negative-cause causal cause result consequence"
    " volitional nonvolitional"
    " causa resultado",
    "comment": "evaluation comment interpretation topic-comment evaluación interpretación",
    "concession": "comparison comparison.concession adversative-concession concession concesión",
    "condition": "contingency contingency.condition contingency.negative-condition condition"
    " conditional otherwise unconditional"
    " condición",
    "conjunction": "expansion.conjunction joint conjunction list continuation parallel"
    " topic-change topic-drift topic-shift"
    " conjunción lista unión",
    "contrast": "comparison.contrast expansion.exception expansion.substitution"
    " expansion.correction adversative antithesis contrast unless"
    " antítesis contraste",
    "elaboration": "expansion expansion.instantiation expansion.level-of-detail elaboration"
    " e-elaboration parenthetical"
    " elaboración",
    "explanation": "contingency.cause+belief contingency.cause+speechact explanation explanation*"
    " evidence justify motivation reason"
    " evidencia justificación motivación",
    "frame": "context context-background background frame fondo",
    "mode": "comparison.similarity expansion.manner mode manner means medio",
    "organization": "organization preparation summary preparación resumen",
    "purpose": "contingency.purpose contingency.goal purpose goal enablement"
    " capacitación propósito",
    "query": "hypophora topic solutionhood question-answer solución",
    "reformulation": "expansion.equivalence expansion.restatement restatement conclusion"
    " reformulación",
    "temporal": "temporal context-circumstance joint-sequence circumstance sequence narration"
    " flashback temploc"
    " circunstancia secuencia",
}
UNIFIED_LABELS: Final = tuple(_NAMES)
_UNIFIED: Final = {name: label for label, names in _NAMES.items() for name in names.split()}
_LAST_PART: Final = re.compile(r"[.+-]?[^.+-]*$")


def unified(label: str) -> str | None:
    """For a label in any letter case; None if it is not one of a scheme that we know."""
    name = label.strip().lower()[:100]
    while name and name not in _UNIFIED:
        name = _LAST_PART.sub("", name, count=1)
    return _UNIFIED.get(name)
