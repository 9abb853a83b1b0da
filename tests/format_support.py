"""Reading and writing through the bundled readers and writers."""

from pathlib import Path

from discas.core.reader_writer import ReadOptions
from discas.engine.config.components import load_component
from discas.engine.inputs.discovery import read_documents

EXAMPLES = Path(__file__).parent.parent / "examples"


def read(path, gold=True, reader=None, **options):
    return list(read_documents([path], ReadOptions(gold=gold, **options), reader))


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write(documents, folder, *formats, **parameters):
    """Write the documents, and give all that the writers say they lost."""
    losses = set()
    for name in formats:
        factory = load_component(name, "writer").factory
        writer, parts = factory(factory.Parameters(**parameters)), []
        for document in documents:
            rendered = writer.render(document)
            losses.update(rendered.losses)
            parts.append((document.id, rendered.part))
            for pattern, content in rendered.files.items():
                saved(folder / pattern.replace("{name}", document.id), content)
        for file, pieces in writer.collect(parts):
            saved(folder / file, b"".join(pieces))
    return losses


def table(text):
    """CoNLL-U from rows with spaces between their columns; the missing ones are _."""

    def row(line):
        if not line or line.startswith("#"):
            return line
        cells, _, misc = line.partition(" | ")
        return "\t".join([*(cells.split() + ["_"] * 9)[:9], misc or "_"])

    return "".join(row(line.strip()) + "\n" for line in text.strip().split("\n")) + "\n"


def words(document, indices):
    return " ".join(document.tokens[index].form for index in indices)


def edu_texts(document):
    return [document.covered_text(edu.start, edu.stop) for edu in document.edus]


def bare_edus(document):
    """The EDUs in a form that does not depend on tokens or spacing."""
    return ["".join(text.split()) for text in edu_texts(document)]


def bare_relations(document):
    """The relations in a form that does not depend on tokens or spacing."""
    return sorted(
        (r.type, *(words(document, part).replace(" ", "") for part in r[1:4]), *r[4:6])
        for r in document.relations
    )
