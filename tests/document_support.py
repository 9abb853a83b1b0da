"""Small Word, OpenDocument and PDF files for tests, and reading them."""

from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from discas.core.reader_writer import ReadOptions, Source
from discas.engine.config.components import load_component
from discas.engine.inputs.discovery import read_documents

OFFICE = "http://schemas.openxmlformats.org"
WORD = (
    f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml" '
    f'xmlns:mc="{OFFICE}/markup-compatibility/2006"'
)
DUBLIN_CORE = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
ODF = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {n: n for n in ("office", "text", "table", "meta")}.items()
    | {("draw", "drawing")}
)


def read_all(path, reader=None, **options):
    return list(read_documents([path], ReadOptions(**options), reader))


def read(folder, name, content, **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    (document,) = read_all(folder / name, **options)
    return document


def zipped(members):
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    content = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def docx(*blocks, core="", **parts):
    members = {
        f"word/{name}.xml": f"<w:{name} {WORD}>{content}</w:{name}>"
        for name, content in {"document": f"<w:body>{''.join(blocks)}</w:body>", **parts}.items()
    }
    return zipped(members | {"docProps/core.xml": f"<core {DUBLIN_CORE}>{core}</core>"})


def odt(body, meta="", manifest=""):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {ODF}><office:body><office:text>{body}"
            "</office:text></office:body></office:document-content>",
            "meta.xml": f"<office:document-meta {ODF} {DUBLIN_CORE}><office:meta>{meta}"
            "</office:meta></office:document-meta>",
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
        }
    )


def at(x, y, text, size=10):
    """A line in Courier, whose letters are 0.6 of its size wide. \\x01 draws the ligature fi."""
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT /F {size} Tf {x} {y} Td ({escaped}) Tj ET\n"


def column(*lines, x=72, y=700):
    """An empty line leaves a gap."""
    return "".join(at(x, y - 12 * row, line) for row, line in enumerate(lines) if line)


def pdf(*pages, trailer="", about="/Title(The bridge)/CreationDate(D:20200304120000)"):
    encoding = "<</BaseEncoding/WinAnsiEncoding/Differences[1/fi]>>"
    font = f"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding{encoding}>>"
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        f"<<{about}>>",
    ]
    for page in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F{font}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(page)}>>stream\n{page}\nendstream",
        ]
    content, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    ending = f"trailer<</Size {size}/Root 1 0 R/Info 3 0 R{trailer}>>\nstartxref\n{len(content)}"
    return f"{content}xref\n0 {size}\n{table}{ending}\n%%EOF".encode("cp1252")


def outline(document):
    """Each block as its kind, its level or speaker, and its text."""
    return [
        (block.kind, block.speaker or block.level, document.text[block.begin : block.end])
        for block in document.structure
    ]


def read_with(reader, name, content, encoding="utf-8", **parameters):
    """From bytes alone, as the HTTP service hands a file over."""
    content = content.encode() if isinstance(content, str) else content
    factory = load_component(reader, "reader").factory
    source = Source("a", Path("nowhere", name), content=content)
    made = factory(factory.Parameters(**parameters))
    return made.read(source, ReadOptions(encoding=encoding))
