"""Giving a pipeline's neural stages the models that belong together."""

import logging
from dataclasses import replace
from pathlib import Path

from discas.core.annotator import is_optional
from discas.engine.config.specs import PipelineSpec
from discas.neural.encoders.bundled_models import matching_models

log = logging.getLogger("discas")


def with_matching_models(spec: PipelineSpec, to_train: bool = False) -> PipelineSpec:
    """An optional stage that has no model for the encoder goes, unless it is yet to be trained.

    Any other says so on loading.
    """
    users = [stage for stage in spec.stages if "encoder" in getattr(stage.factory, "needs", ())]
    components = [*(each for each in spec.resources if each.id == "encoder" and users), *users]
    models = {
        component.id: model
        for component in components
        if isinstance(model := getattr(component.parameters, "model", None), Path)
    }
    optional = {stage.id for stage in users if is_optional(stage.factory, stage.parameters)}
    named = {component.id for component in components if "model" in component.customised}
    for id, model in matching_models(models, named):
        if model:
            spec = spec.with_parameters(id, model=model)
        elif id in optional and not to_train:
            log.warning("The stage '%s' is left out: it has no model for this encoder.", id)
            spec = replace(spec, stages=tuple(stage for stage in spec.stages if stage.id != id))
    return spec
