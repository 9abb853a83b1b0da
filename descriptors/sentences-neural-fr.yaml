description: Sentences with the French encoder.
use: discas.annotators.sentences_neural:NeuralSentences
parameters:
  model: ../models/fr/sentences
resources: [{id: encoder, use: encoder-fr}]
