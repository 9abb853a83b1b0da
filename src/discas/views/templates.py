"""The pages' templates, with the styles and scripts that each page carries inside it."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from jinja2 import Environment


class Asset(NamedTuple):
    source: str
    hash: str
    """The page's security policy allows this source and no other, whatever its text holds."""


@cache
def asset(suffix: str, *names: str) -> Asset:
    folder = files("discas.views")
    source = "".join((folder / f"{name}.{suffix}").read_text(encoding="utf-8") for name in names)
    if suffix == "js":
        # The files share one scope, which is not the window's.
        source = f'"use strict";\n{{\n{source}}}\n'
    digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
    return Asset(source, f"sha256-{digest}")


@cache
def templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("discas.views", ""),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["asset"] = asset
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment
