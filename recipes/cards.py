"""The card of a model that a recipe made: its data, licence and scores."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import yaml

from discas.evaluation.tables import HEADLINE, Table, metric_name
from discas.recipes.recipe_files import Recipe
from discas.storage.model_files import MANIFEST, read_manifest


def _sources(recipe: Recipe, model: Path) -> Iterator[list[str]]:
    yield from (["Source", "Version or documents", "Licence"], ["---"] * 3)
    for data in recipe.data.values():
        yield [data.source, data.version, data.licence]
        for part in data.parts:
            yield [part.source, ", ".join(f"`{each}`" for each in part.documents), part.licence]
    if recipe.base:
        used = read_manifest(model / "encoder")["settings"]["base"]
        licence = recipe.base.licence if used["name"] == recipe.base.name else "See its own card"
        yield [f"The base encoder {used['name']}", (used["revision"] or "")[:7], licence]


def _amounts(model: Path) -> str:
    """As the models themselves record them."""
    records = [
        read_manifest(path.parent).get("provenance", {}) for path in model.glob(f"*/{MANIFEST}")
    ]
    documents = max(each.get("data", {}).get("documents", 0) for each in records)
    held_out = max(each.get("calibration_data", {}).get("documents", 0) for each in records)
    words = max(each.get("data", {}).get("unlabelled", {}).get("words", 0) for each in records)
    return (
        f"It learnt from {documents} annotated documents"
        + f", and from {words:,} words that its teacher labelled" * bool(words)
        + "."
        + f" Its confidences are calibrated on {held_out} other documents." * bool(held_out)
    )


def card_text(
    recipe: Recipe, model: Path, scores: Mapping[str, Mapping[str, float]], changes: Sequence[str]
) -> str:
    """`changes` are the options by which this run departed from the recipe."""
    card = recipe.card
    front = yaml.safe_dump({"data": card.data, "licence": card.licence}, width=10**6)
    metrics = [metric for metric in HEADLINE if any(metric in own for own in scores.values())]
    rows = [
        [recipe.data[name].source.partition(" (")[0]]
        + [f"{own[metric]:.1f}" if metric in own else "" for metric in metrics]
        for name, own in scores.items()
    ]
    blocks = [
        f"---\n{front}---",
        f"# {recipe.name}",
        card.about,
        "## Data and licence",
        f"This model is under {card.licence}. {_amounts(model)}",
        "\n".join(f"| {' | '.join(row)} |" for row in _sources(recipe, model)),
        card.notes,
        "## Scores" * bool(rows),
        "F1 on the dev split, from raw text. Settings were chosen on that split." * bool(rows),
        Table("", ["Corpus", *map(metric_name, metrics)], rows).markdown() * bool(rows),
        "## Rebuilding",
        f"`discas recipe {recipe.name} -o DIR` made this model, with the seed {recipe.seed}"
        + f" and the options `{' '.join(changes)}`" * bool(changes)
        + ". Another type of CPU gives slightly different weights.",
    ]
    return "\n\n".join(block.strip() for block in blocks if block.strip()) + "\n"
