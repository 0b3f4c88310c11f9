"""A brain as one standalone file."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from ..errors import OptionError, suggest
from ..files import PathLike
from .sealing import replace_generated

if TYPE_CHECKING:
    from ..brain.model import Brain

SUFFIXES = {"python": ".py", "csharp": ".cs", "lua": ".lua", "csv": ".csv", "dot": ".dot"}


def export(brain: Brain, to: str, path: PathLike | None = None, *, teachable: bool = False) -> str:
    """The brain as `python`, `csharp` or `lua`; a table also as `csv` or `dot`.

    Returns the text, and writes it to `path` if one is given. A file there that holds hand edits
    is kept as a backup. With `teachable`, a table or a network goes on learning in the game.
    """
    if to not in SUFFIXES:
        raise OptionError(f"There is no target `{to}`. {suggest(to, SUFFIXES)}")
    # Each kind of brain has a module here, named after it.
    text: str = import_module(f".{brain.kind}", __name__).render(brain, to, teachable)
    if path is not None:
        replace_generated(path, text)
    return text
