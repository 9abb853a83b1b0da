description: Arguments of connectives, made of EDU segments, with the English encoder.
use: discas.annotators.arguments_neural:NeuralArguments
parameters:
  model: ../models/en/arguments
resources: [{id: encoder, use: encoder-en}]
