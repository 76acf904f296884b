"""Serves the console on a port, behind a token wherever other computers can reach it."""

import secrets
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from rig.console import app
from rig.console.guard import is_loopback
from rig.errors import InputError, RigError

_EVERY_ADDRESS = ("0.0.0.0", "::")


@dataclass(frozen=True, kw_only=True)
class ConsoleRequest:
    folder: Path
    host: str
    port: int
    token: str | None


def serve_console(request: ConsoleRequest, announce: Callable[[str], None]) -> None:
    """Gives `announce` the address to open, and serves until Ctrl-C.

    Raises InputError if the folder is missing, and RigError if the port cannot be had.
    """
    if not request.folder.is_dir():
        raise InputError(f"{request.folder}: no such folder")
    token = request.token
    if token is None and not is_loopback(request.host):
        token = secrets.token_urlsafe(18)
    with _listen(request.host, request.port) as listener:
        url = f"http://{_url_host(request.host)}:{listener.getsockname()[1]}/"
        if token:
            url += f"?token={token}"
        announce(url)
        application = app.make_app(request.folder.resolve(), token)
        config = uvicorn.Config(application, log_level="warning", timeout_graceful_shutdown=2)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET
    if ":" in host:
        family = socket.AF_INET6
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise RigError(f"cannot listen on {host}, port {port}: {error.strerror}; try --port") from error


def _url_host(host: str) -> str:
    if host in _EVERY_ADDRESS:
        return socket.gethostname()
    if ":" in host:
        return f"[{host}]"
    return host
