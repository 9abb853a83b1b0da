description: CoNLL-U with DISRPT's marks for EDUs and connectives, and Penn trees beside it.
use: discas.annotators.writers.disrpt:ConlluWriter
