"""`evaluate` and `train` on what people have checked."""

import json

import pytest
from review_support import Person
from support import tokenised

import discas
from discas.core.errors import InputError
from discas.core.values import Relation
from discas.engine.config.descriptors import load_pipeline
from discas.evaluation.checked import for_training
from discas.storage.corrections import checkers
from discas.training.corpus import read_corpus

BOTH = ["relations", "edus"]


def counts(system, gold, **options):
    metrics = discas.evaluate(system, gold, **options).results[0].metrics
    return {name: (own.correct, own.predicted, own.gold) for name, own in metrics.items()}


@pytest.mark.parametrize("kind", ["folder", "sample"])
def test_the_model_is_scored_on_the_checked_sentences_alone(kind, request, tmp_path):
    folder = request.getfixturevalue(kind)
    anna = Person(folder).do("confirm")
    anna.do("add", words=[12, 16], label="Contingency.Condition.Arg2-as-cond").do("confirm")
    scores = counts(folder, folder, html=tmp_path / "pages")
    assert scores["connective"] == scores["connective_sense"] == (1, 1, 2)
    assert scores["arg1"] == (1, 1, 1)
    assert scores["non_explicit"] == (0, 0, 0)
    assert not {"segment", "nested_edu", "token", "sentence"} & set(scores)
    assert counts(folder, checkers(folder)["anna"]) == scores
    assert "Precedence" not in (tmp_path / "pages" / "index.html").read_text(encoding="utf-8")


def test_edus_count_where_they_were_checked(folder):
    Person(folder).do("show", position=2).do("split", words=[22]).do("confirm", tasks=["edus"])
    scores = counts(folder, folder)
    assert (scores["segment"], scores["nested_edu"]) == ((1, 1, 2), (0, 1, 2))
    assert "connective" not in scores


def test_a_pipeline_sees_the_context_but_is_not_scored_on_it(sample):
    Person(sample).do("confirm")
    assert counts("fast-en", sample, raw=True)["connective"] == (1, 1, 1)


def test_an_unchecked_sample_is_no_gold_but_one_checked_in_place_is(sample):
    with pytest.raises(InputError, match="nothing here has been checked"):
        discas.evaluate(sample, sample)
    fields = json.loads((sample / "sample-4.json").read_text(encoding="utf-8"))
    fields["metadata"]["checked"] = True
    (sample / "sample-4.json").write_text(json.dumps(fields), encoding="utf-8")
    assert counts(sample, sample)["connective"] == (1, 1, 1)


def test_training_gets_the_checked_sentences_without_their_context(folder):
    anna = Person(folder).do("confirm", tasks=BOTH).do("show", position=3).do("confirm")
    anna.do("show", position=1).do("add", words=[12], label="Contingency.Condition")
    entries = for_training(read_corpus(folder.parent, load_pipeline(None), "train"), folder.parent)
    first, last = (entry.document for entry in entries)
    assert first.text == "The bridge, which is old, shakes when trucks pass."
    assert (len(first.edus), len(first.relations)) == (3, 1)
    assert last.text == "Then what?" and not last.is_annotated("EDU")
    assert [relation[1:4] for relation in last.relations] == [((0,), (), (1,))]


def test_train_learns_the_correction_and_nothing_that_is_unchecked(store, tmp_path):
    documents = []
    for number in range(5):
        document = tokenised("We left since it rained.", id=f"note{number}")
        document.relations = [Relation("Explicit", (2,), (0, 1), (3, 4), ("Temporal.Synchronous",))]
        documents.append(document)
    folder = store(*documents)
    Person(folder).do("sense", label="Contingency.Cause.Reason").do("confirm")
    pipeline = tmp_path / "commonest.yaml"
    pipeline.write_text(
        "language: en\nstages: [{id: tokens, use: tokenizer}, {id: lines, use: sentences-rules}, "
        "{id: connective, use: connective-lexicon, lexicon: words.txt}, "
        "{id: sense, use: sense-commonest}]"
    )
    (tmp_path / "words.txt").write_text("since\n")
    trained = discas.train(pipeline, folder, tmp_path / "model")
    [relation] = discas.load(trained).document("We left since it rained.").relations
    assert relation.senses == ("Contingency.Cause.Reason",)
