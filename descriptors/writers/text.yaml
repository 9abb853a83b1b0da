description: A readable analysis, with nested EDUs in brackets, then each relation, then the tree.
use: discas.annotators.writers.text:TextWriter
