description: Raw text (.txt, or standard input).
use: discas.annotators.readers.text:TextReader
