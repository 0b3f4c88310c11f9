"""Columns whose cells hold several values: a vector, a list or an object, or the keys held."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import zip_longest
from typing import Any

import numpy as np

from ..errors import NpcsmithError
from .cells import Blocks, LogFile, empty_block, first_words, is_empty, joined, stored
from .labels import folded, text_meaning
from .limits import MAX_ACTIONS, MAX_CANDIDATES, MAX_COLUMNS, check_length, check_size
from .list_cells import LIST_COLUMN, slot_cells, split_values
from .log import Column
from .nested_values import PACKED, flat_cells, is_plain_list, parse_cell
from .request import Request
from .spelling import BOOLEANS, GAPS, is_value, read_number
from .vectors import Notation, find_notation
from .wording import shown

_MOST_COMBINATIONS = 5_000  # of keys that are held
_JOINED = re.compile(r"\s*[+|,;]\s*")
_NUMBER = r" *+[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
_NUMBERS = re.compile(rf"{_NUMBER}(?P<between>[,;| ])(?:{_NUMBER}(?P=between))*+{_NUMBER}")
_PAIRS = re.compile(r"\w+=[^=]+(?:=[^=]+)+")

# From some cells, what each of them holds for each part.
Split = Callable[[Sequence[str]], dict[str, tuple[str, ...]]]


def unpack(files: Sequence[LogFile], request: Request, warnings: list[str]) -> None:
    """Replaces such columns by their parts, and those by theirs. A known input stays whole."""
    seen: dict[str, int] = {}
    while names := {n: 0 for file in files for n in file.columns if n not in seen}:
        inner_mark = "." if seen else ""  # the file's own decimal mark does not hold within a cell
        seen |= names
        for name in (n for n in names if n not in request.known or request.is_output(n)):
            holders = [file for file in files if name in file.columns]
            if title := LIST_COLUMN.fullmatch(name):
                for file in holders:
                    _as_slots(file, title, request)
            elif axes := _as_vector(holders, name, request, inner_mark):
                seen |= dict.fromkeys(axes, 0)
            elif name in request.known or not _as_buttons(holders, name, request):
                for file in holders:
                    _as_parts(file, name, request, warnings)
    _drop_empty_parents(files, seen.keys() - request.known.keys())
    stems = {name.rpartition(".")[0]: 0 for name in seen if name.endswith(".0")}
    for stem in filter(request.is_output, stems | {n: 0 for f in files for n in f.vectors}):
        _as_one_choice(files, stem, warnings)


def _replace(file: LogFile, old: Sequence[str], new: dict[str, Blocks]) -> None:
    """The new columns stand where the old ones stood."""
    for name in (name for name in new if name in file.columns):
        raise NpcsmithError(
            f"{file.source}: {shown(old[0])} needs the name {shown(name)} for one of its values, "
            "which another column has. Rename one of them in the header."
        )
    parts = (new if name in old else {name: blocks} for name, blocks in file.columns.items())
    file.columns = {name: blocks for part in parts for name, blocks in part.items()}


def _spread(file: LogFile, name: str, split: Split, request: Request) -> None:
    """A column for each part that any cell has. The other cells leave a gap in it."""
    parts: dict[str, Blocks] = {}
    done, keeps_text = 0, cache(request.keeps_text)
    for block in map(Column.as_text, file.columns[name]):
        found, rows = split(block.labels), len(block.values)
        parts |= {part: [empty_block(done)] if done else [] for part in found if part not in parts}
        check_size(len(file.columns) + len(parts) - 1, len(file.lines), file.source)
        for part, blocks in parts.items():
            cells = replace(block, labels=found[part]) if part in found else empty_block(rows)
            blocks.append(stored(cells, ".", keeps_text(part)))
        done += rows
    _replace(file, [name], parts)


def _drop_empty_parents(files: Sequence[LogFile], unasked: set[str]) -> None:
    """A key that is null on some rows and an object on others leaves an empty column behind."""
    names = {name for file in files for name in file.columns}
    parents = {name[: dot.start()] for name in names for dot in re.finditer(r"\.", name)}
    for name in parents & unasked:
        if all(is_empty(file.columns.get(name, [])) for file in files):
            for file in files:
                file.columns.pop(name, None)


def _as_slots(file: LogFile, title: re.Match[str], request: Request) -> None:
    """A column for each slot of a recorder's list."""
    done = 0
    for block in file.columns[title[0]]:
        for cell in (cell for cell in block.labels if cell.count("|") >= MAX_CANDIDATES):
            place = file.place(done + int(np.argmax(block.values == block.labels.index(cell))))
            check_length(len(split_values(cell)), f"{place}: the list {shown(title['list'])}")
        done += len(block.values)
    _spread(file, title[0], partial(slot_cells, title), request)
    file.lists.append(title["list"])


