description: A tab-separated table with a text in each row (.tsv).
use: discas.annotators.readers.tables:TsvReader
