"""`discas review`: correcting analyses in the browser."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Annotated

import typer

from discas.cli.terminal import progress_bar, tell
from discas.core.errors import ConfigurationError

_UNNAMED = "checker"


def review(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A sample, or any folder of analysed documents.")
    ],
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="Who checks; each one's work is kept apart."),
    ] = None,
    blind: Annotated[
        bool, typer.Option("--blind", help="Annotate without seeing the model's answers.")
    ] = False,
    port: Annotated[
        int | None,
        typer.Option("--port", min=0, max=65535, metavar="N", help="By default, a free one."),
    ] = None,
    browser: Annotated[
        bool, typer.Option("--browser/--no-browser", help="Open the page in your browser.")
    ] = True,
) -> None:
    """Check and correct relations and EDUs in the browser. Each edit is saved at once."""
    import webbrowser

    from discas.review.editor import Editor, check_folder
    from discas.review.server import listen, reserved
    from discas.storage.corrections import CORRECTIONS

    check_folder(folder)
    checker = _checker(folder, name)
    with reserved(folder, checker) as record, TemporaryDirectory(prefix="discas-") as spool:
        with progress_bar() as progress:
            editor = Editor(folder, checker, Path(spool), blind, progress)
        with listen(editor, record, port) as server:
            tell(f"{editor.done:,} of {editor.size:,} sentences are checked.")
            tell(f"Each edit is saved in {folder / CORRECTIONS / checker}. Stop with Ctrl-C.")
            print(server.address, flush=True)
            if browser:
                # A browser that runs in the terminal would wait for the server.
                Thread(target=webbrowser.open, args=[str(server.address)], daemon=True).start()
            with suppress(KeyboardInterrupt):
                server.serve_forever()
            with server.turn:
                tell(f"{editor.done:,} of {editor.size:,} sentences are checked, and saved.")
    if editor.failed:
        raise typer.Exit(1)


def _checker(folder: Path, name: str | None) -> str:
    from discas.engine.output.names import safe_name
    from discas.storage.corrections import checkers

    known = list(checkers(folder))
    if name is None:
        if known and _UNNAMED not in known:
            raise ConfigurationError(
                f"{', '.join(known)} began to check this folder. Say who you are with --name.",
                folder,
            )
        return _UNNAMED
    if safe_name(name) != name:
        raise ConfigurationError(f"--name becomes a folder's name. Try {safe_name(name)}.")
    # Many file systems take Anna and anna for one folder.
    return next((own for own in known if own.casefold() == name.casefold()), name)
