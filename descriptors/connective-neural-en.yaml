description: Explicit and AltLex connectives, discontinuous ones included, with the English encoder.
use: discas.annotators.connective_neural:NeuralConnectives
parameters:
  model: ../models/en/connective
resources: [{id: encoder, use: encoder-en}]
