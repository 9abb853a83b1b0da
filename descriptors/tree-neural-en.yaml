description: The RST tree over the segments, and its links, with the English encoder.
use: discas.annotators.tree_neural:NeuralTree
parameters:
  model: ../models/en/tree
resources: [{id: encoder, use: encoder-en}]
