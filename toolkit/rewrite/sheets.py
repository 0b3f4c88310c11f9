"""Reading a spreadsheet back into a brain: a table's rows, or the transitions between modes."""

import tomllib
from collections.abc import Sequence
from difflib import SequenceMatcher

from ..brain.model import Brain
from ..brain.modes.file import transition_text
from ..brain.modes.model import SHEET_HEADINGS, Transition, go_key, mode_words
from ..brain.params.model import Setting, with_knobs
from ..brain.shared_parts import scope_of
from ..brain.table.cells import meant
from ..brain.text.sheet_stamps import STAMP, newer_in_brain
from ..brain.text.source import Key, Source
from ..errors import NpcsmithError, suggest
from ..files import PathLike
from ..formula.checking import mistakes, own_past
from ..formula.parser import parse
from ..learners.dn.importing import import_rows
from ..logs.formats.opening import split_cells
from ..logs.spelling import is_number, read_number
from ..logs.wording import shown
from .entries import with_entries, with_items
from .text_edits import loaded, written


def import_sheet(brain: Brain, path: PathLike) -> Brain:
    """The brain with the rows of a sheet from `export(brain, "csv")`, as a spreadsheet saved it.

    The rest of the brain file stays as it is, and so does a table or mode that only the brain has
    changed since the export. One that both have changed is refused. Nothing is written.
    """
    if not brain.modes:
        return import_rows(brain, path)
    brain, source = written(brain, "import")
    lines = _read(brain, str(path))
    for name, old in brain.ways.items():
        source = _with_ways(source, go_key(name), old, lines[mode_words(name)])
    return loaded(source)


def _read(brain: Brain, path: str) -> dict[str, list[Transition]]:
    (line, header), *rows = split_cells(path) or [(1, [])]
    headings = [meant(text, [*SHEET_HEADINGS, STAMP]) for text in header]
    for needed in (each for each in SHEET_HEADINGS if headings.count(each) != 1):
        raise NpcsmithError(
            f"{path}, line {line}: there must be one column `{needed}`. "
            "Start from `export --to csv`."
        )
    ours = {mode_words(name): list(go) for name, go in brain.ways.items()}
    moves: dict[str, list[Transition]] = {}
    problems, stamps = [], set()
    for line, texts in rows:
        cells = dict(zip(headings, texts, strict=False))
        mode, to, after, when = (cells.get(each, "") for each in SHEET_HEADINGS)
        stamps.add(cells.get(STAMP, ""))
        try:
            if mode or to or after or when:
                go = moves.setdefault(_mode(list(ours), mode), [])
                go += [_transition(brain, to, after, when)] if to or after or when else []
        except NpcsmithError as error:
            problems.append(f"{path}, line {line}: {error}")
    # A sheet that is older than a mode must not take that mode's transitions away.
    problems += [
        f"{path}: no line is for the mode {shown(name)}. Add one, or export the sheet again."
        for name in ours
        if name not in moves and not problems
    ]
    if problems:
        raise NpcsmithError("\n".join(problems[:20]))
    return moves | {name: ours[name] for name in newer_in_brain(ours, moves, stamps, path)}


def _mode(names: list[str], text: str) -> str:
    if (name := meant(text, names)) is None:
        fix = f"{suggest(text, names)} A new one must be in the brain file first."
        raise NpcsmithError(f"there is no mode {shown(text)}. {fix}")
    return name


def _wait(brain: Brain, text: str) -> Setting:
    wait = read_number(text.replace(",", ".")) if is_number(text) else None
    knob = None if wait is not None else brain.params.get(meant(text, list(brain.params)) or "")
    if text and not knob and not (wait is not None and 0 <= wait <= 1e30):
        raise NpcsmithError(f"`after` is {shown(text)}. Write a number, 0 or more, or nothing.")
    return knob or wait or 0.0


def _transition(brain: Brain, to: str, after: str, when: str) -> Transition:
    ends = [after] if after in brain.params else after.split(" to ", 1)
    wait = list(dict.fromkeys(_wait(brain, each.strip()) for each in ends))
    if float(wait[0]) > float(wait[-1]):
        raise NpcsmithError(f"`after` is {shown(after)}. Put the shortest wait first.")
    guard = parse(when.removeprefix("'")) if when else None
    scope = {
        **own_past({**brain.decisions, **dict.fromkeys(brain.analog)}),
        **scope_of(brain.inputs, brain.params, brain.features, brain.memory),
    }
    for mistake in mistakes(guard, scope) if guard else ():
        raise mistake
    guard = guard and with_knobs(guard, brain.params)
    return Transition(_mode(list(brain.modes), to), guard, *wait)


def _with_ways(
    source: Source, key: Key, old: Sequence[Transition], new: Sequence[Transition]
) -> Source:
    """A line keeps its comments while it leads to the same mode, and is the most alike."""
    if list(old) == list(new):
        return source

    def likeness(pair: tuple[int, int]) -> float:
        return SequenceMatcher(None, old[pair[0]].words, new[pair[1]].words).ratio()

    pairs = [(i, at) for i, a in enumerate(old) for at, b in enumerate(new) if a.to == b.to]
    origins: list[int | None] = [None] * len(new)
    for origin, at in sorted(pairs, key=likeness, reverse=True):
        if origins[at] is None and origin not in origins:
            origins[at] = origin
    rows = [tomllib.loads(f"row = {transition_text(each)}")["row"] for each in new]
    source = with_items(source, key, [rows[at] if x is None else x for at, x in enumerate(origins)])
    edited = (at for at, x in enumerate(origins) if x is not None and old[x] != new[at])
    return with_entries(source, {(*key, at): rows[at] for at in edited})
