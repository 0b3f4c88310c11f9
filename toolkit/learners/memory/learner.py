"""Giving a brain timers or modes, if it then runs clearly better on its own choices.

Like PLUNDER (Xin et al., 2023), this infers the modes behind noisy actions and then searches for
guards that make their changes likely.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Ints
from ...brain.model import Brain
from ...fit.calibration import (
    JITTER,
    KEEPS_UP,
    LINE_MISSES,
    NEARLY_RIGHT,
    NO_DOUBT,
    PROMISING,
)
from ...logs.timing import changes
from ...logs.wording import counted, listed
from ..player.lag import Reaction
from ..training import Learned
from .checks import level_events, plain_events, timers_on
from .episodes import Episodes
from .groups import grouped, singly, switching_groups
from .rollout import RolloutScore, acts_of, is_clearly_better, rollout
from .search import MachineSearch, price_of_a_check
from .timers import Timed, TimerSearch
from .writer import Learn, Writer


class _Draft(NamedTuple):
    """A brain that remembers, before its scores are learned: small trees stand in for those.

    `parts` counts the checks that tell the time, and `length` all that there is to read.
    """

    episodes: Episodes
    acts: Ints
    parts: int
    length: int
    write: Callable[[], Learned]


def with_memory(
    unlagged: Episodes,
    reaction: Reaction,
    learn: Learn,
    memoryless: Callable[[], Learned],
    as_table: bool,
    max_size: float,
) -> Learned:
    """Learn the choices with timers or modes if the player has any, or else call `memoryless`.

    That must cache its brain. It is never called if a first machine leaves no doubt.
    """
    if reaction.shortest:
        unlagged = replace(unlagged, jitter=round(JITTER * unlagged.lags.index(reaction.shortest)))
    episodes = unlagged.at_lag(reaction.lag)
    tree = TimerSearch(episodes).timed().rollout
    if tree.wrong < NEARLY_RIGHT:
        return memoryless()
    unlagged.training.progress("Looking for timers and modes", 0.0)
    search = None if _keeps_up(tree, episodes) else MachineSearch(unlagged, reaction, not as_table)
    wrong = rollout(search.episodes, search.modes, 0).wrong if search else 1.0
    plain = None
    if as_table or wrong > NO_DOUBT * tree.wrong or _keeps_up(tree, episodes, LINE_MISSES):
        brain = memoryless().brain
        as_logged = acts_of(brain, episodes, as_logged=True) if as_table else None
        plain = rollout(episodes, acts_of(brain, episodes), brain.size, as_logged)
        if plain.wrong < NEARLY_RIGHT or memoryless().cut_short:
            return memoryless()
        search = None if _keeps_up(plain, episodes) else search
    least = min(tree.wrong, (plain or tree).wrong)
    if search and wrong < PROMISING * least:
        search.improve()
        episodes = search.episodes

    timers = TimerSearch(episodes)
    untimed = timers.timed()
    timed = timers.with_timers(untimed)
    drafts = [_timers(episodes, timed, learn, as_table)] * bool(timed.checks)
    if search and min(wrong, timed.rollout.wrong) < PROMISING * least:
        drafts.append(_modes(unlagged, reaction, search, timed, learn, as_table))

    # A tree may read what the formulas rightly shun, and memory must not get the credit.
    rivals = [tree, untimed.rollout, *filter(None, [plain])]
    for draft in sorted(drafts, key=_cost):
        new = rollout(draft.episodes, draft.acts, draft.length)
        if all(is_clearly_better(new, each, draft.episodes, draft.parts) for each in rivals):
            brain = (learned := draft.write()).brain
            # Formulas have taken the place of the draft's trees, and may follow the player less.
            written = rollout(draft.episodes, acts_of(brain, draft.episodes), brain.size)
            if brain.remembers and brain.size <= max_size and written.cost < (plain or tree).cost:
                return replace(learned, notes=(_note(brain, plain or tree), *learned.notes))
    return memoryless()


def _cost(draft: _Draft) -> float:
    """Its share of mistakes, with a charge for its length."""
    episodes = draft.episodes
    charge = price_of_a_check(episodes) * draft.length / 2
    return (episodes.mistakes(draft.acts) + charge) / np.count_nonzero(episodes.counted)


def _timers(episodes: Episodes, timed: Timed, learn: Learn, as_table: bool) -> _Draft:
    def write() -> Learned:
        for latch in () if as_table else timed.checks:
            others = [check for check in timed.checks if check != latch]
            if brain := Writer(episodes, learn).with_latch(latch, others):
                return Learned(brain)
        return Writer(episodes, learn).with_timers(timed.checks)

    return _Draft(episodes, timed.acts, len(timed.checks), timed.rollout.size, write)


def _modes(
    unlagged: Episodes,
    reaction: Reaction,
    search: MachineSearch,
    timed: Timed,
    learn: Learn,
    as_table: bool,
) -> _Draft:
    """Finish a machine with a mode for each act or, if that is clearly better, for each group."""
    groups = singly(unlagged)
    joined = () if as_table else switching_groups(search.episodes)
    trees: dict[tuple[int, ...], Timed] = {}
    if 1 < len(joined) < len(groups):
        own = {x: TimerSearch(search.episodes.among(x)).timed() for x in joined if x[1:]}
        other = MachineSearch(grouped(unlagged, joined), reaction, counts=True)
        other.improve()
        if other.cost < search.cost:
            search, groups, trees = other, joined, own
    known = [*timers_on(plain_events(unlagged)), *timed.signals, *timers_on(level_events(unlagged))]
    search.deepen(known, is_brief=unlagged.training.is_trial)
    machine = search.machine
    episodes = unlagged.at_lag(search.episodes.lag)
    acts = np.choose(search.modes, [trees[x].acts if x in trees else x[0] for x in groups])

    def write() -> Learned:
        writer = Writer(episodes, learn, groups)
        return Learned(writer.as_table(machine) if as_table else writer.with_modes(machine))

    checks = [*machine.checks]
    length = sum(each.size for each in checks) + sum(map(len, machine.exits))
    length += sum(each.rollout.size for each in trees.values())
    return _Draft(episodes, acts, len(checks), length, write)


def is_nearly_plain(unlagged: Episodes) -> bool:
    """Whether a small tree follows the player so well that a formula might, exactly and at once."""
    return _keeps_up(TimerSearch(unlagged).timed().rollout, unlagged, LINE_MISSES)


def _keeps_up(plain: RolloutScore, episodes: Episodes, rows: float = KEEPS_UP) -> bool:
    """Whether a brain misses fewer than this many rows for each change of act."""
    return bool(plain.wrong < rows * changes(episodes.meant, episodes.time.starts).mean())


def _note(brain: Brain, plain: RolloutScore) -> str:
    parts = [f"{counted(len(brain.modes), 'mode')} ({listed(brain.modes)})"] * bool(brain.modes)
    parts += [counted(len(brain.timers), "timer")] * bool(brain.timers)
    return (
        f"The player remembers, so the brain has {' and '.join(parts) or 'a state'}. Without "
        f"them, {1 - plain.wrong:.0%} of the rows could be explained. --stateless turns this off."
    )
