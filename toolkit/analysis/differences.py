"""What an edit changed."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from difflib import unified_diff
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..brain.file import brain_text
from ..brain.log_reading import known_names, read_numbered_play
from ..brain.model import Brain, Value
from ..brain.modes.model import go_key
from ..brain.params.model import range_text
from ..brain.table.parts import Row, Table
from ..brain.text.source import Key, Source
from ..errors import NpcsmithError
from ..formula.evaluation import Words
from ..formula.printing import formula_text, number_text
from ..formula.tree import reads
from ..logs.labels import folded, match_actions
from ..logs.log import Log
from ..logs.request import Known
from ..logs.sources import Paths
from .accuracy import Score, score
from .terms import terms

_EXAMPLES = 6
_NAMES_SHOWN = 4


class Edit(NamedTuple):
    """A formula before and after. One that was added has no `old`, one removed no `new`."""

    key: Key
    old: str | None
    new: str | None


class RowChanges(NamedTuple):
    """A changed row counts as both added and removed. `lost_pins` are indices of old rows."""

    added: int
    removed: int
    lost_pins: list[int]


class Example(NamedTuple):
    row: int
    old: str
    new: str
    logged: str
    state: dict[str, Value]


@dataclass(frozen=True)
class Flips:
    """One decision's changed rows: how many now match the player, and how many no longer do."""

    rows: int
    mended: int
    broken: int
    examples: list[Example]


@dataclass(frozen=True)
class Comparison:
    log: Log
    before: Score
    flips: dict[str, Flips]


def edits(old: Brain, new: Brain) -> list[Edit]:
    before, after = _texts(old), _texts(new)
    pairs = (Edit(key, before.get(key), after.get(key)) for key in {**after, **before})
    return [edit for edit in pairs if edit.old != edit.new]


def _texts(brain: Brain) -> dict[Key, str]:
    found = {key: formula_text(formula) for key, formula in brain.formulas.items()}
    found |= {("expect", name): formula_text(each) for name, each in brain.expect.items()}
    for name, table in brain.crowd.tiers.items():
        found |= {("tiers", name, value): number_text(n) for value, n in table.items()}
    for mode, go in brain.ways.items():
        found |= {(*go_key(mode), at, "after"): x.wait_words for at, x in enumerate(go) if x.wait}
    for name, knob in brain.params.items():
        found["params", name] = f"{number_text(knob.value)} ({range_text(knob)})"
    for name, values in brain.variants.items():
        found |= {("variants", name, knob): number_text(n) for knob, n in values.items()}
    return found


def other_lines(old: Brain, new: Brain, listed: Sequence[Edit]) -> list[str]:
    """Each line, marked + or -, that changed beside the `listed` edits, as a control's does."""
    before, after = (_text_without(listed, each).splitlines() for each in (old, new))
    lines = islice(unified_diff(before, after, n=0), 2, None)
    return [line for line in lines if not line.startswith("@") and line[1:].strip()]


def _text_without(listed: Sequence[Edit], brain: Brain) -> str:
    text = brain_text(brain)
    places = Source("", text).places
    for place in sorted((places[key] for key, _, _ in listed if key in places), reverse=True):
        text = text[: place.key[0]] + text[place.value[1] :]
    return text


def row_changes(old: Table, new: Table) -> RowChanges:
    def rule(row: Row) -> Hashable:
        return frozenset(row.when.items()), row.next, row.pinned

    before, after = ({*map(rule, each.rows)} for each in (old, new))
    lost = [at for at, row in enumerate(old.rows) if row.pinned and rule(row) not in after]
    return RowChanges(len(after - before), len(before - after), lost)


