"""Lists of candidates in a log. A list is a group of columns for each slot.

A log with a row for each candidate is first brought into that shape too.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import NpcsmithError, OptionError
from .cells import joined
from .limits import check_length
from .log import Column, Log
from .spelling import GAPS
from .wording import counted, shown

NOBODY, ABSENT = -1, -2
# The list that rows of candidates become, unless it is given a name.
CANDIDATE = "candidate"
# The field that keeps the row that a candidate stood on. No file can hold a surrogate.
ROW = "\ud800"

_SPELLINGS = (
    r"{}[_ .]?\[?(?P<slot>\d+)\]?[_ .]?(?P<field>\D.*)",
    r"{}[_ .](?P<field>.*?[^\d_ .\[])[_ .]?\[?(?P<slot>\d+)\]?",
)
_ID = re.compile(r"(?i:(^|[\W_])(u?id|index|tag))$|[a-z](I[dD]|Index|Tag)$")

# Candidates that tell an id from any other field.
_ENOUGH = 8_000

PlaceOf = Callable[[int], str]


class ListOptions(NamedTuple):
    """The lists to gather, the list that each pick is from, and the column of `--per`."""

    lists: tuple[str, ...] = ()
    picks: Mapping[str, str] = {}
    per: str | None = None

    @staticmethod
    def of(lists: Sequence[str], picks: Sequence[str], per: str | None) -> "ListOptions":
        """From --list, --pick and --per. A pick is COLUMN=LIST, or COLUMN if the list is plain."""
        pairs = [[part.strip() for part in each.split("=", 1)] for each in picks]
        named = tuple(dict.fromkeys([*lists, *(each[1] for each in pairs if each[1:])]))
        named = named or (CANDIDATE,) * (per is not None)
        if per is not None and (not pairs or named[1:]):
            raise OptionError("--per needs a --pick for the row taken, and one list at most.")
        for pair in (each for each in pairs if not all(each) or (not each[1:] and len(named) != 1)):
            raise OptionError(
                f"--pick {'='.join(pair)}: name its list, as in --pick target=enemy. "
                "If each row is a candidate, add --per with the column that tells decisions apart."
            )
        return ListOptions(named, {each[0]: (each[1:] or named)[0] for each in pairs}, per)

    def with_lists(self, more: Iterable[str]) -> "ListOptions":
        known = {name.lower() for name in self.lists}
        return self._replace(lists=(*self.lists, *(x for x in more if x.lower() not in known)))

    def columns(self, names: Collection[str]) -> list[str]:
        """Those that are not the shared state."""
        slots = (slot for each in self.lists for slot in slot_columns(names, each).values())
        found = [column for slot in slots for column in slot.values()]
        return [*found, *self.picks, *filter(None, [self.per])]


NO_LISTS = ListOptions()


@dataclass(frozen=True)
class Candidates:
    """All who are present on any row, in the order of rows and then of slots."""

    rows: Ints
    slots: Ints
    fields: Mapping[str, Column]
    # For each row, where its candidates begin, and then where the last row's end.
    firsts: Ints

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def places(self) -> Ints:
        """Where each stands in its row's list."""
        return np.arange(len(self)) - self.firsts[self.rows]

    @property
    def marks(self) -> Floats | Ints:
        """What each is known by from one row to the next: an id, or else the slot."""
        return next((self.fields[name].values for name in named_ids(self)), self.slots)

    def named_by(self, pick: Column) -> Ints:
        """The candidate that each row's pick names, or else NOBODY or ABSENT."""
        found = np.where(np.isnan(pick.values), NOBODY, ABSENT)
        hits = np.flatnonzero(self.slots == pick.values[self.rows])
        found[self.rows[hits]] = hits
        return found


def is_id(people: Candidates, field: str) -> bool:
    """Whether it tells the candidates of a row apart, and they keep it from row to row."""
    column = people.fields[field]
    pairs = people.rows[:_ENOUGH] + 1j * column.values[:_ENOUGH]
    is_unique = column.kind == "number" and len(np.unique(pairs)) == len(pairs) > 0
    return is_unique and bool(np.isin(pairs + 1, pairs).mean() > 0.8)


def named_ids(people: Candidates) -> list[str]:
    return [name for name in people.fields if _ID.search(name) and is_id(people, name)]


