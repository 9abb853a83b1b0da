description: English connectives from dependencies, with discontinuous ones and AltLex.
use: discas.annotators.connective_classic:ClassicConnectives
parameters:
  model: ../models/connective-classic-en
