description: Markdown (.md), with its front matter as metadata.
use: discas.annotators.readers.documents:MarkdownReader