def pick_as_seen(log: Log, pick: str, list_name: str, seen: Ints, made: Ints) -> Floats:
    """The picks of the rows `made`, as slots of the earlier rows `seen`.

    Meanwhile the list may have shifted. If somebody has left it, a pick of nobody tells nothing.
    """
    people, slots = gather(log, list_name), log.column(pick).values[made]
    if not len(people):
        return slots
    marks = people.marks
    keys = people.rows + 1j * marks
    order = np.argsort(keys)

    def found(rows: Ints, who: Ints | slice) -> Ints:
        wanted = rows + 1j * marks[who]
        near = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
        return np.where(keys[near] == wanted, near, ABSENT)

    picked = people.named_by(log.column(pick))[made]
    earlier = np.where(picked >= 0, found(seen, picked), ABSENT)
    later = np.zeros(len(log), dtype=np.intp)
    later[seen] = made
    has_left = np.isin(seen, people.rows[found(later[people.rows], slice(None)) == ABSENT])
    slots = np.where(earlier == ABSENT, ABSENT, people.slots[earlier.clip(0)])
    return np.where((picked == NOBODY) & ~has_left, np.nan, slots)


def slot_columns(names: Iterable[str], list_name: str) -> dict[int, dict[str, str]]:
    """For each slot in order, the column of each of its fields."""
    patterns = [re.compile(each.format(re.escape(list_name)), re.I | re.S) for each in _SPELLINGS]
    found: dict[int, dict[str, str]] = {}
    for name in names:
        if match := next(filter(None, (each.fullmatch(name) for each in patterns)), None):
            found.setdefault(int(match["slot"][:9]), {})[match["field"]] = name
    return dict(sorted(found.items()))


def likely_lists(names: Collection[str]) -> list[str]:
    """The words that several numbered groups of columns begin with."""
    stems = (re.match(r"(\D*?[^\W\d_])[_ .]?\[?\d+\]?[_ .]?\D", name) for name in names)
    found = dict.fromkeys(match[1] for match in stems if match)
    return [stem for stem in found if len(slot_columns(names, stem)) > 1]


def gather(log: Log, list_name: str) -> Candidates:
    if list_name not in log.gathered:
        log.gathered[list_name] = _gathered(log, list_name)
    people: Candidates = log.gathered[list_name]
    return people


def _gathered(log: Log, list_name: str) -> Candidates:
    slots = slot_columns(log.columns, list_name)
    present = np.zeros((len(log), len(slots)), dtype=bool)
    for at, columns in enumerate(slots.values()):
        for name in columns.values():
            present[:, at] |= _is_filled(log.columns[name])
    rows, places = np.nonzero(present)
    fields = {}
    for field in dict.fromkeys(field for columns in slots.values() for field in columns):
        gaps = Column(field, "bool", np.full(len(log), np.nan))
        parts = [log.columns[each[field]] if field in each else gaps for each in slots.values()]
        whole = _stacked(f"{list_name}.{field}", parts)
        vector = field.rpartition("_")[0] * any(each.vector for each in parts)
        fields[field] = replace(whole, values=whole.values[places * len(log) + rows], vector=vector)
    firsts = np.searchsorted(rows, np.arange(len(log) + 1))
    return Candidates(rows, np.array(list(slots), dtype=np.intp)[places], fields, firsts)


def shaped(
    log: Log, shape: ListOptions, place: PlaceOf, shared: Collection[str] | None = None
) -> Log:
    """With a row for each decision, and each pick as a slot's number or NaN.

    `shared` names the columns that are no candidate's own. By default the log shows which.
    """
    if shape.per is not None:
        return _by_decision(log, shape, place, shared)
    columns, warnings = dict(log.columns), list(log.warnings)
    slots = {name: slot_columns(columns, name) for name in shape.lists}
    for name, found in slots.items():
        if not found:
            raise NpcsmithError(
                f"{log.source}: no columns make up the list {shown(name)}. Name them as in "
                f"{name}1_hp, {name}_1_hp or {name}[1].hp."
            )
        check_length(len(found), f"{log.source}: the list {shown(name)}")
        warnings += _padded(gather(log, name), name, log.source)
    for name in (name for name in shape.picks if name in columns):
        warnings += _miscounted(columns[name], slots[shape.picks[name]], log.source)
        columns[name] = _slot_numbers(columns[name], slots[shape.picks[name]], place)
        lost = np.flatnonzero(gather(log, shape.picks[name]).named_by(columns[name]) == ABSENT)
        if len(lost):
            warnings.append(
                f"{place(lost[0])}: {shown(name)} is {columns[name].values[lost[0]]:g}, but that "
                f"slot of {shown(shape.picks[name])} is absent. Such picks are left out: "
                f"{counted(len(lost), 'row')} in all."
            )
    return replace(log, columns=columns, warnings=tuple(warnings))


def _padded(people: Candidates, name: str, source: str) -> list[str]:
    cells = [each.values for each in people.fields.values() if each.kind != "text"]
    blank = sum(np.all(np.equal(cells, filler), axis=0) for filler in (0, -1))
    if len(cells) < 2 or not len(people) or np.mean(blank) < 0.02 or np.max(cells) <= 1:
        return []
    return [
        f"{source}: {np.mean(blank):.0%} of the slots of {shown(name)} hold nothing but 0 or -1, "
        "and count as candidates. If those slots are absent, leave their cells empty."
    ]


