"""`--model dn`: teach a Developmental Network for each action column, and write out its table."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...brain.model import Brain
from ...brain.table.matching import distinct, tally
from ...brain.table.model import TableBrain
from ...brain.table.parts import START, STAY, Row, Table
from ...errors import OptionError
from ...fit.calibration import CHANGES_GIVEN_UP, STATE_GAIN
from ...logs.log import Log
from ...logs.spelling import natural_order
from ...logs.timing import changes, stretches
from ...logs.wording import counted, listed
from ..columns.extraction import propose_features
from ..seeding import seeded
from ..training import Learned, TrainingSet
from .bands import Scale
from .drafting import draft_stateless, draft_table
from .network import taught_votes
from .records import remembered, rows_of, with_record
from .rule_list import RuleList, shorten
from .senses import choose_senses
from .starts import settle_starts

_TRIAL_ROWS = 40_000


def learn(
    training: TrainingSet,
    *,
    neurons: int | None = None,
    readout: str = "count",
    min_support: int | None = None,
    max_rows: int | None = None,
) -> Learned:
    """Learn a transition table for each action column.

    Where actions mostly repeat, the last foretells the next without causing it. Tables that never
    ask their state are then tried too: for all columns, and else for those that only repeat.
    """
    for flag, value in ("--min-support", min_support), ("--max-rows", max_rows):
        if value is not None and value < 1:
            raise OptionError(f"{flag} is {value}. Give a whole number, 1 or more.")
    log, actions = training.log, list(training.actions)
    found = propose_features(training.offered_inputs, {*training.values, *log.columns}, training)
    found = {name: each for name, each in found.items() if each not in training.features.values()}
    wider = replace(training, features={**training.features, **found})
    wider = replace(wider, offered=(*training.offered, *found))
    learner = _TableLearner(wider, found, neurons, readout, min_support, max_rows)

    learned, stuck = learner.tables(actions if training.stateless else ())
    repeat = all(_is_held(log, name) for name in actions)
    tries = [actions] if repeat and learned.brain.remembers else []
    for stateless in tries + ([stuck] if stuck and stuck not in tries else []):
        if _plays_as_well((rival := learner.tables(stateless)[0]).brain, learned.brain, training):
            return rival
    return learned


def _is_held(log: Log, name: str) -> bool:
    return bool(changes(log.column(name).values, log.starts).mean() < 0.5)


def _plays_as_well(rival: Brain, table: Brain, training: TrainingSet) -> bool:
    """Whether a rival matches a table, running free and at the player's changes."""
    log = training.log.take(stretches(len(training.log), _TRIAL_ROWS))
    theirs, free, as_logged = rival.choose(log), table.choose(log), table.choose_as_logged(log)
    for name, logged in table.logged(log).items():
        right, moments = theirs[name] == logged, changes(logged, log.starts)
        lost = (as_logged[name] == logged)[moments].sum() - right[moments].sum()
        is_behind = right.mean() < np.mean(free[name] == logged) - STATE_GAIN
        if is_behind or lost > CHANGES_GIVEN_UP * moments.sum():
            return False
    return True


