description: A readable analysis, with nested EDUs in brackets and then each relation.
use: discas.annotators.writers.text:TextWriter
