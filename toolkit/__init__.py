"""Learn readable NPC logic from gameplay logs, and export it as Python, C# and Lua.

The names in `__all__` are the public API. Every module below this one is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import NpcsmithError
from .export import export
from .report import report

if TYPE_CHECKING:
    from .brain.file import load, save
    from .brain.model import Brain, Npc
    from .brain.scoring import Score
    from .dn.importing import import_sheet
    from .dn.network import DevelopmentalNetwork
    from .dn.teaching import teach
    from .editing.explaining import explain
    from .editing.refitting import refit
    from .editing.tidying import simplify
    from .learning import learn
    from .modular.planning import plan
    from .using import check, predict

__all__ = [
    "Brain",
    "DevelopmentalNetwork",
    "Npc",
    "NpcsmithError",
    "Score",
    "check",
    "explain",
    "export",
    "import_sheet",
    "learn",
    "load",
    "plan",
    "predict",
    "refit",
    "report",
    "save",
    "simplify",
    "teach",
]

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "Brain": ".brain.model",
    "DevelopmentalNetwork": ".dn.network",
    "Npc": ".brain.model",
    "Score": ".brain.scoring",
    "check": ".using",
    "explain": ".editing.explaining",
    "import_sheet": ".dn.importing",
    "learn": ".learning",
    "load": ".brain.file",
    "plan": ".modular.planning",
    "predict": ".using",
    "refit": ".editing.refitting",
    "save": ".brain.file",
    "simplify": ".editing.tidying",
    "teach": ".dn.teaching",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)
