"""From a machine or some timers to a brain: modes with scores, or a table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import inf

import numpy as np

from ...arrays import Bools, Ints
from ...brain.modes.model import Mode, Transition, transition_guards
from ...brain.scores.model import ScoreBrain
from ...brain.table.model import TableBrain
from ...brain.table.parts import STAY, TRUTHS, Row, Table
from ...fit.calibration import FEWEST_PRESSES, UNEVEN_WAIT
from ...formula.printing import number_text
from ...formula.rounding import roundest, significant
from ...formula.tree import Call, Formula, Name, Number, Text, call
from ...logs.spelling import natural_order
from ..columns.naming import free_name
from ..conditions import all_of, any_of, denied
from ..dn.records import with_lessons
from ..player.hands import Runs
from ..search.clock import STOPPED_EARLY
from ..training import Learned, TrainingSet
from .checks import AGE, Check, OwnPast, formula_of, is_timed
from .episodes import Episodes
from .glossary import Glossary, phrase, word
from .groups import Groups
from .machine import Exit, Machine
from .timers import condition_of

Learn = Callable[[TrainingSet], Learned]
Scores = Mapping[str, Mapping[str, Formula]]


class Writer:
    """Writes one brain. `learn` finds the scores or the table where a choice is left.

    The player's reactions vary by `jitter` rows either way.
    """

    def __init__(
        self, episodes: Episodes, learn: Learn, groups: Groups = (), jitter: int = 0
    ) -> None:
        self.episodes, self.learn, self.groups, self.jitter = episodes, learn, groups, jitter
        self.training = training = episodes.lagged_training
        self.glossary = Glossary({**training.features, **episodes.features}, training.taken_names)
        self.memory: dict[str, Formula] = {}
        self._cut_short = False

    def with_timers(self, checks: Sequence[Check]) -> Learned:
        """A brain that reads these timers as it reads any feature."""
        return self.learn(self._training(self.episodes.counted, checks))

    def with_latch(self, latch: Check, others: Sequence[Check], wanted: Ints) -> Learned | None:
        """Two modes with scores of their own, if the timer is one that stays set.

        A mode leaves out the acts that are `wanted` only in the other, and so are slips in it.
        """
        episodes, condition = self.episodes, condition_of(self.episodes, latch)
        if not (pair := _latched(condition)):
            return None
        is_set, scores = episodes.column(condition) != 0, []
        for here in ~is_set, is_set:
            is_foreign = np.isin(episodes.shown, np.setdiff1d(wanted, wanted[here]))
            scores.append(self._scores(episodes.counted & here & ~is_foreign, others))
        return self._brain({n: Mode(each, pair[n]) for n, each in zip(pair, scores, strict=True)})

    def with_modes(self, machine: Machine) -> Learned:
        """Write a machine as modes. One whose exits ask where the NPC came from becomes several."""
        scores = [self._scores(self.episodes.among(acts).counted, ()) for acts in self.groups]
        names: dict[tuple[int, int], str] = {}
        pending: list[tuple[int, int]] = []

        def name_of(mode: int, came: int) -> str:
            asked = {c.signal for each in machine.exits[mode] for c in each.checks}
            key = mode, came if OwnPast("came", came) in asked else -1
            if key not in names:
                whence = f"_after_{self._title(came)}" if key[1] >= 0 else ""
                names[key] = free_name(self._title(mode) + whence, names.values())
                pending.append(key)
            return names[key]

        name_of(machine.start, -1)
        modes = {}
        for mode, came in pending:
            exits = _exits_after(machine.exits[mode], came)
            go = [self._transition(name_of(to, mode), checks) for to, checks in exits]
            for at, (to, checks) in enumerate(exits):
                is_only_way = sum(each.to == to for each in machine.exits[mode]) == 1
                if is_only_way and [check.signal for check in checks] == [AGE]:
                    go[at] = self._as_timed(go[at], self.groups[mode], self.groups[to])
            modes[names[mode, came]] = Mode(scores[mode], tuple(go))
        return self._brain(modes)

    def as_table(self, machine: Machine) -> Learned:
        """Write a machine as a table. Its state is the last action, so each exit is a row."""
        columns, acts = self.training.actions, self.episodes.acts
        ways = [
            (dict(zip(columns, acts[mode], strict=True)) | dict(map(self._cell, checks)), acts[to])
            for mode, exits in enumerate(machine.exits)
            for to, checks in exits
        ]
        tables = {
            name: Table(
                tuple(sorted(self.training.log.column(name).labels, key=natural_order)),
                acts[machine.start][at],
                STAY,
                tuple(Row(when, act[at]) for when, act in ways),
            )
            for at, name in enumerate(columns)
        }
        features = self.glossary.read_by(Name(name) for when, _ in ways for name in when)
        brain = TableBrain(**self.training.shared(features), tables=tables)
        taught = self.training.log.take(np.flatnonzero(self.episodes.counted))
        return Learned(with_lessons(brain, taught))

    def _training(self, rows: Bools, checks: Sequence[Check]) -> TrainingSet:
        timers = [self.glossary.named(condition_of(self.episodes, check)) for check in checks]
        return replace(
            self.training,
            log=self.training.log.take(np.flatnonzero(rows)),
            features={**self.training.features, **self.glossary.read_by(timers)},
            offered=(*(timer.name for timer in timers), *self.training.offered),
        )

    def _scores(self, rows: Bools, checks: Sequence[Check]) -> Scores:
        """Learn scores for the actions that win on some of these rows."""
        training, columns = self._training(rows, checks), {}
        found: dict[str, dict[str, Formula]] = {}
        for name in training.actions:
            column = training.log.column(name)
            present, codes = np.unique(column.values, return_inverse=True)
            labels = tuple(column.labels[code] for code in present.tolist())
            columns[name] = replace(column, values=codes, labels=labels)
            found[name] = dict.fromkeys(labels[:1], Number(0.0))
        if undecided := tuple(name for name, each in columns.items() if len(each.labels) > 1):
            log = replace(training.log, columns={**training.log.columns, **columns})
            learned = self.learn(replace(training, log=log, actions=undecided))
            brain, self._cut_short = learned.brain, self._cut_short or learned.cut_short
            assert isinstance(brain, ScoreBrain)
            for name, chosen in replace(brain, controls={}).choose(log).items():
                winners = [brain.decisions[name][code] for code in np.unique(chosen).tolist()]
                scores = {a: brain.scores[name][a] if winners[1:] else Number(0.0) for a in winners}
                found[name] = self.glossary.adopted(scores, brain.used_features)
        return found

    def _brain(self, modes: Mapping[str, Mode]) -> Learned:
        scores = (f for mode in modes.values() for s in mode.scores.values() for f in s.values())
        features = self.glossary.read_by([*scores, *dict(transition_guards(modes)).values()])
        shared = self.training.shared(features)
        brain = ScoreBrain(**shared, scores={}, modes=modes, memory=self.memory)
        warnings = (STOPPED_EARLY,) if self._cut_short else ()
        return Learned(brain, warnings=warnings, cut_short=self._cut_short)

    def _title(self, mode: int) -> str:
        acts = (self.episodes.acts[act] for act in self.groups[mode])
        return "_or_".join("_".join(map(word, act)) for act in acts)

    def _transition(self, to: str, checks: Sequence[Check]) -> Transition:
        after = max((check.cut for check in checks if check.signal == AGE), default=0.0)
        tests = [self._test(check) for check in checks if check.signal != AGE]
        return Transition(to, all_of(tests) if tests else None, self._whole_frames(after))

    def _as_timed(self, way: Transition, acts: Sequence[int], then: Sequence[int]) -> Transition:
        """Time a plain wait by how long the player kept to `acts`, where that varies.

        If it varies by more than a reaction time does, the wait gets a random length.
        """
        episodes, has_clock = self.episodes, self.training.recording.clock is not None
        now, starts = episodes.time
        runs = Runs.of(1 * np.isin(episodes.meant, acts), starts)
        is_whole = (runs.actions == 1) & (runs.before >= 0) & (runs.after >= 0)
        firsts, ends = runs.firsts[is_whole], (runs.firsts + runs.lengths)[is_whole]
        is_taken = np.isin(episodes.meant[ends], then) & episodes.counted[ends]
        if len(waits := (now[ends] - now[firsts])[is_taken]) < FEWEST_PRESSES:
            return way

        def short(wait: float) -> float:
            return significant(wait, 2) if has_clock else float(round(wait))

        # The middle half of an even spread is half as wide as the whole, and no lapse moves it.
        low, high = np.quantile(waits, [0.25, 0.75]).tolist()
        step, middle = float(np.median(np.diff(now)[~starts[1:]])), (low + high) / 2
        if high - low > max(3 * self.jitter * step, UNEVEN_WAIT * middle):
            least, most = np.clip([2 * low - middle, 2 * high - middle], waits.min(), waits.max())
            return replace(way, after=short(least), latest=short(most))
        return replace(way, after=short(middle)) if self.jitter and low < high else way

    def _whole_frames(self, wait: float) -> float:
        """Round a wait up to whole frames, where those are even.

        A wait that ends between two frames hands the rest to the next, which a cut placed midway
        between even frames would then shorten.
        """
        now, starts = self.episodes.time
        steps = np.diff(now)[~starts[1:]]
        step = float(steps.mean())
        if self.training.recording.clock is None or not wait or steps.std() > 0.03 * step:
            return wait
        frames = np.ceil(wait / step - 0.05)
        return roundest((frames - 0.05) * step, (frames + 0.002) * step)

    def _test(self, check: Check) -> Formula:
        """Write a check as a formula.

        A timer gets a name, and is always asked the same way round.
        """
        signal = check.signal
        if isinstance(signal, OwnPast) and signal.kind == "count":
            return call(">=" if check.above else "<", self._tally(signal), check.cut)
        if not is_timed(signal):
            return formula_of(self.episodes, check)
        name, value = self._cell(check)
        return Name(name) if value == TRUTHS[True] else denied(Name(name))

    def _cell(self, check: Check) -> tuple[str, str]:
        """The check as a column of a table, and the value that it asks for."""
        signal, wish, episodes = check.signal, None, self.episodes
        if isinstance(signal, OwnPast):
            lasted = [call("lasted", Name(name)) for name in self.training.actions]
            age = call("min", *lasted) if lasted[1:] else lasted[0]
            if signal == AGE:
                test, wish = call(">=", age, check.cut), f"lasted_{word(number_text(check.cut))}"
            else:
                since = call("since", self._is_in(signal.mode, lambda n: call("last", Name(n))))
                test = (
                    call("<=", since, age) if signal.kind == "came" else call("<", since, check.cut)
                )
            is_true = check.above != (signal.kind == "since")
            return self.glossary.named(test, wish).name, TRUTHS[is_true]
        formula = condition_of(episodes, check)
        is_true = formula == formula_of(episodes, check)
        match formula:
            case Call("not", (inner,)):
                formula, is_true = inner, not is_true
            case Name(name) if name not in self.training.conditions:
                formula = call("!=", formula, 0)
        return self.glossary.named(formula).name, TRUTHS[is_true]

    def _is_in(self, mode: int, action: Callable[[str], Formula]) -> Formula:
        return any_of(
            all_of(
                call("==", action(name), Text(label))
                for name, label in zip(self.training.actions, self.episodes.acts[act], strict=True)
            )
            for act in self.groups[mode]
        )

    def _tally(self, count: OwnPast) -> Name:
        wish = f"{self._title(count.mode)}_steps_since_{self._title(count.reset)}"
        name = Name(free_name(wish, {*self.training.log.columns, *self.glossary.features}))
        more = call("+", name, self._is_in(count.mode, Name))
        self.memory[name.name] = call("*", more, denied(self._is_in(count.reset, Name)))
        return name


def two_modes(condition: Formula) -> dict[str, tuple[Transition, ...]]:
    """The ways out of a mode for while a timer's test fails, and of one for while it holds."""
    match condition:
        case Call("<", (Call("since", (sets,)), Number(wait))):
            again = Transition(f"after_{phrase(sets)}", sets)
            return {"usual": (again,), again.to: (again, Transition("usual", None, wait))}
    return _latched(condition)


