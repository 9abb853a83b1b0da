description: DISRPT's tokens without sentences, marked for EDUs and connectives.
use: discas.annotators.writers.disrpt:TokWriter
