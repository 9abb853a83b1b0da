"""`discas recipe`: every bundled recipe on a miniature schedule, over a tiny encoder."""

import csv
import gzip
import json
import shutil
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
import yaml
from format_support import write

import discas
from discas.core.errors import ConfigurationError
from discas.recipes.recipe_files import bundled_recipes, read_recipe
from discas.recipes.run import run_recipe
from discas.storage.model_files import read_manifest

ROOT = Path(__file__).parents[2]
BRIDGE, MUSEE = ((ROOT / "examples" / f"{n}.txt").read_text("utf-8") for n in ("bridge", "musee"))
ESSAYS = [json.loads(path.read_bytes())["text"] for path in sorted(ROOT.glob("examples/corpus/*"))]
pytestmark = pytest.mark.usefixtures("own_cache")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Stand-ins for all the recipes' data. The fast pipelines have labelled the corpora."""
    folder = tmp_path_factory.mktemp("data")

    def corpus(path, parser, **texts):
        for id, text in texts.items():
            split = "dev" if id.endswith("dev") else "train"
            write([parser.document(discas.Document(text, id))], folder / path / split, "json")

    english, french = discas.load("fast-en"), discas.load("fast-fr")
    corpus("gum", english, GUM_news_a=BRIDGE, GUM_essay_a=ESSAYS[0], GUM_bio_dev=ESSAYS[1])
    corpus("gum", english, GUM_essay_dev=ESSAYS[2])
    for name in ("pcc", "gcdt"):
        corpus(name, english, a=ESSAYS[3], dev=ESSAYS[1])
    corpus("disrpt/fra.sdrt.annodis", french, a=MUSEE, dev=MUSEE[: MUSEE.index(".", 200) + 1])
    pair = "We left because it rained.\tNous sommes partis parce qu'il pleuvait.\n"
    (folder / "europarl-en-fr.tsv.gz").write_bytes(gzip.compress(pair.encode() * 150))
    (brown := folder / "nltk_data/corpora/brown").mkdir(parents=True)
    (brown / "ca01").write_text("\tIt/pps shook/vbd when/wrb trucks/nns passed/vbd ./.\n\n" * 9)
    with gzip.open(folder / "ellipse-essays.csv.gz", "wt", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["text"], *([essay] for essay in ESSAYS[:2])])
    return folder


@pytest.fixture
def miniature(data, tiny_base, tmp_path):
    def run(name, *overrides, progress=lambda *_: None, **use):
        use |= {"base": tiny_base} if read_recipe(name).base else {}
        options = {"overrides": overrides, "miniature": True, "progress": progress}
        return run_recipe(name, tmp_path / "out", data=data, use=use, **options)

    return run


def card_of(model):
    _, front, body = (model / "README.md").read_text("utf-8").split("---\n", 2)
    return yaml.safe_load(front), body


def test_open_en_resumes_and_learns_from_the_listed_documents_alone(miniature, data):
    tasks = []

    def interrupt_once(task, done, total):
        tasks.append(task.partition(":")[0])
        if tasks[-1] == "heads" and tasks.count("heads") == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        miniature("open-en", progress=interrupt_once)
    before = tasks.count("joint")
    model = miniature("open-en", progress=interrupt_once)
    assert tasks.count("joint") == before > 0
    for stage in ("encoder", "tree", "sense"):
        record = read_manifest(model / stage)["provenance"]
        assert record["data"]["documents"] == 1
    assert record["calibration_data"]["documents"] == 1
    front, body = card_of(model)
    scores = discas.evaluate(model, data / "gum", raw=True).results[0].metrics
    assert front["licence"] == "CC BY-SA 4.0" and "--miniature" in body
    assert f"| {scores['segment'].f1:.1f} | {scores['nested_edu'].f1:.1f} |" in body
    tasks.clear()
    miniature("open-en", progress=interrupt_once)
    assert tasks == []


def test_fast_en_makes_its_teacher_first_and_stands_alone(data, tiny_base, tmp_path):
    folder = tmp_path / "out"
    model = run_recipe("fast-en", folder, data=data, use={"base": tiny_base}, miniature=True)
    teacher = read_manifest(folder / "needs/en/steps/joint/encoder")
    assert teacher["provenance"]["descriptor"]["parameters"]["warm_start"] is False
    assert ESSAYS[0] in {path.read_text("utf-8") for path in folder.glob("steps/*text/*")}
    moved = shutil.move(model, tmp_path / "moved")
    shutil.rmtree(folder)
    assert discas.load(moved).document(BRIDGE).tree


