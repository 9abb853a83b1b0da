description: A tab-separated table with a text in each row (.tsv, or .txt as Excel saves it).
use: discas.annotators.readers.tables:TsvReader
