description: DISRPT's table of relations, to go beside conllu or tok.
use: discas.annotators.writers.disrpt:RelsWriter
