"""`discas inception-layers`: what an INCEpTION project imports."""

from importlib.resources import files

from discas.cli.options import OutputFolder
from discas.cli.terminal import tell
from discas.core.files import write_atomically


def inception_layers(output: OutputFolder) -> None:
    """Write the layers and tagsets that an INCEpTION project imports."""
    from discas.formats.inception.layers import FILE_NAME, layers_json

    write_atomically(output / FILE_NAME, layers_json())
    types = files("discas.typesystem") / "TypeSystem.xml"
    write_atomically(output / types.name, types.read_bytes())
    tell(f"Import {output / FILE_NAME} under Settings > Layers, before any document.")
