description: A DISRPT corpus folder with its splits, or one of its files (.tok, .rels).
use: discas.annotators.readers.corpora:DisrptReader
