"""Columns of numbers as a table: NumPy's .npz archives, and Parquet."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from arro3.core import Array, DataType, Table, list_flatten, list_offsets, struct_field
from arro3.io import read_parquet, write_csv
from numpy.typing import NDArray

from ...errors import NpcsmithError
from ..limits import MAX_BYTES, MAX_COLUMNS, check_size, too_large
from ..request import Request
from ..wording import listed
from .layout import Delimited

Arrays = Mapping[str, NDArray[Any]]

_GAME = re.compile(r"(?:[a-z]*[_-]?(\d+)[_./])(.+)|(.+?)_?(\d+)", re.IGNORECASE)
_LAST_ROW = re.compile(r"(is_)?(dones?|terminals?|(termin|trunc)at(ed|ions)|timeouts?)")
_FIRST_ROW = re.compile(r"episode_starts?|is_first")
_FEW_STEPS = 8  # an axis no longer than this is more likely that of a board


def array_table(source: str, games: Sequence[Arrays], warnings: Sequence[str] = ()) -> Delimited:
    """Games with the same arrays, and a row of each for every decision."""
    lengths = [len(next(iter(game.values()))) for game in games]
    columns: dict[str, Array] = {}
    for name, first in games[0].items():
        check_size(len(columns) + int(np.prod(first.shape[1:])), sum(lengths), source)
        whole = np.concatenate([game[name] for game in games])
        whole = whole.astype(str if whole.dtype.kind in "SUM" else whole.dtype.newbyteorder("="))
        for place in np.ndindex(whole.shape[1:]):
            cells = np.ascontiguousarray(whole[:, *place])
            if cells.dtype.kind == "f" and (np.abs(cells) < 2**15).all() and not (cells % 1).any():
                cells = cells.astype(int)  # so that an action is called 2, not 2.0
            columns[".".join([name, *map(str, place)])] = Array.from_numpy(cells)
    starts = list(accumulate(lengths, initial=1))
    return Delimited(
        source, _csv(columns), names=[*columns], starts=starts, unit="row", warnings=warnings
    )


def _csv(columns: dict[str, Array]) -> str:
    """Arrow writes a 32-bit 0.1 as 0.1."""
    write_csv(Table.from_pydict({**columns}), text := io.BytesIO(), header=False)
    return text.getvalue().decode()


def npz_table(source: str, data: bytes, request: Request) -> Delimited:
    archive = np.load(io.BytesIO(data), allow_pickle=False)
    if sum(part.file_size for part in archive.zip.infolist()) > MAX_BYTES:
        raise too_large(source)
    arrays: dict[str, NDArray[Any]] = {}
    unread = []
    for name in archive.files:
        try:
            array = archive[name]
        except ValueError as error:
            if "pickle" not in str(error):
                raise
            unread.append(f"{name} (pickled)")
            continue
        fields = array.dtype.names
        arrays |= {field: array[field] for field in fields} if fields else {name: array}
    arrays = {name: array for name, array in arrays.items() if array.ndim and array.size}
    found = _games(arrays, request, unread) if arrays else []
    games = [_aligned(game, request, unread) for game in found]
    passed = f"{source}: passed over {listed(dict.fromkeys(unread))}."
    why = "An array needs a row for each decision, 2,000 values at most in a row, and no pickles."
    if unread and (not games or len(games[0]) < 2):
        raise NpcsmithError(f"{passed} That leaves no table. {why}")
    if not games:
        return Delimited(source, "")
    games = [part for game in games for part in _split(game, request)]
    return array_table(source, games, [f"{passed} {why}"] if unread else [])


def _games(arrays: Arrays, request: Request, unread: list[str]) -> list[Arrays]:
    """Games may be numbered in the arrays' names, or lie along their first axis."""
    numbered: dict[int, dict[str, NDArray[Any]]] = {}
    for name, array in arrays.items():
        if found := _GAME.fullmatch(name):
            numbered.setdefault(int(found[1] or found[4]), {})[found[2] or found[3]] = array
    games: list[Arrays] = [numbered[number] for number in sorted(numbered)]
    is_numbered = sum(map(len, games)) == len(arrays) and len({*map(frozenset, games)}) == 1
    if is_numbered and len(games[0]) > 1 and not any(n in request.outputs for n in arrays):
        return games
    main = arrays[_main(arrays, request)]
    if main.ndim == 1 or main.shape[1] <= _FEW_STEPS or _is_one_hot(main):
        return [arrays]
    count, steps = main.shape[:2]
    shapes = [(count, steps + more) for more in (-1, 0, 1)]
    stacks = {name: array for name, array in arrays.items() if array.shape[:2] in shapes}
    if len(stacks) == 1 or all(array.ndim == 2 for array in stacks.values()):
        return [arrays]
    unread += [f"{name} {array.shape}" for name, array in arrays.items() if name not in stacks]
    return [{name: array[game] for name, array in stacks.items()} for game in range(count)]


