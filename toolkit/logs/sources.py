"""Which files make up a log, and the bytes of each."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Sequence
from glob import glob
from itertools import accumulate
from pathlib import Path

from ..errors import NpcsmithError, OptionError
from ..files import PathLike, exists, read_bytes
from .limits import MAX_BYTES
from .spelling import natural_order
from .wording import listed

Paths = PathLike | Sequence[PathLike]

# A folder's logs are its files of the first of these kinds that it has.
_KINDS = (
    {".csv", ".tsv"},
    {".jsonl", ".ndjson", ".arff"},
    {"", ".txt", ".log", ".dat"},
    {".json"},
    {".xlsx"},
)
_NEVER_TABLES = re.compile(r"^\.|^~\$|^(readme|licen[cs]e)\b|\.meta$", re.IGNORECASE)


def as_list(paths: Paths) -> list[str]:
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    if not given:
        raise OptionError("No log was given. Name a CSV file or a folder of them.")
    return [os.fspath(path) for path in given]


def find_files(paths: Sequence[str], warnings: list[str]) -> list[str]:
    files: dict[str, str] = {}
    for path in (each for pattern in paths for each in _expanded(pattern)):
        try:
            found = _in_folder(Path(path), warnings) if Path(path).is_dir() else [path]
        except OSError as error:
            raise NpcsmithError(
                f"{path}: cannot read it ({error.strerror}). Check the path."
            ) from None
        for file in found:
            if (real := os.path.realpath(file)) in files:
                warnings.append(f"{file} is given twice and is read once.")
            files.setdefault(real, file)
    return list(files.values())


def _expanded(pattern: str) -> list[str]:
    """Windows shells pass logs/*.csv on as it is."""
    found = [] if exists(pattern) else glob(pattern)  # noqa: PTH207 (the pattern may be absolute)
    return sorted(found, key=lambda each: _order(Path(each))) or [pattern]


def _in_folder(folder: Path, warnings: list[str]) -> list[str]:
    entries = sorted(
        (entry for entry in folder.iterdir() if not _NEVER_TABLES.search(entry.name)), key=_order
    )
    for suffixes in _KINDS:
        logs = [
            entry
            for entry in entries
            if Path(entry.name.lower().removesuffix(".gz")).suffix in suffixes and entry.is_file()
        ]
        if logs:
            if others := sorted({entry.name for entry in entries} - {log.name for log in logs}):
                warnings.append(
                    f"{folder}: passed over {listed(others)}. Name any that is a log on its own."
                )
            return [str(log) for log in logs]
    raise NpcsmithError(f"{folder}: this folder holds no CSV file or other log. Name the files.")


def _order(path: Path) -> tuple[list[str], str]:
    """The same on every system."""
    return natural_order(path.stem.lower()), path.name


def unpacked_bytes(path: str) -> bytes:
    large = exists(path) and Path(path).stat().st_size > MAX_BYTES
    data = b"" if large else read_bytes(path)
    try:
        if data.startswith(b"\x1f\x8b"):
            with gzip.open(io.BytesIO(data)) as file:
                # Measured first, so that a file past the limit is never held in memory.
                sizes = accumulate(map(len, iter(lambda: file.read(2**18), b"")))
                large = any(size > MAX_BYTES for size in sizes)
            data = b"" if large else gzip.decompress(data)
    except (OSError, EOFError, zlib.error):
        raise NpcsmithError(
            f"{path}: this gzip file is damaged or cut off. Unpack what is left and pass that."
        ) from None
    if large:
        raise NpcsmithError(
            f"{path}: it holds more than {MAX_BYTES // 10**6:,} MB, the limit for one file. "
            "Split it, or log fewer frames."
        )
    return data
