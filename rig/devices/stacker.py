"""Tells a development build what to deal next. Production machines have no such door."""

import importlib
import json
import urllib.request
from collections.abc import Callable, Sequence

from rig.errors import InputError, RigError
from rig.schema.bench import StackerSettings

Stacker = Callable[[Sequence[str]], None]


def _over_http(url: str) -> Stacker:
    def stack(deck: Sequence[str]) -> None:
        body = json.dumps({"deck": list(deck)}).encode()
        request = urllib.request.Request(url, body, {"Content-Type": "application/json"})
        # A bench is on the local network, where the office's proxy cannot reach it.
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=10).close()

    return stack


def open_stacker(settings: StackerSettings) -> Stacker:
    """Returns what stacks a deck, which raises RigError if it cannot. Raises InputError if the hook does not load."""
    if settings.hook:
        module, _, name = settings.hook.partition(":")
        try:
            inner: Stacker = getattr(importlib.import_module(module), name)(**settings.options)
        except Exception as error:  # the user's own code
            raise InputError(f"stacker.hook {settings.hook}: {error!r}") from error
    else:
        inner = _over_http(settings.url or "")

    def stack(deck: Sequence[str]) -> None:
        try:
            inner(deck)
        except Exception as error:
            raise RigError(f"could not stack the deck through {settings.hook or settings.url}: {error}") from error

    return stack
