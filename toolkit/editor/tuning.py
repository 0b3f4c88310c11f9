"""Controls, knobs and variants as fields to fill in."""

from collections.abc import Iterator

from ..brain.scores.choice import ScoredChoice
from ..brain.text.source import Key
from ..rewrite.entries import entry
from . import blocks
from .curves import step_within
from .figures import Json
from .formulas import Easel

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
_SELECTIONS = {"The highest score": None, "At random, by score": "weighted"}


def controls(easel: Easel, name: str) -> Iterator[Json]:
    source, key, output = easel.source, ("controls", name), easel.brain.outputs[name]

    unit = "decisions" if easel.brain.clock is None else f"units of {easel.brain.clock}"

    def settings(hints: dict[str, str]) -> list[Json]:
        words = (word for word in hints if not isinstance(entry(source, (*key, word)), dict))
        return [
            blocks.setting(source, (*key, word), word.title(), hints[word].format(unit))
            for word in words
        ]

    if not isinstance(output, ScoredChoice):
        when = blocks.test(source, (*key, "when"), "Change only when", "always")
        angle = blocks.choice((*key, "angle"), "Angle", entry(source, (*key, "angle")), _ANGLES)
        yield blocks.fields("Steadier", *settings(_OF_AMOUNTS), when, angle)
        return
    select = "weighted" if output.controls.temperature else None
    chance = {"temperature": "The higher, the less the scores count."} if select else {}
    yield blocks.fields("Steadier", *settings(_STEADY))
    yield blocks.fields(
        "More human",
        *settings(_HUMAN),
        blocks.choice((*key, "select"), "Select", select, _SELECTIONS),
        *settings(chance),
    )
    is_hold_shared = not isinstance(entry(source, (*key, "hold")) or {}, dict)
    rows = (
        blocks.row(
            action,
            [
                blocks.test(source, (*key, "when", action), f"Allow {action} when", "always"),
                blocks.test(source, (*key, "urgent", action), f"{action} breaks in when", "never"),
                "as above"
                if is_hold_shared
                else blocks.setting(source, (*key, "hold", action), f"Hold of {action}"),
                blocks.setting(source, (*key, "cooldown", action), f"Cooldown of {action}"),
            ],
        )
        for action in output.actions
    )
    yield blocks.grid(
        "For each action", ["", "Allowed when", "Breaks in when", "Hold", "Cooldown"], rows
    )
    actions = {"The first action": None, **blocks.named(output.actions)}
    yield blocks.fields(
        "Ruling out",
        blocks.choice(
            (*key, "fallback"),
            "Fallback",
            entry(source, (*key, "fallback")),
            actions,
            "If no action is allowed.",
        ),
        blocks.flag(source, (*key, "mask"), "Mask", "Let the game say which actions are allowed."),
    )


def weakness(easel: Easel) -> Iterator[Json]:
    brain, source = easel.brain, easel.source
    unit = "decisions" if brain.clock is None else f"units of {brain.clock}"
    hints: dict[Key, str] = {("reaction",): f"How many {unit} late it acts."}
    if brain.outputs.keys() - brain.analog.keys():
        hints["slips",] = "The share of the time that it acts at random, from 0 to 1."
    is_shared = not isinstance(entry(source, ("weakness", "wobble")) or {}, dict)
    for key in [("wobble",)] if is_shared else [("wobble", name) for name in brain.analog]:
        hints[key] = "The most that it is off by."
    settings = (
        blocks.setting(source, ("weakness", *key), " of ".join(map(str, key)).capitalize(), hint)
        for key, hint in hints.items()
    )
    yield blocks.fields("", *settings)


def knobs(easel: Easel) -> Iterator[Json]:
    brain, source = easel.brain, easel.source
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
        numbers = (
            blocks.number(source, (*key[:2], x), f"{x} of {name}") for x in ("value", "min", "max")
        )
        cells = [slider | {"low": knob.minimum, "high": knob.maximum}, *numbers]
        rows.append(blocks.row(name, cells, key=key[:2]))
    yield blocks.grid("Knobs", ["", "", "Value", "From", "To"], rows)
    if brain.variants:
        variants = (
            blocks.row(
                variant,
                [
                    *(
                        blocks.number(source, ("variants", variant, x), f"{x} in {variant}")
                        for x in brain.params
                    ),
                    blocks.button("Preview", "variant", ("variants", variant)) | {"kind": "trial"},
                ],
                key=("variants", variant),
            )
            for variant in brain.variants
        )
        yield blocks.grid("Variants", ["", *brain.params, ""], variants)
    yield blocks.adding("variant", ("variants",), {n: x.value for n, x in brain.params.items()})
