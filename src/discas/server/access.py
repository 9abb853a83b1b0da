"""Who may use the server: this machine's own programs, or whoever has the token."""

import hmac
import os
import re
from typing import Final

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from discas.core.errors import ConfigurationError
from discas.system.loopback import foreign_request, is_loopback

_VARIABLE: Final = "DISCAS_TOKEN"
_TOKEN: Final = re.compile(r"[A-Za-z0-9_-]{16,}")
_IN_PATH: Final = re.compile(r"/token/([^/]*)(.*)", re.DOTALL)
_MAKE_ONE: Final = 'python -c "import secrets; print(secrets.token_urlsafe())" makes one.'


def token_for(host: str) -> str | None:
    """The token from the environment. Only a server on loopback may go without."""
    token = os.environ.get(_VARIABLE) or None
    if token is None and not is_loopback(host):
        raise ConfigurationError(
            f"other machines can reach '{host}', so the server needs a token. Put one in the "
            f"environment variable {_VARIABLE}; {_MAKE_ONE}"
        )
    if token and not _TOKEN.fullmatch(token):
        raise ConfigurationError(
            f"{_VARIABLE} must have at least 16 letters, digits, - or _, and nothing else; "
            + _MAKE_ONE
        )
    return token


class Guard:
    """INCEpTION can set no header, so the token may also open the path, as /token/TOKEN/predict."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, app = Headers(scope=scope), self._app
        if self._token is None:
            if cause := foreign_request(headers.get("host"), headers.get("origin")):
                app = JSONResponse({"error": cause}, 403)
        else:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            given = given.strip() if scheme.lower() == "bearer" else ""
            if in_path := _IN_PATH.fullmatch(scope["path"]):
                given, scope = in_path[1], {**scope, "path": in_path[2] or "/"}
            is_right = hmac.compare_digest(given.encode(errors="replace"), self._token.encode())
            if not is_right and scope["path"] != "/health":
                cause = (
                    "this server needs its token, in the header `Authorization: Bearer TOKEN` or "
                    "at the start of the path, as in /token/TOKEN/analyse."
                )
                app = JSONResponse({"error": cause}, 401, {"WWW-Authenticate": "Bearer"})
        await app(scope, receive, send)
