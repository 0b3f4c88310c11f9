"""Reading and writing a user's files without losing anything."""

import os
from pathlib import Path

from .errors import NpcsmithError

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise NpcsmithError(f"{path}: cannot read it ({error.strerror}). Check the path.") from None


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 with the line ends as given. The file is either whole or untouched."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".npcsmith-{os.getpid()}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(text.encode("utf-8"))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise NpcsmithError(
            f"{path}: cannot write it ({error.strerror}). "
            "Close any program that holds it, or choose another path."
        ) from None


def keep_backup(path: PathLike) -> Path:
    """Copy a file to the first free NAME.N.bak beside it, so that no backup replaces another."""
    number = 1
    while (backup := Path(f"{path}.{number}.bak")).exists():
        number += 1
    content = read_bytes(path)
    try:
        backup.write_bytes(content)
    except OSError as error:
        raise NpcsmithError(
            f"{backup}: cannot keep a backup ({error.strerror}), so {path} is left as it is. "
            "Choose another path with -o."
        ) from None
    return backup
