"""One character in the library. It runs the very program that the exports print."""

import operator
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ..errors import OptionError, suggest
from ..program.program import Saving
from ..program.runner import Runner
from ..program.types import ByOutput
from .lowering.snapshots import carried
from .params.model import no_such

Allowed = Collection[str] | Mapping[str, Collection[str]]


class NpcParams:
    """An attribute for each knob. A value outside its range counts as the nearer end."""

    def __init__(self, values: dict[str, float]) -> None:
        object.__setattr__(self, "__dict__", values)

    def __getattr__(self, name: str) -> float:
        raise AttributeError(no_such("knob", name, vars(self)))

    def __setattr__(self, name: str, value: float) -> None:
        if name not in vars(self):
            raise AttributeError(no_such("knob", name, vars(self)))
        vars(self)[name] = float(value)


class Npc:
    """One character, with whatever it remembers. It acts as the exported code does."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._slots = runner.new_npc()
        self._takes = {each.name: each.type for each in runner.program.decide.parameters}

    def decide(
        self,
        state: Mapping[str, Any],
        random: float | None = None,
        *,
        allowed: Allowed | None = None,
    ) -> Any:
        """The action or the number for this state; with several columns, one for each, by name.

        `random`, from 0 to 1, settles all that is left to chance; without it the NPC draws its own.
        With `mask = true`, `allowed` names the actions that the game allows now; with several
        decisions, those of each, by name. A table takes neither.
        """
        if random is not None or allowed is not None:
            self._check(random, allowed)
        return self._call("decide", state, -1.0 if random is None else random, allowed)

    def set_seed(self, seed: int) -> None:
        """Start another series of random numbers, if the brain leaves anything to chance."""
        if "random" in self._takes:
            self._call("set seed", float(operator.index(seed)))

    def reset(self) -> None:
        """Start a new episode. What was taught in the game is kept."""
        self._call("reset")

    def snapshot(self) -> list[float]:
        """All that it remembers, its knobs included, as numbers that every export can resume."""
        return [float(each) for each in self._call("snapshot")]

    def resume(self, snapshot: Sequence[float]) -> None:
        """Go on from a snapshot. One that is damaged or another brain's changes nothing."""
        if not isinstance(snapshot, list | tuple) or {*map(type, snapshot)} - {int, float}:
            raise OptionError("A snapshot is a list of numbers. Pass what `snapshot` returned.")
        self._call("resume", [float(each) for each in snapshot])

    def _inherit(self, old: "Npc") -> None:
        """Go on from the mode, timers and memory of an NPC whose brain has since been edited."""
        programs = old._runner.program, self._runner.program
        self.resume(carried(programs[0], old.snapshot(), programs[1], self.snapshot()))

    @property
    def params(self) -> "NpcParams":
        """This NPC's own knobs, as in `npc.params.nerve = 0.2`. A reset leaves them as they are."""
        return NpcParams(self._fields.get("params", {}))

    def use_variant(self, variant: str) -> None:
        """Switch to a variant. Knobs that no variant sets keep their values."""
        known = next((x.words for x in self._runner.program.options if x.role == "variant"), {})
        if variant not in known:
            raise OptionError(no_such("variant", variant, known))
        self._call("use variant", variant)

    def current_mode(self) -> str | None:
        """The mode of the last decision, or None for a brain without modes."""
        mode: str | None = self._call("current mode") if "mode" in self._runner.named else None
        return mode

    def _call(self, method: str, *args: Any) -> Any:
        return self._runner.method(method)(self._slots, *args)

    @property
    def _saving(self) -> Saving:
        assert self._runner.program.saving is not None
        return self._runner.program.saving

    @property
    def _fields(self) -> dict[str, Any]:
        return self._runner.view(self._slots)

    def _check(self, random: float | None, allowed: Any) -> None:
        if "random" in self._takes and random is not None and not random <= 1:
            raise OptionError(f"`random` is {random}. Pass a random number from 0 to 1, or none.")
        if allowed is None:
            return
        decisions, masks = self._runner.program.outputs, self._takes.get("allowed")
        by_name = allowed if self._runner.program.actions else dict.fromkeys(decisions, allowed)
        if not isinstance(by_name, Mapping) or any(isinstance(a, str) for a in by_name.values()):
            raise OptionError(
                "`allowed` is a set of actions, or with several decisions a dict of such sets."
            )
        masked = [each.name for each in masks.fields] if isinstance(masks, ByOutput) else decisions
        for name in by_name:
            if name not in decisions:
                raise OptionError(f"`{name}` is not a decision. {suggest(name, decisions)}")
            if masks is None or name not in masked:
                raise OptionError(f"`allowed` needs mask = true under [controls.{name}].")
