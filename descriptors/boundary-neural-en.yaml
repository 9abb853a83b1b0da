description: EDU boundary probabilities with the English encoder.
use: discas.annotators.boundary_neural:NeuralBoundaries
parameters:
  model: ../models/en/boundary
resources: [{id: encoder, use: encoder-en}]
