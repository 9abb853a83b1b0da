description: The text of a PDF file (.pdf), without running heads and page numbers.
use: discas.annotators.readers.documents:PdfReader
