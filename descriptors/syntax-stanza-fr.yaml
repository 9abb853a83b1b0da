description: French tokens, sentences, tags, lemmas and dependencies from Stanza.
use: discas.annotators.syntax_stanza:StanzaSyntax
parameters: {language: fr}
