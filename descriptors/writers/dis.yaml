description: The RST tree in brackets, as in the RST Discourse Treebank.
use: discas.annotators.writers.edus:DisWriter
