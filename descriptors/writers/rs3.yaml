description: Segments to start an RST annotation from, for rstWeb or RSTTool.
use: discas.annotators.writers.edus:Rs3Writer
