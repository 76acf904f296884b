"""Text files as editors and spreadsheets save them."""

import codecs
from pathlib import Path

from rig.errors import InputError

MEGABYTE = 2**20
_ZIP_AND_XLS_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Without a mark, UTF-16 shows by the zero byte of its first character.
    if data[:1] == b"\0":
        return "utf-16-be"
    if data[1:2] == b"\0":
        return "utf-16-le"
    return "utf-8-sig"


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    """Returns the text, with every line ending as a line feed. Raises InputError if it is not text, or over `limit` bytes.

    The file may be UTF-8 or UTF-16, with or without a mark, or else Windows-1252.
    """
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(data) > limit:
        raise InputError(f"{path}: over the limit of {limit // MEGABYTE} MB")
    if data.startswith(_ZIP_AND_XLS_MARKS):
        raise InputError(f"{path}: this is a workbook or an archive; save it as CSV or plain text")
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    if "\0" in text:
        raise InputError(f"{path}: not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
