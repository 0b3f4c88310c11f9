"""`--model modular`: rate each action by the feedback that followed it."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from ...arrays import Floats
from ...brain.network.file import MAX_LOOK_AHEAD, MAX_MEMORY
from ...brain.network.model import NetworkBrain, rewards_in
from ...errors import NpcsmithError, OptionError
from ...logs.log import HUGE
from ...logs.wording import counted
from ..training import Learned, TrainingSet
from .builder import NetworkBuilder
from .distilling import distilled
from .encoding import usual_full_reward
from .feedback import learn_prospects, learn_success
from .next_states import learn_states, states_to_predict
from .untried import without_wild_guesses

MOST_OUTPUTS = 256


def learn(
    training: TrainingSet,
    *,
    memory: int = 0,
    look_ahead: int | None = None,
    distill: bool = False,
    full_reward: float | None = None,
) -> Learned:
    """Learn networks that rate each action by the feedback that follows it."""
    _check_options(training, memory, look_ahead, full_reward)
    rewards = _rewards(training)
    scale = full_reward or usual_full_reward(rewards[~np.isnan(rewards)])
    targets = None if look_ahead is None else states_to_predict(training)
    builder = NetworkBuilder(
        training, networks=1 + bool(memory) + 2 * (look_ahead is not None) + 3 * distill
    )
    brain = learn_success(builder, rewards, scale, memory)
    brain, notes = without_wild_guesses(brain, builder, rewards)
    if memory:
        brain = learn_prospects(brain, builder, memory)
    inputs = [name for name in builder.signals if name in brain.used]
    neurons = [name for name in builder.neurons if name in brain.used]
    brain = replace(brain, network=replace(brain.network, senses=(*inputs, *neurons)))
    summary = (
        f"The network reads {len(inputs)} of {len(builder.signals)} inputs and has "
        f"{counted(len(neurons), 'hidden neuron')}. "
        "It seeks reward and does not copy the player, so judge it by its reward error."
    )
    if targets is not None:
        brain = learn_states(brain, builder, targets, look_ahead or 0)
    # The designer's own features stay, as comments if unread. The learner's unread ones go.
    kept = {n: f for n, f in brain.features.items() if n in brain.used or n in training.features}
    warnings = _warnings(training, rewards, brain)
    learned = Learned(replace(brain, features=kept), (summary, *notes), warnings)
    return distilled(learned, training, builder.done) if distill else learned


def _check_options(
    training: TrainingSet, memory: int, look_ahead: int | None, full_reward: float | None
) -> None:
    if training.recording.reward is None:
        raise OptionError("--model modular learns from feedback. Name its column with --reward.")
    for flag, value, most in (
        ("--memory", memory, MAX_MEMORY),
        ("--look-ahead", look_ahead or 0, MAX_LOOK_AHEAD),
    ):
        if not isinstance(value, int) or not 0 <= value <= most:
            raise OptionError(f"{flag} is {value}. Give a number of steps from 0 to {most}.")
    actions = training.action_count
    if actions * (memory + 1) > MOST_OUTPUTS:
        raise NpcsmithError(
            f"{training.log.source}: {actions} actions over {memory + 1} steps need more than "
            f"{MOST_OUTPUTS} formulas. Lower --memory, or log fewer different actions."
        )
    if full_reward is not None and not 1e-30 <= full_reward <= HUGE:
        raise OptionError(f"--full-reward is {full_reward}. Give a size of reward above 0.")


def _rewards(training: TrainingSet) -> Floats:
    name = str(training.recording.reward)
    rewards = rewards_in(training.log, name)
    distinct = np.unique(rewards[~np.isnan(rewards)])
    if len(distinct) < 2:
        found = f"{distinct[0]:g}" if len(distinct) else "empty"
        raise NpcsmithError(
            f"{training.log.source}: `{name}` is {found} on every training row, so no action looks "
            "better than another. Log a reward on each step, 0 if there is none, or check --reward."
        )
    return rewards


def _paying_together(
    training: TrainingSet, rewards: Floats, brain: NetworkBrain
) -> tuple[str, ...]:
    """Two columns whose pairs of actions explain much of what the network gets wrong."""
    if len(training.actions) == 1:
        return ()
    scale, known = brain.network.full_reward, ~np.isnan(rewards)
    felt = np.clip(rewards[known], -scale, scale)
    errors = felt - brain.predicted_rewards(training.log)[known]
    for pair in combinations(training.actions, 2):
        first, second = map(training.log.column, pair)
        cells = (first.values * len(second.labels) + second.values)[known]
        rows = np.bincount(cells)
        explained = (np.bincount(cells, errors) ** 2 / np.maximum(rows, 1)).sum()
        if explained > max(0.05 * felt.var() * len(felt), 5 * len(rows) * errors.var()):
            return pair
    return ()


def _warnings(training: TrainingSet, rewards: Floats, brain: NetworkBrain) -> tuple[str, ...]:
    found = []
    if gaps := int(np.isnan(rewards).sum()):
        found.append(
            f"`{training.recording.reward}` is empty or infinite on {gaps:,} training rows, which "
            "teach nothing. If an empty cell means no reward, log 0."
        )
    sizes, scale = np.abs(np.nan_to_num(rewards)), brain.network.full_reward
    if (lost := np.maximum(sizes - scale, 0).sum() / sizes.sum()) > 0.1:
        found.append(
            f"Rewards beyond ±{scale:g} count as ±{scale:g}, which leaves out {lost:.0%} of all "
            "reward and penalty, so the NPC may take a rare big loss for a small one. To weigh "
            f"them in full, and small rewards less exactly: --full-reward {sizes.max():g}."
        )
    steps = np.diff(rewards)[~training.log.starts[1:]]
    steps = steps[~np.isnan(steps)]
    if np.count_nonzero(steps) > 20 and steps.std() < 0.1 * np.nanstd(rewards):
        found.append(
            f"`{training.recording.reward}` hardly changes from one row to the next, like a "
            "running total. If it is one, log what each step adds to it instead."
        )
    if pair := _paying_together(training, rewards, brain):
        found.append(
            f"What an action in `{pair[0]}` pays depends on the one in `{pair[1]}`, and a network "
            "rates each column by itself. Log the two as one column, with actions such as run+fire."
        )
    if not brain.network.senses:
        found.append(
            "No input helps to predict the reward. If it comes later than the action that earns "
            "it, raise --memory; otherwise log more play."
        )
    return tuple(found)
