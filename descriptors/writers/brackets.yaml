description: The text with its EDUs in brackets.
use: discas.annotators.writers.edus:BracketWriter
