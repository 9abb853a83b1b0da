"""Translating English into French, to vary the genres that `fast-fr` is distilled on."""

from pathlib import Path
from typing import Final

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from discas.core.reader_writer import ReadOptions
from discas.engine.config.descriptors import load_pipeline
from discas.engine.inputs.discovery import read_documents
from discas.text.sentences import line_starts, punctuated_starts, spans_from_starts
from discas.text.tokenizer.rules import tokenize

_PROMPT: Final = "translate English to French: "
_LONGEST_SENTENCE: Final = 60
"""In tokens. The model drops clauses from longer ones."""
_SENTENCES_AT_ONCE: Final = 32


def _sentences(text: str) -> list[tuple[str, str]]:
    """Each with the white space that is to follow it."""
    tokens = tokenize(text, "en")
    spans = spans_from_starts([*punctuated_starts(tokens), *line_starts(text, tokens)], len(tokens))
    places = [(tokens[a].begin, tokens[b - 1].end) for a, b in spans if b - a <= _LONGEST_SENTENCE]
    return [(text[a:b], "\n\n" if text.startswith("\n", b) else " ") for a, b in places]


@torch.inference_mode()
def write_translated_text(
    folder: Path, *, english: str, translator: str, words: int, split: str | None = None
) -> None:
    """Translate documents of a folder or a corpus until there are so many `words`."""
    pieces = AutoTokenizer.from_pretrained(translator)
    model = AutoModelForSeq2SeqLM.from_pretrained(translator)
    documents = read_documents([Path(english)], ReadOptions(split=split), load_pipeline(None))
    for number, document in enumerate(documents):
        sentences, french = _sentences(document.text), ""
        for at in range(0, len(sentences), _SENTENCES_AT_ONCE):
            own, spaces = zip(*sentences[at : at + _SENTENCES_AT_ONCE], strict=True)
            given = pieces([_PROMPT + each for each in own], return_tensors="pt", padding=True)
            ids, mask = given["input_ids"], given["attention_mask"]
            made = model.generate(ids, attention_mask=mask, max_new_tokens=2 * ids.shape[1])
            translations = pieces.batch_decode(made, skip_special_tokens=True)
            french += "".join(map(str.__add__, translations, spaces))
        (folder / f"{number:05}.txt").write_text(french, "utf-8")
        if (words := words - len(document.text.split())) <= 0:
            return
