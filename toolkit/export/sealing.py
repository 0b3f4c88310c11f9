"""Telling a generated file that has been edited from one that may simply be replaced."""

import re
import zlib
from codecs import BOM_UTF8
from pathlib import Path

from ..files import PathLike, exists, keep_backup, read_bytes, write_text

_NOTE = "If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum"
_SEAL = re.compile(rb"(?:#|//|--|<!--) %b (\w{8})\.(?: -->)?\s*\Z" % re.escape(_NOTE.encode()))


def sealed(text: str, comment: str, end: str = "") -> str:
    """The text with its checksum on a last line, which starts with `comment`."""
    return f"{text}{comment} {_NOTE} {_checksum(text.encode())}.{end}\n"


def sealed_markup(text: str) -> str:
    return sealed(text, "<!--", " -->")


def replace_generated(path: PathLike, text: str) -> Path | None:
    """Write a result. Returns the backup of the file that was there, if it held anyone's work."""
    old = read_bytes(path) if exists(path) and Path(path).is_file() else b""
    backup = None if not old or old == text.encode() or _is_generated(old) else keep_backup(path)
    write_text(path, text)
    return backup


def is_current(path: PathLike, text: str) -> bool:
    return exists(path) and _plain(read_bytes(path)) == _plain(text.encode())


def _is_generated(content: bytes) -> bool:
    """A sheet is for editing, and has no seal."""
    seal = _SEAL.search(content)
    return seal is not None and seal[1].decode() == _checksum(content[: seal.start()])


def _checksum(content: bytes) -> str:
    return f"{zlib.crc32(_plain(content)):08x}"


def _plain(content: bytes) -> bytes:
    """Editors and version control change line ends and byte order marks unasked."""
    return content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").rstrip()
