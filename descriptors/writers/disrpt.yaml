description: A .conllu, .tok and .rels file for each input file, as DISRPT's scorer takes them.
use: discas.annotators.writers.disrpt:DisrptWriter