def _main(arrays: Arrays, request: Request) -> str:
    return max(arrays, key=lambda name: (request.relevance([name]), len(arrays[name])))


def _is_one_hot(array: NDArray[Any]) -> bool:
    return bool((np.count_nonzero(array.reshape(len(array), -1), axis=1) == 1).all())


def _aligned(arrays: Arrays, request: Request, unread: list[str]) -> Arrays:
    """Those as long as the action's, or with one row more: the state in which the game ended."""
    main = _main(arrays, request)
    rows = min(len(array) for array in arrays.values() if len(array) >= len(arrays[main]) - 1)
    kept = {
        name: array[:rows]
        for name, array in arrays.items()
        if len(array) - rows in (0, 1) and np.prod(array.shape[1:]) < MAX_COLUMNS
    }
    unread += [f"{name} {array.shape}" for name, array in arrays.items() if name not in kept]
    return kept


def _split(arrays: Arrays, request: Request) -> list[Arrays]:
    """Into games, where flags such as `dones` tell them apart."""
    rows = len(next(iter(arrays.values())))
    firsts = np.zeros(rows + 1, dtype=bool)
    kept = dict(arrays)
    for name, array in arrays.items():
        is_last = bool(_LAST_ROW.fullmatch(name))
        is_flag = (is_last or _FIRST_ROW.fullmatch(name)) and array.size == rows
        if is_flag and np.isin(array, (0, 1)).all():
            firsts[np.flatnonzero(array) + is_last] = True
            if not (request.mentions(name) or request.is_output(name)):
                del kept[name]
    cuts = np.flatnonzero(firsts[1:-1]) + 1
    parts = zip(*(np.split(array, cuts) for array in kept.values()), strict=True)
    return [dict(zip(kept, part, strict=True)) for part in parts]


def parquet_table(source: str, data: bytes) -> Delimited:
    if not data.endswith(b"PAR1"):
        raise EOFError  # Arrow would print a panic of its own
    kept, size, rows = [], 0, 0
    for batch in read_parquet(io.BytesIO(data)):
        kept.append(batch)
        check_size(batch.num_columns, rows := rows + batch.num_rows, source)
        if (size := size + batch.nbytes) > MAX_BYTES:
            raise too_large(source)
    if not kept:
        return Delimited(source, "")
    whole = Table.from_batches(kept).combine_chunks().to_batches()[0]
    columns, unread = {}, list[str]()
    for title, array in zip(whole.column_names, whole.columns, strict=True):
        if not title.startswith("__index_level_"):  # the row numbers that pandas keeps
            for name, part in _parts(title, array, unread):
                columns[name] = part
                check_size(len(columns), len(part), source)
    notes = [f"{source}: passed over {listed(unread)}: pictures, maps or very long lists."]
    text = _csv(columns) if columns else ""
    return Delimited(source, text, names=[*columns], unit="row", warnings=notes if unread else [])


def _parts(name: str, array: Array, unread: list[str]) -> Iterator[tuple[str, Array]]:
    """A column for each field of a struct, and for each item of a list that is not of words."""
    kind = array.type
    if DataType.is_struct(kind):
        for place, field in enumerate(kind.fields):
            yield from _parts(f"{name}.{field.name}", struct_field(array, [place]), unread)
    elif item := kind.value_field:
        lists = array.cast(DataType.large_list(item))
        offsets, items = list_offsets(lists).to_numpy(), list_flatten(lists)
        lengths = np.diff(offsets)
        if DataType.is_string(item.type) or DataType.is_large_string(item.type):
            yield name, lists.cast(DataType.string())
        elif lengths.max() >= MAX_COLUMNS:
            unread.append(name)
        else:
            for place in range(lengths.max()):
                picks = np.where(lengths > place, offsets[:-1] + place, np.nan)
                part = items.take(Array.from_numpy(picks).cast(DataType.int64()))  # NaN is null
                yield from _parts(f"{name}.{place}", part, unread)
    elif DataType.is_nested(kind) or DataType.is_binary(kind) or DataType.is_large_binary(kind):
        unread.append(name)
    else:
        yield name, array