def _miscounted(pick: Column, slots: Collection[int], source: str) -> list[str]:
    has_zero = pick.kind != "text" and 0 not in slots and (pick.values == 0).any()
    if not has_zero or (pick.values == max(slots)).any():
        return []
    return [
        f"{source}: {shown(pick.name)} seems to count from 0, but the columns count from "
        f"{min(slots)}, so 0 is read as nobody. Number both alike."
    ]


def _is_filled(column: Column) -> Bools:
    if column.kind == "text":
        return np.take([label.lower() not in GAPS for label in column.labels], column.values)
    return np.asarray(~np.isnan(column.values))


def _stacked(name: str, parts: list[Column]) -> Column:
    kinds = {each.kind for each in parts if _is_filled(each).any()}
    if "text" in kinds:
        return joined(name, [each.as_text() for each in parts])
    values = np.concatenate([np.where(_is_filled(each), each.values, np.nan) for each in parts])
    return Column(name, "number" if "number" in kinds else "bool", values)


def _slot_numbers(column: Column, slots: Collection[int], place: PlaceOf) -> Column:
    """Games also write -1 for nobody, or 0 where slots count from 1."""
    values = column.values
    if column.kind == "text":
        matches = [re.fullmatch(r"\D*?(-?\d{1,9})(\.0*)?\]?", each) for each in column.labels]
        is_unclear = _is_filled(column) & np.array([m is None for m in matches])[values]
        for row in np.flatnonzero(is_unclear)[:1].tolist():
            raise NpcsmithError(
                f"{place(row)}: {shown(column.name)} is {shown(column.labels[values[row]])}. "
                "A pick is a slot's number, or empty for nobody."
            )
        values = np.array([float(m[1]) if m else np.nan for m in matches])[values]
    is_nobody = (values < 0) | ((values == 0) & (0 not in slots))
    return Column(column.name, "number", np.where(is_nobody, np.nan, values))


def _by_decision(
    log: Log, shape: ListOptions, place: PlaceOf, shared: Collection[str] | None
) -> Log:
    assert shape.per is not None
    ids = log.column(shape.per).as_text()
    marks = log.episodes * len(ids.labels) + ids.values
    _, heads, groups = np.unique(marks, return_index=True, return_inverse=True)
    groups, heads = np.argsort(np.argsort(heads))[groups], np.sort(heads)
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    check_length(int(sizes.max()), f"{place(int(heads[sizes.argmax()]))}: this decision")
    places = np.empty(len(log), dtype=np.intp)
    places[order] = np.arange(len(log)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    grid = np.full((sizes.max(), len(heads)), -1)
    grid[places, groups] = np.arange(len(log))

    def is_shared(name: str, cells: Floats) -> bool:
        if shared is not None:
            return name in shared
        return name != ROW and np.array_equal(cells, cells[heads][groups], equal_nan=True)

    columns = {}
    for name, column in {**log.columns, ROW: Column.of(ROW, np.arange(len(log)))}.items():
        cells = column.values
        if name in shape.picks:
            columns[name] = _taken(column, groups, places, place)
        elif is_shared(name, cells):
            columns[name] = replace(column, values=cells[heads])
        else:
            is_text = column.kind == "text"
            labels = (*dict.fromkeys([*column.labels, ""]),) if is_text else ()
            padded = np.append(cells, labels.index("") if is_text else np.nan)
            for slot, rows in enumerate(grid):
                title = f"{shape.lists[0]}[{slot}].{name}"
                columns[title] = Column(title, column.kind, padded[rows], labels)
    return replace(log, columns=columns, episodes=log.episodes[heads])


def _taken(column: Column, groups: Ints, places: Ints, place: PlaceOf) -> Column:
    odd = np.nan_to_num(column.values) ** 2 != np.nan_to_num(column.values)
    for row in np.flatnonzero(odd | (column.kind == "text"))[:1].tolist():
        raise NpcsmithError(
            f"{place(row)}: with a row for each candidate, {shown(column.name)} must be true or 1 "
            "on the row that was taken, and false or 0 on the others."
        )
    rows = np.flatnonzero(column.values == 1)
    for row in np.delete(rows, np.unique(groups[rows], return_index=True)[1])[:1].tolist():
        raise NpcsmithError(
            f"{place(row)}: {shown(column.name)} is true a second time in one decision. Only one "
            "row can be taken. If decisions are numbered anew in each game, give --episode too."
        )
    taken = np.full(groups.max() + 1, np.nan)
    taken[groups[rows]] = places[rows]
    return Column(column.name, "number", taken)
