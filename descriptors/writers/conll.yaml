description: A CoNLL-2016 folder, with parses.json, relations.json and raw/.
use: discas.annotators.writers.conll:ConllFolderWriter
