"""Changing one table to follow new lessons, a row at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Ints
from ...brain.table.matching import Matcher, distinct, tally
from ...brain.table.model import TableBrain
from ...brain.table.parts import Row, Table
from .ledger import Ledger, lined_up, standing, worth_keeping
from .records import recalled, remembered, rows_of, with_record
from .row_cost import Price, price_of_a_row
from .rule_list import RuleList
from .rule_tree import Rule, find_rules
from .senses import choose_senses


@dataclass(frozen=True)
class Revision:
    """A table after new lessons, and what became of its rows.

    `origins` gives the old row that each row continues, or None for a new one.

    `undone` holds the old rows whose hand edits the lessons outweighed; None is the fallback.
    """

    table: Table
    origins: list[int | None]
    redirected: int
    overruled: int
    undone: list[int | None]


def revise(brain: TableBrain, name: str, seen: Mapping[str, Ints], actions: Ints) -> Revision:
    """Fit a table to new lessons, redirecting each row whose lessons now favour another action.

    If only some of its contexts do, rows for those go just above it.
    """
    table, kinds = brain.tables[name], len(brain.tables[name].actions)
    recorded, old = recalled(brain, name)
    columns = _columns(brain, name, recorded, seen, actions)
    sizes = _sizes(brain, columns)
    known = np.tile(sizes, (len(old), 1))
    for column, codes in recorded.items():
        known[:, columns.index(column)] = codes
    fresh, which = distinct([seen[column] for column in columns], len(actions))
    counts = tally(which, len(fresh), actions, kinds)
    lessons = lined_up(known, old, fresh, counts, sizes)
    # Lessons that never contradict each other are meant, however noisy the old ones were.
    is_consistent = (counts.max(axis=1) == counts.sum(axis=1)).all()
    evidence = lessons.new if is_consistent else np.vstack([lessons.old, lessons.new])
    price = price_of_a_row(evidence[evidence.any(axis=1)], len(table.rows))

    matcher = Matcher(brain.patterns(name, columns))
    winners = np.array([matcher.first(context) for context in lessons.contexts.tolist()])
    order = np.argsort(winners, kind="stable")
    groups = np.split(order, np.searchsorted(winners[order], np.arange(1, len(table.rows) + 1)))
    vague = lessons.contexts[(lessons.contexts >= sizes).any(axis=1)]
    rows: list[Row] = []
    origins: list[int | None] = []
    undone: list[int | None] = []
    redirected, overruled, kept = 0, 0, lessons.new.copy()
    for index, (row, group) in enumerate(zip([*table.rows, None], groups, strict=True)):
        own = lessons.of(group)
        if row is not None and row.pinned:
            overruled += int(own.new.sum() - own.new[:, table.actions.index(row.next)].sum())
        elif own.new.any():
            draft = _draft(table, row, own)
            draft.votes, edited, is_undone = standing(own, draft.otherwise, price, row is not None)
            kept[group] = worth_keeping(own, draft.otherwise, edited)
            if is_undone:
                undone.append(None if row is None else index)
            above, now = _revised(brain, columns, row, draft, vague, price)
            redirected += row is not None and now is not None and row.next != now.next
            rows += above
            origins += [None] * len(above)
            row = now
        if row is not None:
            rows.append(row)
            origins.append(index)

    contexts = dict(zip(columns, np.vstack([known, lessons.contexts]).T, strict=True))
    every = np.vstack([old, kept.astype(np.intp)])
    taught = remembered(contexts, every, brain.vocabulary, table.actions)
    taught = replace(table.lessons, columns=taught.columns, counts=taught.counts)
    table = replace(table, rows=tuple(rows), lessons=taught)
    return Revision(table, origins, redirected, overruled, undone)


def _columns(
    brain: TableBrain, name: str, known: Mapping[str, Ints], seen: Mapping[str, Ints], actions: Ints
) -> tuple[str, ...]:
    """The table's columns, and any other on which the new lessons turn."""
    columns = brain.in_order(name, [*brain.columns[name], *known])
    others = {column: codes for column, codes in seen.items() if column not in columns}
    so_far = distinct([seen[column] for column in columns], len(actions))[1]
    motor = [column for column in others if column in brain.tables]
    return brain.in_order(name, [*columns, *choose_senses(so_far, actions, others, {}, motor)])


def _sizes(brain: TableBrain, columns: Sequence[str]) -> Ints:
    """How many values each column has, which is also its code for an unknown one."""
    return np.array([len(brain.vocabulary[column]) for column in columns])


def _draft(table: Table, row: Row | None, lessons: Ledger) -> RuleList:
    action = table.fallback if row is None else row.next
    default = table.actions.index(action) if action in table.actions else len(table.actions)
    votes = lessons.old + lessons.new
    return RuleList(lessons.contexts, votes.round().astype(np.intp), votes, [], default)


def _revised(
    brain: TableBrain,
    columns: Sequence[str],
    row: Row | None,
    draft: RuleList,
    vague: Ints,
    price: Price,
) -> tuple[list[Row], Row | None]:
    """The rows to put above a row, or above the fallback for None, and the row itself."""
    table = brain.tables[columns[0]]
    draft.rules = find_rules(draft.contexts, draft.votes, price, draft.fallback)[0]
    draft.merge()
    fixed = {} if row is None else dict(row.when)
    # A row with no record was written by hand, and yields only where it was taught otherwise.
    by_hand = row is not None and not row.taught and len(fixed) < len(columns)
    if row is not None and not by_hand and draft.rules and not draft.rules[-1].when:
        row = replace(row, next=table.actions[draft.rules.pop().action])
    given = {columns.index(name): brain.codes[name][value] for name, value in fixed.items()}
    draft.rules = list(_narrowed(draft, given, vague, _sizes(brain, columns), by_hand))
    above, left = rows_of(draft, brain, columns, fixed)
    if row is None or by_hand:
        return above, row
    return above, with_record(row, left, table.actions)


def _narrowed(
    draft: RuleList, given: Mapping[int, int], vague: Ints, sizes: Ints, is_strict: bool
) -> Iterator[Rule]:
    """The draft's rules, kept off the `vague` contexts, of which nothing new is known."""

    def trespasses(when: Mapping[int, int]) -> bool:
        at, codes = map(list, zip(*{**given, **when}.items(), strict=True))
        unknown = vague[:, at] >= sizes[at]
        return bool((((vague[:, at] == codes) | unknown).all(axis=1) & unknown.any(axis=1)).any())

    winners = draft.routes()[0]
    for index, rule in enumerate(draft.rules):
        if any(code >= sizes[at] for at, code in rule.when.items()):
            continue
        may_generalise = bool(rule.when) and not is_strict
        if may_generalise and not trespasses(rule.when):
            yield rule
            continue
        covered = draft.contexts[winners == index]
        covered = covered[(covered < sizes).all(axis=1)]
        if not len(covered):
            continue
        same = np.flatnonzero((covered == covered[0]).all(axis=0)).tolist()
        shared = {at: int(covered[0, at]) for at in same}
        if may_generalise and not trespasses(shared):
            yield Rule(shared, rule.action)
        else:
            yield from (Rule(dict(enumerate(each)), rule.action) for each in covered.tolist())
