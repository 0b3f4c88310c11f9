"""How the library reads a state: as the Python export does, with an error that names the input."""

from collections.abc import Callable, Mapping, Sequence
from math import nan
from typing import Any

from ..errors import NpcsmithError
from ..formula.parser import MAX_NUMBER
from ..logs.spelling import BOOLEANS, GAPS
from .types import Field, axis_of

InputReader = Callable[[Mapping[str, Any]], Any]


def _given(state: Mapping[str, Any], name: str, maybe: bool) -> Any:
    if name not in state and not maybe:
        raise NpcsmithError(f"The state has no `{name}`. Pass it, as None or null for a gap.")
    return state.get(name)


def _number(state: Mapping[str, Any], name: str, maybe: bool, kind: str) -> float:
    value = _given(state, name, maybe)
    try:
        return float(value)
    except (TypeError, ValueError):
        word = str(value).strip().lower()
        if word in GAPS or (kind == "bool" and word in BOOLEANS):
            return BOOLEANS.get(word, nan)
        raise NpcsmithError(f"`{name}` is {value!r}. Pass a {kind}.") from None


def _finite(name: str, maybe: bool, low: float, high: float, missing: float = 0.0) -> InputReader:
    def read(state: Mapping[str, Any]) -> float:
        if type(value := state.get(name)) is not float:
            value = _number(state, name, maybe, "number")
        if abs(value) <= MAX_NUMBER:
            return value
        return high if value > 0 else low if value < 0 else missing

    return read


def _flag(name: str, maybe: bool) -> InputReader:
    def read(state: Mapping[str, Any]) -> bool:
        value = state.get(name)
        if type(value) is float:
            return abs(value) > 0
        return value if type(value) is bool else abs(_number(state, name, maybe, "bool")) > 0

    return read


def _word(name: str, maybe: bool) -> InputReader:
    def read(state: Mapping[str, Any]) -> str:
        if isinstance(value := state.get(name), str):
            return value
        value = _given(state, name, maybe)
        return "" if value is None or value != value else str(value)

    return read


def _text(name: str, maybe: bool) -> InputReader:
    read = _word(name, maybe)
    return lambda state: read(state).strip()


def or_from_vector(read: InputReader, each: Field) -> InputReader:
    at = axis_of(each.name)

    def part(state: Mapping[str, Any]) -> Any:
        if each.name in state or each.vector not in state:
            return read(state)
        if (vector := state[each.vector]) is None or not hasattr(vector, "__getitem__"):
            return read({each.name: getattr(vector, each.name[-1], None)})
        return read({each.name: vector[each.name[-1] if isinstance(vector, Mapping) else at]})

    return part


def _items(name: str, maybe: bool) -> InputReader:
    def read(state: Mapping[str, Any]) -> Sequence[Mapping[str, Any]]:
        items = _given(state, name, maybe) or ()
        if not isinstance(items, list | tuple) or not all(hasattr(x, "keys") for x in items):
            raise NpcsmithError(
                f"`{name}` is {items!r}. Pass a list with a dict for each candidate."
            )
        return items

    return read


READERS: dict[str, Callable[..., InputReader]] = {
    "finite": _finite,
    "flag": _flag,
    "items": _items,
    "text": _text,
    "word": _word,
}
