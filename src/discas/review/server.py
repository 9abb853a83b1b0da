"""The editor's web server, which answers this machine's browser alone."""

import hashlib
import json
import os
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import Any, Final, NamedTuple

from filelock import FileLock, Timeout
from platformdirs import user_state_path
from pydantic import ValidationError

from discas.core.errors import ConfigurationError, DiscasError
from discas.engine.failures import explain
from discas.review.editor import Editor
from discas.review.edits import Request
from discas.review.relation_edits import TYPES
from discas.system.loopback import foreign_request
from discas.views.editor import editor_page

_MOST_BYTES: Final = 1_000_000
_HEADERS: Final = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Address(NamedTuple):
    port: int
    token: str

    def __str__(self) -> str:
        return f"http://127.0.0.1:{self.port}/{self.token}/"


class Server(ThreadingHTTPServer):
    # On Windows, this would let two servers share a port.
    allow_reuse_address = os.name != "nt"

    def __init__(self, editor: Editor, address: Address) -> None:
        super().__init__(("127.0.0.1", address.port), _Handler)
        self.editor, self.turn = editor, threading.Lock()
        self.address = address._replace(port=self.server_address[1])

    def server_bind(self) -> None:
        # HTTPServer would ask the network for this machine's name.
        TCPServer.server_bind(self)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        if self._is_allowed(""):
            editor = self.server.editor
            title = editor.folder.resolve().name
            page = editor_page(title, editor.checker, editor.blind, editor.tasks, TYPES)
            self._send(HTTPStatus.OK, "text/html", page)

    def do_POST(self) -> None:
        if not self._is_allowed("edit"):
            return
        length = self.headers.get("Content-Length", "")
        if self.headers.get_content_type() != "application/json":
            self._refuse(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send application/json.")
        elif not (length.isascii() and length.isdigit() and len(length) < 10):
            self._refuse(HTTPStatus.LENGTH_REQUIRED, "give the Content-Length.")
        elif int(length) > _MOST_BYTES:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "the request is too large.")
        else:
            self._edit(self.rfile.read(int(length)))

    def _edit(self, body: bytes) -> None:
        try:
            request = Request.model_validate_json(body)
            with self.server.turn:
                answer = self.server.editor.answer(request)
        except ValidationError:
            self._refuse(HTTPStatus.BAD_REQUEST, "the editor does not know this request.")
        except (DiscasError, OSError) as error:
            self._refuse(HTTPStatus.CONFLICT, explain(error))
        else:
            self._send(HTTPStatus.OK, "application/json", json.dumps(answer))

    def _is_allowed(self, route: str) -> bool:
        reason = foreign_request(self.headers.get("Host"), self.headers.get("Origin"))
        wanted = f"/{self.server.address.token}/{route}".encode()
        if not (reason or secrets.compare_digest(self.path.encode(), wanted)):
            reason = "open the whole address that `discas review` printed."
        if reason:
            self._refuse(HTTPStatus.FORBIDDEN, reason)
        return not reason

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, "text/plain", f"discas: {reason}\n")

    def _send(self, status: HTTPStatus, kind: str, text: str) -> None:
        body = text.encode(errors="backslashreplace")
        self.send_response(status)
        own = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (_HEADERS | own).items():
            self.send_header(name, value)
        # The tab may have been closed.
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """A log of requests would hold the token."""


@contextmanager
def reserved(folder: Path, checker: str) -> Iterator[Path]:
    """Keep a second server from the same person's work. Gives the file for its address.

    The address is kept for this user alone, so that an open tab finds a restarted server.
    """
    home = user_state_path("discas", appauthor=False) / "review"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    key = hashlib.sha256(os.fsencode(folder.resolve() / checker)).hexdigest()[:32]
    try:
        with FileLock(home / f"{key}.lock", timeout=0):
            yield home / key
    except Timeout:
        running = _remembered(home / key)
        raise ConfigurationError(
            f"{checker} is reviewing this folder already{f', at {running}' if running else ''}. "
            "Another person needs another --name.",
            folder,
        ) from None


def listen(editor: Editor, record: Path, port: int | None = None) -> Server:
    """On `port`, or else at the address of the last time if that is free."""
    last = _remembered(record)
    server = None
    if last and port in (None, last.port):
        with suppress(OSError):
            server = Server(editor, last)
    try:
        server = server or Server(editor, Address(port or 0, secrets.token_urlsafe(24)))
    except OSError as error:
        raise ConfigurationError(
            f"cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from None
    record.touch(mode=0o600)
    record.write_text(json.dumps(server.address), encoding="utf-8")
    return server


def _remembered(record: Path) -> Address | None:
    try:
        return Address(*json.loads(record.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        return None
