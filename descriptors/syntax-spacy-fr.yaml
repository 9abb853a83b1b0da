description: French tokens, sentences, tags, lemmas and dependencies from spaCy.
use: discas.annotators.syntax_spacy:SpacySyntax
parameters: {package: fr_core_news_md}