@dataclass(frozen=True)
class _TableLearner:
    """`extracted` are the features of `training` that the designer did not give."""

    training: TrainingSet
    extracted: Collection[str]
    neurons: int | None
    readout: str
    min_support: int | None
    max_rows: int | None

    def tables(self, stateless: Collection[str]) -> tuple[Learned, list[str]]:
        """Teach the networks and write their tables. Also names the tables that only repeat."""
        training, log = self.training, self.training.log
        with seeded(training.seed):
            brain, columns = self._chosen_columns(stateless)
            actions, states = brain.logged(log), brain.logged_states(log)
            senses = {name for each in columns.values() for name in each} - {*actions}
            seen = brain.sensed(log, sorted(senses)) | states
            starts = settle_starts(brain, log, seen, columns, stateless)
            drafts, grown = {}, 0
            for at, (name, own) in enumerate(columns.items()):
                training.progress(f"Teaching {name}", 0.6 + 0.4 * at / len(actions))
                sizes = [len(brain.vocabulary[each]) for each in own]
                state = seen[name] * (name not in stateless)
                contexts, which = distinct([state, *(seen[each] for each in own[1:])], len(log))
                motor = np.column_stack([actions[each] for each in own if each in actions])
                responses, size = taught_votes(
                    sizes, contexts, which, motor, self.neurons, self.readout
                )
                counts = tally(which, len(contexts), actions[name], len(brain.tables[name].actions))
                responses = responses[:, : counts.shape[1]]
                if name in stateless:
                    # Past the last state stands one that is not known, so no lesson is tied to any.
                    contexts[:, 0] = sizes[0]
                    drafts[name] = draft_stateless(contexts, counts, responses, _is_held(log, name))
                else:
                    drafts[name] = draft_table(contexts, counts, responses)
                grown += size
            dropped = shorten(list(drafts.values()), self.min_support or 0, self.max_rows)
        tables = {n: self._table(brain, columns[n], starts[n], x) for n, x in drafts.items()}
        brain = replace(brain, tables=tables)
        unused = {*self.extracted} - brain.used
        brain = replace(
            brain,
            features={name: each for name, each in brain.features.items() if name not in unused},
            bands={name: each for name, each in brain.bands.items() if name not in unused},
        )
        stuck = [name for name, draft in drafts.items() if draft.is_stuck()]
        warning = (
            f"The table for {listed(stuck)} does little but repeat its last action, so judge it by "
            "its accuracy running free. Log a row per decision instead of per frame, or learn "
            "formulas with --model icn."
        )
        notes = self._notes(brain, grown, dropped)
        return Learned(brain, notes, (warning,) if stuck else ()), stuck

    def _chosen_columns(
        self, stateless: Collection[str]
    ) -> tuple[TableBrain, dict[str, tuple[str, ...]]]:
        """A brain with bands but no rows, and the columns that each of its tables is to read."""
        training, log = self.training, self.training.log
        tables = {
            name: Table(tuple(sorted(log.column(name).labels, key=natural_order)), START, STAY, ())
            for name in training.actions
        }
        brain = TableBrain(**training.shared(), tables=tables)
        symbols = brain.sensed(log, [name for name in training.offered if name in brain.vocabulary])
        scales = {
            n: Scale(np.asarray(training.values[n])) for n in training.offered if n not in symbols
        }
        states, columns, cuts = brain.logged_states(log), {}, dict[str, frozenset[int]]()
        for at, (name, actions) in enumerate(brain.logged(log).items()):
            training.progress(f"Choosing inputs for {name}", 0.1 + 0.5 * at / len(tables))
            others = {n: x for n, x in states.items() if n != name and name not in stateless}
            state = states[name] * (name not in stateless)
            columns[name] = chosen = choose_senses(
                state, actions, symbols | others, scales, others, cuts, training.seed
            )
            cuts |= {n: each | cuts.get(n, frozenset()) for n, each in chosen.items() if each}
        bands = {name: scale.bands(cuts[name]) for name, scale in scales.items() if name in cuts}
        brain = replace(brain, bands=bands)
        return brain, {name: brain.in_order(name, each) for name, each in columns.items()}

    def _table(
        self, brain: TableBrain, columns: Sequence[str], start: str, draft: RuleList
    ) -> Table:
        draft.sort_by_state()
        actions = brain.tables[columns[0]].actions
        rows, left = rows_of(draft, brain, columns, {})
        if draft.fallback < len(actions) and self.min_support is None and self.max_rows is None:
            # A contested fallback becomes a row as well, where it can be marked and pinned.
            rest = with_record(Row({}, actions[draft.fallback]), left, actions)
            rows += [rest] if rest.contested is not None else []
        asked = {columns[0], *(name for row in rows for name in row.when)}
        kept = {name: draft.contexts[:, at] for at, name in enumerate(columns) if name in asked}
        lessons = remembered(kept, draft.counts, brain.vocabulary, actions)
        return Table(actions, start, (*actions, STAY)[draft.fallback], tuple(rows), lessons)

    def _notes(self, brain: TableBrain, grown: int, dropped: int) -> tuple[str, ...]:
        rows = [row for table in brain.tables.values() for row in table.rows]
        notes = [
            f"The network grew {counted(grown, 'neuron')}, merged into {counted(len(rows), 'row')}."
        ]
        if dropped:
            notes.append(f"--min-support and --max-rows left out {counted(dropped, 'more row')}.")
        if contested := sum(row.contested is not None for row in rows):
            notes.append(f"Marked as contested, for you to look at: {counted(contested, 'row')}.")
        given = (name for name in self.training.offered if name not in self.extracted)
        if unused := [name for name in given if name not in brain.used]:
            notes.append(f"Inputs that did not help: {listed(unused)}.")
        return tuple(notes)
