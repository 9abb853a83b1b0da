"""Downloading a file from huggingface.co, and saying why that failed."""

import errno
import os
import ssl
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

_NO_ROOM: Final = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NOT_WRITABLE: Final = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EEXIST)


def download(name: str, file: str, revision: str | None, again: bool) -> Path:
    from huggingface_hub import constants, hf_hub_download

    # The client reads this variable when it is imported, which the user may have done first.
    constants.HF_HUB_DISABLE_TELEMETRY |= os.environ.get("HF_HUB_DISABLE_TELEMETRY") == "1"
    _remove_leftovers(Path(constants.HF_HUB_CACHE), name)
    return Path(hf_hub_download(name, file, revision=revision, force_download=again))


def _remove_leftovers(cache: Path, name: str) -> None:
    """What killed downloads left. The client never goes on from them."""
    from filelock import FileLock

    repository = "--".join(["models", *name.split("/")])
    for leftover in (cache / repository / "blobs").glob("*.*.incomplete"):
        # A download that is under way holds this lock.
        lock = cache / ".locks" / repository / f"{leftover.name.partition('.')[0]}.lock"
        with suppress(OSError), FileLock(lock, timeout=0):
            leftover.unlink()


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def why_failed(error: Exception) -> str:
    """The cause of a failed download, and its fix."""
    from huggingface_hub import constants, errors

    cache = constants.HF_HUB_CACHE
    causes = list(_causes(error))
    text = " ".join(map(str, causes)).lower()
    # The client's Rust part reports the system's errors as text.
    numbers = {n for n in (*_NO_ROOM, *_NOT_WRITABLE) if os.strerror(n).lower() in text}
    responses = (getattr(cause, "response", None) for cause in causes)
    status = next((response.status_code for response in responses if response is not None), None)
    if numbers & {*_NO_ROOM}:
        return f"there is no room in {cache}. Free some, or name another folder in HF_HUB_CACHE."
    if numbers and status is None:
        return (
            f"{cache} cannot be written to ({os.strerror(min(numbers))}). "
            "Name another folder in HF_HUB_CACHE."
        )
    if constants.HF_HUB_OFFLINE:
        variable = "HF_HUB_OFFLINE" if os.environ.get("HF_HUB_OFFLINE") else "TRANSFORMERS_OFFLINE"
        return f"{variable} is set, and {cache} has no whole copy. Unset it for one run."
    if "socksio" in text:
        return "your proxy is a SOCKS proxy, which needs a library. Run `pip install socksio`."
    if isinstance(error, errors.HFValidationError) or status in (401, 403, 404):
        return (
            "there is no such model or file, or it is private. Check the name; for a private "
            "model, set HF_TOKEN."
        )
    if status:
        return f"the server answered with status {status}. Try again later."
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
        return "the server's certificate is not trusted. Name your network's own in SSL_CERT_FILE."
    root = f"{type(causes[-1]).__name__}: {causes[-1]}".splitlines()[0].rstrip(". ")
    if proxies := sorted(k for k in os.environ if k.lower() in ("https_proxy", "all_proxy")):
        return f"{root}. Check the connection, and the proxy in {proxies[0]}."
    return f"{root}. Check the connection, and run the command again."