def test_en_ends_by_learning_from_its_own_earlier_step(miniature, tmp_path):
    model = miniature("en")
    earlier, final = (
        read_manifest(path / "encoder") for path in (tmp_path / "out/steps/calibrated", model)
    )
    assert "unlabelled" not in earlier["provenance"]["data"]
    assert final["provenance"]["data"]["unlabelled"]["words"] > 0
    assert final["provenance"]["descriptor"]["parameters"]["warm_start"] is True
    assert discas.load(model).document(BRIDGE).tree


def test_a_needed_step_asks_for_no_data_of_later_steps():
    assert list(read_recipe("en").with_data_up_to("calibrated").data) == ["gum"]


def test_fr_is_made_over_multi(miniature, tmp_path):
    model = miniature("fr", english="fast-en")
    multi = tmp_path / "out/needs/multi"
    assert "{parce qu'}" in (multi / "steps/marked/connective-uses-fr.projected.tsv").read_text()
    encoders = (path / "encoder/arrays.npz" for path in (model, multi / "model"))
    assert len({path.read_bytes() for path in encoders}) == 1
    assert read_manifest(model / "links")["provenance"]["calibration_data"]["documents"] == 1
    assert discas.load(model).document(MUSEE).edus


def test_fast_fr_learns_from_translations_too(miniature, tiny_base, tmp_path):
    from transformers import PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration

    translator, sizes = tmp_path / "t5", {"d_model": 8, "d_ff": 8, "d_kv": 4, "num_heads": 1}
    config = T5Config(vocab_size=400, num_layers=1, decoder_start_token_id=1, **sizes)
    T5ForConditionalGeneration(config).save_pretrained(translator)
    pieces = str(tiny_base / "tokenizer.json")
    PreTrainedTokenizerFast(tokenizer_file=pieces, pad_token="<pad>").save_pretrained(translator)
    model = miniature("fast-fr", "encoder.width=32", teacher="fast-fr", translator=translator)
    assert len(list((tmp_path / "out/steps/gum_translations").iterdir())) >= 2
    assert "--use teacher=fast-fr" in card_of(model)[1]
    assert discas.load(model).document(MUSEE).edus


def test_open_en_takes_nothing_from_another_model_or_a_forbidden_genre():
    recipe = read_recipe("open-en")
    patterns = [p for part in recipe.data["gum"].parts for p in part.documents]
    closed = ("essay", "fiction", "letter", "podcast", "whow", "reddit", "conversation")
    assert not [p for p in patterns for genre in closed if fnmatchcase(f"GUM_{genre}_", p)]
    assert not [p for p in patterns if p.split("_")[1] in closed]
    assert list(recipe.data) == ["gum"] and not recipe.needs
    assert recipe.steps[0].settings["encoder.warm_start"] is False and not recipe.steps[0].stages
    assert all(step.train.startswith("$") and not step.teacher for step in recipe.steps[1:])


@pytest.mark.parametrize("name", ["en", "open-en", "fast-en"])
def test_the_bundled_model_records_its_recipes_settings(name):
    recipe, last = read_recipe(name), {}
    settings = {}
    for step in filter(lambda step: step.train, recipe.steps):
        settings |= step.settings
        trained = step.stages or [path.name for path in (ROOT / "models" / name).glob("*/")]
        last |= {stage: dict(settings) for stage in trained}
    for stage, wanted in last.items():
        record = read_manifest(ROOT / "models" / name / stage)["provenance"]
        own = {k.partition(".")[2]: v for k, v in wanted.items() if k.startswith(f"{stage}.")}
        assert own.items() <= record["descriptor"]["parameters"].items(), stage
        assert record["seed"] == recipe.seed
    assert card_of(ROOT / "models" / name)[0]["licence"] == recipe.card.licence


def test_every_neural_model_of_this_release_has_a_recipe():
    heads = (path.parent.name for path in (ROOT / "models").glob("*/boundary"))
    assert {name for name in heads if not name[-1].isdigit()} <= set(bundled_recipes())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("train: $joint", "train: $jiont", "unknown name 'jiont'.*joint"),
        ("calibrate_on: dev", "calibrate: dev", r"mine.yaml.*\d\d.*`calibrate`"),
        ("path: gum", "path: gone", "needs GUM.*--use gum=PATH"),
        ("scores: [gum]", "scores: [pcc]", "unknown corpus 'pcc'"),
    ],
)
def test_a_faulty_recipe_is_refused_before_any_step(old, new, message, data, tmp_path):
    text = bundled_recipes()["en"].read_text("utf-8")
    (path := tmp_path / "mine.yaml").write_text(text.replace(old, new, 1), "utf-8")
    with pytest.raises(ConfigurationError, match=message):
        run_recipe(path, tmp_path / "out", data=data)
    assert not (tmp_path / "out").exists()
