"""Knobs, as a record that the game may change, and a method that sets a variant's values in it."""

from collections.abc import Mapping

from ...formula.tree import Formula, Number, Param, call
from ...program.expressions import Variable, member, option, own
from ...program.statements import Function, Reach, Refuse, Set, first_of
from ...program.types import NUMBER, Field, Options, Record
from ..lowering.formulas import helper
from .model import Params, Variants, range_text

WITHIN = helper(
    "within",
    ("x", "low", "high"),
    "if(x > low, if(x < high, x, high), low)",
    "Keeps a number in its range, whatever the game has set it to.",
)


class Knobs:
    """`kept` is the NPC's own record. `seen` holds each knob's field in the situation."""

    def __init__(self, params: Params) -> None:
        self._params = params
        self._fields = {
            name: Field(name, NUMBER, range_text(each), "knob", Number(each.value))
            for name, each in params.items()
        }
        note = "Knobs that the game may set at any time. Each counts within its range."
        self.record = Record("params", [*self._fields.values()], note)
        note = "the game may set these at any time"
        self.kept = Field("params", self.record, note, public=True, is_lasting=True)
        self.given = Variable("knobs", type=self.record)
        self.seen = {name: Field(name, NUMBER, role="knob") for name in params}

    def readings(self, s: Formula) -> list[Set]:
        def reading(knob: Param) -> Formula:
            given = member(self.given, self._fields[knob.name])
            return WITHIN(given, Number(knob.minimum), Number(knob.maximum))

        return [Set(member(s, self.seen[n]), reading(each)) for n, each in self._params.items()]

    def use_variant(self, variants: Variants) -> tuple[Options, Function]:
        options = Options("variant", {name: name for name in variants}, "variant")
        variant = Variable("variant", type=options)

        def steps(values: Mapping[str, float]) -> list[Set]:
            kept = own(self.kept)
            return [Set(member(kept, self._fields[n]), Number(x)) for n, x in values.items()]

        body = first_of(
            ((call("==", variant, option(options, n)), steps(x)) for n, x in variants.items()),
            [Refuse("There is no variant ", variant)],
        )
        note = "Switch to a variant. Knobs that no variant sets keep their values."
        return options, Function("use variant", [variant], body, None, Reach.GAME, note)
