"""Reading the sections that every kind of brain file has."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import TypedDict

from ..errors import suggest
from ..formula.checking import Scope, own_past
from ..formula.lists import list_calls
from ..formula.tree import Formula, reads
from ..logs.labels import is_switch
from ..logs.log import AXES, HUGE, Kind
from .inputs import Input
from .model import Brain
from .params.file import read_params, read_variants
from .params.model import Params, Variants
from .recording import Recording
from .text.reader import Reader
from .text.source import Key
from .text.toml import string_text

SHARED_KEYS = (
    "format",
    "name",
    "clock",
    "booleans",
    "log",
    "inputs",
    "params",
    "variants",
    "features",
)
MAX_FEATURE_DEPTH = 100

_LOG_KEYS = (
    *("episode", "reward", "lag", "lag_rows", "step", "columns", "encoding", "was", "order", "per"),
    *("skip_waits", "ignore"),
)
_KINDS: dict[str, Kind] = {"number": "number", "bool": "bool", "text": "text"}


class SharedParts(TypedDict):
    """The arguments that every kind of brain takes."""

    name: str
    inputs: Mapping[str, Input]
    params: Params
    variants: Variants
    features: Mapping[str, Formula]
    recording: Recording


def scope_of(inputs: Mapping[str, Input], *others: Mapping[str, object]) -> Scope:
    scope = {name: each.values if each.kind == "text" else None for name, each in inputs.items()}
    return {**{name: None for names in others for name in names}, **scope}


def read_shared(
    reader: Reader,
    decisions: Mapping[str, Iterable[str] | None],
    remembered: Mapping[str, object] | None = None,
    listed: Mapping[str, Input] | None = None,
) -> SharedParts:
    """`remembered` and `listed` hold further names that features may read."""
    inputs = {
        name: read_input(reader, ("inputs", name), name) for name in reader.table(("inputs",))
    }
    reader.params = read_params(reader)
    names = reader.table(("features",))
    scope = {
        **own_past(decisions),
        **scope_of({**(listed or {}), **inputs}, names, remembered or {}),
    }
    clock, numbers = (
        reader.get(("clock",), str),
        [n for n, i in inputs.items() if i.kind == "number"],
    )
    if clock is not None and clock not in numbers:
        reader.complain(
            ("clock",), f"The clock must be a number under [inputs]. {suggest(clock, numbers)}"
        )
    for name in names:
        if name in inputs:
            reader.complain(("features", name), f"`{name}` is an input already. Rename this one.")
    features = {name: reader.formula(("features", name), scope) for name in names}
    for name in (name for name, each in inputs.items() if each.is_delta and name != clock):
        reader.complain(
            ("inputs", name, "delta"),
            f"Only the clock can be a delta. Write clock = {string_text(name)} at the top of the "
            "file, or remove this.",
        )
    lag_in_rows = "lag_rows" in reader.table(("log",), _LOG_KEYS)
    lag_in_rows |= any(each.is_delta for each in inputs.values())
    if "table" in reader.source.data or "network" in reader.source.data:
        for name in (name for name, each in features.items() if list_calls([each])):
            reader.complain(
                ("features", name), "Only a brain of formulas can read lists and tiers."
            )
    return SharedParts(
        name=reader.get(("name",), str) or Path(reader.source.path).stem,
        inputs=inputs,
        params=reader.params,
        variants=read_variants(reader),
        features=_in_reading_order(reader, features),
        recording=Recording(
            clock=clock,
            per=reader.get(("log", "per"), str),
            episode=reader.get(("log", "episode"), str),
            reward=reader.get(("log", "reward"), str),
            lag=_lag(reader, clock, lag_in_rows),
            lag_in_rows=lag_in_rows,
            step=_length_of_time(reader, ("log", "step")),
            skip_waits=bool(reader.get(("log", "skip_waits"), bool)),
            columns=reader.texts(("log", "columns")),
            encoding=reader.get(("log", "encoding"), str),
            was={n: reader.texts(("log", "was", n)) or () for n in reader.table(("log", "was"))},
            order=reader.texts(("log", "order")),
            ignore=reader.texts(("log", "ignore")) or (),
            booleans=reader.texts(("booleans",)) or (),
        ),
    )


def check_former_names(reader: Reader, brain: Brain) -> None:
    """Each belongs to a name that the brain has, and leads to no other."""
    how = brain.recording
    if not (how.was or any(each.was for each in brain.inputs.values())):
        return
    columns = [*brain.inputs, *filter(None, [*brain.output_columns, how.episode, how.reward])]
    groups = [columns, *brain.decisions.values()]
    reader.table(("log", "was"), [n for names in groups for n in names if n not in brain.inputs])
    for names in groups:
        taken = set(names)
        for name in names:
            is_input = names is columns and name in brain.inputs
            for old in brain.inputs[name].was if is_input else how.was.get(name, ()):
                if old in taken:
                    key = ("inputs", name, "was") if is_input else ("log", "was", name)
                    reader.complain(key, f"The name `{old}` is in use already. Remove it here.")
                taken.add(old)


def check_booleans(reader: Reader, brain: Brain) -> None:
    buttons = [name for name, actions in brain.decisions.items() if is_switch(actions)]
    for name in brain.recording.booleans:
        if brain.kind == "table":
            reader.complain(("booleans",), "A table gives its actions by name. Remove this line.")
        elif name not in buttons:
            advice = suggest(name, buttons) if buttons else "Remove it here."
            problem = f"`{name}` is no column with just the two actions false and true."
            reader.complain(("booleans",), f"{problem} {advice}")


def _lag(reader: Reader, clock: str | None, in_rows: bool) -> float:
    key = ("log", "lag_rows" if in_rows else "lag")
    if in_rows and reader.raw(("log", "lag")):
        reader.complain(
            ("log", "lag"), "This brain's lag counts rows. Give it as `lag_rows` alone."
        )
    return (reader.count(key) if clock is None or in_rows else _length_of_time(reader, key)) or 0


def _length_of_time(reader: Reader, key: Key) -> float | None:
    if (length := reader.number(key)) is not None and length < 0:
        reader.complain(key, f"`{key[1]}` must be 0 or more.")
    return length


def _missing(reader: Reader, key: Key, kind: str) -> float | None:
    if kind == "number" or (stated := reader.raw(key)) is None:
        return reader.number(key)
    if kind == "text":
        reader.complain(key, 'A text input has no `missing`. List "" among its values instead.')
    elif stated is not False:
        reader.complain(key, "A gap in a boolean reads as false. Write missing = false.")
    return 0.0


def read_input(reader: Reader, key: Key, name: str) -> Input:
    entry = reader.table(key, ("type", "min", "max", "missing", "values", "was", "of", "delta"))
    values = reader.texts((*key, "values"))
    stated = reader.get((*key, "type"), str) or ("text" if "values" in entry else "number")
    if stated not in _KINDS:
        reader.complain((*key, "type"), f"`{stated}` is not a type. {suggest(stated, _KINDS)}")
        return Input(name)
    kind = _KINDS[stated]
    for word, owner in (
        ("min", "number"),
        ("max", "number"),
        ("of", "number"),
        ("delta", "number"),
        ("values", "text"),
    ):
        if word in entry and kind != owner:
            reader.complain((*key, word), f"A {kind} input has no `{word}`. Remove it.")
    if kind == "text" and entry.get("values") in (None, []):
        reader.complain(key, f'List the values of `{name}`, as in values = ["near", "far"].')
    low, high = reader.number((*key, "min")), reader.number((*key, "max"))
    low, high = -HUGE if low is None else low, HUGE if high is None else high
    if low > high:
        reader.complain((*key, "min"), f"The min of `{name}` is above its max. Swap them.")
    missing, was = _missing(reader, (*key, "missing"), kind), reader.texts((*key, "was"))
    if (vector := reader.get((*key, "of"), str) or "") and not name.endswith(AXES):
        reader.complain((*key, "of"), "The name of a vector's part ends in _x, _y, _z or _w.")
    is_delta = bool(reader.get((*key, "delta"), bool))
    return Input(name, kind, low, high, missing, values or (), was or (), vector, is_delta)


def _in_reading_order(reader: Reader, features: dict[str, Formula]) -> dict[str, Formula]:
    """The features as written, unless one must move after another that it reads."""
    needs = {name: [n for n in reads(each) if n in features] for name, each in features.items()}
    while True:
        try:
            order = list(TopologicalSorter(needs).static_order())
            break
        except CycleError as error:
            circle = error.args[1][::-1]
            reader.complain(
                ("features", circle[0]),
                f"These features read each other in a circle: {' -> '.join(circle)}. "
                "Write one of them from inputs alone.",
            )
            needs[circle[0]] = []
    written = {name: index for index, name in enumerate(features)}
    depth: dict[str, int] = {}
    earliest: dict[str, int] = {}
    for name in order:
        depth[name] = 1 + max((depth[need] for need in needs[name]), default=0)
        earliest[name] = max([written[name], *(earliest[need] for need in needs[name])])
        if depth[name] == MAX_FEATURE_DEPTH + 1:
            reader.complain(
                ("features", name),
                f"Features are built on each other more than {MAX_FEATURE_DEPTH} deep. Merge some.",
            )
    return {name: features[name] for name in sorted(order, key=lambda n: (earliest[n], depth[n]))}
