description: A PDTB-3 pipe file and its raw text for each document.
use: discas.annotators.writers.pdtb:PdtbWriter
