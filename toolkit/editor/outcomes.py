"""Play and Tune from the page: how each version of the brain does in the same games."""

from collections.abc import Sequence
from pathlib import Path

from ..analysis.words import short
from ..brain.file import brain_text
from ..brain.model import Brain
from ..progress import Progress
from ..simulate.outcomes import Estimate, estimates
from ..simulate.playground import Place, Playground
from ..simulate.playing import new_seeds
from .changes import number_in
from .figures import Json, pair

_GAMES = 20


class Outcomes:
    def __init__(self, place: Place, jobs: int | None) -> None:
        self._place, self._jobs = place, jobs
        self._known: dict[str, dict[str, Estimate]] = {}

    def compared(self, before: Brain, after: Brain) -> Json:
        """It has no games until both have played."""
        old, new = (self._known.get(brain_text(each)) for each in (before, after))
        if old is None or new is None:
            return {"games": 0, "pairs": []}
        pairs = [
            pair(name, old.get(name, x).mean, x.mean, lambda mean: short(mean, 3), better=0)
            | {"interval": "" if x.low is None else f"{x.low:.3g} to {x.high:.3g}"}
            for name, x in new.items()
        ]
        return {"games": _GAMES, "pairs": pairs}

    def measure(self, brains: Sequence[Brain], progress: Progress) -> None:
        """Each plays again, since the game itself may have changed."""
        by_text, seeds = {brain_text(each): each for each in brains}, new_seeds(0, _GAMES)
        games, found = [(each, seed) for each in by_text.values() for seed in seeds], []
        with Playground(self._place, brains[-1], self._jobs) as playground:
            progress("Playing", 0)
            for played in playground.play(games):
                found.append(played.outcome)
                progress("Playing", len(found) / len(games))
        for at, text in enumerate(by_text):
            self._known[text] = estimates(found[at * _GAMES : (at + 1) * _GAMES])

    def tuned(self, start: Brain, logs: Sequence[Path], progress: Progress, **aim: str) -> Brain:
        """As `tune` does. `aim` has the `outcome`, the `way` to move it, and the `budget`."""
        from ..tuner.search import Search
        from ..tuner.start import starting_point
        from ..tuner.trials import Trials

        brain, log, hunter = starting_point(start, logs)
        budget = int(number_in(aim["budget"]))
        with Playground(self._place, brain, self._jobs) as playground:
            trials = Trials(playground, aim["outcome"].strip(), budget, 0, progress)
            sign = 1 if aim["way"] == "Raise" else -1
            tuned = Search(brain, trials, sign, hunter, log=log).run()
        if tuned is not brain:
            self.measure([start, tuned], progress)
        return tuned
