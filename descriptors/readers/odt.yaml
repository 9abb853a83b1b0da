description: An OpenDocument text (.odt).
use: discas.annotators.readers.documents:OdtReader
