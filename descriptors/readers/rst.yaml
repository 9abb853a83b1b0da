description: The EDUs and tree of an RST file (.rs3, .rs4, .rsd, .dis).
use: discas.annotators.readers.edus:RstReader
