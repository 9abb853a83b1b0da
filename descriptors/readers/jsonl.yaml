description: JSON Lines (.jsonl), each with id and text or a whole JSON document.
use: discas.annotators.readers.json:JsonLinesReader
