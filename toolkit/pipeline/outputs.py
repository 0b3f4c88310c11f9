"""Learning every output from a log whose lag is known, and measuring how well that goes."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from ..analysis.accuracy import Score, score, with_baseline_from
from ..brain.log_reading import with_directions
from ..brain.picks.model import Crowd
from ..brain.scores.model import ScoreBrain
from ..errors import NpcsmithError
from ..learners.aims.learner import find_aims
from ..learners.aims.model import Aims
from ..learners.amounts.by_regime import with_amounts
from ..learners.memory.learner import with_memory
from ..learners.picks.learner import learn_picks, list_fields
from ..learners.player.lag import Reaction
from ..learners.training import Learned
from ..logs.holdout import hold_out
from .finish import as_written
from .models import Learner
from .moves import found_move, with_move
from .split import Split

# The share of `--time` for the brain that is only measured.
TRIAL_TIME = 0.25


def learn_outputs(split: Split, reaction: Reaction, learner: Learner) -> Learned:
    """Learn the move, choices and amounts, in that order. `split` has its picks, and no lag."""
    if move := found_move(split, learner):
        split = replace(split, found=split.found.without(move.columns))
    learned = _choices(split, reaction, learner)
    if split.found.amounts:
        # A brain with modes has timed the player's changes best.
        lagged = split.at_lag(max(learned.brain.recording.lag, reaction.of_amounts))
        if (rest := lagged.training()).amounts:
            limits = learner.max_size, split.plain_amounts
            learned = with_amounts(learned, rest, *lagged.opening(), learner, *limits)
    learned = split.aims.added_to(learned)
    learned = with_move(learned, move, split) if move else learned
    return learned if split.summaries is None else split.summaries.added_to(learned)


def with_aims(split: Split) -> Split:
    """Find the angles among the amounts, and what each points at."""
    found = split.found
    if not found.amounts:
        return split
    split.progress("Looking for angles", 0.0)
    crowd = Crowd(list_fields(found.log, found.shape, split.keep)[0])
    training = replace(split, aims=Aims()).training()
    aims = find_aims(training, crowd, found.shape.picks, split.angles, split.keep)
    return replace(split, aims=aims)


def with_picks(split: Split, learner: Learner) -> Split:
    """Learn the picks, and offer what they and the lists tell as more inputs."""
    found, max_size = split.found, learner.options.get("max_size")
    if not found.shape.lists:
        return split
    training, shape = split.aims.with_targets(split.at_lag(split.pick_lag).training(), found.shape)
    with learner.clock(len(shape.picks), split.progress) as clock:
        picks = learn_picks(training, found.log, shape, split.keep, max_size, clock)
    return replace(split, summaries=picks)


def _choices(split: Split, reaction: Reaction, learner: Learner) -> Learned:
    @cache
    def memoryless() -> Learned:
        training = replace(split.at_lag(reaction.lag).training(), amounts=())
        blank = Learned(ScoreBrain(**training.shared(), scores={}))
        return learner(training) if training.actions else blank

    if split.stateless or not split.may_remember or learner.model not in ("icn", "dn"):
        return memoryless()
    # The search for modes cannot be stopped early, so with a limit it gets only time that is left.
    if learner.options.get("time") and memoryless().cut_short:
        return memoryless()
    if split.episodes is None:
        return memoryless()
    as_table = learner.model == "dn"
    return with_memory(split.episodes, reaction, learner, memoryless, as_table, learner.max_size)


def held_out_score(
    split: Split, reaction: Reaction, learner: Learner, share: float
) -> Score | None:
    """Score a second brain, learned in the same way without a `share` of the rows, on those."""
    outputs = () if learner.model == "modular" else split.found.outputs
    trial = replace(
        split.bare,
        train=hold_out(split.found.log, outputs, share, split.seed)[0],
        is_trial=True,
        progress=lambda _, done: split.progress("Measuring on held-out rows", done),
    )
    lagged, learner.share_of_time = trial.at_lag(reaction.lag), TRIAL_TIME
    if learner.is_hurried or not len(lagged.held) or not len(lagged.train):
        return None
    # Neither Ctrl-C nor too few rows here may cost the designer a brain that is finished.
    with suppress(KeyboardInterrupt, NpcsmithError):
        trial = with_aims(trial) if trial.aims.found else trial
        trial = with_picks(trial, learner)
        brain = as_written(learn_outputs(trial, reaction, learner).brain, split.found.log.source)
        log = with_directions(brain, lagged.found.log)
        taught, held = log.take(lagged.train), log.take(lagged.held)
        return None if learner.is_hurried else with_baseline_from(taught, score(brain, held))
    return None
