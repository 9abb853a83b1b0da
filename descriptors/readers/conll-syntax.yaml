description: CoNLL-U (.conllu) with Penn trees beside it (.ptb), or a CoNLL-2015/16 folder.
use: discas.annotators.readers.conll_syntax:ConllSyntaxReader
