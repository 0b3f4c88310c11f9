"""The [modes] sections of a brain file."""

from collections.abc import Collection, Sequence

from ...errors import suggest
from ...formula.checking import Scope
from ...formula.printing import formula_text
from ...formula.tree import Formula, Number
from ..amounts.file import read_amounts
from ..params.model import Setting, extremes
from ..text.reader import Reader
from ..text.source import Key
from ..text.toml import WIDTH, formula_entry, key_text, setting_text, string_text
from .model import Mode, Modes, Transition, go_key, only_action

MAX_MODES = 256
_OWN_KEYS = ("scores", "amounts", "go")
_FOR_ALL_MODES = {
    "picks": "[picks.COLUMN]",
    "controls": "[controls.COLUMN]",
    "features": "[features]",
    "memory": "[memory]",
    "params": "[params]",
}
_EXAMPLE = 'go = [{ to = "flee", when = "hp < 30" }]'
_ABOUT = """
# The NPC is in one mode at a time, and starts in the first. At each step it takes the first
# line of `go` that holds, and then acts. `after` is how long it must have been in the mode."""


def actions_in_modes(reader: Reader) -> list[tuple[str, str]]:
    """Each column and action that a mode names, before anything is checked."""
    found = []
    for mode in reader.table(("modes",)).values():
        for column, stated in mode.items() if isinstance(mode, dict) else ():
            if column not in _OWN_KEYS and isinstance(stated, str):
                found.append((column, stated))
            elif column == "scores" and isinstance(stated, dict):
                found += [
                    (c, a) for c, each in stated.items() if isinstance(each, dict) for a in each
                ]
    return found


def read_modes(
    reader: Reader, scope: Scope, needed: Collection[str], numbers: Collection[str]
) -> dict[str, Mode]:
    """`needed` are the choices, and `numbers` the amounts, that have nothing outside the modes."""
    names = reader.table(("modes",))
    if len(names) > MAX_MODES:
        reader.complain(("modes",), f"A brain has at most {MAX_MODES} modes. Join some.")
        return {}
    modes = {}
    for name, entry in names.items():
        key = ("modes", name)
        if not isinstance(entry, dict):
            reader.complain(key, "Name the mode in the heading, as in [modes.patrol].")
            continue
        scores = _scores(reader, key, scope)
        for column in (each for each in needed if each not in scores):
            reader.complain(
                key,
                f'This mode does not say what `{column}` is. Add {key_text(column)} = "ACTION", or '
                f"scores.{key_text(column)}, or [scores.{key_text(column)}] for all such modes.",
            )
        amounts = read_amounts(reader, (*key, "amounts"), scope)
        for column in (each for each in numbers if each not in amounts):
            reader.complain(
                key,
                f"This mode does not say what `{column}` is. Add amounts.{key_text(column)} = 0, "
                "or a line under [amounts] for all such modes.",
            )
        modes[name] = Mode(scores, _go(reader, go_key(name), scope), amounts)
    return modes


def read_transitions(reader: Reader, scope: Scope) -> tuple[Transition, ...]:
    """The ways out of every mode."""
    if reader.table(("transitions",), ("go",)) and not reader.raw(("modes",)):
        reader.complain(("transitions",), "There are no modes to go between. Add [modes.NAME].")
        return ()
    return _go(reader, go_key(None), scope)


def _go(reader: Reader, key: Key, scope: Scope) -> tuple[Transition, ...]:
    modes, count = reader.table(("modes",)), len(reader.get(key, list) or ())
    return tuple(_transition(reader, (*key, index), modes, scope) for index in range(count))


def _scores(reader: Reader, key: Key, scope: Scope) -> dict[str, dict[str, Formula]]:
    found = {c: reader.scores((*key, "scores", c), scope) for c in reader.table((*key, "scores"))}
    for column, action in reader.table(key).items():
        if column in found:
            reader.complain((*key, column), f"`{column}` has scores in this mode too. Keep one.")
        elif column not in _OWN_KEYS and not isinstance(action, str):
            forms = 'COLUMN = "action", scores.COLUMN = { ... }, amounts.COLUMN = 0'
            advice = f"Write {forms}, or {_EXAMPLE}."
            if column in _FOR_ALL_MODES:
                advice = f"It serves all modes alike: move it under {_FOR_ALL_MODES[column]}."
            reader.complain((*key, column), f"`{column}` means nothing here. {advice}")
        elif column not in _OWN_KEYS:
            found[column] = {action: Number(0.0)}
    return found


def _transition(reader: Reader, key: Key, modes: Collection[str], scope: Scope) -> Transition:
    if not isinstance(reader.raw(key), dict):
        reader.complain(key, f"Write each transition in braces, as in {_EXAMPLE}.")
        return Transition("")
    entry = reader.table(key, ("to", "when", "after"))
    to, wait = reader.get((*key, "to"), str), _wait(reader, (*key, "after"))
    if "to" not in entry:
        reader.complain(key, "This transition has no `to`. Name the mode that it leads to.")
    elif to is not None and to not in modes:
        reader.complain((*key, "to"), f"There is no mode `{to}`. {suggest(to, modes)}")
    when = reader.condition((*key, "when"), scope) if "when" in entry else None
    return Transition(to or "", when, *wait)


def _wait(reader: Reader, key: Key) -> list[Setting]:
    if not isinstance(stated := reader.raw(key), list):
        return [reader.at_least_0(key)]
    ends = [reader.at_least_0((*key, at)) for at in range(len(stated))]
    if len(ends) != 2 or extremes(ends[0])[0] > extremes(ends[1])[1]:
        reader.complain(key, "Give the shortest wait and then the longest, as in after = [2, 5].")
        return []
    return ends[:1] if ends[0] == ends[1] else ends


def transition_text(each: Transition) -> str:
    parts = [f"to = {string_text(each.to)}"]
    wait = ", ".join(map(setting_text, each.wait))
    parts += [f"after = {wait if each.latest is None else f'[{wait}]'}"] * bool(wait)
    parts += [] if each.when is None else [f"when = {string_text(formula_text(each.when))}"]
    return f"{{ {', '.join(parts)} }}"


def mode_lines(modes: Modes, from_any: Sequence[Transition]) -> list[str]:
    lines = []
    if from_any:
        lines += ["", "[transitions]  # out of any mode, and tried first", *_go_lines(from_any)]
    for name, mode in modes.items():
        lines += ["", f"[modes.{key_text(name)}]"]
        for column, scores in mode.scores.items():
            if (only := only_action(scores)) is not None and column not in _OWN_KEYS:
                lines.append(f"{key_text(column)} = {string_text(only)}")
            else:
                lines += [f"scores.{key_text(column)}.{formula_entry(*x)}" for x in scores.items()]
        lines += [f"amounts.{formula_entry(*each)}" for each in mode.amounts.items()]
        lines += _go_lines(mode.go)
    return [*_ABOUT.split("\n"), *lines[1:]] if modes else []


def _go_lines(ways: Sequence[Transition]) -> list[str]:
    go = [transition_text(each) for each in ways]
    if len(go) == 1 and len(go[0]) < WIDTH - 7:
        return [f"go = [{go[0]}]"]
    return ["go = [", *(f"  {each}," for each in go), "]"] if go else []
