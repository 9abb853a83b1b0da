description: A self-contained web page for each document, and an index.
use: discas.annotators.writers.html:HtmlWriter
