"""Learn readable NPC logic from gameplay logs, and export it as code for your engine.

The names in `__all__` are the public API. Every module below this one is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import NpcsmithError as NpcsmithError
from .export import export as export
from .report import report as report

if TYPE_CHECKING:
    from .analysis.accuracy import Score as Score
    from .analysis.breaches import breaches as breaches
    from .analysis.explaining import explain as explain
    from .analysis.predictions import check as check
    from .analysis.predictions import predict as predict
    from .brain.file import load as load
    from .brain.file import save as save
    from .brain.model import Brain as Brain
    from .brain.npc import Npc as Npc
    from .learners.dn.network import DevelopmentalNetwork as DevelopmentalNetwork
    from .learners.dn.teaching import teach as teach
    from .learners.modular.planning import plan as plan
    from .pipeline import learn as learn
    from .rewrite.refit import refit as refit
    from .rewrite.sheets import import_sheet as import_sheet
    from .rewrite.simplify import simplify as simplify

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
    __all__ = sorted([*_HOMES, "NpcsmithError", "export", "report"])

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)
