"""Learn readable NPC logic from gameplay logs, and export it as code for your engine.

The names in `__all__` are the public API. Every module below this one is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import NpcsmithError
from .export import export
from .report import report

if TYPE_CHECKING:
    from .analysis.accuracy import Score
    from .analysis.breaches import breaches
    from .analysis.explaining import explain
    from .analysis.predictions import check, predict
    from .brain.file import load, save
    from .brain.model import Brain
    from .brain.npc import Npc
    from .learners.dn.network import DevelopmentalNetwork
    from .learners.dn.teaching import teach
    from .learners.modular.planning import plan
    from .pipeline import learn
    from .rewrite.refit import refit
    from .rewrite.sheets import import_sheet
    from .rewrite.simplify import simplify

__all__ = [
    "Brain",
    "DevelopmentalNetwork",
    "Npc",
    "NpcsmithError",
    "Score",
    "breaches",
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
    "DevelopmentalNetwork": ".learners.dn.network",
    "Npc": ".brain.npc",
    "Score": ".analysis.accuracy",
    "breaches": ".analysis.breaches",
    "check": ".analysis.predictions",
    "explain": ".analysis.explaining",
    "import_sheet": ".rewrite.sheets",
    "learn": ".pipeline",
    "load": ".brain.file",
    "plan": ".learners.modular.planning",
    "predict": ".analysis.predictions",
    "refit": ".rewrite.refit",
    "save": ".brain.file",
    "simplify": ".rewrite.simplify",
    "teach": ".learners.dn.teaching",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)
