description: A TEI text or corpus (.xml, .tei), by its body, with the header as metadata.
use: discas.annotators.readers.documents:TeiReader
