description: English Implicit, EntRel and Hypophora relations with their arguments.
use: discas.annotators.nonexplicit_classic:ClassicNonExplicit
parameters:
  model: ../models/nonexplicit-classic-en
