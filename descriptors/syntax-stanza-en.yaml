description: English tokens, sentences, tags, lemmas, dependencies and trees from Stanza.
use: discas.annotators.syntax_stanza:StanzaSyntax
parameters: {language: en, trees: true}
