"""Bytes to text."""

from charset_normalizer import from_bytes

from ..errors import NpcsmithError

# An open guess among all code pages goes wrong on short files, so only these are considered.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(data: bytes, source: str) -> str:
    """The text of a file, without its byte order mark and with its line ends as they are."""
    # Rows of numbers look like noise to the library's measure of prose, so that measure is given
    # next to nothing to judge, and the first encoding that fits every byte wins.
    readings = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        threshold=100,
        steps=1,
        chunk_size=1,
        preemptive_behaviour=False,
    )
    if not readings:
        raise NpcsmithError(
            f"{source}: this is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
        )
    return str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding)))
