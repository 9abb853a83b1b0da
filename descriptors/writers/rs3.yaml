description: The RST tree, or segments to start one from, for rstWeb or RSTTool.
use: discas.annotators.writers.edus:Rs3Writer
