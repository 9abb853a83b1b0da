description: Implicit, EntRel and Hypophora relations with the English encoder.
use: discas.annotators.nonexplicit_neural:NeuralNonExplicit
parameters:
  model: ../models/en/nonexplicit
resources: [{id: encoder, use: encoder-en}]
