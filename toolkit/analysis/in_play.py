"""Why the NPC did what it did on one row of a log, where the rows before it matter."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints
from ..brain.amounts.model import Amount, unwrapped
from ..brain.modes.model import has_random_waits
from ..brain.picks.model import Pick
from ..brain.scores.choice import ScoredChoice
from ..brain.stepping import log_randoms
from ..brain.weakness.evaluation import Weakened
from ..formula.evaluation import Values, Words, evaluate, take
from .playthrough import Playthrough
from .states import spelt
from .tracks import NOBODY, slot_name
from .words import short


def timer_readings(play: Playthrough, at: int) -> str:
    brain = play.brain
    return "  ".join(f"{x}={spelt(brain.value_at(x, play.values, at))}" for x in brain.timers)


def story(play: Playthrough, at: int) -> Iterator[str]:
    """A sentence on its mode, and one on each test, limit or control that overruled a formula."""
    if play.brain.weakness:
        yield from (each.replace("In play", "At its best", 1) for each in story(play.at_best, at))
        yield from _of_weakness(play, at)
        return
    brain, rows = play.brain, slice(int(np.flatnonzero(play.log.starts[: at + 1])[-1]), at + 1)
    state = take(play.values, np.array([at]))
    if brain.modes:
        yield _of_mode(play, rows)
    draws = int(has_random_waits(brain.ways))
    for name, choice in brain.outputs_of(ScoredChoice).items():
        chosen, leader = play.answers[name][rows], int(choice.leaders(state, 1)[0])
        if chosen[-1] != leader:
            random = float(log_randoms(play.log, draws)[at]) if choice.needs_random else 1.0
            why = _overruled(choice, chosen, leader, play.now[rows], state, random)
            actions = choice.actions
            yield f"In play its {name} is {actions[chosen[-1]]}, not {actions[leader]}: {why}."
        draws += choice.needs_random
    for name, amount in brain.analog.items():
        yield from _of_limits(amount, state)
        if amount.easing:
            given = short(float(play.answers[name][at]), 4)
            if amount.is_held(state, 1)[0]:
                yield f"In play its {name} stays at {given}, as its `when` fails."
            elif amount.easing.smoothing or amount.easing.rate:
                yield f"In play its {name} has come to {given}."
    for pick in brain.crowd.picks.values():
        yield from _of_pick(play, pick, rows)


def _of_weakness(play: Playthrough, at: int) -> Iterator[str]:
    brain, weak = play.brain, play.once("weakened", lambda: Weakened(play.brain, play.log))

    def given(each: Playthrough, name: str) -> str:
        if name in brain.crowd.picks:
            slot = int(each.once("picked", lambda: each.brain.picked(each.log))[name][at])
            return slot_name(brain.crowd.picks[name].among, slot)
        answer = each.answers[name][at]
        return brain.decisions[name][answer] if name in brain.decisions else short(float(answer), 4)

    row = weak.rows[at]
    ago = short(float(weak.now[row] - weak.now[weak.late[row]]))
    for name in (each for each in brain.outputs if given(play, each) != given(play.at_best, each)):
        reasons = {
            f"it acts on what it saw {ago} ago": weak.late[row] != row,
            "its hand wobbles": float(brain.weakness.wobble.get(name, 0)),
            "it slips": name not in brain.analog and weak.slip(name, 1)[row] >= 0,
        }
        why = ", and ".join(reason for reason, applies in reasons.items() if applies)
        yield f"The game gets {name} {given(play, name)}, not {given(play.at_best, name)}: {why}."


def _run_start(codes: Ints | Floats) -> int:
    return int(np.flatnonzero(np.append(True, codes[1:] != codes[:-1]))[-1])


def _of_mode(play: Playthrough, rows: slice) -> str:
    brain, now, modes = play.brain, play.now[rows], play.values[play.brain.mode_name]
    assert isinstance(modes, Words)
    codes = modes.codes[rows]
    began, name = _run_start(codes), modes.labels[codes[-1]]
    row = play.rows[rows][began]
    if not began and not codes[0]:
        return f"It has been in mode {name} since the episode began, on row {row}."
    left = modes.labels[codes[began - 1] if began else 0]
    ways = [each for each in (*brain.transitions, *brain.modes[left].go) if each.to == name]
    state = take(play.values, np.array([rows.start + began]))
    lasted = now[began] - now[_run_start(codes[:began]) if began else 0]
    holding = [each for each in ways if each.when is None or evaluate(each.when, state, 1)[0]]
    way = min(holding or ways, key=lambda each: float(each.after) > lasted)
    return (
        f"It has been in mode {name} for {short(float(now[-1] - now[began]))}: "
        f"on row {row} it left {left} {way.words}."
    )


def _of_limits(amount: Amount, state: Values) -> Iterator[str]:
    formula = next(f for mode, f in amount.by_mode.items() if amount.in_force(mode, state, 1)[0])
    inner, limits = unwrapped(formula)
    total, goal = (float(evaluate(each, state, 1)[0]) for each in (inner, formula))
    if limits and total != goal:
        ends = limits.get("clamp", ())
        limit = "clamp" if goal in ends or len(limits) == bool(ends) else "dead zone"
        yield (
            f"The terms of {amount.name} add up to {short(total)}, "
            f"and its {limit} makes that {short(goal)}."
        )


def _of_pick(play: Playthrough, pick: Pick, rows: slice) -> Iterator[str]:
    people = {slot_name(pick.among, x.slot): x for x in play.ratings(pick.name, rows.stop - 1)}
    ranked = sorted(people, key=lambda name: -people[name].score)
    if ranked and (failed := people[ranked[0]].failed):
        yield f"For {pick.name}, {ranked[0]} scores highest but fails {' and '.join(failed)}."
    passing = [name for name in ranked if people[name].passes]
    floor = -np.inf if pick.above is None else float(pick.above)
    leader = next((name for name in passing if people[name].score > floor), NOBODY)
    picked = next((name for name in people if people[name].is_picked), NOBODY)
    if picked != leader:
        scene = play.scene
        who = np.append(scene.identities(pick), np.nan)
        why = _hold(float(pick.hold), who[scene.picked(pick)[rows]], play.now[rows])
        why = why or f"a new one must win by more than the margin of {short(float(pick.margin))}"
        yield f"In play its {pick.name} is {picked}, not {leader}: {why}."
    elif passing and picked == NOBODY:
        yield f"Its {pick.name} is {NOBODY}: no score is above {short(floor)}."
    elif pick.name not in play.log.columns:
        yield f"Its {pick.name} is {picked}."


def _hold(hold: float, chosen: Ints | Floats, now: Floats) -> str:
    began = _run_start(chosen)
    lasted = float(now[-1] - now[began])
    is_held = began < len(chosen) - 1 and lasted < hold
    return f"its hold is {short(hold)}, and it began {short(lasted)} ago" if is_held else ""


def _overruled(
    choice: ScoredChoice, chosen: Ints, leader: int, now: Floats, state: Values, random: float
) -> str:
    controls, actions = choice.controls, choice.actions
    if held := _hold(float(controls.hold.get(actions[chosen[-1]], 0)), chosen, now):
        return held
    wait, used = float(controls.cooldown.get(actions[leader], 0)), now[:-1][chosen[:-1] == leader]
    if len(used) and now[-1] - used[-1] <= wait:
        return (
            f"the cooldown is {short(wait)}, and it was used {short(float(now[-1] - used[-1]))} ago"
        )
    stayed = len(chosen) > 1 and chosen[-1] == chosen[-2]
    delay, margin = float(controls.delay), float(controls.margin)
    scores, slipped = choice.rate(state, 1)[:, 0], random < float(controls.slips)
    is_close = stayed and margin and scores[chosen[-1]] + margin >= scores[leader]
    reasons = {
        f"it takes {short(delay)} to react": stayed and delay and not is_close,
        f"a new action must win by more than the margin of {short(margin)}": is_close,
        "the action is drawn at random, by its score": controls.temperature and not slipped,
        "it slipped": slipped,
    }
    return ", or ".join(reason for reason, applies in reasons.items() if applies)
