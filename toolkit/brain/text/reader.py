"""Typed access to a brain file's values, which collects mistakes instead of stopping at one."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from ...errors import suggest
from ...formula.checking import Scope, mistakes
from ...formula.parser import MAX_NUMBER, FormulaError, parse
from ...formula.tree import Call, Formula, Name, Number, Param, rewrite, same_text, walk
from ..params.model import Params, Setting, extremes, range_text, with_knobs
from .source import Key, Problem, Source

T = TypeVar("T")

_WANTED = {
    str: 'text in "quotes"',
    int: "a whole number",
    bool: "true or false",
    list: "a list in [brackets]",
    dict: "a [section] or a { table }",
}
# TOML gives a line to the last heading above it, so one that is added at the end goes astray.
BELONGS = {
    "clock": "Move it to the top of the file, above the first [heading].",
    "booleans": "Move it to the top of the file, above the first [heading].",
    "episode": "Move it under [log].",
}


class Reader:
    """Each method notes what is wrong and returns a harmless stand-in, so that reading goes on."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.problems: list[Problem] = []
        self.params: Params = {}

    def complain(self, key: Key, message: str) -> None:
        self.problems.append(Problem(key, message))

    def raw(self, key: Key) -> Any:
        value: Any = self.source.data
        for part in key:
            if isinstance(value, list) and isinstance(part, int):
                value = value[part] if part < len(value) else None
            else:
                value = value.get(part) if isinstance(value, dict) else None
        return value

    def get(self, key: Key, kind: type[T]) -> T | None:
        value = self.raw(key)
        if value is None or type(value) is kind:
            return value
        self.complain(key, f"`{_last_name(key)}` must be {_WANTED[kind]}.")
        return None

    def table(self, key: Key, allowed: Collection[str] | None = None) -> dict[str, Any]:
        """A table, empty if it is absent. With `allowed`, any other key in it is a mistake."""
        table = self.get(key, dict) or {}
        for name in table:
            if allowed is not None and name not in allowed:
                advice = BELONGS.get(name) or suggest(name, allowed)
                self.complain((*key, name), f"`{name}` means nothing here. {advice}")
        return table

    def number(self, key: Key) -> float | None:
        value = self.raw(key)
        if value is None:
            return None
        if type(value) in (int, float) and abs(value) <= MAX_NUMBER:
            return float(value)
        self.complain(key, f"`{_last_name(key)}` must be a plain number, within {MAX_NUMBER:g}.")
        return None

    def setting(self, key: Key) -> Setting | None:
        """A number, or the name of a knob."""
        name = self.raw(key)
        if not isinstance(name, str):
            return self.number(key)
        if knob := self.params.get(name) or self.params.get(name.strip().strip("`")):
            return knob
        advice = suggest(name, self.params) if self.params else "Write a number without quotes."
        self.misfit(key, 0, "takes a plain number, or the name of a knob under [params]", advice)
        return None

    def at_least_0(self, key: Key) -> Setting:
        setting = self.setting(key) or 0.0
        if extremes(setting)[0] < 0:
            self.misfit(key, setting, "must be 0 or more")
        return setting

    def misfit(self, key: Key, setting: Setting, rule: str, advice: str = "") -> None:
        """A control's number, or some value in its knob's range, breaks a rule."""
        if isinstance(setting, Param):
            advice = (
                f"`{setting.name}` runs from {range_text(setting)}: narrow that under [params]."
            )
        self.complain(key, f"`{setting_word(key)}` {rule}. {advice}".rstrip())

    def count(self, key: Key) -> int | None:
        value = self.get(key, int)
        if value is not None and value < 0:
            self.complain(key, f"`{_last_name(key)}` must be 0 or more.")
            return None
        return value

    def texts(self, key: Key) -> tuple[str, ...] | None:
        values = self.get(key, list)
        if values is None:
            return None
        if not all(isinstance(value, str) for value in values):
            self.complain(key, f'Put each of `{_last_name(key)}` in "quotes".')
        return tuple(dict.fromkeys(map(str, values)))

    def scores(self, key: Key, scope: Scope) -> dict[str, Formula]:
        """A formula for each action of one column."""
        table = self.raw(key)
        if not isinstance(table, dict):
            self.complain(key, "Name the action column in the heading, as in [scores.action].")
            return {}
        if not table:
            self.complain(key, 'This decision has no action. Add one, as in idle = "0".')
        return {action: self.formula((*key, action), scope) for action in table}

    def condition(self, key: Key, scope: Scope) -> Formula:
        stated = self.raw(key)
        return Number(float(stated)) if isinstance(stated, bool) else self.formula(key, scope)

    def formula(self, key: Key, scope: Scope) -> Formula:
        text = self.raw(key)
        if type(text) in (int, float):
            return Number(self.number(key) or 0.0)
        if not isinstance(text, str):
            dotted = ' A name with a dot needs quotes: "a.b" = ...' * isinstance(text, dict)
            self.complain(key, f'`{_last_name(key)}` must be a formula in "quotes".{dotted}')
            return Number(0.0)
        scope = {**dict.fromkeys(self.params), **scope} if self.params else scope
        try:
            formula = rewrite(parse(text), partial(_texts_compared, scope))
            errors = list(mistakes(formula, scope))
        except FormulaError as error:
            formula, errors = Number(0.0), [error]
        names = {node.span: node.name for node in walk(formula) if isinstance(node, Name)}
        for mistake in errors:
            message, name = str(mistake), names.get(mistake.span)
            if name is not None and name not in scope and name in self.source.switched_off:
                line = self.source.text.count("\n", 0, self.source.switched_off[name][0]) + 1
                message = f"`{name}` is switched off. Remove the # before it on line {line}."
            self.problems.append(Problem(key, message, mistake.span))
        return with_knobs(formula, self.params)


def _texts_compared(scope: Scope, node: Formula) -> Formula:
    """Two texts are equal if they have one of the values that both list."""
    match node:
        case Call("==" | "!=" as sign, (Name(first), Name(second))):
            values = scope.get(first) or ()
            shared = [value for value in values if value in (scope.get(second) or ())]
            if shared and second not in values:
                same = same_text(first, second, shared)
                whole = same if sign == "==" else Call("not", (same,))
                spans = {each: each.span for each in node.args}
                return rewrite(whole, lambda x: replace(x, span=spans.get(x, node.span)))
    return node


def setting_word(key: Key) -> str | int:
    """What a setting is called, without the action or the amount that it is for."""
    return key[2] if key[0] == "controls" else key[1] if key[0] == "weakness" else _last_name(key)


def _last_name(key: Key) -> str:
    return next(part for part in reversed(key) if isinstance(part, str))