def _latched(condition: Formula) -> dict[str, tuple[Transition, ...]]:
    match condition:
        case Call("ever", (sets,)):
            back = []
        case Call("<", (Call("since", (sets,)), Call("since", (resets,)))):
            back = [Transition("usual", resets)]
        case _:
            return {}
    name = f"after_{phrase(sets)}"
    return {"usual": (Transition(name, sets),), name: tuple(back)}


def _exits_after(exits: Sequence[Exit], came: int) -> list[Exit]:
    """The exits as they are for an NPC that came from this mode."""
    kept: list[Exit] = []
    for to, checks in exits:
        whence = {
            check: (check.signal.mode == came) == check.above
            for check in checks
            if isinstance(check.signal, OwnPast) and check.signal.kind == "came"
        }
        if all(whence.values()):
            way = Exit(to, tuple(check for check in checks if check not in whence))
            while kept and kept[-1].to == to and _forestalls(way, kept[-1]):
                kept.pop()
            if not any(_forestalls(earlier, way) for earlier in kept):
                kept.append(way)
    # A way that waits longer than one with no other test is never taken, wherever it stands.
    latest = min(
        (_wait(way) for way in kept if {c.signal for c in way.checks} == {AGE}), default=inf
    )
    return [way for way in kept if _wait(way) <= latest]


def _wait(way: Exit) -> float:
    return max((check.cut for check in way.checks if check.signal == AGE), default=0.0)


def _forestalls(earlier: Exit, later: Exit) -> bool:
    """Whether one way is open whenever the other is."""
    return all(
        check in later.checks or (check.signal == AGE and check.cut <= _wait(later))
        for check in earlier.checks
    )
