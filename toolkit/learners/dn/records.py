"""Counted lessons, as a row's record and as the brain file remembers them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Ints
from ...brain.table.matching import distinct
from ...brain.table.model import TableBrain
from ...brain.table.parts import UNKNOWN, Lessons, Row, rival_of
from ...logs.labels import match_actions
from ...logs.log import Log
from .rule_list import RuleList

Vocabulary = Mapping[str, Sequence[str]]


def summed(groups: Ints, count: int, counts: Ints) -> Ints:
    sums = np.zeros((count, counts.shape[1]), dtype=np.intp)
    np.add.at(sums, groups, counts)
    return sums


def named_votes(counts: Ints, actions: Sequence[str]) -> dict[str, int]:
    """The actions that were taught, the commonest first."""
    taught = np.flatnonzero(counts)
    order = taught[np.argsort(-counts[taught], kind="stable")]
    return {actions[code]: int(counts[code]) for code in order.tolist()}


def with_record(row: Row, counts: Ints, actions: Sequence[str]) -> Row:
    votes = named_votes(counts, actions)
    agreed, rival = votes.get(row.next, 0), rival_of(votes, row.next)
    return replace(row, taught=sum(votes.values()), agreed=agreed, contested=rival)


def rows_of(
    draft: RuleList, brain: TableBrain, columns: Sequence[str], fixed: Mapping[str, str]
) -> tuple[list[Row], Ints]:
    """The draft's rules as rows that also ask for `fixed`, and the lessons that none decides."""
    actions, words = brain.tables[columns[0]].actions, brain.vocabulary
    decided = summed(draft.routes()[0], len(draft.rules) + 1, draft.counts)
    rows = []
    for (when, action), counts in zip(draft.rules, decided, strict=False):
        named = {columns[at]: words[columns[at]][code] for at, code in sorted(when.items())}
        rows.append(with_record(Row({**fixed, **named}, actions[action]), counts, actions))
    return rows, decided[-1]


def remembered(
    contexts: Mapping[str, Ints], counts: Ints, vocabulary: Vocabulary, actions: Sequence[str]
) -> Lessons:
    """Turn counts by context into the lessons that a brain file stores.

    `contexts` holds the columns to keep, each with a code for every row of `counts`.

    A code past a column's last is a value that is not known.
    """
    kinds, which = distinct(list(contexts.values()), len(counts))
    words = [(*vocabulary[name], UNKNOWN) for name in contexts]
    return Lessons(
        tuple(contexts),
        {
            tuple(words[at][code] for at, code in enumerate(kind)): named_votes(votes, actions)
            for kind, votes in zip(kinds.tolist(), summed(which, len(kinds), counts), strict=True)
            if votes.any()
        },
    )


def recalled(brain: TableBrain, decision: str) -> tuple[dict[str, Ints], Ints]:
    """The reverse of `remembered`, without the lessons that name what the brain no longer has."""
    table = brain.tables[decision]
    lessons, actions = table.lessons, {action: code for code, action in enumerate(table.actions)}
    places = {name: at for at, name in enumerate(lessons.columns) if name in brain.codes}
    known = {name: {UNKNOWN: len(brain.vocabulary[name]), **brain.codes[name]} for name in places}
    contexts, counts = [], []
    for context, votes in lessons.counts.items():
        codes = [known[name].get(context[at], -1) for name, at in places.items()]
        if -1 not in codes and any(votes[action] for action in votes if action in actions):
            contexts.append(codes)
            counts.append([votes.get(action, 0) for action in actions])
    columns = dict(zip(places, np.array(contexts, dtype=np.intp).T, strict=True)) if counts else {}
    return columns, np.array(counts, dtype=np.intp).reshape(len(counts), len(actions))


def with_lessons(brain: TableBrain, log: Log) -> TableBrain:
    """Tables whose rows are settled, with this log's lessons counted towards them."""
    seen = brain.sensed(log, brain.senses) | brain.logged_states(log)
    tables = {}
    for name, (deciders, _) in brain.answers_as_logged(log).items():
        table = brain.tables[name]
        taught = np.eye(len(table.actions), dtype=np.intp)
        taught = taught[match_actions(log.column(name), table.actions)]
        decided = summed(deciders, len(table.rows) + 1, taught)
        rows = (
            with_record(*each, table.actions) for each in zip(table.rows, decided, strict=False)
        )
        contexts = {column: seen[column] for column in brain.columns[name]}
        lessons = remembered(contexts, taught, brain.vocabulary, table.actions)
        tables[name] = replace(table, rows=tuple(rows), lessons=lessons)
    return replace(brain, tables=tables)
