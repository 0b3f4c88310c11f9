"""`--model dn`: teach a Developmental Network for each action column, and write out its table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Ints
from ...brain.model import Brain
from ...brain.table.matching import distinct, tally
from ...brain.table.model import TableBrain
from ...brain.table.parts import START, STAY, Row, Table
from ...errors import OptionError
from ...formula.evaluation import Words
from ...formula.tree import Formula
from ...logs.labels import match_actions
from ...logs.spelling import natural_order
from ...logs.timing import changes, stretches
from ...logs.wording import counted, listed
from ..columns.extraction import propose_features
from ..seeding import seeded
from ..training import Learned, TrainingSet
from .bands import Scale
from .drafting import LoggedSteps, draft_stateless, draft_table, is_stuck
from .merging import RuleDraft, shorten
from .network import taught_votes
from .records import remembered, rows_of, with_record
from .senses import choose_senses
from .starts import explains_first_rows, likeliest_start

Codes = Mapping[str, Ints]

_TRIAL_ROWS = 40_000
# A table must gain more than this share of rows by its state, to keep it.
_AS_WELL = 0.002


def learn(
    training: TrainingSet,
    *,
    neurons: int | None = None,
    readout: str = "count",
    min_support: int | None = None,
    max_rows: int | None = None,
) -> Learned:
    """Learn a transition table for each action column."""
    for flag, value in ("--min-support", min_support), ("--max-rows", max_rows):
        if value is not None and value < 1:
            raise OptionError(f"{flag} is {value}. Give a whole number, 1 or more.")
    taught = partial(_taught, neurons=neurons, readout=readout, least=min_support, most=max_rows)
    found = propose_features(
        training.offered_inputs, {*training.values, *training.log.columns}, training
    )
    found = {name: each for name, each in found.items() if each not in training.features.values()}
    learned = taught(training, found)
    if training.stateless or not _may_only_echo(learned.brain, training):
        return learned
    afresh = taught(replace(training, stateless=True), found)
    return afresh if _plays_as_well(afresh.brain, learned.brain, training) else learned


def _may_only_echo(brain: Brain, training: TrainingSet) -> bool:
    """Whether actions mostly repeat, so that the last foretells the next without causing it."""
    log = training.log
    changing = [changes(log.column(name).values, log.starts).mean() for name in training.actions]
    return brain.remembers and max(changing) < 0.5


def _plays_as_well(stateless: Brain, table: Brain, training: TrainingSet) -> bool:
    """Whether the stateless table matches the other, running free and at the player's changes."""
    log = training.log.take(stretches(len(training.log), _TRIAL_ROWS))
    afresh, free, as_logged = stateless.choose(log), table.choose(log), table.choose_as_logged(log)
    for name, actions in table.decisions.items():
        logged = match_actions(log.column(name), actions)
        moments = changes(logged, log.starts)
        right = afresh[name] == logged
        made = right[moments].sum() - (as_logged[name] == logged)[moments].sum()
        if right.mean() < np.mean(free[name] == logged) - _AS_WELL or made < -0.1 * moments.sum():
            return False
    return True


def _taught(
    given: TrainingSet,
    found: Mapping[str, Formula],
    neurons: int | None,
    readout: str,
    least: int | None,
    most: int | None,
) -> Learned:
    """Teach the networks and write their tables. `found` are further features to offer."""
    training = replace(
        given, features={**given.features, **found}, offered=(*given.offered, *found)
    )
    with seeded(training.seed):
        brain, actions, seen, columns = _survey(training)
        if training.stateless:
            starts = {name: table.actions[0] for name, table in brain.tables.items()}
        else:
            starts = _settle_starts(brain, actions, seen, columns)
        drafts, grown = {}, 0
        for at, name in enumerate(actions):
            training.progress(f"Teaching {name}", 0.6 + 0.4 * at / len(actions))
            contexts, which = distinct([seen[each] for each in columns[name]], len(training.log))
            motor = np.column_stack([actions[each] for each in columns[name] if each in actions])
            sizes = [len(brain.vocabulary[each]) for each in columns[name]]
            responses, size = taught_votes(sizes, contexts, which, motor, neurons, readout)
            counts = tally(which, len(contexts), actions[name], len(brain.tables[name].actions))
            responses = responses[:, : counts.shape[1]]
            if training.stateless:
                # Past the last state stands one that is not known, so no lesson is tied to any.
                contexts[:, 0] = sizes[0]
                drafts[name] = draft_stateless(contexts, counts, responses)
            else:
                steps = LoggedSteps(which, actions[name], training.log.starts)
                drafts[name] = draft_table(contexts, counts, responses, steps)
            grown += size
        dropped = shorten(list(drafts.values()), least or 0, most)
    is_unbounded = least is None and most is None
    tables = {
        name: _table(
            brain, columns[name], starts[name], draft, is_unbounded and not draft.has_strays
        )
        for name, draft in drafts.items()
    }
    brain = replace(brain, tables=tables)
    unused = found.keys() - brain.used
    brain = replace(
        brain,
        features={name: each for name, each in brain.features.items() if name not in unused},
        bands={name: each for name, each in brain.bands.items() if name not in unused},
    )
    return Learned(brain, _notes(given, brain, grown, dropped), _warnings(drafts))


