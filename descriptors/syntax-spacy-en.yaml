description: English tokens, sentences, tags, lemmas and dependencies from spaCy.
use: discas.annotators.syntax_spacy:SpacySyntax
parameters: {package: en_core_web_sm}
