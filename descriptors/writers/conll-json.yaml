description: Relations for the CoNLL-2015/16 scorer, in output.json.
use: discas.annotators.writers.conll:ConllJsonWriter
