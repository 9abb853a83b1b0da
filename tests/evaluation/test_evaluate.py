import json
import re
import shutil

import pytest
from format_support import saved, write
from learning_support import (
    CORPUS,
    EVENTS,
    Spy,
    annotated,
    component,
    toy_pipeline,
    write_corpus,
    write_yaml,
)
from support import tokenised

import discas
from discas.cli.main import execute
from discas.core.errors import ConfigurationError, InputError
from discas.core.values import Edu, Relation
from discas.evaluation.metrics import Counts
from discas.evaluation.run import evaluate
from discas.evaluation.systems import pipeline_variants
from discas.training.run import train


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus", annotated("a"), annotated("b", "since"))


@pytest.fixture
def trained(tmp_path):
    """It knows `because`, and not `since`."""
    return train(toy_pipeline(tmp_path), write_corpus(tmp_path / "a", annotated()), tmp_path / "m")


@pytest.fixture
def spy(tmp_path):
    EVENTS.clear()
    return write_yaml(
        tmp_path / "spy.yaml",
        {"id": "tokens", "use": "tokenizer"},
        {"id": "sentences", "use": "sentences-rules"},
        component("spy", Spy),
    )


def metrics(*arguments, **options):
    return evaluate(*arguments, **options).results[0].metrics


def command(capsys, *arguments, status=0):
    assert execute(["evaluate", *map(str, arguments)]) == status
    return capsys.readouterr()


def test_only_what_both_the_gold_and_the_pipeline_have_is_scored(trained, corpus, tmp_path):
    scores = metrics(trained, corpus)
    assert (scores["segment"], scores["connective"]) == (Counts(5, 5, 6), Counts(1, 1, 2))
    assert not {"token", "sentence", "arg1", "parser", "segment_before_repair"} & scores.keys()
    relations_only = write_corpus(tmp_path / "relations", annotated(edus=False))
    assert list(metrics(trained, relations_only)) == ["connective"]
    bare = write_corpus(tmp_path / "bare", annotated().without_discourse())
    with pytest.raises(InputError, match="nothing to score"):
        evaluate(trained, bare)


def test_a_document_without_edus_is_not_scored_for_them(trained, corpus):
    write_corpus(corpus, annotated("c", edus=False))
    assert metrics(trained, corpus)["segment"] == Counts(5, 5, 6)


def test_the_pipeline_never_sees_gold_discourse(spy, corpus):
    evaluate(spy, corpus)
    assert [(d.edus, d.relations) for d in EVENTS] == [((), ())] * 2


def test_given_sentences_are_kept_unless_the_text_is_raw(spy, tmp_path):
    gold = annotated()
    gold.sentences = [discas.Span(0, 9)]
    corpus = write_corpus(tmp_path / "corpus", gold)
    assert "sentence" not in metrics(spy, corpus)
    scores = metrics(spy, corpus, raw=True)
    assert [len(document.sentences) for document in EVENTS] == [1, 2]
    assert (scores["token"], scores["sentence"]) == (Counts(9, 9, 9), Counts(0, 2, 1))


def test_gold_layers_are_fed_without_what_would_give_the_rest_away(spy, corpus):
    scores = metrics(spy, corpus, gold=["edus", "connectives"])
    assert EVENTS[0].edus == (Edu(0, 2), Edu(2, 6), Edu(6, 9))
    assert EVENTS[0].relations == (Relation("Explicit", (2,)),)
    assert "arg1" in scores and not {"segment", "connective"} & scores.keys()
    scores = metrics(spy, corpus, gold="arguments")
    assert EVENTS[-1].relations[1] == Relation("Implicit", (), (3, 4, 5), (6, 7, 8))
    assert list(scores) == [
        "connective_sense",
        "explicit",
        "non_explicit",
        "parser",
        "parser_partial",
    ]


def test_a_failed_document_is_named_and_left_out_of_every_system(spy, trained, corpus, capsys):
    write_corpus(corpus, annotated("c", "fail"))
    (corpus / "broken.json").write_text('{"text": ')
    out, err = command(capsys, trained, spy, corpus, "--json", status=1)
    report = json.loads(out)
    assert (report["documents"], len(report["failures"])) == (2, 2)
    assert report["systems"][0]["metrics"]["connective"]["gold"] == 2
    assert "asked to fail" in err and "broken.json" in err


