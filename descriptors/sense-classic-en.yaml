description: English PDTB-3 senses to level 3, from the connective and both arguments.
use: discas.annotators.sense_classic:ClassicSenses
parameters:
  model: ../models/sense-classic-en
