description: The RST tree as dependencies, a segment a line, as in GUM.
use: discas.annotators.writers.edus:RsdWriter
