description: Explicit connectives as in CLaC, from a mined lexicon and a six-feature decision tree.
use: discas.annotators.connective_clac:ClacConnectives
parameters:
  model: ../models/connective-clac
