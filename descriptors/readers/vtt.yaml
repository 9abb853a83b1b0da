description: WebVTT subtitles (.vtt), as running text.
use: discas.annotators.readers.documents:VttReader
