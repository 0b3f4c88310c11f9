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
from .limits import MAX_BYTES, too_large
from .spelling import natural_order
from .wording import listed

Paths = PathLike | Sequence[PathLike]

SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson", ".arff", ".json", ".parquet", ".npz", ".demo"}
SUFFIXES |= {".xlsx", ".txt", ".log", ".dat", ""}
_NEVER_TABLES = re.compile(r"^\.|^~\$|^(readme|licen[cs]e)\b|\.meta$", re.IGNORECASE)


def as_list(paths: Paths) -> list[str]:
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    if not given:
        raise OptionError("No log was given. Name a CSV file or a folder of them.")
    return [os.fspath(path) for path in given]


def find_files(paths: Sequence[str], warnings: list[str]) -> list[str]:
    return [file for group in file_groups(paths, warnings) for file in group]


def file_groups(paths: Sequence[str], warnings: list[str]) -> list[list[str]]:
    """A file that is named stands alone. Those of a folder stand together."""
    groups, seen = [], set()
    for path in (each for pattern in paths for each in _expanded(pattern)):
        try:
            found = _in_folder(Path(path), warnings) if Path(path).is_dir() else [path]
        except OSError as error:
            raise NpcsmithError(
                f"{path}: cannot read it ({error.strerror}). Check the path."
            ) from None
        groups.append(group := list[str]())
        for file in found:
            if (real := os.path.realpath(file)) in seen:
                warnings.append(f"{file} is given twice and is read once.")
            else:
                group.append(file)
            seen.add(real)
    return groups


def _expanded(pattern: str) -> list[str]:
    """Windows shells pass logs/*.csv on as it is."""
    found = [] if exists(pattern) else glob(pattern)  # noqa: PTH207 (the pattern may be absolute)
    return sorted(found, key=lambda each: _order(Path(each))) or [pattern]


def _in_folder(folder: Path, warnings: list[str]) -> list[str]:
    """The files that may be logs or, if it has none, those of the folders in it."""
    for pattern in "*", "*/*":
        entries = [each for each in folder.glob(pattern) if not _NEVER_TABLES.search(each.name)]
        entries.sort(key=lambda each: (_order(each.parent), _order(each)))
        if logs := [each for each in entries if _suffix(each) in SUFFIXES and each.is_file()]:
            if others := sorted({each.name for each in entries} - {log.name for log in logs}):
                warnings.append(
                    f"{folder}: passed over {listed(others)}. Name any that is a log on its own."
                )
            return [str(log) for log in logs]
    raise NpcsmithError(f"{folder}: this folder holds no CSV file or other log. Name the files.")


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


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
        raise too_large(path)
    return data
