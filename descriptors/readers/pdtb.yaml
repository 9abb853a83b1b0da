description: PDTB-3 pipe files with their raw text (X.pipe with X.txt, or gold/ and raw/).
use: discas.annotators.readers.pdtb:PdtbReader
