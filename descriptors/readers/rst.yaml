description: The EDUs of an RST file (.rsd, .rs3, .rs4).
use: discas.annotators.readers.edus:RstReader