def _as_vector(files: Sequence[LogFile], name: str, request: Request, mark: str) -> list[str]:
    """A column for each axis, unless the column is a list of varying length. Gives their names."""
    found = [(file, each) for file in files if (each := find_notation(file.columns[name]))]
    if len({each.axes for _, each in found}) != 1 or any(map(str.isdecimal, request.parts(name))):
        return []
    names = [f"{name}_{axis}" for axis in found[0][1].axes]
    as_text = any(map(request.keeps_text, (name, *names)))

    def axes(block: Column, notation: Notation, mark: str) -> Blocks:
        quick = None if as_text else notation.split_in_bulk(block, mark)
        return quick or [stored(axis, mark, as_text) for axis in notation.split(block)]

    split = {
        file.source: [axes(x.as_text(), notation, mark or file.mark) for x in file.columns[name]]
        for file, notation in found
    }
    # The cells that are no such vector have stayed whole.
    blocks = [x[0] for each in split.values() for x in each]
    blocks += [x for file in files if file.source not in split for x in file.columns[name]]
    if any(x.startswith("[") and x.endswith("]") for block in blocks for x in block.labels):
        return []
    for file, _ in found:
        columns = zip(names, map(list, zip(*split[file.source], strict=True)), strict=True)
        _replace(file, [name], dict(columns))
        file.vectors[name] = names
    return names


def _as_parts(file: LogFile, name: str, request: Request, warnings: list[str]) -> None:
    """A column for each item of a list or an object."""
    sample = {label: _parsed(label) for label in first_words(file.columns[name])[:20]}
    lists = [value for label, value in sample.items() if value and not _is_one_value(label, value)]
    if not lists or 2 * [*sample.values()].count(None) > len(sample):
        return
    first = flat_cells(lists[0], file.source, f"{name}.")
    taken = len(file.columns) + len(first) > MAX_COLUMNS or first.keys() & file.columns
    if taken or any(cell.startswith("...") for cell in first.values()):
        why = "has too many values, or their names are taken" if taken else "is cut short by `...`"
        warnings.append(f"{file.source}: {shown(name)} {why}, so it is read as one text.")
    else:
        _spread(file, name, partial(_item_cells, name, first, file.source), request)


