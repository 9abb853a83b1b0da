description: The French encoder that the neural stages share (xlm-roberta-base with an adapter, int8).
use: discas.neural.encoder:Encoder
parameters:
  model: ../models/fr/encoder
  base: FacebookAI/xlm-roberta-base
  epochs: 12
  learning_rate: 0.0006
