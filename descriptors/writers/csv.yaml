description: One relation a row, in relations.csv, safe to open in a spreadsheet.
use: discas.annotators.writers.csv:CsvWriter
