description: Arguments as in CLaC, from pruned constituents and a nine-feature decision tree.
use: discas.annotators.arguments_clac:ClacArguments
parameters:
  model: ../models/arguments-clac
