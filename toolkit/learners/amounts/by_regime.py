"""Adding the amounts to a brain, with a formula for each mode or other regime that needs one."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats
from ...brain.amounts.model import unwrapped
from ...brain.definitions import written_out
from ...brain.model import Brain
from ...brain.modes.model import Mode
from ...brain.scores.model import ScoreBrain
from ...formula.evaluation import Words
from ...formula.rounding import significant
from ...formula.timers import NEVER
from ...formula.tree import (
    PRIVATE,
    Formula,
    Name,
    Number,
    Text,
    call,
    is_call,
    operands,
    reads,
    substituted,
    total,
    walk,
    weighted,
)
from ...logs.wording import counted, shown
from ..conditions import denied
from ..memory.episodes import Episodes, episodes_of
from ..memory.glossary import Glossary, phrase
from ..memory.writer import Learn, two_modes
from ..seeding import seeded
from ..training import Learned, TrainingSet
from .regimes import Fork, Regime, RegimeSearch

_MODE = Name(PRIVATE)


def with_amounts(
    choices: Learned,
    training: TrainingSet,
    opening: TrainingSet,
    taught: Bools,
    learn: Learn,
    max_size: float,
    plain: Collection[str],
) -> Learned:
    """Add a formula for each amount to the brain of the choices.

    `opening` holds whole episodes, and `taught` marks their rows that are in `training`. The
    `plain` amounts are known to need only one formula.
    """
    learned, forks = choices, _tests_of(choices.brain, training)
    for name in training.amounts:
        opened, whole = (replace(x, actions=(), amounts=(name,)) for x in (opening, training))
        episodes = None if learned.cut_short or name in plain else episodes_of(opened, taught)
        if episodes is not None:
            training.progress(f"Looking for timers and modes of {name}", 0.0)
            drafter = _Drafter(learned, name, learn)
            with seeded(training.seed):
                is_parted = drafter.add_by_regime(episodes, choices, forks)
            if is_parted and drafter.brain.size - learned.brain.size <= max_size:
                learned = replace(drafter.finished(), by_regime=(*learned.by_regime, name))
                continue
        drafter = _Drafter(learned, name, learn)
        drafter.amounts[name] = drafter.formula(whole, is_whole=True)
        learned = drafter.finished()
    return learned


class _Drafter:
    """Adds one amount to a brain."""

    def __init__(self, learned: Learned, name: str, learn: Learn) -> None:
        assert isinstance(learned.brain, ScoreBrain)
        self.learned, self.before, self.name, self.learn = learned, learned.brain, name, learn
        self.glossary = Glossary(self.before.features, {*self.before.inputs, *self.before.memory})
        self.modes, self.amounts = dict(self.before.modes), dict(self.before.amounts)

    @property
    def brain(self) -> ScoreBrain:
        features = self.glossary.features
        brain = replace(self.before, amounts=self.amounts, modes=self.modes, features=features)
        return replace(brain, features={**self.before.features, **brain.used_features})

    def finished(self) -> Learned:
        return replace(self.learned, brain=self.brain)

    def formula(self, training: TrainingSet, is_whole: bool) -> Formula:
        """Learn the amount's formula. Only a whole log's size table and notes are kept."""
        new, old = self.learn(training), self.learned
        assert isinstance(new.brain, ScoreBrain)
        self.learned = replace(
            old,
            notes=(*old.notes, *new.notes * is_whole),
            warnings=tuple(dict.fromkeys((*old.warnings, *new.warnings))),
            trade_offs={**old.trade_offs, **(new.trade_offs if is_whole else {})},
            cut_short=old.cut_short or new.cut_short,
        )
        return self.glossary.adopted(new.brain.amounts, new.brain.used_features)[self.name]

    def add_by_regime(self, episodes: Episodes, choices: Learned, forks: list[Formula]) -> bool:
        """Add a formula for each regime, or return False if one without a timer will do.

        Its own `forks` join the earlier ones.
        """
        brain, log = choices.brain, episodes.training.log
        own: dict[str, Floats | Words] = {}
        if not episodes.training.stateless:
            own = {n: Words(each, brain.decisions[n]) for n, each in brain.choose(log).items()}
        chosen = [
            call("==", call("last", Name(name)), Text(action))
            for name in own
            for action in brain.decisions[name]
        ]
        if self.modes:
            own[_MODE.name] = self.before.values(log)[self.before.mode_name]
        modes = [call("==", _MODE, Text(mode)) for mode in self.modes]
        episodes = episodes.knowing(own)
        tree = RegimeSearch(episodes, modes, chosen, forks).run()
        if isinstance(tree, Regime) and not tree.timers:
            return False
        groups = list(self._by_mode(episodes, tree))
        for names, part in groups:
            formula = self._written(episodes, part, part is tree)
            # One formula serves all the modes that were not singled out.
            if len(names) != 1:
                self.amounts[self.name] = formula
            else:
                amounts = {**self.modes[names[0]].amounts, self.name: formula}
                self.modes[names[0]] = replace(self.modes[names[0]], amounts=amounts)
        if isinstance(tree, Fork):
            forks += [episodes.spelt_out(x) for x in tree.conditions if x not in modes]
            rules = counted(len(tree.conditions) + 1, "rule")
            note = f"The player works {shown(self.name)} by {rules}, so each has its own formula."
            self.learned = replace(self.learned, notes=(*self.learned.notes, note))
        return True

    def _by_mode(
        self, episodes: Episodes, tree: Regime | Fork
    ) -> Iterator[tuple[list[str], Regime | Fork]]:
        """Share a tree out among the modes. A brain without any gets two, if a first fork suits."""
        if (
            isinstance(tree, Fork)
            and not self.modes
            and (pair := two_modes(self._adopted(episodes, tree.condition)))
        ):
            self.modes = {name: Mode({}, go) for name, go in pair.items()}
            yield from zip(([name] for name in pair), (tree.no, tree.yes), strict=True)
            return
        left = list(self.modes)
        while isinstance(tree, Fork) and _MODE.name in reads(tree.condition):
            (mode,) = (each for each in left if tree.condition == call("==", _MODE, Text(each)))
            left.remove(mode)
            yield [mode], tree.yes
            tree = tree.no
        yield left, tree

    def _written(self, episodes: Episodes, tree: Regime | Fork, is_whole: bool = False) -> Formula:
        if isinstance(tree, Fork):
            test = self._adopted(episodes, tree.condition)
            test = self.glossary.named(test)
            return _either(
                test, self._written(episodes, tree.yes), self._written(episodes, tree.no)
            )
        training = episodes.training
        glossary = Glossary(training.features, training.taken_names)
        timers = [
            glossary.named(_capped(each, episodes.column(each)), phrase(each)).name
            for each in (episodes.spelt_out(timer) for timer in tree.timers)
        ]
        log = training.log.take(np.flatnonzero(tree.rows))
        offered = (*training.offered, *timers)
        return self.formula(
            replace(training, log=log, features=glossary.features, offered=offered), is_whole
        )

    def _adopted(self, episodes: Episodes, formula: Formula) -> Formula:
        needed = Glossary(episodes.features, ()).read_by([formula])
        return self.glossary.folded(self.glossary.adopted({"": formula}, needed)[""])


def _tests_of(brain: Brain, training: TrainingSet) -> list[Formula]:
    """The thresholds that the actions go by, in the training set's names alone."""
    whole = written_out(brain.features)
    parts = (part for each in brain.formulas.values() for part in walk(substituted(each, whole)))
    tests = dict.fromkeys(part for part in parts if is_call(part, "<", ">", ">="))
    return [each for each in tests if {*reads(each)} <= training.inputs.keys()]


def _either(test: Formula, yes: Formula, no: Formula) -> Formula:
    """Join two formulas by a test, inside one `clamp` if possible, so `refit` finds the ends."""
    (first, over), (second, under) = unwrapped(yes), unwrapped(no)
    ends = over.get("clamp") or under.get("clamp")

    def fits(aim: Formula, around: dict[str, list[float]]) -> bool:
        is_within = ends and isinstance(aim, Number) and ends[0] <= aim.value <= ends[1]
        return around == {"clamp": ends} or bool(is_within and not around)

    def gated(gate: Formula, part: Formula) -> Formula:
        first, *rest = operands(part, "*")
        if isinstance(first, Number):
            return weighted(first.value, gate, *rest)
        return call("*", gate, first, *rest)

    if ends and fits(first, over) and fits(second, under):
        return call("clamp", total([gated(test, first), gated(denied(test), second)]), *ends)
    return total([gated(test, yes), gated(denied(test), no)])


def _capped(timer: Formula, values: Floats) -> Formula:
    """Cap a timer near its usual values, since `since` is huge until its flag has been set."""
    if values.max() < NEVER:
        return timer
    return call(
        "min", timer, significant(float(np.quantile(values[values < NEVER], 0.95)), 1) or 1.0
    )
