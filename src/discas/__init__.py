"""discas: nested EDUs and shallow discourse parsing over the UIMA CAS."""

import os as _os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from discas.core.version import __version__ as __version__

# Both libraries report their use unless these are set when they are first imported.
_os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
_os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from discas.api import convert, run
    from discas.core.annotator import (
        Annotator,
        CasAnnotator,
        ModelParameters,
        Parameters,
        Resource,
        Trainable,
        Training,
    )
    from discas.core.document import Document
    from discas.core.errors import ConfigurationError, DiscasError, InputError
    from discas.core.layers.layer import Layer
    from discas.core.layers.retokenisation import Move
    from discas.core.reader_writer import Reader, ReadOptions, Rendered, Source, Writer
    from discas.core.secret import Secret
    from discas.core.values import (
        Analysis,
        Block,
        Boundary,
        Chunk,
        Constituent,
        Edu,
        Link,
        Relation,
        SecondaryEdge,
        Signal,
        Span,
        Token,
        TreeNode,
        Word,
    )
    from discas.engine.summary import Summary
    from discas.evaluation.crossvalidation import cross_validate
    from discas.evaluation.metrics import score
    from discas.evaluation.run import evaluate
    from discas.extracts.chunks import Piece, chunks
    from discas.extracts.pairs import Excerpt, Pair, pairs
    from discas.extracts.summaries import summary
    from discas.figures.saving import figure
    from discas.findings.frames import table
    from discas.neural.passage import Passage
    from discas.neural.stage import HeadParameters, NeuralStage
    from discas.neural.task import Example, Task
    from discas.parser import Parser, load
    from discas.storage.files import read_text
    from discas.training.run import train
    from discas.views.notebook import show

__all__ = [
    "Analysis",
    "Annotator",
    "Block",
    "Boundary",
    "CasAnnotator",
    "Chunk",
    "ConfigurationError",
    "Constituent",
    "DiscasError",
    "Document",
    "Edu",
    "Example",
    "Excerpt",
    "HeadParameters",
    "InputError",
    "Layer",
    "Link",
    "ModelParameters",
    "Move",
    "NeuralStage",
    "Pair",
    "Parameters",
    "Parser",
    "Passage",
    "Piece",
    "ReadOptions",
    "Reader",
    "Relation",
    "Rendered",
    "Resource",
    "SecondaryEdge",
    "Secret",
    "Signal",
    "Source",
    "Span",
    "Summary",
    "Task",
    "Token",
    "Trainable",
    "Training",
    "TreeNode",
    "Word",
    "Writer",
    "chunks",
    "convert",
    "cross_validate",
    "evaluate",
    "figure",
    "load",
    "pairs",
    "read_text",
    "run",
    "score",
    "show",
    "summary",
    "table",
    "train",
]

# Each is imported when it is first used, so that `import discas` costs nothing.
_HOMES = {
    "api": "convert run",
    "core.annotator": "Annotator CasAnnotator ModelParameters Parameters Resource Trainable "
    "Training",
    "core.document": "Document",
    "core.errors": "ConfigurationError DiscasError InputError",
    "core.reader_writer": "Reader ReadOptions Rendered Source Writer",
    "core.layers.layer": "Layer",
    "core.layers.retokenisation": "Move",
    "core.secret": "Secret",
    "core.values": "Analysis Block Boundary Chunk Constituent Edu Link Relation Span Token "
    "SecondaryEdge Signal TreeNode Word",
    "engine.summary": "Summary",
    "evaluation.crossvalidation": "cross_validate",
    "evaluation.metrics": "score",
    "evaluation.run": "evaluate",
    "extracts.chunks": "Piece chunks",
    "extracts.pairs": "Excerpt Pair pairs",
    "extracts.summaries": "summary",
    "figures.saving": "figure",
    "findings.frames": "table",
    "neural.passage": "Passage",
    "neural.stage": "HeadParameters NeuralStage",
    "neural.task": "Example Task",
    "parser": "Parser load",
    "storage.files": "read_text",
    "training.run": "train",
    "views.notebook": "show",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"discas.{module}"), name)
        raise AttributeError(f"module 'discas' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
