description: A web page (.html, .htm), without its navigation.
use: discas.annotators.readers.documents:HtmlReader