def test_a_key_that_is_set_twice_makes_variants(trained, corpus, tmp_path, capsys):
    better = train(trained, corpus, tmp_path / "better").parent / "connective"
    settings = [f"--set=connective.model={model}" for model in (tmp_path / "m/connective", better)]
    out, err = command(capsys, trained, corpus, *settings, "--json")
    first, second = json.loads(out)["systems"]
    assert first["metrics"]["connective"]["f1"] == 66.67
    assert second["difference"]["connective"] == {"f1": 33.33, "low": 0, "high": 100}
    assert second["difference"]["segment"] == {"f1": 0, "low": 0, "high": 0}
    assert err.count("was trained on these documents") == 1
    assert "100.0  +33.3 [+0.0, +100.0]" in command(capsys, trained, corpus, *settings).out


def test_two_annotators_are_compared_by_id_across_tokenisations(corpus, tmp_path, caplog):
    other = discas.Document("We left\nsince it rained. Nobody minded.", "b")
    forms = ["We", "left", "since", "it", "rained.", "Nobody", "minded."]
    begins = [other.text.index(form) for form in forms]
    other.tokens = [discas.Token(b, b + len(f), f) for b, f in zip(begins, forms, strict=True)]
    other.edus = [Edu(0, 5), Edu(5, 7)]
    scores = metrics(write_corpus(tmp_path / "other", other, annotated("c")), corpus)
    assert (scores["token"], scores["nested_edu"]) == (Counts(5, 7, 9), Counts(1, 2, 3))
    assert "2 document(s) are on one side only" in caplog.text
    with pytest.raises(InputError, match="Give both the same file names"):
        evaluate(write_corpus(tmp_path / "strangers", annotated("x")), corpus)


def test_saved_predictions_score_as_the_pipeline_does(tmp_path):
    split = shutil.copytree(CORPUS, tmp_path / "one", ignore=shutil.ignore_patterns("b*"))
    trained = train("paper-clac", split, tmp_path / "model")
    discas.run(trained, CORPUS, tmp_path / "saved")
    direct, saved = evaluate([trained, tmp_path / "saved"], CORPUS).results
    assert 0 < direct.metrics["connective"].f1 < 100
    assert direct.metrics == saved.metrics


def test_genres_come_from_sub_folders_or_ids(trained, tmp_path):
    def genres(corpus):
        by_genre = evaluate(trained, corpus).results[0].by_genre
        return {genre: scores["connective"].gold for genre, scores in by_genre.items()}

    write_corpus(tmp_path / "folders" / "law", annotated("a"), annotated("b"))
    write_corpus(tmp_path / "folders" / "poems", annotated("a"))
    assert genres(tmp_path / "folders") == {"law": 2, "poems": 1}
    ids = "GUM_news_x", "news_01_x", "wik1_02", "wik2_x", "GENTLE_legal_x", "other"
    assert genres(write_corpus(tmp_path / "ids", *map(annotated, ids))) == {
        "legal": 1, "news": 2, "wiki": 2
    }  # fmt: skip


def test_tables_by_sense_show_the_users_text_as_text(corpus, tmp_path, capsys):
    odd = annotated("a")
    odd.relations = [odd.relations[0]._replace(senses=("[red]x\x1b[2J",)), odd.relations[1]]
    other = write_corpus(tmp_path / "other", odd, annotated("b", "since"))
    out = command(capsys, other, corpus, "--by", "sense", "--by", "genre").out
    rows = [line.split() for line in out.splitlines()]
    assert ["Contingency.Cause", "100.0", "50.0", "66.7", "2", "1"] in rows
    assert ["2", "Contingency.Cause", ".", "1", "1"] in rows
    assert r"[red]x\x1b[2J" in out and "\x1b" not in out


