"""Printing to a terminal, which is only so wide."""

import shutil
import sys
from dataclasses import replace

from discas.engine.config.specs import PipelineSpec


def fitted_to_terminal(spec: PipelineSpec) -> PipelineSpec:
    """The readable analysis wraps at the terminal's width, unless the user has set one."""
    if not sys.stdout.isatty():
        return spec
    writers = (
        writer.with_parameters(width=shutil.get_terminal_size().columns)
        if writer.use == "text" and "width" not in writer.customised
        else writer
        for writer in spec.writers
    )
    return replace(spec, writers=tuple(writers))
