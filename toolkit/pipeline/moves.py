"""Finding and learning the player's movement, which takes its columns from the other learners."""

from collections.abc import Sequence
from dataclasses import replace

from ..brain.moves.movement import Movement
from ..brain.picks.model import Crowd
from ..brain.scores.model import ScoreBrain
from ..errors import NpcsmithError, OptionError, suggest
from ..formula.printing import number_text
from ..learners.aims.model import Aims
from ..learners.moves.layout import find_layout
from ..learners.moves.learner import learn_move
from ..learners.moves.writer import LearnedMove
from ..learners.seeding import seeded
from ..learners.training import Habits, Learned
from ..logs.study import Study
from ..logs.timing import in_clock_units, stretches, usual_step
from ..logs.wording import listed, shown
from .models import Learner
from .split import Split

# A move is learned from stretches of a log that has more cells than this.
_MOST_CELLS, _FEWEST_ROWS = 4_000_000, 4_000


def move_columns(given: Sequence[str], found: Study, model: str) -> Sequence[str] | None:
    """What --move names: no columns for `none`, and None if it is left to be found."""
    if not given:
        return None if model == "icn" and not found.shape.per else ()
    if [*given] == ["none"]:
        return ()
    if model != "icn":
        raise OptionError(f"--move does not apply to --model {model}. Leave it out.")
    for name in (each for each in given if each not in found.outputs):
        raise OptionError(
            f"--move {name}: that is no --action. {suggest(name, [*found.outputs, 'none'])}"
        )
    return given


def found_move(split: Split, learner: Learner) -> LearnedMove | None:
    """`split` has no lag. Unless the designer gave one, the move finds its own."""
    found, given = split.found, split.move
    if given is not None and not given:
        return None
    step = usual_step(found.log, found.lag_clock)
    most = max(_FEWEST_ROWS, _MOST_CELLS // max(len(found.log.columns), 100))
    aimed = {name for each in split.aims.found for name in each.columns}
    outputs, move = given or [name for name in found.outputs if name not in aimed], None
    # State that was logged after the step belongs to the next row's key.
    for early in range(bool(found.least_lag), 2):
        lagged = split.at_lag(in_clock_units(early, step))
        rows = lagged.train[stretches(len(lagged.train), most)]
        training = lagged.aims.without_echoes(replace(lagged.bare, aims=Aims()).training(rows))
        inputs = [*lagged.found.inputs, *found.shape.columns(found.log.columns)]
        layout = find_layout(training.log, outputs, inputs)
        if layout is None or not layout.is_ahead:
            break
    if layout is not None:
        crowd = split.summaries.others if split.summaries else Crowd()
        lag = None if split.given_lag is None else max(round(split.given_lag / step) - early, 0)
        rival, max_size = None if given else lagged.training(rows), learner.options.get("max_size")
        with (
            seeded(split.seed),
            learner.clock(len(layout.movement.columns) or 1, split.progress) as clock,
        ):
            clock.start_turn("Learning to move", 0, 1)
            move = learn_move(training, crowd, layout, clock, max_size, lag, rival)
    if given and move is None:
        raise NpcsmithError(
            f"{found.log.source}: nothing tells where {listed(given)} take the player, or why. "
            "Log positions, as x, y, food_x and food_y, or write the move by hand and `refit` it."
        )
    return move and move._replace(lag=move.lag + early)


def with_move(learned: Learned, move: LearnedMove, split: Split) -> Learned:
    """Add a move to what was learned of the other outputs. `split` has only those."""
    brain, found, name = learned.brain, split.found, move.name
    assert isinstance(brain, ScoreBrain)
    brain = replace(brain, movements={name: move.movement})
    if move.others:
        brain = replace(brain, scores={name: move.others, **brain.scores})
    if split.given_lag is None and not (found.outputs or found.shape.picks):
        late = in_clock_units(move.lag, usual_step(found.log, found.lag_clock))
        brain = replace(brain, recording=replace(brain.recording, lag=late))
    rests = tuple(each for each, way in move.movement.directions.items() if not any(way))
    return replace(
        learned,
        brain=brain,
        notes=(_note(name, move.movement), *learned.notes),
        habits={**learned.habits, name: Habits(unmeant=rests)},
    )


def _note(name: str, movement: Movement) -> str:
    ways = (
        f"{shown(n)} is ({number_text(x)}, {number_text(y)})"
        for n, (x, y) in movement.directions.items()
    )
    found = f"{shown(name)} holds directions: {', '.join(ways)}."
    if movement.columns:
        parts = "x and y" if len(movement.columns) == 2 else "left, right, up and down"
        found = f"{listed(movement.columns)} are the {parts} of one decision, {shown(name)}."
    if movement.position:
        found += f" The player is at {listed(movement.position)}."
    return f"{found} One formula scores every direction. --move none gives each action its own."
