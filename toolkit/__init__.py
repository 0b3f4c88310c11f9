"""Learn readable NPC logic from gameplay logs, and export it as Python, C# and Lua.

The names in `__all__` are the public API. Every module below this one is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import NpcsmithError
from .export import export

if TYPE_CHECKING:
    from .brain.file import load, save
    from .brain.model import Brain, Npc
    from .brain.scoring import Score
    from .learning import learn
    from .using import check, predict

__all__ = [
    "Brain",
    "Npc",
    "NpcsmithError",
    "Score",
    "check",
    "export",
    "learn",
    "load",
    "predict",
    "save",
]

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "Brain": ".brain.model",
    "Npc": ".brain.model",
    "Score": ".brain.scoring",
    "check": ".using",
    "learn": ".learning",
    "load": ".brain.file",
    "predict": ".using",
    "save": ".brain.file",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)
