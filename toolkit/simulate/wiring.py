"""Which of an environment's observations is which input of a brain, and likewise for actions.

A wrong guess would play badly without a word, so whatever is in doubt is refused.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import lru_cache
from typing import Any

import numpy as np
from gymnasium import spaces

from ..brain.model import Brain
from ..errors import OptionError, suggest
from ..games.game import Choice
from ..logs.labels import is_button, is_released
from ..logs.spelling import read_number
from ..logs.wording import counted, listed, shown
from ..program.types import NUMBER
from .cast import needed_inputs

MAX_OBSERVATIONS = 10_000
# What a recording script adds to an observation.
_EXTRAS = {"reward", "done", "terminated", "truncated", "step", "t", "time", "frame"}
_NUMBERED = re.compile(r"(.*?)(\d+)\]?")
# The log's word for all of them, as in action.steer, or a place in a Tuple, as in 0.steer.
_HEAD = re.compile(r"^((actions?|obs|observations?)[._]|\d+\.)+(?=[^\W\d])", re.IGNORECASE)

# The ways to spell one value's name, the plainest first.
Spellings = tuple[str, ...]


def observed(space: Any, seen: Any) -> list[Any]:
    """An observation as plain values, in the order of `_spellings`."""
    if type(seen) is np.ndarray or not isinstance(space, spaces.Dict | spaces.Tuple):
        return list(np.asarray(seen).ravel().tolist())
    return [value for key, part in _parts(space) for value in observed(part, seen[key])]


def _parts(space: Any) -> list[tuple[Any, Any]]:
    inner = space.spaces
    return list(inner.items() if isinstance(inner, Mapping) else enumerate(inner))


def _spellings(space: Any, name: str = "") -> Iterator[Spellings]:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        for key, part in _parts(space):
            yield from _spellings(part, f"{name}.{key}" if name else str(key))
        return
    if space.shape is None and not isinstance(space, spaces.Text):
        raise OptionError(f"A brain cannot read a {type(space).__name__} space. Flatten it first.")
    count = int(np.prod(space.shape or ()))
    if count > MAX_OBSERVATIONS:
        raise OptionError(
            f"An observation holds {count:,} values, and the limit is {MAX_OBSERVATIONS:,}. "
            "Wrap the environment so that it gives the columns of your log."
        )
    for index in range(count):
        axis = [f"{name}.{'xyzw'[index]}"] if name and count <= 4 else []
        yield *[name] * (count == 1), f"{name}.{index}" if name else str(index), *axis


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _has_keys(space: Any) -> bool:
    """Gymnasium sorts the keys of a Dict, so their order says nothing about the log's."""
    parts = space.spaces if isinstance(space, spaces.Tuple) else ()
    return isinstance(space, spaces.Dict) or any(map(_has_keys, parts))


def _by_key(space: Any, names: Sequence[str]) -> list[str | None]:
    """For each value in the space, the name that spells its key, if there is one."""
    slots = list(_spellings(space))
    found: list[str | None] = [None] * len(slots)
    for same in (str, _bare, lambda name: _bare(_HEAD.sub("", name))) * _has_keys(space):
        free = {same(name): name for name in names if name not in found}
        for at, spellings in enumerate(slots):
            if found[at] is None:
                found[at] = next((free.pop(b) for s in spellings if (b := same(s)) in free), None)
    return found


def _placed(space: Any, names: Sequence[str]) -> list[str]:
    """A name for each value: that of its key, or else the next of the rest."""
    keyed = _by_key(space, names)
    rest = (name for name in names if name not in keyed)
    return [next(rest, "") if name is None else name for name in keyed]


