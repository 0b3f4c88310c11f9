"""Answering a stand-in's calls as its own plain export would."""

import math
import struct
from collections.abc import Mapping
from typing import Any

from ..brain.inputs import Input
from ..brain.model import Brain
from ..errors import NpcsmithError
from ..export.link import TOLD, VERSION, outputs_of
from ..games.game import Choice
from ..logs.wording import listed, shown
from ..program.types import FLAG, PICK, Options
from .cast import Actor, Cast
from .link import LinkError

Message = Mapping[str, Any]

MAX_OUTCOMES = 100
_TOLD = {name.replace(" ", "_") for name in TOLD}
_EXPORT_AGAIN = "Export this brain with --link, and put that in the game."


def _numbered(names: Any) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _check_fit(greeting: Message, brain: Brain) -> None:
    """The game must understand whatever the brain answers."""
    if greeting["version"] != VERSION:
        raise LinkError(
            f"The game speaks version {greeting['version']!r:.20} of the link, and this "
            f"npcsmith speaks version {VERSION}. {_EXPORT_AGAIN}"
        )
    theirs, ours = (
        {x["name"]: x for x in each} for each in (greeting["outputs"], outputs_of(brain))
    )
    if theirs.keys() != ours.keys():
        raise LinkError(
            f"The game's export decides {listed(theirs)}, and this brain decides {listed(ours)}. "
            + _EXPORT_AGAIN
        )
    for name, own in ours.items():
        if own.get("type") != theirs[name].get("type"):
            raise LinkError(f"{shown(name)} is of another type in the game. {_EXPORT_AGAIN}")
        if new := [x for x in own.get("actions", ()) if x not in theirs[name]["actions"]]:
            raise LinkError(f"The game's export has no action {listed(new)}. {_EXPORT_AGAIN}")
    if (modes := greeting.get("modes")) and (new := [x for x in brain.modes if x not in modes]):
        raise LinkError(f"The game's export has no mode {listed(new)}. {_EXPORT_AGAIN}")


class Answers:
    """The calls of one game, passed on to its NPCs. Its `greeting` tells of the export in it."""

    def __init__(self, greeting: Message, cast: Cast) -> None:
        _check_fit(greeting, brain := cast.brain)
        self._greeting, self.cast = greeting, cast
        self._outputs = {x["name"]: _numbered(x.get("actions", ())) for x in greeting["outputs"]}
        self._modes = _numbered(greeting.get("modes", ()))
        self._pack = struct.Struct(f"<{len(self._outputs) + bool(self._modes)}d").pack
        self._state = _Reading(brain.used_inputs, greeting)
        self._lists = {name: _Reading(x, greeting) for name, x in brain.crowd.lists.items()}
        self._knobs: dict[Actor, tuple[Any, Any]] = {}

    def decide(self, call: Message) -> bytes:
        actor, state = self.cast.actor(call.get("npc")), call["state"]
        self._state.mend(state)
        for name, reading in self._lists.items():
            for each in state.get(name) or ():
                reading.mend(each)
        if "knobs" in call or "variant" in call:
            self._turn_knobs(actor, call.get("variant"), call.get("knobs"))
        allowed = self._allowed(call["allowed"]) if call.get("allowed") is not None else None
        choice = actor.decide(state, call.get("random"), allowed)
        numbers = [
            actions[choice[name]] if actions else -1 if choice[name] is None else choice[name]
            for name, actions in self._outputs.items()
        ]
        if self._modes:
            numbers.append(self._modes.get(actor.npc.current_mode() or "", 0))
        return self._pack(*numbers)

    def tell(self, call: Message) -> None:
        name = call["call"]
        if name == "correct":
            return  # only the editor listens
        if name == "same_game":
            # An NPC that joins late may ask for the seed. One that has played wants a new game.
            if (asker := self.cast.actors.get(call.get("npc"))) and asker.last[1]:
                raise LinkError("The game called next_game again. It must call end_game first.")
            return
        if name not in _TOLD:
            raise LinkError(f"The game called {shown(str(name))}, where the link has no such call.")
        actor = self.cast.actor(call.get("npc"))
        if name == "reset":
            actor.reset()
        elif name == "set_seed":
            actor.npc.set_seed(int(call["arguments"][0]))
        else:
            try:
                actor.npc.resume(call["arguments"][0])
            except NpcsmithError:
                raise LinkError(
                    "The game resumed a snapshot that is damaged, or whose brain remembers other "
                    f"things than this one. {_EXPORT_AGAIN}"
                ) from None
            # A snapshot holds the export's knobs, so the next decision sets them again.
            self._knobs.pop(actor, None)

    def _allowed(self, given: Any) -> Any:
        def actions(mask: Any) -> set[str]:
            return {x for x in mask if mask[x]} if isinstance(mask, dict) else set(mask)

        if len(self._outputs) == 1:
            return actions(given)
        return {name: actions(mask) for name, mask in given.items() if mask is not None} or None

    def _turn_knobs(self, actor: Actor, variant: Any, knobs: Any) -> None:
        """As the brain's own variant says, and then as far as the game has changed its export's."""
        if self._knobs.get(actor) == (variant, knobs):
            return
        self._knobs[actor] = variant, knobs
        brain, greeting = self.cast.brain, self._greeting
        old_variant = greeting.get("variants", {}).get(variant, {})
        exported = greeting.get("knobs", {}) | old_variant
        values = {name: each.value for name, each in brain.params.items()}
        values |= brain.full_variants.get(variant, old_variant)
        for name, given in (knobs or {}).items():
            value = math.nan if given is None else float(given)
            if not math.isclose(value, exported.get(name, math.nan), rel_tol=1e-12):
                values[name] = value
        for name in brain.params:
            setattr(actor.npc.params, name, self.cast.knobs.get(name, values[name]))


