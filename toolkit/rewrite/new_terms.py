"""What `refit --grow` learns, and how it is added to the designer's text."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints, Reals
from ..brain.amounts.circle import near
from ..brain.amounts.model import unwrapped
from ..brain.definitions import behind
from ..brain.log_reading import with_order
from ..brain.scores.model import ScoreBrain
from ..brain.text.source import Key, Source
from ..brain.text.splice import Splice
from ..brain.text.toml import input_entry
from ..formula.evaluation import evaluate
from ..formula.printing import formula_text
from ..formula.rounding import roundest, significant
from ..formula.tree import Formula, Number, Text, is_call, operands, reads, split_sign, walk
from ..learners import icn
from ..learners.choices.learner import learn_decision
from ..learners.columns.readings import Readings
from ..learners.search.clock import Clock
from ..learners.seeding import seeded
from ..logs.actions import amounts_in
from ..logs.labels import is_true_or_false, match_actions
from ..logs.log import HUGE, Column
from ..progress import Meter
from .entries import entry, put, with_entries, without
from .new_columns import Offer
from .refit_numbers import taught
from .text_edits import loaded, new_formula, room, source_of, spliced, uncommented
from .written_numbers import with_number, written_numbers
from .written_terms import added, removed, written_terms

# The score of an action that is listed only to keep its number.
_NEVER = "pin(-1e9)"


@dataclass(frozen=True)
class Grower:
    """Each method returns the brain with up to `extra` more size, or as it was."""

    offer: Offer
    meter: Meter

    def with_terms(
        self, brain: ScoreBrain, decision: str, pinned: Collection[Key], extra: int
    ) -> ScoreBrain:
        limit = brain.size + extra
        for mode, scores in self.meter.through([*brain.scored[decision].score_sets.items()]):
            key = brain.scored[decision].key(mode)
            free = [a for a in scores if (*key, a) not in pinned and not is_call(scores[a], "pin")]
            brain = self._grown(brain, decision, mode, free, limit - brain.size)
        return brain

    def with_action(
        self, brain: ScoreBrain, decision: str, action: str, pinned: Collection[Key], extra: int
    ) -> ScoreBrain:
        """Learn when to take an action that the NPC never takes, in each mode that sees it."""
        limit, choice, log = brain.size + extra, brain.scored[decision], self.offer.log
        is_taken = match_actions(log.column(decision), [*choice.actions, action])
        is_taken = is_taken == [*choice.actions, action].index(action)
        values, modes = brain.values(log), [*dict.fromkeys([*choice.score_sets, *choice.own])]
        uses = {x: int(is_taken[choice.in_force(x, values, len(log))].sum()) for x in modes}
        for mode in self.meter.through(sorted(filter(uses.get, modes), key=lambda x: -uses[x])):
            if not {("modes", mode or ""), (*choice.key(mode), action)} & {*pinned}:
                listed = _with_listed(brain, decision, mode, action)
                grown = self._grown(listed, decision, mode, [action], limit - brain.size)
                if grown.size > brain.size:
                    brain = self._lifted(grown, decision, mode, action)
        return brain

    def _lifted(
        self, brain: ScoreBrain, decision: str, mode: str | None, action: str
    ) -> ScoreBrain:
        choice, log = brain.scored[decision], self.offer.log
        at, values = choice.actions.index(action), brain.values(log)
        scores = choice.rate(values, len(log))
        rivals = np.where(choice.ruled_out(values, len(log)), -HUGE, scores)
        leads = scores[at] - np.delete(rivals, at, axis=0).max(axis=0)
        is_taken = match_actions(log.column(decision), choice.actions) == at
        rows = choice.in_force(mode, values, len(log)) & ~choice.ruled_out(values, len(log))[at]
        shift = _best_shift(leads[rows], is_taken[rows]) if rows.any() else 0.0
        return self._with(brain, {(*choice.key(mode), action): Number(shift)}, {})

    def with_amount_terms(
        self, brain: ScoreBrain, name: str, pinned: Collection[Key], extra: int, weights: Reals
    ) -> ScoreBrain:
        """Learn what the formula misses, and add that inside its limits and its dead zone."""
        limit, amount, log = brain.size + extra, brain.analog[name], self.offer.log
        values = brain.values(log)
        for mode, formula in self.meter.through([*amount.by_mode.items()]):
            counts = amount.in_force(mode, values, len(log)) & ~amount.is_held(values, len(log))
            counts &= weights > 0
            is_pinned = amount.key(mode) in pinned or is_call(formula, "pin")
            if counts.any() and brain.size < limit and not is_pinned:
                given = evaluate(formula, values, len(log))
                missed = near(amounts_in(log, name), given, amount.circle) - given
                column, rows = Column(name, "number", missed), np.flatnonzero(counts)
                new = self._learned(brain, column, rows, limit - brain.size)
                if reads(terms := unwrapped(new.amounts[name])[0]):
                    brain = self._with(brain, {amount.key(mode): terms}, new.features)
        return brain

    def with_output(self, brain: ScoreBrain, name: str, extra: int) -> ScoreBrain:
        """Learn a new action column as `learn` would, but with no modes or timers."""
        log = self.offer.log
        column = self.offer.study.log.column(name)
        if column.kind == "text":
            column = replace(column, values=match_actions(log.column(name), column.labels))
        else:
            column = replace(column, values=amounts_in(log, name))
        new = self._learned(brain, column, np.arange(len(log)), extra)
        if not any(map(reads, (formulas := new.outputs[name].formulas).values())):
            return brain
        entries: dict[Key, Any] = dict.fromkeys(formulas, "0")
        if name in new.controls:
            waits = new.controls[name].cooldown.items()
            entries |= {("controls", name, "cooldown", action): n for action, n in waits}
        if is_true_or_false(column.labels):
            entries["booleans",] = [*brain.recording.booleans, name]
        blank = loaded(with_entries(source_of(brain), entries))
        return self._with(blank, formulas, new.features)

    def _learned(self, brain: ScoreBrain, column: Column, rows: Ints, extra: int) -> ScoreBrain:
        training = self.offer.training(brain, column, rows, self.meter)
        learned = icn.learn(training, max_size=min(extra, icn.MAX_SIZE)).brain
        assert isinstance(learned, ScoreBrain)
        return learned

    def _grown(
        self, brain: ScoreBrain, decision: str, mode: str | None, free: Collection[str], extra: int
    ) -> ScoreBrain:
        """With terms for the `free` actions of one set of scores."""
        choice, log = brain.scored[decision], self.offer.log
        scores, values = choice.score_sets[mode], brain.values(log)
        actions, chosen = taught(choice, mode, log, values)
        if len(actions) < 2 or extra < 1 or {*free}.isdisjoint(actions):
            return brain
        rows = np.flatnonzero(chosen >= 0)
        offsets = np.nan_to_num([evaluate(scores[a], values, len(log))[rows] for a in actions])
        column, extra = Column(decision, "text", chosen.clip(0), actions), min(extra, icn.MAX_SIZE)
        training = self.offer.training(brain, column, rows, self.meter)
        readings, clock = Readings(training, extra), Clock(None, training.progress)
        clock.start_turn(f"Growing {decision}", 0, 1)
        places = [at for at, action in enumerate(actions) if action in free]
        with seeded(training.seed):
            new = learn_decision(readings, decision, clock, extra, offsets=offsets, actions=places)
        terms = {(*choice.key(mode), action): each for action, each in new.formulas.items()}
        return self._with(brain, terms, readings.used_features(terms.values()))

    def _with(
        self, brain: ScoreBrain, terms: Mapping[Key, Formula], features: Mapping[str, Formula]
    ) -> ScoreBrain:
        """With terms at the end of some formulas, and all that those read."""
        source, wide = source_of(brain), self.offer.widened(brain)
        features = {**wide.features, **features}
        names, entries = behind(terms.values(), features), dict[Key, Any]()
        source = uncommented(source, names)
        nodes = [node for each in (*terms.values(), *features.values()) for node in walk(each)]
        texts = {node.value for node in nodes if isinstance(node, Text)}
        for name, each in wide.inputs.items():
            if name in names and entry(source, ("inputs", name)) is None:
                entries["inputs", name] = tomllib.loads(input_entry(each))[name]
            elif name in names and each.kind == "text":
                known = entry(source, ("inputs", name, "values"))
                if name not in brain.inputs or (texts & {*each.values}) - {*known}:
                    entries["inputs", name, "values"] = [*each.values]
        for name in (n for n in features if n in names and ("features", n) not in source.places):
            entries["features", name] = formula_text(features[name])
        source = with_entries(source, entries)
        for key, more in terms.items():
            source = source if more == Number(0.0) else _plus(source, key, more)
        if any(key[0] == "inputs" and len(key) == 2 for key in entries):
            # A game that passes its state as a bare list does so in the order of these logs.
            bare = replace(loaded(source), recording=replace(brain.recording, order=None))
            order, key = with_order(bare, self.offer.study).recording.order, ("log", "order")
            source = put(source, key, [*order]) if order else without(source, key)
        return loaded(source)


def pruned(old: ScoreBrain, new: ScoreBrain) -> ScoreBrain:
    """Without the new terms that tuning has brought to 0, and the new names that only they read."""
    before, source = source_of(old), source_of(new)
    for key in (key for key, each in new.formulas.items() if each != old.formulas.get(key)):
        # New terms stand after the designer's.
        own = len(_varying_terms(before, key))
        for at, term in reversed(_varying_terms(source, key)[own:]):
            if Number(0.0) in operands(split_sign(term)[1], "*"):
                source = put(source, key, removed(source.typed(key), at, _is_amount(key)))
    needed = {*loaded(source).used, *old.inputs, *old.features}
    for part in "features", "inputs":
        for name in getattr(new, part).keys() - needed:
            start = source.places[part, name].key[0]
            as_comment = spliced(source, [Splice((start, start), "# ")])
            source = as_comment if name in before.switched_off else without(source, (part, name))
    return loaded(source)


def _varying_terms(source: Source, key: Key) -> list[tuple[int, Formula]]:
    terms = written_terms(source.typed(key), _is_amount(key)) if key in source.places else []
    return [(at, each.formula) for at, each in enumerate(terms) if reads(each.formula)]


def _is_amount(key: Key) -> bool:
    return "amounts" in (key[0], key[-2])


def _with_listed(brain: ScoreBrain, decision: str, mode: str | None, action: str) -> ScoreBrain:
    """With a score of 0 for an action that one set of scores lacks. A new one comes last."""
    source, choice = source_of(brain), brain.scored[decision]
    entries: dict[Key, str] = {}
    if mode is not None and (only := entry(source, ("modes", mode, decision))) is not None:
        source = without(source, ("modes", mode, decision))
        entries[*choice.key(mode), only] = "0"
    if entry(source, key := (*choice.key(mode), action)) is None:
        entries[key] = "0"
    listed = loaded(with_entries(source, entries))
    if listed.decisions[decision][: len(choice.actions)] == choice.actions:
        return listed
    # Games keep the numbers of an export's enums, and the scores outside any mode give the order.
    unlisted = (("scores", decision, a) for a in choice.actions if a not in choice.scores)
    return loaded(with_entries(source, {**dict.fromkeys(unlisted, _NEVER), **entries}))


def _plus(source: Source, key: Key, terms: Formula) -> Source:
    """With terms added to a formula. A number goes into the one that it has, if any."""
    was_long = len(source.typed(key)) > room(source, key)
    for term in sorted(operands(terms, "+"), key=lambda each: not reads(each)):
        typed, (is_minus, body) = source.typed(key), split_sign(term)
        numbers = enumerate(written_numbers(typed))
        bases = [(at, x.value) for at, x in numbers if x.role == "base" and not x.is_pinned]
        if isinstance(body, Number) and bases:
            total = significant(bases[-1][1] + (-1) ** is_minus * body.value, 12)
            source = with_number(source, key, bases[-1][0], total)
        else:
            source = put(source, key, added(typed, formula_text(term), _is_amount(key)))
    typed = source.typed(key)
    if was_long or "\n" in typed or len(typed) <= room(source, key):
        return source
    starts = [0, *(each.span[0] for each in written_terms(typed)[1:]), len(typed)]
    lines = "\n".join(f"    {typed[a:b].strip()}" for a, b in pairwise(starts))
    return spliced(source, [new_formula(source, key, lines)])


def _best_shift(leads: Floats, is_taken: Bools) -> float:
    """What to add to an action's score, given how far it leads on each row, for the best F2 score.

    A player may press on few of the rows on which a press is due, so it is never the likeliest.
    """
    levels, groups = np.unique(-leads, return_inverse=True)
    hits, taken = np.bincount(groups, is_taken).cumsum(), np.bincount(groups).cumsum()
    last = int(np.argmax(hits / (taken + 4 * hits[-1])))
    low, high = np.append(levels, levels[-1] + 2)[last : last + 2]
    return 0.0 if low < 0 < high else roundest(low + (high - low) / 10, (low + high) / 2)
