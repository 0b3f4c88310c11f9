"""Replacing generated files: an edited one is kept as a backup, and a user's own is refused."""

import re
import zlib
from codecs import BOM_UTF8
from pathlib import Path

from ..errors import NpcsmithError
from ..files import PathLike, exists, keep_backup, read_bytes, write_text

_NOTE = "If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum"
_SEAL = re.compile(rb"(?:#|//|--|<!--) %b (\w{8})\.(?: -->)?\s*\Z" % re.escape(_NOTE.encode()))
# An edit may take away either the seal or the title.
_TITLE = rb"(?:exported by|Records play for) npcsmith\.|: npcsmith report</title>"
# A sheet has neither. It is known by its headings, which a designer may reorder and add to.
_ROWS = rb"(?i:\A(?=.*\bstate\b)(?=.*\bnext\b).*\b(?:if|taught)\b)"
_MODES = rb"(?i:\A(?=.*\bmode\b)(?=.*\bafter\b).*\bwhen\b)"
_GENERATED = b"|".join([re.escape(_NOTE.encode()), _TITLE, _ROWS, _MODES])


def sealed(text: str, comment: str, end: str = "") -> str:
    """The text with its checksum on a last line, which starts with `comment`."""
    return f"{text}{comment} {_NOTE} {_checksum(text.encode())}.{end}\n"


def sealed_markup(text: str) -> str:
    return sealed(text, "<!--", " -->")


def replace_generated(path: PathLike, text: str) -> Path | None:
    """Write a result. Returns the backup of the one that was there, if that had been edited."""
    old = replaceable(path)
    backup = None if not old or old == text.encode() or _is_intact(old) else keep_backup(path)
    write_text(path, text)
    return backup


def replaceable(path: PathLike, mark: bytes = _GENERATED) -> bytes:
    """What a file holds, if anything. One without the pattern `mark` is a user's, and refused."""
    old = read_bytes(path) if exists(path) and Path(path).is_file() else b""
    # Without its zeros, UTF-16 spells the marks as UTF-8 does.
    if _plain(old) and not re.search(mark, old.replace(b"\0", b"")):
        raise NpcsmithError(
            f"{path} is not a file that npcsmith wrote, so it is left as it is. "
            "Choose another name, or move that file away first."
        )
    return old


def is_current(path: PathLike, text: str) -> bool:
    return exists(path) and _plain(read_bytes(path)) == _plain(text.encode())


def _is_intact(content: bytes) -> bool:
    seal = _SEAL.search(content)
    return seal is not None and seal[1].decode() == _checksum(content[: seal.start()])


def _checksum(content: bytes) -> str:
    return f"{zlib.crc32(_plain(content)):08x}"


def _plain(content: bytes) -> bytes:
    """Editors and version control change line ends and byte order marks unasked."""
    return content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").rstrip()
