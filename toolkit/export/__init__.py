"""A brain as one standalone file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..errors import OptionError, suggest
from ..files import PathLike
from .sealing import replace_generated

if TYPE_CHECKING:
    from ..brain.model import Brain

# Apart from the printers, so that the command line starts without loading them.
CODE = {
    "python": ".py",
    "csharp": ".cs",
    "lua": ".lua",
    "gdscript": ".gd",
    "typescript": ".ts",
    "cpp": ".h",
}
SUFFIXES = {**CODE, "csv": ".csv", "dot": ".dot"}
_LINKED = ("gdscript", "csharp", "lua", "python")


def export(
    brain: Brain,
    to: str,
    path: PathLike | None = None,
    *,
    teachable: bool = False,
    namespace: str = "",
    link: bool = False,
) -> str:
    """The brain as `python`, `csharp`, `lua`, `gdscript`, `typescript` or `cpp`; a table or
    modes also as `csv` or `dot`.

    Returns the text, and writes it to `path` if one is given. A file there that holds hand edits
    is kept as a backup. With `teachable`, a table or a network goes on learning in the game.
    `namespace` is for C# and C++. `link` gives a stand-in, through which npcsmith plays the game.
    """
    check_options(to, namespace)
    if link:
        text = _stand_in(brain, to, teachable, namespace)
    elif to in CODE:
        text = _code(brain, to, teachable, namespace)
    else:
        text = _picture(brain, to, teachable)
    if path is not None:
        replace_generated(path, text)
    return text


def check_options(to: str, namespace: str) -> None:
    from .languages import LANGUAGES

    if to not in SUFFIXES:
        raise OptionError(f"There is no target `{to}`. {suggest(to, SUFFIXES)}")
    if namespace and not (to in CODE and LANGUAGES[to].namespace_mark):
        raise OptionError("--namespace is for csharp and cpp. Leave it out.")
    if namespace and not LANGUAGES[to].is_namespace(namespace):
        example = LANGUAGES[to].namespace_mark.join(["Game", "Npcs"])
        raise OptionError(f"--namespace {namespace} is no name in {to}. Give one like {example}.")


def _code(brain: Brain, to: str, teachable: bool, namespace: str) -> str:
    from .languages import LANGUAGES

    program = brain.program(teachable)
    if teachable and program.saving is None:
        raise OptionError(
            "Formulas do not learn in the game. Leave out --teachable, "
            "or learn with --model dn or --model modular."
        )
    return LANGUAGES[to](program, namespace).source()


def _stand_in(brain: Brain, to: str, teachable: bool, namespace: str) -> str:
    from .link import stand_in

    if to not in _LINKED:
        raise OptionError(
            f"--link is for {', '.join(_LINKED)}. A game in another language can speak the link "
            "itself: see docs/link.md."
        )
    if teachable:
        raise OptionError("Lessons do not cross the link. Leave out --teachable or --link.")
    return stand_in(brain, to, namespace)


def _picture(brain: Brain, to: str, teachable: bool) -> str:
    from ..brain.model import require
    from ..brain.modes.model import mode_diagram
    from ..brain.table.diagram import diagram
    from ..brain.table.model import TableBrain
    from .table_dot import dot
    from .table_sheet import mode_sheet, sheet

    choices = ", ".join(CODE)
    if teachable:
        raise OptionError(f"--teachable is for {choices}. Leave it out.")
    if brain.modes:
        return (
            mode_sheet(brain.ways) if to == "csv" else dot(brain.name, [mode_diagram(brain.ways)])
        )
    refusal = f"--to {to} is for transition tables and modes, and this brain has only formulas."
    tables = require(brain, TableBrain, OptionError(f"{refusal} Choose from {choices}."))
    if to == "csv":
        return sheet(tables)
    return dot(brain.name, [diagram(tables, name) for name in tables.tables])
