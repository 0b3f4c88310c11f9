"""A stand-in: the plain export, with methods that ask npcsmith whenever it is listening."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from ..brain.model import Brain
from ..program.statements import Function
from ..program.types import FLAG, NUMBER, PICK, Options, Type
from .languages import LANGUAGES
from .statements import Language

VERSION = 1
# A game that npcsmith did not start finds a waiting editor's address in this file.
LINK_FILE = ".npcsmith-link"
# The game's calls that npcsmith is told of, and that get no answer.
TOLD = ("reset", "set seed", "resume")
_WRAPPED = (*TOLD, "decide", "use variant", "current mode")
# What the link's templates name, and so no formula may.
_RESERVED = ["next game", "end game", "correct", "game outcomes", "npcsmith link"]
_RESERVED += ["json", "os", "socket", "struct"]
_TYPES: dict[Type, str] = {NUMBER: "number", FLAG: "flag", PICK: "pick"}
_BODY = "<body>"


class Wrapper(NamedTuple):
    """A method of the plain export. `frame` is its definition, with a mark for the body."""

    method: Function
    frame: str
    arguments: dict[str, str]
    # The new name of the plain export's own method.
    alone: str

    def around(self, caller: Callable[[], str]) -> str:
        """For jinja's `call`."""
        head, tail = self.frame.split(f"\n{_BODY}")
        return f"{head}\n{caller().rstrip()}{tail}"


def outputs_of(brain: Brain) -> list[dict[str, Any]]:
    """What `decide` returns, as the link's greeting lists it."""
    return [
        {"name": name, "actions": list(kind.words)}
        if isinstance(kind, Options)
        else {"name": name, "type": _TYPES[kind]}
        for name, kind in brain.output_columns.items()
    ]


def stand_in(brain: Brain, to: str, namespace: str) -> str:
    program = brain.program()
    reserved = [*program.reserved, *_RESERVED, *(f"{name} alone" for name in _WRAPPED)]
    code = LANGUAGES[to](replace(program, reserved=reserved), namespace)
    wrapped = [each for each in code.program.methods if each.name in _WRAPPED]
    wrappers = {each.name: _wrapper(code, each) for each in wrapped}
    code.identifiers |= {each.method: each.alone for each in wrappers.values()}
    fields = [x for record in (program.state, *program.candidates) for x in record.fields]
    unread = brain.source.switched_off if brain.source else ()
    keys = [*(x.name for x in fields), *(x.vector for x in fields), *unread]
    greeting = {
        "version": VERSION,
        "language": to,
        "outputs": outputs_of(brain),
        "modes": list(brain.modes),
        "knobs": {name: each.value for name, each in brain.params.items()},
        "variants": brain.full_variants,
        # Lua cannot tell a key that is absent from a gap.
        "optional": list(dict.fromkeys(filter(None, keys))) if to == "lua" else [],
    }
    return code.source(
        "link",
        wrappers=wrappers,
        told=[wrappers[name] for name in TOLD if name in wrappers],
        # How many numbers answer a decision.
        numbers=len(brain.output_columns) + bool(brain.modes),
        link_file=LINK_FILE,
        greeting=greeting,
        greeting_text=json.dumps(greeting),
    )


def _wrapper(code: Language, method: Function) -> Wrapper:
    code.enter(method)
    code.depth = code.margin - 1
    # Lua's printer leaves out `self` unless the body has it.
    frame = "\n".join(code.define(method, [f"{_BODY} self"])).replace(f"{_BODY} self", _BODY)
    arguments = {each.name: code.locals[each] for each in method.parameters}
    return Wrapper(method, frame, arguments, code.style([*method.name.split(), "alone"]))
