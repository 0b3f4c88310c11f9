"""Exports to look at, and to write beside the brain."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..brain.model import Brain
from ..errors import NpcsmithError
from ..export import CODE, SUFFIXES, export
from ..export.sealing import is_current
from ..files import check_writable, exists
from .figures import Json

_TITLES = {
    "csharp": "C#",
    "gdscript": "GDScript",
    "typescript": "TypeScript",
    "cpp": "C++",
    "csv": "Sheet",
    "dot": "Graphviz",
}


class Wanted(NamedTuple):
    """With no `name`, the file is named after the brain's."""

    to: str
    name: str = ""
    namespace: str = ""
    variant: str | None = None
    teachable: bool = False


def targets(brain: Brain) -> list[Json]:
    from ..export.languages import LANGUAGES

    return [
        {
            "to": name,
            "title": _TITLES.get(name, name.title()),
            "isCode": name in CODE,
            "hasNamespace": name in CODE and bool(LANGUAGES[name].namespace_mark),
        }
        for name in (SUFFIXES if brain.modes or brain.kind == "table" else CODE)
    ]


def preview(brain: Brain, beside: Path, wanted: Wanted) -> Json:
    text, path = _text(brain, wanted), _path(beside, wanted)
    state = "is up to date" if is_current(path, text) else "is out of date"
    return {"text": text, "name": path.name, "state": state if exists(path) else "is not there yet"}


def ready(brain: Brain, beside: Path, logs: Iterable[Path], wanted: Wanted) -> tuple[Path, str]:
    """The file to write and its text, once it is clear that it may be written."""
    text, path = _text(brain, wanted), _path(beside, wanted)
    if exists(path) and any(exists(each) and path.samefile(each) for each in (beside, *logs)):
        raise NpcsmithError(f"{path.name} is the brain or one of its logs. Choose another name.")
    return path, text


def _text(brain: Brain, wanted: Wanted) -> str:
    tuned = brain.tuned(wanted.variant)
    return export(tuned, wanted.to, teachable=wanted.teachable, namespace=wanted.namespace)


def _path(beside: Path, wanted: Wanted) -> Path:
    suffix = SUFFIXES[wanted.to]
    name = wanted.name or beside.stem + suffix
    name += suffix * ("." not in name)
    if re.search(r'[\x00-\x1f/\\:*?"<>|]', wanted.name) or not name.endswith(suffix):
        raise NpcsmithError(
            f"The editor writes only beside the brain. Give a plain name that ends in {suffix}."
        )
    path = beside.with_name(name)
    check_writable(path)
    if os.path.islink(path):  # noqa: PTH114 (Path's methods raise on an impossible name)
        raise NpcsmithError(f"{name} is a link to another place. Choose another name.")
    return path