class _Reading:
    """Makes a state, or one of a list, read in the library as it does in the game's language."""

    def __init__(self, inputs: Mapping[str, Input], greeting: Message) -> None:
        self._inputs = inputs
        self._is_text = [(name, each.kind == "text") for name, each in inputs.items()]
        self._is_python = greeting.get("language") == "python"
        optional = set(greeting.get("optional", ()))
        self._optional = [(n, x.vector) for n, x in inputs.items() if n in optional]

    def mend(self, record: dict[str, Any]) -> None:
        for name, vector in self._optional:
            if name not in record and vector not in record:
                record[name] = None
        for name, is_text in self._is_text:
            if (type(record.get(name)) is str) is not is_text and record.get(name) is not None:
                record[name] = self._read(self._inputs[name].kind, record[name])

    def _read(self, kind: str, value: Any) -> Any:
        if kind == "bool":
            return value.strip().lower() in ("true", "yes", "1", "1.0")
        if kind == "number":
            try:
                return float(value)
            except ValueError:
                return None
        if self._is_python or value != value:
            return value
        return str(value).lower().removesuffix(".0")


def correction_in(call: Message, brain: Brain) -> Choice:
    """What `correct` was given, by column. It may hold an action that the brain lacks."""
    given, kinds, found = call.get("action"), brain.output_columns, dict[str, Any]()
    for name, value in (given if isinstance(given, dict) else dict.fromkeys(kinds, given)).items():
        kind, is_number = kinds.get(name), isinstance(value, int | float) and abs(value) <= 1e30
        if kind is PICK and (value is None or is_number):
            found[name] = None if value is None or value < 0 else int(value)
        elif isinstance(kind, Options) and (is_number or isinstance(value, str)):
            found[name] = value if isinstance(value, str) else str(value).lower().removesuffix(".0")
        elif kind and value is not None and is_number:
            found[name] = bool(value) if kind is FLAG else float(value)
        else:
            raise LinkError(
                f"correct was given {shown(str(value))} for {shown(name)}. "
                "Give it what the person did, in the form that decide returns."
            )
    return found


def outcomes_in(call: Message) -> dict[str, float]:
    given = call["outcomes"]
    if not isinstance(given, dict) or len(given) > MAX_OUTCOMES:
        raise LinkError(
            f'end_game takes up to {MAX_OUTCOMES} outcomes by name, as in {{"won": 1}}.'
        )
    for name, value in given.items():
        if not (isinstance(value, int | float) and abs(value) <= 1e30):
            raise LinkError(
                f"The outcome {shown(name)} is {shown(str(value))}. Give end_game a number up to "
                "1e30, or true or false."
            )
    return {name: float(value) for name, value in given.items()}
