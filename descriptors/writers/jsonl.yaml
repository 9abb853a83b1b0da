description: The same JSON with a document a line, in output.jsonl.
use: discas.annotators.writers.json:JsonLinesWriter
