"""The options of `run` that stand for `--set` on every stage that takes them."""

from collections.abc import Iterator
from os import PathLike, fspath

from discas.core.errors import ConfigurationError
from discas.engine.config.specs import PipelineSpec


def shorthand_overrides(
    spec: PipelineSpec,
    sentence_per_line: bool,
    threshold: float | None,
    trim_punctuation: bool,
    lexicon: str | PathLike[str] | None = None,
) -> Iterator[str]:
    wanted = (
        ("--sentence-per-line", "one_per_line", "true" if sentence_per_line else None),
        ("--threshold", "threshold", threshold),
        ("--trim-punctuation", "trim_punctuation", "true" if trim_punctuation else None),
        ("--lexicon", "lexicon", lexicon and fspath(lexicon)),
    )
    for option, parameter, value in wanted:
        if value is None:
            continue
        takers = [s.id for s in spec.stages if parameter in s.factory.Parameters.model_fields]
        if not takers:
            raise ConfigurationError(
                f"{option} would do nothing: no stage of {spec.name} has the parameter "
                f"`{parameter}`. `discas describe {spec.name}` lists the parameters."
            )
        yield from (f"{stage}.{parameter}={value}" for stage in takers)
