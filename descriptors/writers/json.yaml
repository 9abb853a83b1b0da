description: One JSON file a document, with syntax, EDUs and relations.
use: discas.annotators.writers.json:JsonWriter
