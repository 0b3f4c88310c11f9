"""Bytes to text."""

import codecs
import re

import chardet
import numpy as np

from ..errors import NpcsmithError, OptionError
from .wording import shown

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_WORD = re.compile(rb"[\x80-\xff][^\0-?]*")
# Accented Latin has none of these, and a lone ñ is too little to tell it from Russian by.
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{3}|[\x81\x83]")


def decode(
    data: bytes, source: str, code_page: str | None = None, warnings: list[str] | None = None
) -> str:
    """Unicode, or else `code_page`, or else a guess. A character cut off at the end is U+FFFD."""
    # Numbers drown out the few words that tell code pages apart, so the detector gets the words.
    start = 0 if data.isascii() else int((np.frombuffer(data, np.uint8) > 127).argmax())
    words = b" ".join(dict.fromkeys(_WORD.findall(data, start, start + 200_000)))
    guesses = ["cp1252", *["cp1251", "cp932", "gb18030"] * bool(_OTHER_SCRIPT.search(words))]
    try:
        found = chardet.detect(
            data[:1000] if b"\0" in data[:100] else words,
            include_encodings=_UNICODE + ([code_page] if code_page else guesses),
            no_match_encoding=code_page or "cp1252",
        )
        encoding = found["encoding"] or code_page or "utf-8"
        decoder = codecs.getincrementaldecoder(encoding)()
        text = decoder.decode(data) + "\ufffd" * bool(decoder.getstate()[0])
    except UnicodeError:
        raise NpcsmithError(
            f"{source}: this is not text in {encoding}, or it is damaged. Save it as UTF-8."
            + " For a log, --encoding names another encoding." * (warnings is not None)
        ) from None
    except ValueError:
        raise OptionError(f"`{code_page}` is no encoding. Give one such as cp1250.") from None
    if warnings is not None and not code_page and encoding.lower() not in _UNICODE:
        example = shown(words.decode(encoding, "replace"))
        warnings.append(f"{source}: read as {encoding}. If {example} is garbled, give --encoding.")
    return text
