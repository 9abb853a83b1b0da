description: A table with a text in each row (.csv).
use: discas.annotators.readers.tables:CsvReader
