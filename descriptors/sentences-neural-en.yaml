description: Sentences with the English encoder.
use: discas.annotators.sentences_neural:NeuralSentences
parameters:
  model: ../models/en/sentences
resources: [{id: encoder, use: encoder-en}]
