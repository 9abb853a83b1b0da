"""`discas recipe`: from a recipe and its data to a scored model with its card."""

import inspect
import json
import logging
import pkgutil
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import Template
from typing import Any, Final

from discas.core.errors import ConfigurationError, InputError, missing_extra, unknown_name
from discas.engine.fingerprints import digest
from discas.engine.output.ledger import Ledger
from discas.evaluation.run import evaluate
from discas.recipes.cards import card_text
from discas.recipes.recipe_files import Recipe, Step, read_recipe
from discas.storage.files import write_atomically
from discas.training.corpus import Progress, listed, no_progress
from discas.training.run import train

_MINIATURE: Final = {"epochs": 1, "words": 2000, "passages": 20}
"""The most that a miniature run takes, by how a setting's name ends."""

log = logging.getLogger("discas")


class _Build:
    """The steps of one recipe, in one folder."""

    def __init__(
        self,
        recipe: Recipe,
        folder: Path,
        data: Path | None,
        given: Mapping[str, str],
        overrides: list[str],
        miniature: bool,
        progress: Progress,
        within: tuple[str, ...] = (),
    ) -> None:
        self.recipe, self.folder, self._given = recipe, folder, given
        self._overrides, self._miniature, self._progress = overrides, miniature, progress
        self.places: dict[str, str] = {}
        self.stamps: dict[str, str] = {}
        """For each name, a digest of all that it is made from."""
        for name, entry in recipe.data.items():
            if entry.path is None:
                self.places[name] = self.stamps[name] = given.get(name, entry.hub or "")
                continue
            path = Path(given.get(name, (data or Path()) / entry.path)).expanduser().resolve()
            if not path.exists():
                raise ConfigurationError(
                    f"the recipe {recipe.name} needs {entry.source} here ({entry.version}). Name "
                    f"the folder that holds it with --data, or add --use {name}=PATH.",
                    path,
                )
            self.places[name], self.stamps[name] = str(path), _sizes(path)
        for name in given.keys() & self._made():
            self.places[name], self.stamps[name] = given[name], _sizes(Path(given[name]))
        self._needed: dict[str, _Build] = {}
        for name, need in recipe.needs.items():
            if name in given:
                continue
            other = read_recipe(need.recipe)
            if other.name in (chain := (*within, recipe.name)):
                raise ConfigurationError(f"the recipe {other.name} needs itself.")
            if need.step and need.step not in (ids := [step.id for step in other.steps]):
                raise ConfigurationError(unknown_name(f"step of {other.name}", need.step, ids))
            other = other.with_data_up_to(need.step) if need.step else other
            # A name that this recipe has for one of its own steps means nothing to the other.
            passed = {key: own for key, own in given.items() if key not in self._made()}
            common = data, passed, list[str](), miniature, progress, chain
            self._needed[name] = _Build(other, folder / "needs" / other.name, *common)

    def _made(self) -> set[str]:
        """What it builds on the way, for which a finished model or text may stand in."""
        return {*self.recipe.needs, *(step.id for step in self.recipe.steps[:-1])}

    def names(self) -> set[str]:
        """What --use may name."""
        further = (each.names() for each in self._needed.values())
        own = {*self.recipe.data, *self._made(), *["base"] * bool(self.recipe.base)}
        return own.union(*further)

    def run(self, last: str | None = None) -> tuple[Path, str]:
        """Take the steps that are not done, up to `last`. Returns its folder and its stamp."""
        wanted = {last := last or self.recipe.steps[-1].id}
        for step in reversed(self.recipe.steps):
            wanted |= step.names() if step.id in wanted and step.id not in self.places else set()
        for name, other in self._needed.items():
            if name in wanted:
                place, self.stamps[name] = other.run(self.recipe.needs[name].step)
                self.places[name] = str(place)
        for step in self.recipe.steps:
            if step.id in wanted and step.id not in self.places:
                is_final = step is self.recipe.steps[-1]
                self._take(step, self.folder / ("model" if is_final else f"steps/{step.id}"))
        return Path(self.places[last]), self.stamps[last]

    def _take(self, step: Step, place: Path) -> None:
        only = [p for name in step.data for p in self._documents(name)]
        sources = [self.stamps[name] for name in sorted(step.names())]
        changes = self._overrides if step.train else [], self._miniature, self._given.get("base")
        common = self.recipe.model_dump(include={"seed", "base"})
        stamp = digest([step.model_dump(mode="json"), only, sources, common, changes])
        self.places[step.id], self.stamps[step.id] = str(place), stamp
        record = self.folder / "steps" / f"{step.id}.done"
        if place.is_dir() and record.is_file() and record.read_text() == stamp:
            log.info("%s: the step '%s' is done already.", self.recipe.name, step.id)
            return
        if step.make and place.exists() and not record.exists():
            raise ConfigurationError(
                "this folder is not the recipe's. Name another with -o.", place
            )
        log.info("%s: step '%s'.", self.recipe.name, step.id)
        write_atomically(record, "")
        if step.make:
            self._make(step, place)
        else:
            self._train(step, only, place)
        write_atomically(record, stamp)

    def _documents(self, name: str) -> list[str]:
        return [pattern for part in self.recipe.data[name].parts for pattern in part.documents]

    def _filled(self, value: Any, key: str = "") -> Any:
        if isinstance(value, str):
            return Template(value).safe_substitute(self.places)
        limits = (most for end, most in _MINIATURE.items() if key.endswith(end))
        return min(value, next(limits, value)) if self._miniature and value else value

    def _make(self, step: Step, place: Path) -> None:
        name = (step.make or "").replace("-", "_")
        try:
            make = pkgutil.resolve_name(f"discas.recipes.{name}:write_{name}")
        except ImportError:
            raise missing_extra(f"The step '{step.id}'", "train") from None
        options = {key: self._filled(value, key) for key, value in step.options.items()}
        try:
            inspect.signature(make).bind(place, **options)
        except TypeError as error:
            raise ConfigurationError(f"the `with` of step '{step.id}': {error}.") from None
        shutil.rmtree(place, ignore_errors=True)
        place.mkdir(parents=True)
        make(place, **options)

    def _train(self, step: Step, only: list[str], place: Path) -> None:
        settings, base = dict(step.settings), self.recipe.base
        if base and not any(each.startswith("encoder.base=") for each in self._overrides):
            settings |= {"encoder.base": base.name, "encoder.revision": base.revision}
        if base and "base" in self._given:
            settings["encoder.base_folder"] = str(Path(self._given["base"]).resolve())
        values = ((key, self._filled(value, key)) for key, value in settings.items())
        overrides = [f"{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in values]
        train(
            self._filled(step.train),
            [self.places[name] for name in step.data],
            place,
            only=only,
            overrides=[*overrides, *self._overrides],
            stages=step.stages,
            seed=self.recipe.seed,
            weights=step.weights,
            calibrate_on=step.calibrate_on,
            teacher=self._filled(step.teacher),
            unlabelled=list(map(self._filled, step.unlabelled)),
            progress=lambda task, *steps: self._progress(f"{step.id}: {task}", *steps),
        )

    def scores(self, model: Path, stamp: str) -> dict[str, dict[str, float]]:
        """F1 on each corpus's dev split, from raw text."""
        record = self.folder / "steps" / "scores.json"
        stamp = digest([stamp, [self.stamps[name] for name in self.recipe.scores]])
        scores: dict[str, dict[str, float]] = {}
        if record.is_file() and (known := json.loads(record.read_bytes()))["stamp"] == stamp:
            return dict(known["scores"])
        for name in self.recipe.scores:
            found = evaluate([model], self.places[name], raw=True, progress=self._progress)
            if found.failures:
                raise InputError("\n".join(found.failures))
            scores[name] = {metric: own.f1 for metric, own in found.results[0].metrics.items()}
        write_atomically(record, json.dumps({"stamp": stamp, "scores": scores}, indent=1))
        return scores


def _sizes(path: Path) -> str:
    """A digest of its files' names and sizes, which is quick and survives a move."""
    files = (file for file in sorted(path.rglob("*")) or [path] if file.is_file())
    named = ((file.relative_to(path), file.stat().st_size) for file in files)
    shown = [(str(name), size) for name, size in named if not str(name).startswith(".git")]
    return digest(shown or str(path))


def run_recipe(
    name: str | Path,
    output: str | Path,
    *,
    data: str | Path | None = None,
    use: Mapping[str, str | Path] = {},
    overrides: Iterable[str] = (),
    miniature: bool = False,
    progress: Progress = no_progress,
) -> Path:
    """Train, score and describe a model. The same call goes on after an interruption.

    Args:
        name: A bundled recipe, such as `en`, or a recipe's YAML file.
        output: The folder for the model, in `model`, and for the steps that lead to it.
        data: The folder that the paths of the recipe's data start from.
        use: By name, another place for some data or for the `base` encoder, or a trained pipeline
            in the place of a step or of a model that the recipe needs.
        overrides: Settings as `--set` takes them, for each of its own steps that trains.
        miniature: Take one epoch and little text in each step, to try the recipe out.
        progress: Called with the name of a task, the steps done, and the steps in all or 0.

    Returns:
        The model's folder, which holds its `pipeline.yaml` and its card.
    """
    recipe, overrides = read_recipe(name), listed(overrides)
    if (folder := Path(output).resolve()).exists() and not folder.is_dir():
        raise ConfigurationError("this is a file, but -o needs a folder here.", output)
    given = {key: str(place) for key, place in use.items()}
    corpora = Path(data) if data else None
    build = _Build(recipe, folder, corpora, given, overrides, miniature, progress)
    for key in given.keys() - (known := build.names()):
        raise ConfigurationError(unknown_name("name for --use", key, known))
    model, stamp = build.run()
    changes = ["--miniature"] * miniature + [f"--set {each}" for each in overrides]
    changes += [
        f"--use {key}={Path(given[key]).name}"
        for key in sorted(given.keys() - {*recipe.data, "base"})
    ]
    card = card_text(recipe, model, build.scores(model, stamp), changes)
    ledger = Ledger(model, "train", False)
    ledger.check([model / "README.md"])
    ledger.write(model / "README.md", card.encode())
    return Path(output) / model.name
