description: PDTB-3 senses in context, to level 3, with the English encoder.
use: discas.annotators.sense_neural:NeuralSenses
parameters:
  model: ../models/en/sense
  inventory: wordlists/connectives-en.tsv
resources: [{id: encoder, use: encoder-en}]
