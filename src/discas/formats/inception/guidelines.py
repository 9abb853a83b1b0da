"""The guidelines for each task, as Markdown for the project's description.

INCEpTION shows the description on a project's first page. Its own guidelines take only PDF files.
"""

from typing import Final

from discas.core.sense_definitions import SENSE_DEFINITIONS, TYPE_DEFINITIONS

RST_DEFINITIONS: Final = {
    "span": "The nucleus that a satellite belongs to.",
    "adversative-antithesis": "The satellite is a view that is rejected in favour of the nucleus.",
    "adversative-concession": "The satellite is admitted, though it speaks against the nucleus.",
    "adversative-contrast": "Equal parts are set against each other.",
    "attribution-negative": "The satellite says who did not say or think the nucleus.",
    "attribution-positive": "The satellite says who said or thought the nucleus.",
    "causal-cause": "The satellite is the cause of the nucleus.",
    "causal-result": "The satellite is the result of the nucleus.",
    "context-background": "The satellite gives what the reader must know to follow the nucleus.",
    "context-circumstance": "The satellite gives the time, place or setting of the nucleus.",
    "contingency-condition": "The satellite is the condition under which the nucleus holds.",
    "elaboration-additional": "The satellite adds detail about the nucleus as a whole.",
    "elaboration-attribute": "The satellite adds detail about one noun phrase of the nucleus.",
    "evaluation-comment": "The satellite gives an opinion on the nucleus.",
    "explanation-evidence": "The satellite gives a reason to believe the nucleus.",
    "explanation-justify": "The satellite explains why the writer says the nucleus.",
    "explanation-motivation": "The satellite gives a reason to do what the nucleus asks.",
    "joint-disjunction": "Equal parts are alternatives.",
    "joint-list": "Equal parts are parallel items that add to each other.",
    "joint-other": "Equal parts follow each other with no closer tie.",
    "joint-sequence": "Equal parts follow each other in time.",
    "mode-manner": "The satellite says in what way the nucleus happens.",
    "mode-means": "The satellite gives the method by which the nucleus is achieved.",
    "organization-heading": "The satellite is a heading over the nucleus.",
    "organization-phatic": "The satellite only holds the floor or keeps up contact.",
    "organization-preparation": "The satellite announces the nucleus.",
    "purpose-attribute": "The satellite gives the purpose of one noun phrase of the nucleus.",
    "purpose-goal": "The satellite is the goal for which the nucleus is done.",
    "restatement-partial": "The satellite repeats a part of the nucleus.",
    "restatement-repetition": "Equal parts say the same.",
    "same-unit": "The parts belong to one EDU that something interrupts.",
    "topic-question": "The satellite is a question that the nucleus answers.",
    "topic-solutionhood": "The satellite is a problem that the nucleus solves.",
}
"""GUM's relations, in our own words."""

_FINISHING: Final = """
What is already marked may be a program's guess. Read every sentence, correct what is wrong, and
add what is missing. When a document is done, **mark it as finished** with the tick in the toolbar.
Only finished documents are counted.
"""

_SAMPLE: Final = """
Each document is one drawn sentence with some context. **Work only on the sentence that is marked
"check this sentence".** A relation belongs to it if its connective starts there or, without a
connective, if its Arg2 does. An argument may lie in the context.
"""

