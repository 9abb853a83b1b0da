"""Short definitions of the relation types and the PDTB-3 senses, for people who annotate.

They paraphrase the PDTB-3 annotation manual (Webber, Prasad, Lee and Joshi 2019). The examples
are our own. In each, asterisks surround the connective, and Arg2 is the clause that it belongs to.
"""

from typing import Final, NamedTuple


class Definition(NamedTuple):
    text: str
    example: str = ""


TYPE_DEFINITIONS: Final = {
    "Explicit": "A connective, such as because or however, signals the relation.",
    "Implicit": "No word signals the relation, but a connective could be inserted.",
    "AltLex": "Another expression, such as that is why, signals the relation.",
    "AltLexC": "A construction, such as the inversion in had we known, signals the relation.",
    "EntRel": "Arg2 only says more about someone or something that Arg1 mentions.",
    "Hypophora": "Arg1 asks a question, and Arg2 answers it.",
    "NoRel": "Two adjacent sentences are not related.",
}

_TABLE: Final = """
Temporal.Synchronous | The two situations overlap in time. | She read *while* the soup cooked.
Temporal.Asynchronous | One situation comes before the other.
Temporal.Asynchronous.Precedence | Arg1 happens before Arg2. | He locked up *before* he left.
Temporal.Asynchronous.Succession | Arg1 happens after Arg2. | He left *after* he locked up.
Contingency.Cause | One situation causes the other.
Contingency.Cause.Reason | Arg2 is the cause of Arg1. | The road is shut *because* a tree fell.
Contingency.Cause.Result | Arg2 is the effect of Arg1. | A tree fell, *so* the road is shut.
Contingency.Cause.NegResult | Arg1 prevents Arg2. | The ice is too thin *to* carry us.
Contingency.Cause+Belief | One argument is evidence for believing the other.
Contingency.Cause+Belief.Reason+Belief | Arg2 is evidence for the claim in Arg1.
  | She must be in, *because* her light is on.
Contingency.Cause+Belief.Result+Belief | Arg2 is a claim for which Arg1 is evidence.
  | Her light is on, *so* she must be in.
Contingency.Cause+SpeechAct | One argument is the reason for saying the other.
Contingency.Cause+SpeechAct.Reason+SpeechAct | Arg2 is the reason for saying Arg1.
  | Are you free, *because* I have two tickets.
Contingency.Cause+SpeechAct.Result+SpeechAct | Arg1 is the reason for saying Arg2.
  | I have two tickets, *so* are you free?
Contingency.Condition | One situation would bring about the other, if it held.
Contingency.Condition.Arg1-as-cond | Arg1 is the condition for Arg2.
  | Miss one payment *and* they cut the power.
Contingency.Condition.Arg2-as-cond | Arg2 is the condition for Arg1. | We will walk *if* it is dry.
Contingency.Condition+SpeechAct | One argument is the condition for saying the other.
  | There is soup on the stove *if* you are hungry.
Contingency.Negative-condition | One situation would come about if the other did not hold.
Contingency.Negative-condition.Arg1-as-negCond | Arg2 follows if Arg1 does not hold.
  | Water the plants, *or* they will die.
Contingency.Negative-condition.Arg2-as-negCond | Arg1 follows if Arg2 does not hold.
  | The plants will die *unless* you water them.
Contingency.Negative-condition+SpeechAct | One argument is said in case the other does not hold.
  | The shop shuts at six, *unless* you knew that.
Contingency.Purpose | Someone does one thing with the other as their goal.
Contingency.Purpose.Arg1-as-goal | Arg1 is the goal of the action in Arg2.
  | She wanted a seat, and *to that end* she came early.
Contingency.Purpose.Arg2-as-goal | Arg2 is the goal of the action in Arg1.
  | She came early *in order* to get a seat.
Comparison.Concession | One argument raises an expectation that the other denies.
Comparison.Concession.Arg1-as-denier | Arg1 denies what Arg2 leads one to expect.
  | He finished the race *although* his knee hurt.
Comparison.Concession.Arg2-as-denier | Arg2 denies what Arg1 leads one to expect.
  | His knee hurt, *but* he finished the race.
Comparison.Concession+SpeechAct | One argument denies what saying the other leads one to expect.
Comparison.Concession+SpeechAct.Arg2-as-denier+SpeechAct
  | Arg2 denies what saying Arg1 leads one to expect. | I hate to ask, *but* can you lend me ten?
Comparison.Contrast | The arguments differ in a respect that is pointed out.
  | Ana takes the bus, *whereas* Tom cycles.
Comparison.Similarity | The arguments are alike in a respect that is pointed out.
  | Bees dance to give directions. *Similarly*, ants lay trails.
Expansion.Conjunction | Both arguments hold, and make the same larger point.
  | The flat is bright, *and* the rent is low.
Expansion.Disjunction | The arguments are alternatives. | We can cook, *or* we can eat out.
Expansion.Equivalence | Both arguments say the same in other words.
  | The vote was tied. *In other words*, nobody won.
Expansion.Exception | One argument is an exception to the other.
Expansion.Exception.Arg1-as-excpt | Arg1 is an exception to Arg2.
  | One tap drips. *Otherwise*, the house is sound.
Expansion.Exception.Arg2-as-excpt | Arg2 is an exception to Arg1.
  | The house is sound, *except* that one tap drips.
Expansion.Instantiation | One argument is an example of the other.
Expansion.Instantiation.Arg1-as-instance | Arg1 is an example of Arg2.
  | Bread costs more. *In fact*, every food does.
Expansion.Instantiation.Arg2-as-instance | Arg2 is an example of Arg1.
  | Food costs more. *For example*, bread has doubled.
Expansion.Level-of-detail | Both describe one situation, and one does so in more detail.
Expansion.Level-of-detail.Arg1-as-detail | Arg1 gives the details of Arg2.
  | The roof leaks and the floor sags. *In short*, it is a ruin.
Expansion.Level-of-detail.Arg2-as-detail | Arg2 gives the details of Arg1.
  | The car failed its test. *Specifically*, its brakes were worn.
Expansion.Manner | One argument says how the other is done.
Expansion.Manner.Arg1-as-manner | Arg1 says how Arg2 is done.
  | She lifted the latch, *thereby* opening the gate.
Expansion.Manner.Arg2-as-manner | Arg2 says how Arg1 is done.
  | She opened the gate *by* lifting the latch.
Expansion.Substitution | One alternative is ruled out, and the other takes its place.
Expansion.Substitution.Arg1-as-subst | Arg1 takes the place of Arg2.
  | We walked *instead of* driving.
Expansion.Substitution.Arg2-as-subst | Arg2 takes the place of Arg1.
  | We did not drive. *Instead*, we walked.
"""

SENSE_DEFINITIONS: Final = {
    sense: Definition(*rest)
    for line in _TABLE.replace("\n  |", " |").strip().splitlines()
    for sense, *rest in [line.split(" | ")]
} | {
    "EntRel": Definition(TYPE_DEFINITIONS["EntRel"], "We met the new vet. She comes from Leeds."),
    "Hypophora": Definition(TYPE_DEFINITIONS["Hypophora"], "Who pays? The tenants do."),
}
"""Every sense at levels 2 and 3, in the order of the hierarchy. Those at the deepest level have
an example."""
