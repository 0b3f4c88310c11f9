"""The [controls] sections of a brain file."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from ...errors import suggest
from ...formula.checking import Scope
from ...formula.printing import formula_text
from ..params.model import Setting, extremes
from ..text.reader import Reader, setting_word
from ..text.source import Key, Problem
from ..text.toml import key_text, number_entries, setting_text, string_text
from .model import Controls

KEYS = (
    *("when", "mask", "margin", "hold", "cooldown", "urgent"),
    *("select", "temperature", "fallback", "delay", "slips"),
)
MAX_STEPS = 1_000_000_000
_SELECTIONS = ("highest", "weighted")


def read_controls(
    reader: Reader,
    decisions: Mapping[str, Collection[str]],
    scope: Scope,
    others: Collection[str] = (),
) -> dict[str, Controls]:
    """The controls of each decision that has any. `others` are outputs that read their own."""
    found = {}
    for name in (each for each in reader.table(("controls",)) if each not in others):
        key = ("controls", name)
        if name in decisions and isinstance(reader.raw(key), dict):
            found[name] = _controls(reader, key, decisions[name], scope)
        elif name in (*KEYS, "smoothing", "rate", *decisions):
            heading = f"[controls.{key_text(next(iter([*decisions, *others]), 'action'))}]"
            reader.complain(key, f"Name the action column in the heading, as in {heading}.")
        else:
            advice = suggest(name, [*decisions, *others])
            reader.complain(key, f"There are no scores for `{name}`. {advice}")
    return {name: found[name] for name in decisions if found.get(name, Controls()) != Controls()}


def _controls(reader: Reader, key: Key, actions: Collection[str], scope: Scope) -> Controls:
    reader.table(key, KEYS)
    fallback = reader.get((*key, "fallback"), str)
    if fallback is not None:
        _is_action(reader, (*key, "fallback"), fallback, actions)
    if isinstance(reader.raw((*key, "hold")), dict):
        hold = {a: read_time(reader, at) for a, at in _per_action(reader, (*key, "hold"), actions)}
    else:
        hold = dict.fromkeys(actions, read_time(reader, (*key, "hold")))
    cooldown = {
        a: read_time(reader, at) for a, at in _per_action(reader, (*key, "cooldown"), actions)
    }
    when, urgent = (
        {a: reader.condition(at, scope) for a, at in _per_action(reader, (*key, word), actions)}
        for word in ("when", "urgent")
    )
    shortest = 0 if reader.raw(("clock",)) else 1
    return Controls(
        when=when,
        mask=reader.get((*key, "mask"), bool) or False,
        margin=reader.at_least_0((*key, "margin")),
        hold={action: steps for action, steps in hold.items() if extremes(steps)[1] > shortest},
        cooldown={action: steps for action, steps in cooldown.items() if steps},
        urgent=urgent,
        temperature=_temperature(reader, key),
        fallback=fallback,
        delay=read_time(reader, (*key, "delay")),
        slips=read_slips(reader, (*key, "slips")),
    )


def _per_action(reader: Reader, key: Key, actions: Collection[str]) -> Iterator[tuple[str, Key]]:
    table = reader.raw(key)
    if table is not None and not isinstance(table, dict):
        example = f"{key[-1]}.{key_text(next(iter(actions), 'punch'))} = ..."
        reader.complain(key, f"Name the action that `{key[-1]}` is for, as in {example}")
        return
    for action in table or ():
        if _is_action(reader, (*key, action), action, actions):
            yield action, (*key, action)


def _is_action(reader: Reader, key: Key, name: str, actions: Collection[str]) -> bool:
    if name not in actions:
        reader.complain(key, f"`{name}` is not an action of `{key[1]}`. {suggest(name, actions)}")
    return name in actions


def read_time(reader: Reader, key: Key) -> Setting:
    if isinstance(reader.raw(key), str) and reader.params:
        knob = reader.at_least_0(key)
        if extremes(knob)[1] > MAX_STEPS:
            reader.misfit(key, knob, f"is at most {MAX_STEPS:,}")
        return knob
    steps, kinds = reader.raw(key), (int, float) if reader.raw(("clock",)) else (int,)
    if steps is None or (type(steps) in kinds and 0 <= steps <= MAX_STEPS):
        return steps or 0
    word = setting_word(key)
    advice = f"`{word}` is a time. Give a number, 0 to {MAX_STEPS:,}."
    if float not in kinds:
        advice = (
            f"`{word}` counts decisions, not seconds. Give a whole number, 0 to {MAX_STEPS:,}, "
            'or name an input as the brain\'s clock: write clock = "time" at the top of the file.'
        )
    reader.complain(key, advice)
    return 0


def read_slips(reader: Reader, key: Key) -> Setting:
    slips = reader.setting(key) or 0.0
    if not 0 <= extremes(slips)[0] <= extremes(slips)[1] <= 1:
        reader.misfit(key, slips, "is a share from 0 to 1", "For one decision in 20, write 0.05.")
    return slips


def _temperature(reader: Reader, key: Key) -> Setting:
    select = reader.get((*key, "select"), str)
    temperature = reader.setting((*key, "temperature"))
    if select is not None and select not in _SELECTIONS:
        advice = suggest(select, _SELECTIONS)
        reader.complain((*key, "select"), f"`{select}` is not a way to select. {advice}")
    elif temperature is not None and extremes(temperature)[0] <= 0:
        advice = 'For the top score every time, write select = "highest".'
        reader.misfit((*key, "temperature"), temperature, "must be above 0", advice)
    elif temperature is not None and reader.raw((*key, "select")) is None:
        advice = 'Add select = "weighted", or remove it.'
        reader.complain((*key, "temperature"), f"`temperature` does nothing alone. {advice}")
    return (temperature or 1.0) if select == "weighted" else 0.0


def idle_controls(decision: str, controls: Controls, is_fixed: bool) -> Iterator[Problem]:
    """Warnings about controls without effect. `is_fixed` says that each mode has one action."""
    live = controls.without_idle()
    if live.urgent != controls.urgent:
        yield Problem(
            ("controls", decision, "urgent"),
            "`urgent` does nothing here: it breaks into a hold, a margin, a delay or a random "
            "choice, and there is none. To force an action, raise its score.",
        )
    if live.fallback != controls.fallback:
        yield Problem(
            ("controls", decision, "fallback"),
            "`fallback` is never used: no `when`, `mask` or `cooldown` rules an action out.",
        )
    advice = {"delay": "Write a `reaction` under [weakness].", "slips": "Move it under [weakness]."}
    for word in (each for each in advice if is_fixed and getattr(controls, each)):
        yield Problem(
            ("controls", decision, word),
            f"`{word}` does nothing here: each mode has only one action. {advice[word]}",
        )


def control_lines(controls: Controls, actions: Collection[str]) -> list[str]:
    """The lines under one decision's heading."""
    lines = []
    if controls.temperature:
        lines += ['select = "weighted"', f"temperature = {setting_text(controls.temperature)}"]
    numbers = {"margin": controls.margin, "delay": controls.delay, "slips": controls.slips}
    lines += number_entries({word: each for word, each in numbers.items() if each})
    holds = {controls.hold.get(action, 0) for action in actions}
    if controls.hold and len(holds) == 1:
        lines.append(f"hold = {setting_text(holds.pop())}")
        controls = replace(controls, hold={})
    for word, steps in (("hold", controls.hold), ("cooldown", controls.cooldown)):
        lines += [f"{word}.{entry}" for entry in number_entries(steps)]
    for word, conditions in (("when", controls.when), ("urgent", controls.urgent)):
        for action, condition in conditions.items():
            lines.append(f"{word}.{key_text(action)} = {string_text(formula_text(condition))}")
    if controls.mask:
        lines.append("mask = true")
    if controls.fallback is not None:
        lines.append(f"fallback = {string_text(controls.fallback)}")
    return lines
