"""Learning every output from a log whose lag is known, and measuring how well that goes."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from ..analysis.accuracy import Score, score, with_baseline_from
from ..brain.log_reading import with_directions
from ..brain.picks.model import Crowd
from ..brain.scores.model import ScoreBrain
from ..learners.amounts.by_regime import with_amounts
from ..learners.memory.learner import prompt_episodes, with_memory
from ..learners.picks.learner import learn_picks, list_fields
from ..learners.player.lag import Reaction
from ..learners.space.aim_finding import find_aims
from ..learners.space.aims import Aims
from ..learners.training import Learned
from ..logs.holdout import hold_out
from .finish import as_written
from .models import Learner
from .moves import NoMoveError, found_move, with_move
from .split import Split

# The share of `--time` for the brain that is only measured.
TRIAL_TIME = 0.25


def learn_outputs(prompt: Split, reaction: Reaction, learner: Learner) -> Learned:
    """Learn picks, the move, choices and amounts, in that order. `prompt` has no lag."""
    prompt = with_picks(prompt, reaction.of_picks or reaction.lag, learner)
    if move := found_move(prompt, learner):
        prompt = replace(prompt, found=prompt.found.without(move.columns))
    learned = _choices(prompt, reaction, learner)
    if prompt.found.amounts:
        # A brain with modes has timed the player's changes best.
        split = prompt.at_lag(learned.brain.recording.lag)
        if (rest := split.training()).amounts:
            learned = with_amounts(learned, rest, *split.opening(), learner, learner.max_size)
    learned = prompt.aims.added_to(learned)
    learned = with_move(learned, move, prompt) if move else learned
    return learned if prompt.summaries is None else prompt.summaries.added_to(learned)


def with_aims(prompt: Split) -> Split:
    """Find the angles among the amounts, and what each points at."""
    found = prompt.found
    if not found.amounts:
        return prompt
    prompt.progress("Looking for angles", 0.0)
    crowd = Crowd(list_fields(found.log, found.shape, prompt.keep)[0])
    training = replace(prompt, aims=Aims()).training()
    aims = find_aims(training, crowd, found.shape.picks, prompt.angles, prompt.keep)
    return replace(prompt, aims=aims)


def with_picks(prompt: Split, lag: float, learner: Learner, is_rough: bool = False) -> Split:
    """Learn the picks, and offer what they and the lists tell as more inputs."""
    found, max_size = prompt.found, learner.options.get("max_size")
    if not found.shape.lists:
        return prompt
    training, shape = prompt.aims.with_targets(prompt.at_lag(lag).training(), found.shape)
    picks = learn_picks(training, found.log, shape, prompt.keep, max_size, is_rough=is_rough)
    return replace(prompt, summaries=picks)


def _choices(prompt: Split, reaction: Reaction, learner: Learner) -> Learned:
    @cache
    def forgetful() -> Learned:
        training = replace(prompt.at_lag(reaction.lag).training(), amounts=())
        blank = Learned(ScoreBrain(**training.shared(), scores={}))
        return learner(training) if training.actions else blank

    if prompt.stateless or prompt.is_forgetful or learner.model not in ("icn", "dn"):
        return forgetful()
    # The search for modes cannot be stopped early, so with a limit it gets only time that is left.
    if learner.options.get("time") and forgetful().cut_short:
        return forgetful()
    if (episodes := prompt_episodes(*prompt.opening())) is None:
        return forgetful()
    as_table = learner.model == "dn"
    return with_memory(episodes, reaction, learner, forgetful, as_table, learner.max_size)


def held_out_score(
    prompt: Split, reaction: Reaction, learner: Learner, share: float
) -> Score | None:
    """Score a second brain, learned in the same way without a `share` of the rows, on those."""
    outputs = () if learner.model == "modular" else prompt.found.outputs
    trial = replace(
        prompt,
        train=hold_out(prompt.found.log, outputs, share, prompt.seed)[0],
        is_trial=True,
        progress=lambda _, done: prompt.progress("Measuring on held-out rows", done),
    )
    split, learner.share_of_time = trial.at_lag(reaction.lag), TRIAL_TIME
    if learner.is_hurried or not len(split.held) or not len(split.train):
        return None
    # Ctrl-C here must not cost the designer a brain that is finished.
    with suppress(KeyboardInterrupt, NoMoveError):
        trial = with_aims(trial) if trial.aims.found else trial
        brain = as_written(learn_outputs(trial, reaction, learner).brain, prompt.found.log.source)
        taught, held = map(with_directions(brain, split.found.log).take, (split.train, split.held))
        return None if learner.is_hurried else with_baseline_from(taught, score(brain, held))
    return None
