"""Limits on input. Each is well above real use, and input past one is refused quickly."""

from typing import Final

MAX_XML_DEPTH: Final = 100
MAX_FILE_BYTES: Final = 1_000_000_000
"""For one document. A file that holds many (JSON Lines) may be larger."""
MAX_DOCUMENT_CHARACTERS: Final = 10_000_000
MAX_SENTENCE_TOKENS: Final = 10_000
MAX_YAML_BYTES: Final = 1_000_000
MAX_YAML_DEPTH: Final = 50
MAX_YAML_VALUES: Final = 100_000
"""Counted after aliases are expanded."""
MAX_TREE_DEPTH: Final = 2_500
MAX_GZIP_RATIO: Final = 200
MAX_ZIP_MEMBERS: Final = 100_000
MAX_ZIP_BYTES: Final = 20_000_000_000
"""All members together, unpacked."""
MAX_ZIP_MEMBER_BYTES: Final = 500_000_000
MAX_MARKUP_BYTES: Final = 50_000_000
"""An HTML, Markdown or subtitle file, or the XML in a DOCX or ODT file, which is parsed whole."""
MAX_PDF_PAGES: Final = 10_000
MAX_REQUEST_BYTES: Final = 100_000_000