def _survey(
    training: TrainingSet,
) -> tuple[TableBrain, Codes, dict[str, Ints], dict[str, tuple[str, ...]]]:
    """A brain without rows, each row's actions and columns, and each table's columns."""
    actions, states, tables = {}, {}, {}
    for name in training.actions:
        column = training.log.column(name)
        labels = tuple(sorted(column.labels, key=natural_order))
        codes = np.array([*map(labels.index, column.labels), len(labels)], dtype=np.intp)
        actions[name], states[name] = codes[column.values], codes[training.log.previous(name)]
        states[name] *= not training.stateless
        tables[name] = Table(labels, START, STAY, ())
    symbols, scales = {}, {}
    for name in training.offered:
        values = training.values[name]
        if isinstance(values, Words):
            symbols[name] = values.codes
        elif name in training.conditions:
            symbols[name] = (values != 0).astype(np.intp)
        else:
            scales[name] = Scale(values)

    cuts: dict[str, frozenset[int]] = {}
    chosen = {}
    for at, name in enumerate(actions):
        training.progress(f"Choosing inputs for {name}", 0.1 + 0.5 * at / len(actions))
        others = {other: codes for other, codes in states.items() if other != name}
        others = {} if training.stateless else others
        chosen[name] = choose_senses(
            states[name], actions[name], symbols | others, scales, others, cuts, training.seed
        )
        cuts |= {n: each | cuts.get(n, frozenset()) for n, each in chosen[name].items() if each}
    bands = {name: scale.bands(cuts[name]) for name, scale in scales.items() if name in cuts}
    brain = TableBrain(**training.shared(), tables=tables, bands=bands)
    senses = [name for name in training.offered if any(name in each for each in chosen.values())]
    columns = {name: brain.in_order(name, each) for name, each in chosen.items()}
    return brain, actions, brain.sensed(training.log, senses) | states, columns


def _settle_starts(
    brain: TableBrain, actions: Codes, seen: dict[str, Ints], columns: Mapping[str, Sequence[str]]
) -> dict[str, str]:
    """Each table's start state, which this also writes into the first rows of `seen`."""
    kinds = {name: len(table.actions) for name, table in brain.tables.items()}
    first = seen[next(iter(kinds))] == next(iter(kinds.values()))
    starts = {}
    for name in actions:
        senses = [seen[each] for each in columns[name] if each not in actions]
        starts[name] = likeliest_start(seen[name], senses, actions[name], kinds[name])
    for name in actions:
        seen[name][first] = starts[name]
    for name in actions:
        context = [seen[each] for each in columns[name]]
        if not explains_first_rows(context, actions[name], kinds[name], first):
            starts[name] = seen[name][first] = brain.codes[name][START]
    return {name: brain.tables[name].states[code] for name, code in starts.items()}


def _table(
    brain: TableBrain, columns: Sequence[str], start: str, draft: RuleDraft, may_grow: bool
) -> Table:
    draft.sort_by_state()
    table, words = brain.tables[columns[0]], brain.vocabulary
    rows, left = rows_of(draft, brain, columns, {})
    if draft.fallback < len(table.actions) and may_grow:
        # A contested fallback becomes a row as well, where it can be marked and pinned.
        rest = with_record(Row({}, table.actions[draft.fallback]), left, table.actions)
        rows += [rest] * (rest.contested is not None)
    asked = {columns[0], *(name for row in rows for name in row.when)}
    kept = {name: draft.contexts[:, at] for at, name in enumerate(columns) if name in asked}
    lessons = remembered(kept, draft.counts, words, table.actions)
    return Table(table.actions, start, (*table.actions, STAY)[draft.fallback], tuple(rows), lessons)


def _notes(training: TrainingSet, brain: TableBrain, grown: int, dropped: int) -> tuple[str, ...]:
    rows = [row for table in brain.tables.values() for row in table.rows]
    notes = [
        f"The network grew {counted(grown, 'neuron')}, merged into {counted(len(rows), 'row')}."
    ]
    if dropped:
        notes.append(f"--min-support and --max-rows left out {counted(dropped, 'more row')}.")
    if contested := sum(row.contested is not None for row in rows):
        notes.append(f"Marked as contested, for you to look at: {counted(contested, 'row')}.")
    if unused := [name for name in training.offered if name not in brain.used]:
        notes.append(f"Inputs that did not help: {listed(unused)}.")
    return tuple(notes)


def _warnings(drafts: Mapping[str, RuleDraft]) -> tuple[str, ...]:
    straying = [name for name, draft in drafts.items() if draft.has_strays]
    stuck = [name for name, draft in drafts.items() if name not in straying and is_stuck(draft)]
    fix = "Log a row per decision instead of per frame, or learn formulas with --model icn."
    warnings = []
    if straying:
        warnings.append(
            f"{listed(straying)} mostly repeats, so by its lessons alone the NPC would never "
            f"change its action. Some rows go against their lessons to keep it moving. {fix}"
        )
    if stuck:
        warnings.append(
            f"The table for {listed(stuck)} does little but repeat its last action, so judge it by "
            f"its accuracy running free. {fix}"
        )
    return tuple(warnings)