def _item_cells(
    name: str, usual: Collection[str], place: str, labels: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    values: list[Any] = [*map(_parsed, labels)]
    if all(map(is_plain_list, values)):
        check_size(max(map(len, values)), len(values), place)
        items = zip_longest(*values, fillvalue="")
        return {f"{name}.{number}": each for number, each in enumerate(items)}
    # A cell that is no list goes whole into each part, to be a gap or a stray word.
    rows = [
        dict.fromkeys(usual, label) if value is None else flat_cells(value, place, f"{name}.")
        for label, value in zip(labels, values, strict=True)
    ]
    parts = {part: 0 for row in rows for part in row}
    check_size(len(parts), len(rows), place)
    return {part: tuple(row.get(part, "") for row in rows) for part in parts}


def _is_one_value(label: str, value: Any) -> bool:
    """A word in brackets is a name, and 1,5 or 1 234 is one number."""
    if _NUMBERS.fullmatch(label):
        return len(value) < 5 and label.count(".") < 2
    return is_plain_list(value) and len(value) == 1 and not is_value(value[0])


def _parsed(label: str) -> list[Any] | dict[str, Any] | None:
    """Numbers in a row, and pairs such as hp=5;mana=2, need no brackets."""
    if found := _NUMBERS.fullmatch(label):
        return label.replace(found["between"], " ").split()
    return parse_cell(f"{{{label}}}" if _PAIRS.fullmatch(label) else label)


def _as_buttons(files: Sequence[LogFile], name: str, request: Request) -> bool:
    """If the column lists what is held, in any order: a column for each word, with its count."""
    blocks = [block for file in files for block in file.columns[name]]
    if any(not b.labels or len(b.labels) > _MOST_COMBINATIONS for b in blocks):
        return False
    if any(other.startswith(f"{name}.") for file in files for other in file.columns):
        return False
    wanted = request.parts(name)
    is_output = request.is_output(name) or any(f"{name}.{x}" in request.outputs for x in wanted)
    lists = _listed({label: 0 for block in blocks for label in block.labels}, is_output, wanted)
    if not lists or not _are_sets(lists, is_output, wanted):
        return False
    meaning = folded if is_output else text_meaning  # a browser says A while shift is held
    common = Counter(word for items in lists.values() for word in items).most_common()
    words = {meaning(word): word for word in reversed([*wanted, *dict(common)])}
    if not 0 < len(words) <= MAX_ACTIONS:
        return False
    held = {label: Counter(map(meaning, items)) for label, items in lists.items()}
    most = 1 if is_output else MAX_COLUMNS
    for file in files:
        text = joined(name, file.columns[name])
        columns = {}
        for key, word in sorted(words.items()):
            counts = tuple(str(min(held[label][key], most)) for label in text.labels)
            columns[f"{name}.{word}"] = [joined(f"{name}.{word}", [replace(text, labels=counts)])]
        _replace(file, [name], columns)
    return True


def _listed(labels: Collection[str], is_output: bool, wanted: list[str]) -> dict[str, list[str]]:
    """The words in each cell, or nothing unless all cells are lists of words."""
    filled = [label for label in labels if label.lower() not in GAPS]
    split: Callable[[str], Any]
    if len(labels) > _MOST_COMBINATIONS:
        return {}
    if any(map(PACKED.fullmatch, filled)):
        split = parse_cell
    elif not (is_output or wanted):
        return {}
    elif any(_JOINED.search(label[1:]) for label in filled):
        split = _JOINED.split
    elif {*"".join(filled)} <= {*filled, *wanted}:  # w, a and wa
        split = list
    else:
        split = _JOINED.split if " " in "".join(wanted) else str.split
    lists = {label: list[str]() for label in labels}
    for label in filled:
        items: Any = split(label)
        if not is_plain_list(items):
            return {}
        lists[label] = [item.strip() or "space" for item in items if item not in ("", "NaN")]
    return lists


def _are_sets(lists: dict[str, list[str]], is_output: bool, wanted: list[str]) -> bool:
    """False if the places in the lists may mean something."""
    has_brackets = any(map(PACKED.fullmatch, lists))
    different = {tuple(items) for items in lists.values()}
    lengths = {len(items) for items in different}
    words = {word for items in different for word in items}
    is_shuffled = len({frozenset(items) for items in different}) < len(different)
    has_repeats = any(len({*items}) < len(items) for items in different)
    if words and all(is_value(word) or word.lower() in GAPS for word in words):
        # Key codes. Those that a brain names are past the end of any list.
        is_named = any(x.isdecimal() and int(x) >= max(lengths) and x in words for x in wanted)
        is_varied = has_brackets and len(lengths - {0}) > 1
        return is_output and all(map(str.isdecimal, words)) and (is_varied or is_named)
    if wanted:
        return any(word in words or not word.split(".")[0].isdecimal() for word in wanted)
    # "up+left" is an action like any other, unless "left+up" occurs too.
    return (has_brackets and len(lengths) > 1) or (is_output and is_shuffled and not has_repeats)


def _as_one_choice(files: Sequence[LogFile], name: str, warnings: list[str]) -> None:
    """If no row has two of an action's parts on: one column, with the place of the one that is."""
    found = []
    for file in (file for file in files if name not in file.columns):
        numbered = [n for n in file.columns if re.fullmatch(rf"{re.escape(name)}\.\d+", n)]
        parts = file.vectors.get(name, numbered)
        places = np.zeros(len(file.lines), dtype=np.intp)
        for place, part in enumerate(parts, 1):
            text = joined(part, [block.as_text() for block in file.columns[part]])
            read = [BOOLEANS.get(x.lower(), read_number(x or "0")) for x in text.labels[:9]]
            if len(text.labels) > 9 or not {*read} <= {0, 1}:
                return
            is_on = np.array(read, dtype=bool)[text.values]
            if places[is_on].any():
                return
            places[is_on] = place
        if parts[1:]:
            found.append((file, parts, places))
    for file, parts, places in found:
        labels = ("", *map(str, range(len(parts))))
        codes, values = np.unique(places, return_inverse=True)
        choice = Column(name, "text", values, tuple(labels[code] for code in codes))
        _replace(file, parts, {name: [choice]})
        file.vectors.pop(name, None)
    if found:
        warnings.append(
            f"{found[0][0].source}: {shown(name)} never has two values on at once, so it is one "
            "choice. Its actions are named by their place in the list, from 0."
        )
