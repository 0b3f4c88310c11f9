"""Weighing new lessons against one table's old ones, a row at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..brain.table.matching import Matcher, distinct, tally
from ..brain.table.model import TableBrain
from ..brain.table.parts import Row, Table
from .merging import Draft
from .pricing import Price, price_of_a_row
from .records import recalled, remembered, summed, with_record
from .rules import Rule, find_rules
from .senses import choose_senses


@dataclass(frozen=True)
class Revision:
    """`origins` gives the old row that each row continues, or None for a new one."""

    table: Table
    origins: list[int | None]
    redirected: int
    overruled: int


def revise(brain: TableBrain, name: str, seen: Mapping[str, Ints], actions: Ints) -> Revision:
    """A row is redirected if its lessons now favour another action.

    If only some of its contexts do, rows for those go just above it.
    """
    table, kinds = brain.tables[name], len(brain.tables[name].actions)
    known, known_counts = recalled(brain, name)
    columns = _columns(brain, name, known, seen, actions)
    fresh, which = distinct([seen[column] for column in columns], len(actions))
    counts = tally(which, len(fresh), actions, kinds)
    contexts, old, new = _lined_up(brain, columns, known, known_counts, fresh, counts)
    # Lessons that never contradict each other are meant, however noisy the old ones were.
    is_consistent = (counts.max(axis=1) == counts.sum(axis=1)).all()
    evidence = new if is_consistent else np.vstack([old, new])
    price = price_of_a_row(evidence[evidence.any(axis=1)], len(table.rows))

    matcher = Matcher(brain.patterns(name, columns))
    winners = np.array([matcher.first(context) for context in contexts.tolist()])
    order = np.argsort(winners, kind="stable")
    groups = np.split(order, np.searchsorted(winners[order], np.arange(1, len(table.rows) + 1)))
    rows: list[Row] = []
    origins: list[int | None] = []
    redirected = overruled = 0
    for index, (row, group) in enumerate(zip([*table.rows, None], groups, strict=True)):
        if row is not None and row.pinned:
            overruled += int(new[group].sum() - new[group, table.actions.index(row.next)].sum())
        elif new[group].any():
            was = row
            above, row = _revised(
                brain, columns, row, contexts[group], old[group], new[group], price
            )
            redirected += was is not None and row is not None and was.next != row.next
            rows += above
            origins += [None] * len(above)
        if row is not None:
            rows.append(row)
            origins.append(index)

    # Old lessons cannot be split by a column that they were not counted by.
    kept = {
        column: np.append(known.get(column, fresh[:0, 0]), fresh[:, columns.index(column)])
        for column in known or columns
    }
    every = np.vstack([known_counts, counts]) if known else counts
    lessons = remembered(kept, every, brain.vocabulary, table.actions)
    table = replace(table, rows=tuple(rows), lessons=lessons)
    return Revision(table, origins, redirected, overruled)


def _columns(
    brain: TableBrain, name: str, known: Mapping[str, Ints], seen: Mapping[str, Ints], actions: Ints
) -> tuple[str, ...]:
    """The table's columns, and any other on which the new lessons turn."""
    columns = brain.in_order(name, [*brain.columns[name], *known])
    others = {column: codes for column, codes in seen.items() if column not in columns}
    so_far = distinct([seen[column] for column in columns], len(actions))[1]
    motor = [column for column in others if column in brain.tables]
    return brain.in_order(name, [*columns, *choose_senses(so_far, actions, others, {}, motor)])


def _lined_up(
    brain: TableBrain,
    columns: Sequence[str],
    known: Mapping[str, Ints],
    known_counts: Ints,
    fresh: Ints,
    counts: Ints,
) -> tuple[Ints, Floats, Floats]:
    """Every context taught then or now, with its old and its new lessons.

    Where the old lessons lack a column, they are shared out as the new ones fall. Those that meet
    no new one get a code past the column's last, which no row asks for.
    """
    if not known:
        return fresh, np.zeros(counts.shape), counts.astype(float)
    both = [np.append(fresh[:, columns.index(name)], codes) for name, codes in known.items()]
    kinds, which = distinct(both, len(fresh) + len(known_counts))
    now, then = which[: len(fresh)], which[len(fresh) :]
    old, met = summed(then, len(kinds), known_counts), np.bincount(now, counts.sum(1), len(kinds))
    shared = old[now] * (counts.sum(axis=1) / met[now])[:, None]
    unmet = np.tile([len(brain.vocabulary[name]) for name in columns], (int((met == 0).sum()), 1))
    unmet[:, [columns.index(name) for name in known]] = kinds[met == 0]
    nothing = np.zeros((len(unmet), counts.shape[1]))
    return (
        np.vstack([fresh, unmet]),
        np.vstack([shared, old[met == 0]]),
        np.vstack([counts, nothing]),
    )


def _revised(
    brain: TableBrain,
    columns: Sequence[str],
    row: Row | None,
    contexts: Ints,
    old: Floats,
    new: Floats,
    price: Price,
) -> tuple[list[Row], Row | None]:
    """The rows to put above a row, or above the fallback for None, and the row itself."""
    table, words = brain.tables[columns[0]], brain.vocabulary
    action = table.fallback if row is None else row.next
    default = table.actions.index(action) if action in table.actions else len(table.actions)
    draft = Draft(contexts, (old + new).round().astype(np.intp), old, [], default)
    draft.votes = _standing(old, draft.otherwise, new.sum(axis=1) > 0, price) + new
    draft.rules = find_rules(contexts, draft.votes, price, default)[0]
    draft.merge()
    fixed = {} if row is None else dict(row.when)
    if draft.rules and not draft.rules[-1].when:
        # Lessons replace a whole row that was learned from lessons. Of a row written by hand, or
        # of the fallback, they replace only what they cover.
        if row is not None and (old.any() or len(fixed) == len(columns)):
            row = replace(row, next=table.actions[draft.rules.pop().action])
        else:
            covered = contexts[draft.routes()[0] == len(draft.rules) - 1].tolist()
            last = draft.rules.pop().action
            draft.rules += [Rule(dict(enumerate(context)), last) for context in covered]
    draft.rules = [
        rule
        for rule in draft.rules
        if all(code < len(words[columns[at]]) for at, code in rule.when.items())
    ]
    counts = summed(draft.routes()[0], len(draft.rules) + 1, draft.counts)
    above = []
    for rule, taught in zip(draft.rules, counts, strict=False):
        when = fixed | {columns[at]: words[columns[at]][code] for at, code in rule.when.items()}
        above.append(with_record(Row(when, table.actions[rule.action]), taught, table.actions))
    return above, row and with_record(row, counts[-1], table.actions)


def _standing(old: Floats, current: Ints, is_taught_now: Bools, price: Price) -> Floats:
    """The old lessons, counted for the table as it stands.

    Where it goes against them, the designer has edited it. The edit then takes over their weight,
    so that only as many new lessons can undo it.
    """
    votes, rows, top = old.copy(), np.arange(len(old)), old.argmax(axis=1)
    lead = old[rows, top] - old[rows, current]
    edited = (lead > [price.of(each) for each in old]) | ~is_taught_now
    rows, top, current = rows[edited], top[edited], current[edited]
    votes[rows, top], votes[rows, current] = old[rows, current], old[rows, top]
    return votes
