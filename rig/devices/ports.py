"""Puts a device on a serial port: a pseudo-terminal, or a loopback socket."""

import os
import select
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rig.errors import RigError

Receive = Callable[[bytes], bytes]
"""Also called with no bytes while the line is idle, so that a device can keep time."""
_IDLE_TICK = 0.1
_LONGEST_READ = 256


def _readable(source: socket.socket | int) -> bool:
    """Waits for at most one idle tick."""
    readable, _, _ = select.select([source], [], [], _IDLE_TICK)
    return bool(readable)


@contextmanager
def _running(serve: Callable[[threading.Event], None]) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=serve, args=(stop,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(5)


@contextmanager
def _on_socket(receive: Receive, port: int) -> Iterator[str]:
    def serve(stop: threading.Event) -> None:
        while not stop.is_set():
            if not _readable(listener):
                receive(b"")
                continue
            with suppress(OSError), listener.accept()[0] as host:
                host.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                while not stop.is_set():
                    data = b""
                    if _readable(host):
                        data = host.recv(_LONGEST_READ)
                        if not data:  # the host has hung up
                            break
                    host.sendall(receive(data))

    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise RigError(f"cannot listen on port {port}: {error.strerror}") from error
    with listener, _running(serve):
        yield f"socket://127.0.0.1:{listener.getsockname()[1]}"


@contextmanager
def _on_pty(receive: Receive) -> Iterator[str]:
    import tty

    def serve(stop: threading.Event) -> None:
        while not stop.is_set():
            data = b""
            if _readable(ours):
                data = os.read(ours, _LONGEST_READ)
            os.write(ours, receive(data))

    # Their end stays open here too, so that hosts can come and go without hanging the line up.
    ours, theirs = os.openpty()
    try:
        tty.setraw(theirs)
        with _running(serve):
            yield os.ttyname(theirs)
    finally:
        os.close(ours)
        os.close(theirs)


@contextmanager
def serve_port(receive: Receive, tcp_port: int | None = None) -> Iterator[str]:
    """Yields the name that pyserial opens. A socket is used if asked for, or where there is no pty."""
    has_pty = sys.platform != "win32" and os.path.exists("/dev/ptmx")
    if has_pty and tcp_port is None:
        with _on_pty(receive) as name:
            yield name
    else:
        with _on_socket(receive, tcp_port or 0) as name:
            yield name