def test_html_pages_stay_in_their_folder_and_overwrite_no_other(trained, tmp_path):
    corpus = tmp_path / "corpus"
    for folder in ("one", "two"):
        write_corpus(corpus / folder, annotated("a", "since"))
    file = corpus / "one" / "a.json"
    (corpus / "one" / "b.json").write_text(
        json.dumps(json.loads(file.read_text()) | {"id": "../x"})
    )
    evaluate(trained, corpus, html=tmp_path / "pages")
    pages = {path.name: path.read_text() for path in (tmp_path / "pages").glob("*.html")}
    assert len(pages) == 4
    assert "Missed EDUs" in pages["a.html"] and "a.html" in pages["index.html"]


def test_a_set_with_another_text_fails_for_that_document(corpus, tmp_path):
    other = write_corpus(tmp_path / "other", annotated("a"), tokenised("Other words.", "b"))
    evaluation = evaluate(other, corpus)
    assert "different texts" in evaluation.failures[0]
    assert evaluation.results[0].metrics["parser"] == Counts(2, 2, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("paper-edu-em {corpus}", "Did you mean 'paper-edu-en'"),
        ("paper-clac {corpus} --raw", "cannot start from raw text"),
        ("{spy} {corpus} --gold edu", "Did you mean 'edus'"),
        ("{spy} {corpus} --gold edus --raw", "cannot go with --raw"),
        ("{spy} {corpus} --gold relations", "leaves the pipeline nothing"),
        ("{corpus} {corpus} --raw", "are for pipelines"),
        ("{spy} {corpus} --set compared.annotator=x", "is for annotated sets"),
        ("{corpus} {corpus} --set reader.annotator=a --set reader.annotator=b", "given twice"),
        ("{spy} {corpus} --curve 5", "--curve needs --folds"),
        ("{spy} {corpus} --folds 2", "no stage of this pipeline can be trained"),
        ("{spy} {corpus} --folds 2 --curve 1 --plot x.bmp", ".png"),
        ("{spy} {corpus} --html {spy}", "needs a folder"),
    ],
)
def test_wrong_calls(spy, corpus, capsys, arguments, message):
    given = arguments.format(spy=spy, corpus=corpus).split()
    assert message in command(capsys, *given, status=2).err


def test_gold_that_the_corpus_lacks_is_refused(spy, tmp_path):
    with pytest.raises(ConfigurationError, match="no such annotation"):
        evaluate(spy, write_corpus(tmp_path / "corpus", annotated(edus=False)), gold="edus")


def test_disrpt_files_are_scored_by_their_convention(tmp_path):
    gold = tokenised("If it rains then we stay")
    marks = ["B-conn", "O", "O", "B-conn", "O", "O"]
    rows = (
        f"{number}\t{token.form}" + "\t_" * 7 + f"\tConn={mark}\n"
        for number, (token, mark) in enumerate(zip(gold.tokens, marks, strict=True), 1)
    )
    (tmp_path / "gold.conllu").write_text("".join(rows))
    gold.relations = [Relation("AltLex", (0, 3))]
    scores = metrics(write_corpus(tmp_path / "other", gold), tmp_path / "gold.conllu")
    assert scores["connective"] == Counts(2, 2, 2)


def test_conll_folders_are_scored_by_the_official_convention(format_samples, tmp_path):
    trial = format_samples / "conll2016"
    discas.convert(trial, tmp_path / "copy", to="json")
    [file] = (tmp_path / "copy").glob("*.json")
    file.write_text(file.read_text().replace("Cause.Reason", "Cause.Result"))
    assert metrics(trial, trial)["parser"].f1 == 100
    assert 50 < metrics(file, trial)["parser"].f1 < 100
    assert metrics(trial, file)["parser"].f1 == 100


def test_an_inception_project_gives_each_annotators_work(tmp_path, capsys):
    ben = annotated()
    ben.edus = [Edu(0, 6), Edu(6, 9)]
    for name, document in {"anna": annotated(), "ben": ben}.items():
        write([document], tmp_path / name, "xmi")
        (tmp_path / name / "a.xmi").rename(tmp_path / name / f"{name}.xmi")
        shutil.make_archive(tmp_path / "project/annotation/a.txt" / name, "zip", tmp_path / name)
    project = shutil.make_archive(tmp_path / "project", "zip", tmp_path / "project")
    settings = "--set=compared.annotator=ben", "--set=reader.annotator=anna"
    [system] = json.loads(command(capsys, project, project, *settings, "--json").out)["systems"]
    assert (system["metrics"]["nested_edu"]["f1"], system["metrics"]["parser"]["f1"]) == (40, 100)

    trained = train(
        toy_pipeline(tmp_path), project, tmp_path / "m", overrides="reader.annotator=ben"
    )
    assert "annotator" not in trained.read_text()
    assert metrics(trained, project, overrides="reader.annotator=anna")["segment"] == Counts(
        2, 2, 3
    )


