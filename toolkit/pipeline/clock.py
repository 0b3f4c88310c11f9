"""Which clock a brain learns by, whether it keeps that, and what the game must then pass."""

from collections.abc import Mapping
from dataclasses import replace

from ..brain.model import Brain
from ..brain.recording import Recording
from ..brain.scores.choice import ScoredChoice
from ..formula.rounding import significant
from ..formula.timers import timers_in
from ..formula.tree import Call, Formula, Number, is_call, walk
from ..logs.study import Study
from ..logs.wording import shown


def with_time(recording: Recording, found: Study, features: Mapping[str, Formula]) -> Recording:
    """Add the log's clock to the recording, and whether its pauses are skipped.

    A designer who names no clock means rows, in the lag and in a feature's lengths of time.
    """
    recording = replace(recording, skip_waits=any(x.kind == "pause" for x in found.findings))
    has_lengths = any(
        any(timers_in([each])) and any(isinstance(x, Number) and x.value for x in walk(each))
        for each in features.values()
    )
    if found.clock is None or (has_lengths and recording.clock is None):
        return recording
    name, _, step = found.clock
    in_rows = found.lag_clock is None
    return replace(recording, clock=name, lag_in_rows=in_rows, step=significant(step, 3))


def without_idle_clock(brain: Brain) -> Brain:
    """Drop the clock from a brain that measures no length of time."""
    if brain.clock is None or _measures_time(brain):
        return brain
    bare = replace(
        brain, recording=replace(brain.recording, clock=None, lag_in_rows=False, step=None)
    )
    kept = (x for name, x in brain.inputs.items() if name != brain.clock or name in bare.used)
    return replace(bare, inputs={each.name: replace(each, is_delta=False) for each in kept})


def clock_note(brain: Brain) -> str | None:
    if brain.clock is None:
        return None
    meaning = "the game's own time"
    if brain.inputs[brain.clock].is_delta:
        meaning = "the time since this NPC's last decision"
    return (
        f"Timers and waits count by {shown(brain.clock)}, so they last as long at any frame rate. "
        f"The game must pass {shown(brain.clock)} to each decision: {meaning}, in the log's unit."
    )


def _measures_time(brain: Brain) -> bool:
    if any(way.wait for go in brain.ways.values() for way in go):
        return True
    if any(each.controls.counts_time for each in brain.outputs_of(ScoredChoice).values()):
        return True
    nodes = [x for each in (*brain.used_features.values(), *brain.own_formulas) for x in walk(each)]
    # Whether a number fell does not turn on how long that took.
    signs = sum(map(_is_sign_of_change, nodes))
    return sum(is_call(x, "since", "held", "lasted", "change") for x in nodes) > signs


def _is_sign_of_change(node: Formula) -> bool:
    match node:
        case Call("<" | "<=" | ">" | ">=" | "==" | "!=", (Call("change"), Number(0))):
            return True
    return False
