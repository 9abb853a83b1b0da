"""Search a document with LangChain, in chunks that keep a claim with its condition or reason.

python examples/retrieval.py FILE QUESTION
"""

import sys
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import InMemoryVectorStore
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

import discas

MODEL = "Xenova/all-MiniLM-L6-v2"
CHUNK_TOKENS = 48


class MiniLm(Embeddings):
    """A small embedding model, fetched once and run on this machine. Any other will do."""

    def __init__(self) -> None:
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.session = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer.encode(text))

    def embed_query(self, text: str) -> list[float]:
        ids = np.array([self.tokenizer.encode(text).ids[:512]], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        return self.session.run(None, given)[0][0].mean(axis=0).tolist()

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.embed_query(text) for text in texts]


def main(file: str, question: str) -> None:
    embeddings = MiniLm()
    document = discas.load("fast-en").document(Path(file))
    pieces = discas.chunks(document, CHUNK_TOKENS, measure=embeddings.count_tokens)

    store = InMemoryVectorStore(embeddings)
    store.add_documents(
        [
            Document(text, metadata={"begin": begin, "end": end, "headings": list(headings)})
            for text, begin, end, headings in pieces
        ]
    )
    for hit in store.similarity_search(question, k=1):
        place = hit.metadata
        print(f"{' > '.join(place['headings'])} [{place['begin']}-{place['end']}]")
        print(hit.page_content.strip())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
