description: Nested EDUs from boundaries, by linking each segment to the one it resumes, with the French encoder.
use: discas.annotators.repair_neural:NeuralRepair
parameters:
  model: ../models/fr/repair
resources: [{id: encoder, use: encoder-fr}]
