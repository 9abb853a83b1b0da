description: Nested EDUs from boundaries, by linking each segment to the one it resumes, with the English encoder.
use: discas.annotators.repair_neural:NeuralRepair
parameters:
  model: ../models/en/repair
resources: [{id: encoder, use: encoder-en}]