_RELATIONS: Final = """
### What a relation is

A relation joins two clauses or sentences, its arguments. **Arg2** is the one that the connective
belongs to, wherever it stands, and **Arg1** is the other. Without a connective, Arg2 is the second.
Make each argument as short as it can be while the relation still makes sense.

- [We stayed in] *because* [it rained]. Arg2 is "it rained".
- *Because* [it rained], [we stayed in]. Arg2 is again "it rained".
- [It rained.] [We stayed in.] This is an implicit relation, as *so* could be inserted.
- We bought bread and milk. This *and* joins nouns, so it is no connective.

### What to do

- **To reject a relation,** delete its Relation label. The spans that it leaves are ignored.
- **To change its type or sense,** click its Relation label and choose another on the right.
- **To change an argument,** mark the right words on the layer Arg1 or Arg2, and put that span into
  the Relation's slot in place of the old one. Another relation may use the old span.
- **To add a relation,** mark its Connective, Arg1 and Arg2. Then mark the connective's words on the
  layer Relation, choose the type and the sense, and fill the slots. Without a connective, put the
  Relation on the first word of Arg2.
- **Never put two Relations on the same words,** as curation would lose both. If the first word of
  Arg2 is a connective or has a Relation, take the next word that is free.
- **If something comes in parts** (*either … or*), mark each part and add all to the same slot.

### Types

{types}

### Senses

Choose the most specific sense that you are sure of.

{senses}
"""

_EDUS: Final = """
### What an EDU is

An elementary discourse unit (EDU) is about one clause. Every word and punctuation mark belongs to
one. Corpora differ on the details; these rules are those of the English model.

- Each sentence and each heading starts an EDU.
- An adverbial clause is an EDU: [We stayed in] [because it rained.]
- So is each of two coordinated clauses or predicates: [She locked up] [and left.]
- So are a relative clause and a clause of purpose: [He bought a van] [to move the piano.]
- Reported speech is cut from the words that report it: [The mayor said] [that work will start.]
- A clause that is the subject or object of another verb is no EDU: [Swimming there is forbidden.]

### What to do

- **To mark an EDU,** select its words, with the punctuation that ends it.
- **To split or join EDUs,** delete the old ones and mark the new ones.
- **If something interrupts an EDU,** select the whole EDU, and mark the interruption as another
  EDU inside it: [The mill, [which burnt down,] is now a hotel.]
- An EDU may lie inside another, but the two must not cross. Leave the label empty.
"""

_TREE: Final = """
### What the tree is

An RST tree joins the text's units into ever larger spans. Each span is a **TreeNode**, and its
parent is the smallest TreeNode around it. A **nucleus** is central, and a **satellite** supports
it. In [We stayed in] [because it rained], the second part is a satellite with the relation
causal-cause, and the first is its nucleus with the relation span. Equal parts are all nuclei and
have the same relation, as in [She cooked] [and he washed up], which is joint-list.

### What to do

- **To change a label,** click the node and choose its nuclearity and its relation.
- **To group parts,** select them on the layer TreeNode, and label the new node.
- **To undo a group,** delete its node. Its parts then belong to the node around it.
- A node must start and end where a unit does, and two nodes must not cross.
- If the layer EDU is shown and a text has no EDUs, mark each clause as an EDU first.

### Relations

{rst}
"""

_LINKS: Final = """
### What to do

Each arc on the layer **Link** leads from a head EDU to an EDU that depends on it.

- **To add a link,** drag from the head's label to the dependent's, and give it a relation.
- **To change its relation,** click the arc. **To reject it,** delete the arc.
- Use the relation names that the other links of the project have.
"""

_TITLES: Final = {
    "relations": ("Discourse relations", _RELATIONS),
    "edus": ("Elementary discourse units", _EDUS),
    "tree": ("The RST tree", _TREE),
    "links": ("Links between discourse units", _LINKS),
}


def guidelines(task: str, is_sample: bool) -> str:
    """`task` is relations, edus, tree or links."""
    title, text = _TITLES[task]
    body = text.format(
        types="\n".join(f"- **{name}:** {text}" for name, text in TYPE_DEFINITIONS.items()),
        senses="\n".join(
            f"- **{name}:** {text} {example}"
            for name, (text, example) in SENSE_DEFINITIONS.items()
            if example
        ),
        rst="\n".join(f"- **{name}:** {text}" for name, text in RST_DEFINITIONS.items()),
    )
    return f"## {title}\n{_FINISHING}{_SAMPLE * is_sample}{body}"
