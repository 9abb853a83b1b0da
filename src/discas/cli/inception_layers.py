"""`discas inception-layers`: what an INCEpTION project imports."""

from importlib.resources import files

from discas.cli.options import OutputFolder, Overwrite
from discas.cli.terminal import tell


def inception_layers(output: OutputFolder, overwrite: Overwrite = False) -> None:
    """Write the layers and tagsets that an INCEpTION project imports."""
    from discas.engine.output.ledger import Ledger
    from discas.formats.inception.layers import FILE_NAME, layers_json

    types = files("discas.typesystem") / "TypeSystem.xml"
    contents = {output / FILE_NAME: layers_json().encode(), output / types.name: types.read_bytes()}
    ledger = Ledger(output, "inception-layers", overwrite)
    ledger.check(contents)
    for path, content in contents.items():
        ledger.write(path, content)
    tell(f"Import {output / FILE_NAME} under Settings > Layers, before any document.")
