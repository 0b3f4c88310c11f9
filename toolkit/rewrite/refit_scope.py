"""The options that say what `refit` may change, and which columns it takes as what."""

from collections.abc import Sequence
from typing import NamedTuple

from ..brain.scores.model import ScoreBrain
from ..errors import OptionError, suggest


class Scope(NamedTuple):
    only: Sequence[str] = ()
    action: Sequence[str] = ()
    analog: Sequence[str] = ()
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()

    def check(self, brain: ScoreBrain, grow: int) -> None:
        if grow < 0:
            raise OptionError(f"--grow is {grow}. Give a size to add, 0 or more.")
        for option in (x for x in self._fields[1:] if getattr(self, x) and not grow):
            raise OptionError(f"--{option} is for learning something new. Add --grow 4, say.")
        known = [*brain.outputs, *brain.output_columns]
        for name in (each for each in self.only if each not in known and not grow):
            raise OptionError(
                f"--only {name}: the brain has no such decision. {suggest(name, known)} "
                "To learn it from the logs, add --grow 4."
            )

    def among(self, brain: ScoreBrain, outputs: Sequence[str]) -> list[str]:
        """The outputs to tune. A move also goes by the name of any of its columns."""
        only = {*self.only}
        return [n for n in outputs if not only or only & {n, *brain.outputs[n].given}]


EVERYTHING = Scope()
