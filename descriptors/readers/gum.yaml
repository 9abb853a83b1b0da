description: A checkout of the GUM corpus, with its splits.
use: discas.annotators.readers.corpora:GumReader
