"""How a brain's logs are read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Recording:
    """How the logs were read when the brain was learned, so that later commands read them alike."""

    episode: str | None = None
    reward: str | None = None
    lag: float = 0  # in rows, or by the clock
    columns: tuple[str, ...] | None = None
    encoding: str | None = None
    # The names in older logs of actions, and of columns that are not inputs.
    was: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    # The state's columns as the log had them, where [inputs] alone does not tell.
    order: tuple[str, ...] | None = None
    # The input that tells the time. Without one, time is counted in steps.
    clock: str | None = None
    # The column that tells decisions apart, in a log with a row for each candidate.
    per: str | None = None
    # Whether the lag counts rows although there is a clock.
    lag_in_rows: bool = False
    # The usual time between two rows, which stands in where a simulated game has no clock.
    step: float | None = None
    # Whether pauses and thinking time are left out.
    skip_waits: bool = False
    # The buttons that the game is given as booleans, and not by their actions' names.
    booleans: tuple[str, ...] = ()
    # The columns, or globs, that `refit --grow` must not take in.
    ignore: tuple[str, ...] = ()

    @property
    def lag_clock(self) -> str | None:
        return None if self.lag_in_rows else self.clock

    @property
    def options(self) -> dict[str, Any]:
        """As `study` takes them."""
        same = ("episode", "reward", "lag", "columns", "encoding", "was")
        return {name: getattr(self, name) for name in same} | {"clock": self.lag_clock}
