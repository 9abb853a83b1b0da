from pathlib import Path

import pytest
import toy_stages
from support import bridge, tokenised

from discas import ConfigurationError, Document, Edu, InputError, Relation, Span, Token
from discas.core import limits
from discas.engine.config.specs import ComponentSpec, PipelineSpec
from discas.engine.pipeline import Pipeline
from discas.formats.treebanks.penn import add_trees, parse_trees

RELATIONS = "Connectives Arguments Senses"
GOLD = bridge().relations[0]
IMPLICIT = Relation("Implicit", (), (0, 1), (7,), ("Expansion.Conjunction",))
ENTREL = Relation("EntRel", (), (0,), (1,), ("EntRel",))


def process(document, stages, **options):
    classes = {name: getattr(toy_stages, name) for name in stages.split()}
    specs = tuple(ComponentSpec(name, name, cls, cls.Parameters()) for name, cls in classes.items())
    pipeline = Pipeline(PipelineSpec("toy", stages=specs), **options)
    pipeline.load()
    pipeline.process(document)
    return document


def with_relations(*relations):
    document = bridge()
    document.relations = relations
    return document


def test_a_given_layer_is_replaced_and_never_doubled():
    assert process(process(bridge(), "Segments"), "Segments").edus == (Edu(0, 12, 0.5),)


def test_layers_that_no_stage_provides_stay():
    assert process(bridge(), "Segments").relations == (GOLD,)
    assert process(bridge(), RELATIONS).edus == bridge().edus


def test_kept_edus_stay_and_are_predicted_where_there_are_none():
    assert process(bridge(), "Segments", keep=["edus"]).edus == bridge().edus
    assert process(tokenised("Go."), "Segments", keep=["edus"]).edus == (Edu(0, 2, 0.5),)


def test_kept_connectives_get_new_arguments_and_senses():
    found = process(bridge(), RELATIONS, keep=["connectives"]).relations
    assert found == (Relation("Explicit", (8,), (7,), (9,), ("Toy",)),)


def test_kept_arguments_get_new_senses():
    found = process(with_relations(GOLD, IMPLICIT, ENTREL), RELATIONS, keep=["arguments"]).relations
    assert found == (ENTREL, IMPLICIT._replace(senses=("Toy",)), GOLD._replace(senses=("Toy",)))


def test_kept_senses_survive_new_arguments():
    found = process(bridge(), RELATIONS, keep=["senses"]).relations
    assert found == (GOLD._replace(arg1=(7,), arg2=(9,)),)


def test_half_finished_relations_are_completed_and_the_rest_left_alone():
    document = with_relations(Relation(connective=(3,), arg2=(4, 5)), GOLD)
    found = process(document, RELATIONS, keep=["relations"]).relations
    assert found == (Relation("Explicit", (3,), (2,), (4, 5), ("Toy",)), GOLD)


def test_a_stage_that_provides_more_than_is_kept_cannot_destroy_the_kept_part():
    document = with_relations(GOLD, Relation(connective=(10,)))
    assert process(document, "AllAtOnce", keep=["connectives"]).relations == (
        Relation("Explicit", (8,), (0,), (1,)),
        Relation("Explicit", (10,)),
    )


def test_what_was_built_on_a_replaced_layer_goes():
    found = process(with_relations(GOLD, IMPLICIT), "Connectives").relations
    assert found == (Relation(connective=(3,)), Relation(connective=(8,)))
    assert process(bridge(), "Arguments", keep=["connectives"]).relations[0].senses == ()


def coarse():
    document = Document("It's old. It shakes.")
    document.tokens = [Token(0, 4, "It's"), Token(5, 9, "old."), Token(10, 20, "It shakes.")]
    document.sentences = [Span(0, 3)]
    document.edus = [Edu(0, 2), Edu(2, 3)]
    return document


def test_given_tokens_and_sentences_are_kept_unless_replaced():
    assert process(coarse(), "Words").tokens == coarse().tokens
    assert process(coarse(), "Words").sentences == (Span(0, 3),)
    document = process(coarse(), "Words", replace=["tokens"])
    assert (document.sentences, document.edus) == ((Span(0, 5), Span(5, 8)), ())


def test_kept_edus_move_to_new_tokens():
    document = process(coarse(), "Words Segments", replace=["tokens"], keep=["edus"])
    assert document.edus == (Edu(0, 5), Edu(5, 8))


def test_new_sentences_take_the_old_parse_with_them():
    document = process(bridge(), "Words", replace=["sentences"])
    assert not document.has("Dependency") and not document.constituents
    assert document.has("Token:pos")


def test_a_stage_may_not_recut_given_tokens_unasked():
    with pytest.raises(InputError, match="--replace tokens"):
        process(bridge(), "Recutter")
    assert len(process(bridge(), "Recutter", replace=["tokens"]).tokens) == 1


def test_misspelt_layers_get_the_choices():
    with pytest.raises(ConfigurationError, match="Did you mean 'edus'"):
        process(bridge(), "Words", keep=["edu"])
    with pytest.raises(ConfigurationError, match="both kept and replaced"):
        process(bridge(), "Words", keep=["tokens"], replace=["tokens"])


def test_raw_text_for_a_pipeline_that_needs_parses():
    with pytest.raises(InputError, match=r"no tokens, dependency parses.*such as en or fr"):
        process(Document("It shakes."), "NeedsTrees")


@pytest.mark.parametrize("text", ["", " \r\n"])
def test_an_empty_document_is_no_error(text):
    assert process(Document(text), "NeedsTrees Segments").edus == ()


def test_missing_trees_are_an_error_unless_the_reader_dropped_them():
    document = bridge()
    document.constituents = ()
    with pytest.raises(InputError, match=r"X\.ptb"):
        process(document, "NeedsTrees")
    document.notices.append("the EDU 'a tree in the street' crosses the end of another.")
    with pytest.raises(InputError, match=r"X\.ptb"):
        process(document, "NeedsTrees")
    add_trees(document, parse_trees("(S (NN other))", Path("a.ptb")), Path("a.ptb"))
    assert process(document, "NeedsTrees Segments").edus == (Edu(0, 12, 0.5),)


def test_limits_are_named():
    with pytest.raises(InputError, match=f"limit is {limits.MAX_DOCUMENT_CHARACTERS:,}"):
        process(Document("x" * (limits.MAX_DOCUMENT_CHARACTERS + 1)), "Words")
    with pytest.raises(InputError, match=f"limit is {limits.MAX_SENTENCE_TOKENS:,}"):
        process(Document("x " * (limits.MAX_SENTENCE_TOKENS + 1)), "Words")
    assert process(Document("x " * limits.MAX_SENTENCE_TOKENS), "Words Segments").edus
