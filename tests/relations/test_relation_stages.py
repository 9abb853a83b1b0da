"""What holds for the published and the classic stages alike."""

import pytest
from support import tokenised

from discas.core.annotator import Training
from discas.core.errors import ConfigurationError
from discas.core.values import ROOT, Constituent, Relation
from discas.engine.config.components import load_component
from discas.engine.config.descriptors import load_pipeline
from discas.engine.pipeline import Pipeline
from discas.evaluation.run import evaluate
from discas.testing import check_annotator, samples

CLAC = ["connective-clac", "arguments-clac", "sense-commonest"]
CLASSIC = [f"{stage}-classic-en" for stage in ("connective", "arguments", "nonexplicit", "sense")]


@pytest.mark.parametrize("name", CLAC + CLASSIC)
def test_the_contract(name):
    check_annotator(name, optional=["EDU"] if name in CLASSIC[:3] else [])


def test_the_untrained_stages_contract(tmp_path):
    (tmp_path / "list.txt").write_text("when\nbut\n")
    stage = load_component("connective-lexicon", "annotator").factory
    check_annotator(stage(stage.Parameters(lexicon=tmp_path / "list.txt")))


@pytest.mark.parametrize("stage", ["connective", "arguments", "sense"])
def test_each_classic_stage_swaps_alone_into_the_published_pipeline(town, said, stage):
    pipeline = Pipeline(load_pipeline("paper-clac", [f"{stage}.use={stage}-classic-en"]))
    pipeline.load()
    pipeline.process(town)
    because = "because", "The town closed it in March", "an engineer found a crack ."
    found = {said(town, relation): relation.senses for relation in town.relations}
    assert found[because] == ("Contingency.Cause.Reason",)


@pytest.mark.parametrize("name", [CLAC[0], CLASSIC[0], CLASSIC[2]])
def test_a_higher_threshold_marks_fewer(town, run, name):
    low, high = ({r[:4] for r in run(name, town, threshold=limit)} for limit in (0.0, 0.99))
    assert high < low


@pytest.mark.parametrize("name", [CLAC[1], CLASSIC[1], CLASSIC[2]])
def test_trimming(town, run, said, name):
    run("connective-classic-en", town)
    marks = [
        {said(town, r)[2][-1] for r in run(name, town, trim_punctuation=trim) if r.arg2} & set(".,")
        for trim in (False, True)
    ]
    assert marks[0]
    assert not marks[1]


@pytest.mark.parametrize("name", [CLAC[2], CLASSIC[3]])
def test_given_senses_stay(town, run, name):
    town.relations = [Relation(connective=(8,), senses=("Mine",)), Relation(connective=(18,))]
    given, predicted = run(name, town)
    assert (given.senses, given.sense_confidence) == (("Mine",), None)
    assert predicted.senses == ("Contingency.Cause.Reason",)


@pytest.mark.parametrize("name", [CLAC[1], CLASSIC[1]])
def test_any_tokens_may_be_marked_as_a_connective(town, run, name):
    last = len(town.tokens) - 1
    marked = [(token,) for token in range(last + 1)] + [(0, last), (10, 11, 12), (3, 8, 30)]
    town.relations = [Relation(connective=tokens) for tokens in marked]
    for relation in run(name, town):
        tokens = relation.connective + relation.arg1 + relation.arg2
        assert relation.arg2
        assert len(tokens) == len(set(tokens))


@pytest.mark.parametrize("stages", [CLAC, CLASSIC])
def test_a_flat_sentence_of_2000_words(run, stages):
    document = tokenised("we sing and " * 667)
    arcs = [("PRP", "nsubj"), ("VBP", "conj"), ("CC", "cc")] * 667
    heads = [head for verb in range(1, 2001, 3) for head in (verb, 1, min(verb + 3, 1999))]
    heads[1] = ROOT
    document.tokens = [
        token._replace(xpos=tag, head=head, deprel=deprel)
        for token, (tag, deprel), head in zip(document.tokens, arcs, heads, strict=True)
    ]
    clauses = [Constituent(start, start + 2, "S", 0) for start in range(0, 2001, 3)]
    document.constituents = [Constituent(0, 2001, "S"), *clauses]
    for stage in stages:
        run(stage, document)
    assert (
        sum(bool(r.connective and r.arg1 and r.arg2 and r.senses) for r in document.relations) > 600
    )


@pytest.mark.parametrize("name", [*CLAC[:2], *CLASSIC])
def test_another_classifier_and_fewer_families(name, tmp_path):
    bundled = load_component(name, "annotator").create()
    stage, family = type(bundled), bundled.Parameters.FAMILIES[-1]
    with pytest.raises(ConfigurationError, match=f"trained with {family}"):
        stage(stage.Parameters(model=bundled.parameters.model, without=family)).load()
    parameters = stage.Parameters(model=tmp_path, classifier="ExtraTreesClassifier", without=family)
    trained, loaded = stage(parameters), stage(parameters)
    trained.fit(Training(samples.annotated()))
    trained.save(tmp_path)
    loaded.load()
    document = samples.annotated()[0]
    document.clear(*loaded.provides)
    loaded.process(document)
    assert all(map(document.has, loaded.provides))


def test_the_published_pipeline_reads_the_shared_tasks_data(format_samples):
    metrics = evaluate(["paper-clac"], format_samples / "conll2016").results[0].metrics
    assert metrics["connective"].f1 > 60
