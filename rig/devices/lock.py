"""One run at a time on a bench. The lock is the operating system's, so it dies with its process."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from rig.errors import RigError


@contextmanager
def locked(names: Iterable[str]) -> Iterator[None]:
    """Holds each name, which is a file, a device or an address. Raises RigError if another run holds one.

    So two bench files that share a device exclude each other.
    """
    with ExitStack() as stack:
        for name in dict.fromkeys(names):
            path = Path(tempfile.gettempdir(), f"vlt-rig-{hashlib.sha256(name.encode()).hexdigest()[:16]}.lock")
            try:
                stack.enter_context(FileLock(path, timeout=0, mode=0o666))
            except Timeout:
                raise RigError(f"the bench is in use: another run holds {name}") from None
            except OSError as error:
                raise RigError(f"cannot lock the bench with {path}: {error.strerror}") from error
        yield