@pytest.mark.parametrize("pipeline", ["paper-edu-en", "paper-clac", "classic-en"])
def test_scores_are_the_same_from_files_without_gold_marks(pipeline, corpora, tmp_path):
    name, gum, bare = "GUM_news_iodine", tmp_path / "gum", tmp_path / "bare"
    for file in [corpora / "gum/splits.md", *corpora.glob(f"gum/**/{name}*")]:
        copy = tmp_path / file.relative_to(corpora)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    marked = (gum / f"dep/{name}.conllu").read_text("utf-8")
    stripped = re.sub(r"(Discourse|PDTB)=[^|\n]*", "Removed=Yes", marked)
    assert stripped != marked
    bare.mkdir()
    (bare / f"{name}.conllu").write_text(stripped, "utf-8")
    shutil.copyfile(gum / f"const/{name}.ptb", bare / f"{name}.ptb")
    discas.run(pipeline, bare, tmp_path / "saved")
    direct, saved = evaluate([pipeline, tmp_path / "saved"], gum).results
    assert saved.metrics and saved.metrics.items() <= direct.metrics.items()


def test_pipe_files_are_scored_from_their_text_alone(spy, tmp_path):
    row = [""] * 34
    row[0], row[1], row[8] = "Explicit", "8..10", "Contingency.Cause.Result"
    row[14], row[20] = "0..5", "11..18"
    saved(tmp_path / "talk.txt", "It fell so we left")
    scores = metrics(spy, saved(tmp_path / "talk.pipe", "|".join(row)))
    assert [token.form for token in EVENTS[0].tokens] == ["It", "fell", "so", "we", "left"]
    assert "token" not in scores and scores["connective_arguments"].gold == 1


def test_confidences_and_the_level_of_senses_in_the_output(tmp_path, capsys):
    gold, found = annotated(), annotated()
    gold.relations = [r._replace(senses=("Contingency.Cause.Reason",)) for r in gold.relations]
    found.relations = [
        r._replace(senses=("Contingency.Cause.Result",), sense_confidence=0.75)
        for r in found.relations
    ]
    sets = write_corpus(tmp_path / "found", found), write_corpus(tmp_path / "gold", gold)
    shown = command(capsys, *sets).out
    assert re.search(r"^0\.7 +2 +100\.0 +100\.0 +1 .*\n0\.8 +0 +- +0\.0", shown, re.MULTILINE)
    assert "Calibration error: 0.250 (all), 0.250 (explicit)." in shown
    [system] = json.loads(command(capsys, *sets, "--json", "--sense-level=3").out)["systems"]
    assert system["calibration"]["parser"]["error"] == 0.75
    assert system["calibration"]["parser"]["by_threshold"]["0.7"]["predicted"] == 2
    assert "Calibration" not in command(capsys, sets[1], sets[1]).out


def test_variants_that_differ_in_a_secret_are_told_apart_without_it(tmp_path):
    (tmp_path / "keyed.py").write_text(
        "import discas\n"
        "class Stage(discas.Annotator):\n"
        "    requires, provides = {'Connective'}, {'Relation:sense'}\n"
        "    class Parameters(discas.Parameters):\n"
        "        key: discas.Secret\n"
        "    def process(self, document): pass\n"
    )
    keys = ["sense.key='it''s-3f9a'", "sense.key=zq1"]
    found = pipeline_variants("classic-en", [f"sense.use={tmp_path}/keyed.py:Stage", *keys])
    assert [label.partition("sense.key=")[2] for label, _ in found] == [
        "********** (1)",
        "********** (2)",
    ]
