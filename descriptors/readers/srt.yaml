description: SubRip subtitles (.srt), as running text.
use: discas.annotators.readers.documents:SrtReader
