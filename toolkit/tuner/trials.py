"""Playing games for one outcome, and telling whether one brain does better than another."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..brain.file import parse_brain
from ..errors import OptionError, suggest
from ..games.game import State
from ..logs.wording import shown
from ..progress import Progress
from ..simulate.cast import Cast, Keep, Played
from ..simulate.playground import Playground, Session
from ..simulate.playing import new_seeds

# Values for some of a brain's knobs, and a seed.
Game = tuple[Mapping[str, float], int]

# `play` takes a thousand seeds at most, so it never meets a game that was tuned on.
_FIRST_SEED = 1000
_STATES_A_GAME = 150


class Results(NamedTuple):
    """Each game's outcome; and if enough was kept, its liveliness and a sample of its states."""

    outcomes: Floats
    liveliness: Floats
    states: list[State]


class Trials:
    """Plays games and counts them. `note` is shown beside the progress."""

    def __init__(
        self, playground: Playground, outcome: str, budget: int, seed: int, progress: Progress
    ) -> None:
        self.outcome, self.budget, self.played, self.note = outcome, budget, 0, "Playing"
        self.rng = np.random.default_rng(seed)
        self._playground, self._progress = playground, progress
        self._next_seed = new_seeds(seed, 0).start + _FIRST_SEED

    def seeds(self, count: int) -> range:
        """Those of games that nobody has played yet."""
        self._next_seed += count
        return range(self._next_seed - count, self._next_seed)

    def play(self, text: str, games: Sequence[Game], keep: Keep = Keep.OUTCOME) -> Results:
        """The games of the brain with this text."""
        outcomes, liveliness, states = [], [], list[State]()
        for played in self._playground.each(partial(_play, text, keep), games):
            self.outcome = _named(self.outcome, played.outcome)
            outcomes.append(played.outcome[self.outcome])
            if not np.isfinite(outcomes[-1]):
                raise OptionError(f"A game ended with {shown(self.outcome)} at {outcomes[-1]}.")
            liveliness.append(_liveliness(played))
            if keep == Keep.STATES and (seen := [x for e in played.episodes for x in e.states]):
                states += [seen[at] for at in self.rng.integers(len(seen), size=_STATES_A_GAME)]
            self.played += 1
            self._progress(self.note, self.played / self.budget)
        return Results(np.array(outcomes, float), np.array(liveliness), states)


def lead(new: Floats, old: Floats) -> float:
    """How far one brain is ahead of another on the same seeds, in standard errors."""
    gains = new - old
    error = gains.std(ddof=1) / np.sqrt(len(gains))
    return float(gains.mean() / (error or 1e-9 * abs(gains.mean()) or 1))


# Knobs change without a new program, so each worker lowers a text only once.
_parsed = lru_cache(maxsize=2)(parse_brain)


def _play(text: str, keep: Keep, session: Session, game: Game) -> Played:
    knobs, seed = game
    return session.play(seed, Cast(_parsed(text), seed, keep, knobs))


def _liveliness(played: Played) -> float:
    """How often each action was taken up. A rare one counts for most, so that none dies out."""
    steps = (pair for each in played.episodes for pair in pairwise(each.choices))
    starts = Counter(x for old, new in steps for x in new.items() if x not in old.items())
    return float(np.log1p([*starts.values()]).sum())


def _named(wanted: str, known: Collection[str]) -> str:
    """The outcome of that name, or else the only one with that word in its name."""
    if wanted in known:
        return wanted
    found = [name for name in known if wanted.casefold() in re.findall(r"\w+", name.casefold())]
    if len(found) != 1:
        advice = suggest(wanted, known) if known else "Pass it to end_game."
        raise OptionError(f"A game ended without the outcome {shown(wanted)}. {advice}")
    return found[0]
