description: One EDU a row, in edus.csv, safe to open in a spreadsheet.
use: discas.annotators.writers.csv:EduCsvWriter
