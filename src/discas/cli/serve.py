"""`discas serve`: analyses over HTTP, and a recommender for INCEpTION."""

from contextlib import suppress
from importlib.util import find_spec
from ipaddress import ip_address
from typing import Annotated

import typer

from discas.cli.options import Overrides, PipelineName
from discas.cli.terminal import tell
from discas.core.errors import ConfigurationError, missing_extra
from discas.core.limits import MAX_REQUEST_BYTES

_MEGABYTE = 1_000_000


def serve(
    pipeline: PipelineName,
    host: Annotated[
        str, typer.Option("--host", metavar="ADDRESS", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option("--port", min=0, max=65535, metavar="N", help="0 takes a free one.")
    ] = 8765,
    max_request_mb: Annotated[
        int, typer.Option("--max-request-mb", min=1, metavar="N", help="The largest request.")
    ] = MAX_REQUEST_BYTES // _MEGABYTE,
    overrides: Overrides = None,
) -> None:
    """Answer POST /analyse with JSON, and suggest annotations to INCEpTION as its recommender."""
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise missing_extra("discas serve", "serve")
    from discas.engine.config.descriptors import load_pipeline
    from discas.engine.pipeline import Pipeline
    from discas.server.app import create_app, listen, new_server
    from discas.server.recommender import Recommender
    from discas.server.turns import Turns

    loaded = Pipeline(load_pipeline(pipeline, overrides or ()))
    turns = Turns()
    stoppable = turns.stoppable(loaded)
    recommender = Recommender(stoppable)
    if not recommender.offers:
        raise ConfigurationError("it finds no EDUs or relations to suggest.", pipeline)
    try:
        listener = listen(host, port)
    except OSError as error:
        raise ConfigurationError(
            f"cannot listen on {host}, port {port}: {error.strerror}. Choose another with --host "
            "or --port."
        ) from None
    with listener:
        loaded.load()
        address, port = listener.getsockname()[:2]
        if not ip_address(address).is_loopback:
            tell("warning: anyone who can reach this address can use it; there is no password.")
        tell(f"Listening on http://{f'[{address}]' if ':' in address else address}:{port}")
        with suppress(KeyboardInterrupt):
            app = create_app(stoppable, recommender, turns, max_request_mb * _MEGABYTE)
            new_server(app, turns).run([listener])
