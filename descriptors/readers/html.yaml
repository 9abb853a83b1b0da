description: A web page (.html, .htm), without the site around its article.
use: discas.annotators.readers.documents:HtmlReader