def compare(old: Brain, new: Brain, logs: Paths) -> Comparison:
    """Both brains on the same rows, which are read as the new one reads them."""
    now = _renames(known_names(old), known_names(new))
    if new.outputs.keys().isdisjoint(now.get(name, name) for name in old.outputs):
        raise NpcsmithError(
            "The two brains decide different columns. Give an earlier copy of this one."
        )
    inputs = {name: each for name, each in old.inputs.items() if name not in now}
    wanted = {now.get(name, name) for name in (*old.used, *old.outputs)}
    log, rows = read_numbered_play(new, logs, wanted, inputs)
    columns, before = dict(log.columns), {}
    columns |= {was: replace(columns[n], name=was) for was, n in now.items() if n in columns}
    for name, actions in old.decisions.items():
        if (decision := now.get(name, name)) in new.decisions:
            called = _renames(_with_former(old, name), _with_former(new, decision))
            before[name] = tuple(called.get(action, action) for action in actions)
            if called and name in columns:
                column, back = columns[name], {folded(b): a for a, b in called.items()}
                labels = tuple(back.get(folded(label), label) for label in column.labels)
                columns[name] = replace(column, labels=labels)
    earlier = replace(log, columns=columns)
    chosen = old.choose_as_logged(earlier)
    choices = {now.get(name, name): Words(chosen[name], each) for name, each in before.items()}
    result = _renamed(score(old, earlier, partly=True), now, before)
    return Comparison(log, result, _flips(old, new, log, rows, choices))


def _renamed(result: Score, now: dict[str, str], actions: dict[str, tuple[str, ...]]) -> Score:
    """Under the new names. `actions` has those of each decision that the new brain makes too."""
    decisions = {}
    for name, each in ((n, x) for n, x in result.decisions.items() if n in actions):
        called = dict(zip(each.actions, actions[name], strict=False))
        decisions[now.get(name, name)] = replace(
            each,
            actions=tuple(called.get(action, action) for action in each.actions),
            recall={called.get(action, action): x for action, x in each.recall.items()},
        )
    amounts = {now.get(name, name): each for name, each in result.amounts.items()}
    return replace(result, decisions=decisions, amounts=amounts)


def _with_former(brain: Brain, decision: str) -> Known:
    return {action: brain.recording.was.get(action, ()) for action in brain.decisions[decision]}


def _renames(old: Known, new: Known) -> dict[str, str]:
    """What each old name has become, where `was` or the letter case tells."""
    heirs = {folded(x): name for name in new if name not in old for x in (name, *new[name])}
    gone = ((name, folded(x)) for name in old if name not in new for x in (*old[name], name))
    return {name: heirs[spelt] for name, spelt in gone if spelt in heirs}


def _flips(
    old: Brain, new: Brain, log: Log, numbers: Ints, before: dict[str, Words]
) -> dict[str, Flips]:
    """`before` holds the old brain's choices, under the new one's names, and `numbers` each
    moment's row in the files."""
    after = new.choose_as_logged(log)
    values = new.values(log)
    shown = values.keys() & new.settable
    names = [name for name in _telling_names(old, new) if name in shown][:_NAMES_SHOWN]
    found = {}
    for decision in (name for name in new.decisions if name in before and name in log.columns):
        actions = list(dict.fromkeys((*new.decisions[decision], *before[decision].labels)))
        was = np.array([actions.index(a) for a in before[decision].labels])[before[decision].codes]
        now, column = after[decision], log.column(decision).as_text()
        logged, rows = match_actions(column, actions), np.flatnonzero(was != now)
        # Each kind of flip gives examples in turn, spread over the log, the commonest kind first.
        kinds = was[rows] * len(actions) + now[rows]
        common = Counter(kinds.tolist()).most_common(_EXAMPLES)
        picked = []
        for kind, count in common:
            share = min(count, _EXAMPLES // len(common))
            places = (2 * np.arange(share) + 1) * count // (2 * share)
            picked += rows[kinds == kind][places].tolist()
        examples = [
            Example(
                int(numbers[row]),
                actions[was[row]],
                actions[now[row]],
                column.labels[column.values[row]],
                {name: new.value_at(name, values, row) for name in names},
            )
            for row in picked
        ]
        mended, broken = (int((each[rows] == logged[rows]).sum()) for each in (now, was))
        found[decision] = Flips(len(rows), mended, broken, examples)
    return found


def _telling_names(old: Brain, new: Brain) -> list[str]:
    """The names in the pieces of text that changed, and then the others that the brain reads."""
    before, after = old.formulas, new.formulas
    names: list[str] = []
    for key, _, _ in edits(old, new):
        was, now = (terms(each[key]) if key in each else [] for each in (before, after))
        changed = [term for term in (*now, *was) if (term in was) != (term in now)]
        names += [str(key[1])] if key[0] in ("features", "memory") else []
        names += [name for term in changed for name in reads(term.formula)]
    return list(dict.fromkeys([*names, *new.reads()]))
