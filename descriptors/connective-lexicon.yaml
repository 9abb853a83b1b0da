description: Untrained candidates from your LexConn, DiMLex or plain lexicon, in any language.
use: discas.annotators.connective_lexicon:LexiconConnectives
