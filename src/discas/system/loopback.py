"""Keeping web pages away from a server that listens on this machine alone.

A browser sends a page's requests to 127.0.0.1 too. It names the page in `Origin`, and a page that
has pointed its own domain at this machine (DNS rebinding) still has that domain in `Host`.
"""

import re
from ipaddress import ip_address
from typing import Final

_HOST: Final = re.compile(r"(?:\[(?P<v6>[^\]]+)\]|(?P<name>[^:\[\]]+))(?::[0-9]*)?")


def is_loopback(name: str) -> bool:
    """Whether a host name or an address, without a port, can only mean this machine."""
    try:
        address = ip_address(name)
    except ValueError:
        return name.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def foreign_request(host: str | None, origin: str | None) -> str | None:
    """The reason to refuse a request with these `Host` and `Origin` headers, or None.

    The port is not checked, so that a forwarded one works.
    """
    parts = _HOST.fullmatch(host or "")
    if not (host and parts and is_loopback(parts["v6"] or parts["name"])):
        return "this server answers only to the names localhost, 127.0.0.1 and [::1] in Host."
    if origin is not None and origin.lower() != f"http://{host.lower()}":
        return "this server does not answer requests that other web pages make."
    return None