def input_names(brain: Brain, space: Any, given: Sequence[str] | None) -> list[str]:
    """A name for each observed value. Every input that the brain reads is among them."""
    slots, needed = list(_spellings(space)), needed_inputs(brain)
    if given is not None:
        names = _placed(space, given) if len({*given}) == len(given) == len(slots) else list(given)
    elif _has_keys(space):
        keyed = _by_key(space, [*(brain.recording.order or ()), *needed])
        names = [name or each[0] for name, each in zip(keyed, slots, strict=True)]
    else:
        names = _in_order(brain, len(slots))
    if len(set(names)) != len(slots) or len(names) != len(slots):
        raise OptionError(
            f"The environment observes {counted(len(slots), 'value')}, and each needs a name of "
            f"its own, but the names are {listed(names, 30)}. Check --observations."
        )
    for name in needed:
        if name not in names:
            raise OptionError(
                f"The brain reads {shown(name)}, which is not observed. {suggest(name, names)} "
                "Rename the input, or name the observations in order with --observations."
            )
    return names


def _in_order(brain: Brain, count: int) -> list[str]:
    """By the numbers in their names, or else by their order in the log."""
    order, needed = brain.recording.order or tuple(brain.inputs), needed_inputs(brain)
    unread = brain.source.switched_off if brain.source else {}
    varying = [name for name in order if name in brain.inputs or name in unread]
    lists = [list(order), varying]
    lists += [[n for n in each if n in needed or n.lower() not in _EXTRAS] for each in lists]
    lists += [[n for n in each if n in needed or n != brain.clock] for each in lists]
    for names in lists:
        if len(names) == count:
            numbers = _numbers(names)
            return sorted(names, key=numbers.__getitem__) if numbers else names
    # Without a 0 among them, the numbers may well start at 1.
    numbers = _numbers([*brain.inputs, *(name for name in unread if _NUMBERED.fullmatch(name))])
    if not needed or (numbers and min(numbers.values()) == 0 and max(numbers.values()) < count):
        placed = {number: name for name, number in numbers.items()}
        return [placed.get(index, f"observation{index}") for index in range(count)]
    raise OptionError(
        f"The environment observes {counted(count, 'value')}, and the brain does not say which is "
        f"which: it knows the order of {listed(order, 30)}. Name them all, in the environment's "
        "order, as in --observations x,y,speed."
    )


def _numbers(names: Sequence[str]) -> dict[str, int]:
    """Each name's number, if they are all alike, as obs0 and obs1 are."""
    found = [each for name in names if (each := _NUMBERED.fullmatch(name))]
    alike = len(found) == len(names) and len({each[1] for each in found}) == 1
    return {each[0]: int(each[2]) for each in found} if alike else {}


def _action_columns(brain: Brain, space: Any, given: Sequence[str] | None = None) -> list[str]:
    """The brain's column for each part of an action."""
    columns, slots = list(brain.output_columns), list(_controls(space))
    analog = [name for name, kind in brain.output_columns.items() if kind is NUMBER]
    if len(columns) != len(slots):
        raise OptionError(
            f"The environment takes {counted(len(slots), 'action')} at each step ({space}), but "
            f"the brain decides {listed(columns)}. Learn with one --action for each."
        )
    if given is not None:
        if sorted(given) != sorted(columns):
            raise OptionError(f"--action-columns must name each of {listed(columns, 30)} once.")
        return _placed(space, given)
    if _has_keys(space):
        if _by_key(space, columns).count(None) <= 1:
            return _placed(space, columns)
    elif numbers := _numbers(columns):
        return sorted(columns, key=numbers.__getitem__)
    elif len(analog) in (0, len(columns)):
        return columns
    elif slots.count(None) == len(analog):
        # A brain lists its choices before its numbers, wherever they stood in the log.
        amounts, choices = iter(analog), (n for n in columns if n not in analog)
        return [next(amounts if each is None else choices) for each in slots]
    parts = listed([each[0] for each in _spellings(space)], 30) if _has_keys(space) else space
    raise OptionError(
        f"The environment takes {parts}, and the brain does not say which of {listed(columns, 30)} "
        "is which. List the brain's columns in the environment's order with --action-columns."
    )


