description: The English encoder that the neural stages share (roberta-base with an adapter, int8).
use: discas.neural.encoder:Encoder
parameters:
  model: ../models/en/encoder
  base: FacebookAI/roberta-base
  epochs: 7
