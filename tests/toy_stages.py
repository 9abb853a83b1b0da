"""Annotators that test the engine: small, predictable, and able to fail on cue."""

import os
import signal
import time
from pathlib import Path
from typing import Literal

from pydantic import Field
from support import tokenised

import discas
from discas import Annotator, Edu, Parameters, Relation, Resource


class Words(Annotator):
    """Tokens and sentences, where the document has none."""

    provides = frozenset({"Token", "Sentence"})

    def process(self, document):
        cut = tokenised(document.text)
        document.tokens = document.tokens or cut.tokens
        document.sentences = document.sentences or cut.sentences


class Recutter(Words):
    def process(self, document):
        document.tokens = [discas.Token(0, len(document.text), document.text)]

    provides = frozenset({"Token", "Token:pos"})


class Inner(Parameters):
    depth: int = 1
    width: int = 1
    lexicon: Path | None = None


class SegmentParameters(discas.ModelParameters):
    threshold: float = Field(0.5, ge=0, le=1, description="The confidence of each EDU.")
    label: str = ""
    inner: Inner = Inner(width=7)
    lists: tuple[Path, ...] = ()
    source: Literal["auto"] | Path = "auto"


class Segments(Annotator):
    """One EDU a sentence."""

    Parameters = SegmentParameters
    requires = frozenset({"Token", "Sentence"})
    provides = frozenset({"EDU"})

    def load(self):
        model = self.parameters.model
        self.label = (model / "label").read_text() if model else self.parameters.label

    def process(self, document):
        new = [Edu(*span, self.parameters.threshold, self.label) for span in document.sentences]
        document.edus = [*document.edus, *new]


class Connectives(Annotator):
    requires = frozenset({"Token"})
    provides = frozenset({"Connective"})

    def process(self, document):
        found = [i for i, token in enumerate(document.tokens) if token.form in ("which", "when")]
        document.relations = [*document.relations, *(Relation(connective=(i,)) for i in found)]


class Arguments(Annotator):
    """The tokens on either side of each connective."""

    requires = frozenset({"Connective"})
    provides = frozenset({"Arg1", "Arg2"})

    def process(self, document):
        document.relations = [
            r._replace(arg1=(r.anchor - 1,), arg2=(r.anchor + 1,)) if r.connective else r
            for r in document.relations
        ]


class Senses(Annotator):
    own_senses = ("Toy",)
    requires = frozenset({"Connective"})
    provides = frozenset({"Relation:sense"})

    def process(self, document):
        document.relations = [r._replace(senses=r.senses or ("Toy",)) for r in document.relations]


class AllAtOnce(Annotator):
    """Starts afresh, whatever the document has."""

    provides = frozenset({"Connective", "Arg1", "Arg2"})

    def process(self, document):
        document.relations = [Relation(connective=(i,), arg1=(0,), arg2=(1,)) for i in (3, 8)]


class NeedsTrees(Annotator):
    requires = frozenset({"Token", "Dependency", "Constituent"})

    def process(self, document):
        pass


class CounterParameters(Parameters):
    start: int = 0


class Counter(Resource):
    Parameters = CounterParameters
    loads = 0

    def load(self):
        self.loads += 1


class Fetcher(Resource):
    Parameters = discas.ModelParameters

    def download(self):
        self.parameters.model.write_text("fetched")


class UsesCounter(Annotator):
    needs = ("counter",)

    def load(self):
        assert self.resources["counter"].loads == 1

    def process(self, document):
        pass


class CueParameters(Parameters):
    folder: str


class OnCue(Annotator):
    """Does what a word of the text says, and keeps a diary in `folder`."""

    Parameters = CueParameters

    def note(self, diary, line):
        with Path(self.parameters.folder, diary).open("a") as file:
            file.write(f"{line}\n")

    def load(self):
        if (ballast := Path(self.parameters.folder, "ballast")).exists():
            self.ballast = b"x" * int(ballast.read_text())
        self.note("loads", f"{os.getpid()}:{os.environ.get('DISCAS_THREADS')}")

    def process(self, document):
        self.note("processed", document.id)
        folder = Path(self.parameters.folder)
        if "PRINT" in document.text:
            print("a stage's own output")
        if "RAISE" in document.text and not (folder / "mended").exists():
            raise KeyError("on cue")
        if "EXIT" in document.text:
            raise SystemExit(0)
        if "DIE" in document.text:
            os.kill(os.getpid(), signal.SIGKILL)
        if "WAIT" in document.text and not (folder / "go").exists():
            self.note("waiting", os.getpid())
            deadline = time.monotonic() + 300
            while not (folder / "go").exists() and time.monotonic() < deadline:
                time.sleep(0.02)
