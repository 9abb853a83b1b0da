"""The PDTB-3 senses, and their counterparts in the CoNLL-2015/16 shared tasks."""

from functools import lru_cache
from typing import Final

_PDTB3_TO_CONLL: Final[dict[str, str | None]] = {
    "Temporal.Synchronous": "Temporal.Synchrony",
    "Temporal.Asynchronous.Precedence": "Temporal.Asynchronous.Precedence",
    "Temporal.Asynchronous.Succession": "Temporal.Asynchronous.Succession",
    "Contingency.Cause.Reason": "Contingency.Cause.Reason",
    "Contingency.Cause.Result": "Contingency.Cause.Result",
    "Contingency.Cause.NegResult": "Contingency.Cause.Result",
    "Contingency.Cause+Belief.Reason+Belief": "Contingency.Cause.Reason",
    "Contingency.Cause+Belief.Result+Belief": "Contingency.Cause.Result",
    "Contingency.Cause+SpeechAct.Reason+SpeechAct": "Contingency.Cause.Reason",
    "Contingency.Cause+SpeechAct.Result+SpeechAct": "Contingency.Cause.Result",
    "Contingency.Condition.Arg1-as-cond": "Contingency.Condition",
    "Contingency.Condition.Arg2-as-cond": "Contingency.Condition",
    "Contingency.Condition+SpeechAct": "Contingency.Condition",
    "Contingency.Negative-condition.Arg1-as-negCond": "Expansion.Alternative",
    "Contingency.Negative-condition.Arg2-as-negCond": "Expansion.Alternative",
    "Contingency.Negative-condition+SpeechAct": "Expansion.Alternative",
    "Contingency.Purpose.Arg1-as-goal": "Contingency.Cause.Reason",
    "Contingency.Purpose.Arg2-as-goal": "Contingency.Cause.Result",
    "Comparison.Concession.Arg1-as-denier": "Comparison.Concession",
    "Comparison.Concession.Arg2-as-denier": "Comparison.Concession",
    "Comparison.Concession+SpeechAct.Arg2-as-denier+SpeechAct": "Comparison.Concession",
    "Comparison.Contrast": "Comparison.Contrast",
    "Comparison.Similarity": "Expansion.Conjunction",
    "Expansion.Conjunction": "Expansion.Conjunction",
    "Expansion.Disjunction": "Expansion.Alternative",
    "Expansion.Equivalence": "Expansion.Restatement",
    "Expansion.Exception.Arg1-as-excpt": "Expansion.Exception",
    "Expansion.Exception.Arg2-as-excpt": "Expansion.Exception",
    "Expansion.Instantiation.Arg1-as-instance": "Expansion.Instantiation",
    "Expansion.Instantiation.Arg2-as-instance": "Expansion.Instantiation",
    "Expansion.Level-of-detail.Arg1-as-detail": "Expansion.Restatement",
    "Expansion.Level-of-detail.Arg2-as-detail": "Expansion.Restatement",
    "Expansion.Manner.Arg1-as-manner": None,
    "Expansion.Manner.Arg2-as-manner": None,
    "Expansion.Substitution.Arg1-as-subst": "Expansion.Alternative.Chosen alternative",
    "Expansion.Substitution.Arg2-as-subst": "Expansion.Alternative.Chosen alternative",
}
PDTB3_SENSES: Final = tuple(_PDTB3_TO_CONLL)
"""Every sense at its deepest level."""
SENSELESS_TYPES: Final = ("EntRel", "Hypophora")
"""The relation types that stand as their own sense."""
CONLL_TYPES: Final = ("Explicit", "Implicit", "AltLex", "EntRel")
CONLL_SENSES: Final = (*dict.fromkeys(filter(None, _PDTB3_TO_CONLL.values())), "EntRel")


@lru_cache(maxsize=1024)
def at_level(sense: str, level: int) -> str:
    return ".".join(sense.split(".")[:level])


def level2(sense: str) -> str:
    """Contingency.Cause for Contingency.Cause.Reason."""
    return at_level(sense, 2)


LEVEL2_SENSES: Final = tuple(dict.fromkeys(map(level2, PDTB3_SENSES)))
_CLASSES: Final = tuple(dict.fromkeys(sense.partition(".")[0] for sense in PDTB3_SENSES))
_SPELLINGS: Final = {
    sense.lower(): sense
    for sense in (*PDTB3_SENSES, *LEVEL2_SENSES, *_CLASSES, *CONLL_SENSES, "Hypophora", "NoRel")
} | {
    # As GDTB has them.
    "cmparison.concession": "Comparison.Concession",
    "expansion.exception.arg1-as-except": "Expansion.Exception.Arg1-as-excpt",
    "expansion.exception.arg2-as-except": "Expansion.Exception.Arg2-as-excpt",
}


def canonical(sense: str) -> str:
    """A sense in its standard spelling and letter case. One that we do not know stays as it is."""
    return _SPELLINGS.get(sense.strip().lower(), sense.strip())


def is_known(sense: str) -> bool:
    """Whether a sense, at any level and in any letter case, is one of PDTB-3's or CoNLL's."""
    return sense.strip().lower() in _SPELLINGS


def to_conll(sense: str) -> str | None:
    """The CoNLL sense for a sense at any level, or None if there is no single one."""
    if sense in CONLL_SENSES:
        return sense
    if sense in _PDTB3_TO_CONLL:
        return _PDTB3_TO_CONLL[sense]
    below = {conll for full, conll in _PDTB3_TO_CONLL.items() if full.startswith(sense + ".")}
    return below.pop() if len(below) == 1 else None
