description: The sense that each connective has most often, as in CLaC.
use: discas.annotators.sense_commonest:CommonestSense
parameters:
  model: ../models/sense-commonest
