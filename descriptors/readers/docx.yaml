description: A Word document (.docx), with its tracked changes accepted.
use: discas.annotators.readers.documents:DocxReader
