description: Text with its EDUs in brackets (.brackets).
use: discas.annotators.readers.edus:BracketReader
