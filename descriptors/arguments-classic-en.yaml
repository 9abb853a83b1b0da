description: English arguments from dependencies and EDUs, with no constituency tree.
use: discas.annotators.arguments_classic:ClassicArguments
parameters:
  model: ../models/arguments-classic-en
