description: Explicit and AltLex connectives, discontinuous ones included, with the English encoder.
use: discas.annotators.connective_neural:NeuralConnectives
parameters:
  model: ../models/en/connective
  inventory: wordlists/connectives-en.tsv
  marked_texts: wordlists/connective-uses-en.tsv
resources: [{id: encoder, use: encoder-en}]
