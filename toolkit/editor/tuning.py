"""Controls, knobs and variants as fields to fill in."""

from collections.abc import Iterator

from ..brain.scores.choice import ScoredChoice
from . import blocks
from .curves import step_within
from .figures import Json
from .formulas import BrainView

_OF_AMOUNTS = {
    "smoothing": "How many {} it takes to go 63% of the way to a new value.",
    "rate": "The most that it may change in one unit of time.",
}
_STEADY = {
    "margin": "The lead that a new action needs over the present one.",
    "hold": "How many {} every action lasts, at least.",
}
_HUMAN = {
    "delay": "How many {} it takes to react.",
    "slips": "The share of decisions that go wrong, from 0 to 1.",
}
_ANGLES = {
    "If it is a bearing": None,
    "In degrees": "degrees",
    "In radians": "radians",
    "No": False,
}
_OF_KNOBS = "value", "min", "max"
_SELECTIONS = {"The highest score": None, "At random, by score": "weighted"}


def controls(view: BrainView, name: str) -> Iterator[Json]:
    at, output = view.at("controls", name).at, view.brain.outputs[name]

    def settings(hints: dict[str, str]) -> list[Json]:
        words = (word for word in hints if not isinstance(at(word).value, dict))
        return [at(word).setting(word.title(), hints[word].format(_unit(view))) for word in words]

    if not isinstance(output, ScoredChoice):
        more = at("when").test("Change only when", "always"), at("angle").choice("Angle", _ANGLES)
        yield blocks.fields("Steadier", *settings(_OF_AMOUNTS), *more)
        return
    is_weighted = bool(output.controls.temperature)
    select = at("select").choice("Select", _SELECTIONS, value="weighted" if is_weighted else None)
    chance = {"temperature": "The higher, the less the scores count."} if is_weighted else {}
    yield blocks.fields("Steadier", *settings(_STEADY))
    yield blocks.fields("More human", *settings(_HUMAN), select, *settings(chance))
    is_hold_shared, rows = not isinstance(at("hold").value or {}, dict), []
    for action in output.actions:
        cells: list[Json | str] = [
            at("when", action).test(f"Allow {action} when", "always"),
            at("urgent", action).test(f"{action} breaks in when", "never"),
            "as above" if is_hold_shared else at("hold", action).setting(f"Hold of {action}"),
            at("cooldown", action).setting(f"Cooldown of {action}"),
        ]
        rows.append(blocks.row(action, cells))
    columns = "", "Allowed when", "Breaks in when", "Hold", "Cooldown"
    yield blocks.grid("For each action", columns, rows)
    actions = {"The first action": None, **blocks.named(output.actions)}
    yield blocks.fields(
        "Ruling out",
        at("fallback").choice("Fallback", actions, "If no action is allowed."),
        at("mask").flag("Mask", "Let the game say which actions are allowed."),
    )


def weakness(view: BrainView) -> Iterator[Json]:
    brain, at = view.brain, view.at("weakness").at
    found = [at("reaction").setting("Reaction", f"How many {_unit(view)} late it acts.")]
    if brain.outputs.keys() - brain.analog.keys():
        hint = "The share of the time that it acts at random, from 0 to 1."
        found.append(at("slips").setting("Slips", hint))
    wobbles = {f"Wobble of {name}": at("wobble", name) for name in brain.analog}
    wobbles = wobbles if isinstance(at("wobble").value or {}, dict) else {"Wobble": at("wobble")}
    found += [each.setting(label, "The most that it is off by.") for label, each in wobbles.items()]
    yield blocks.fields("", *found)


def _unit(view: BrainView) -> str:
    return "decisions" if view.brain.clock is None else f"units of {view.brain.clock}"


def knobs(view: BrainView) -> Iterator[Json]:
    brain = view.brain
    if not brain.params:
        yield {
            "type": "empty",
            "title": "No knobs yet",
            "words": "Click any number in a formula or a control, and choose Make a knob. "
            "A variant, such as easy or hard, then sets several at once.",
        }
        return
    rows = []
    for name, knob in brain.params.items():
        key, step = ("params", name, "value"), step_within(knob.maximum - knob.minimum)
        slider = {"kind": "slider", "key": key, "label": name, "value": knob.value, "step": step}
        numbers = (view.at("params", name, x).number(f"{x} of {name}") for x in _OF_KNOBS)
        cells = [slider | {"low": knob.minimum, "high": knob.maximum}, *numbers]
        rows.append(blocks.row(name, cells, key=key[:2]))
    yield blocks.grid("Knobs", ["", "", "Value", "From", "To"], rows)
    rows = []
    for name in brain.variants:
        variant = view.at("variants", name)
        values = [variant.at(knob).number(f"{knob} in {name}") for knob in brain.params]
        preview = blocks.button("Preview", "variant", variant.key) | {"kind": "trial"}
        rows.append(blocks.row(name, [*values, preview], key=variant.key))
    if rows:
        yield blocks.grid("Variants", ["", *brain.params, ""], rows)
    yield blocks.adding("variant", ("variants",), {n: x.value for n, x in brain.params.items()})
