description: An Excel workbook with a text in each row (.xlsx).
use: discas.annotators.readers.tables:XlsxReader