def action_maker(
    brain: Brain, space: Any, given: Sequence[Sequence[str]], order: Sequence[str] | None = None
) -> Callable[[Choice], Any]:
    """What turns a brain's choice into the environment's action.

    `given` names the environment's actions in order, for each action column or once for all.
    """
    columns, slots = _action_columns(brain, space, order), list(_controls(space))
    for column, slot in zip(columns, slots, strict=True):
        if column in brain.analog and slot is not None:
            raise OptionError(
                f"The brain gives any number for {shown(column)}, but the environment takes "
                f"{counted(len(slot), 'action')} there ({space}). Learn that column as a choice."
            )
    if len(given) not in (0, 1, len(columns)):
        raise OptionError(f"Give --actions once, or once for each of {listed(columns)}.")
    named = given if len(given) > 1 else [*given[:1], ()][:1] * len(columns)
    codes = {
        column: _codes(brain.decisions[column], slot, names)
        for column, slot, names in zip(columns, slots, named, strict=True)
        if column in brain.decisions and column not in brain.recording.booleans
    }

    def action(*chosen: Any) -> Any:
        pairs = zip(columns, chosen, strict=True)
        return _assembled(space, (codes[name][x] if name in codes else x for name, x in pairs))

    # An environment may change the action that it is given, so it gets a copy or a new one.
    is_flat = not isinstance(space, spaces.Dict | spaces.Tuple)
    made = lru_cache(maxsize=256 * is_flat)(action)
    return lambda choice: copy(made(*map(choice.__getitem__, columns)))


def _controls(space: Any) -> Iterator[range | None]:
    """The values that each part of an action may take, or None for any number."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        for _, part in _parts(space):
            yield from _controls(part)
    elif isinstance(space, spaces.Discrete):
        yield range(space.start, space.start + space.n)
    elif isinstance(space, spaces.MultiDiscrete):
        yield from map(range, space.start.ravel(), (space.start + space.nvec).ravel())
    elif isinstance(space, spaces.MultiBinary | spaces.Box):
        yield from [None if isinstance(space, spaces.Box) else range(2)] * int(np.prod(space.shape))
    else:
        raise OptionError(f"A brain cannot act in a {type(space).__name__} space.")


def _assembled(space: Any, values: Iterator[Any]) -> Any:
    if isinstance(space, spaces.Dict):
        return {key: _assembled(part, values) for key, part in _parts(space)}
    if isinstance(space, spaces.Tuple):
        return tuple(_assembled(part, values) for _, part in _parts(space))
    if isinstance(space, spaces.Discrete):
        return int(next(values))
    flat = [next(values) for _ in range(int(np.prod(space.shape)))]
    found = np.reshape(flat, space.shape)
    found = found if np.issubdtype(space.dtype, np.floating) else np.rint(found)
    found = found.clip(space.low, space.high) if isinstance(space, spaces.Box) else found
    return np.asarray(found, space.dtype)


def _codes(actions: Sequence[str], slot: range | None, names: Sequence[str]) -> dict[str, float]:
    if names and (slot is None or len(names) != len(slot)):
        takes = "any number" if slot is None else counted(len(slot), "action")
        raise OptionError(f"The environment takes {takes}, not {listed(names)}. Check --actions.")
    known = dict(zip(map(str.casefold, names), slot or (), strict=False))
    codes: dict[str, float] = {}
    for action in actions:
        number = float(not is_released(action)) if is_button(actions) else read_number(action)
        code = known.get(action.casefold(), number)
        if code is None or (slot is not None and code not in slot):
            takes = "numbers" if slot is None else f"the numbers {slot[0]} to {slot[-1]}"
            fix = "Name them in that order, as in --actions left,stay,right."
            fix = suggest(action, names) if names else fix if slot else "Log the numbers."
            raise OptionError(f"The environment's actions are {takes}, not {shown(action)}. {fix}")
        codes[action] = code
    return codes
