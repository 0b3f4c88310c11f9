"""What is legal in a brain but probably not meant."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ..arrays import Ints
from ..brain.model import Brain
from ..brain.moves.model import Move
from ..brain.params.model import knobs_in
from ..brain.scores.choice import ScoredChoice
from ..brain.survey import gap_test_name
from ..brain.text.reader import BELONGS
from ..brain.text.source import Problem
from ..formula.bounds import bounds
from ..formula.evaluation import Words, take
from ..formula.printing import formula_text, number_text
from ..formula.tree import Call, Name, Number, reads, walk
from ..logs.labels import NO_ACTION
from ..logs.log import HUGE
from ..logs.wording import counted, listed
from .accuracy import Score
from .made_up_states import MadeUpStates, known_ranges
from .mode_cautions import mode_cautions
from .words import short

_STATES = 2000
_ROUNDS = 15
# Each takes a whole search to find, so a brain full of them is told of the first few.
_MAX_LOSERS = 12


def cautions(brain: Brain, result: Score | None = None) -> list[Problem]:
    """`result`, from a log, names actions that are known to win."""
    found = [*_unused(brain), *_stray_clocks(brain), *_stale_gap_tests(brain)]
    found += [*brain.cautions(), *mode_cautions(brain)]
    if brain.modes or any(output.formulas for output in brain.outputs.values()):
        found += [*settled(brain), *islice(_losers(brain, result), _MAX_LOSERS)]
    return sorted(found, key=brain.source.locate) if brain.source else found


def unknown_actions(brain: Brain, result: Score) -> Iterator[str]:
    for decision, found in result.decisions.items():
        actions = brain.decisions[decision]
        rows = dict(zip(found.actions, map(sum, found.confusion), strict=True))
        if "" in rows and "" not in actions:
            yield (
                f"`{decision}` is empty on {counted(rows[''], 'row')}, and the brain has no action "
                f"`{NO_ACTION}` for that. If the action there is unknown, delete those rows."
            )
        if unknown := [each for each in found.actions[len(actions) :] if each]:
            grow = " `refit --grow` looks for its rule." if brain.kind == "scores" else ""
            yield (
                f"The brain has no action {listed(unknown)}, which `{decision}` holds on "
                f"{counted(sum(rows[each] for each in unknown), 'row')}. "
                f"Add it to the brain, or mend the spelling.{grow}"
            )


def _unused(brain: Brain) -> Iterator[Problem]:
    used = {*brain.needed}
    if brain.params:
        used |= knobs_in(replace(brain, params={}, features=brain.used_features))
    for section in "inputs", "params", "features", "memory":
        for name in (each for each in getattr(brain, section) if each not in used):
            advice = f"No decision depends on `{name}`. Use it, or put # before its line."
            yield Problem((section, name), advice)


def _stray_clocks(brain: Brain) -> Iterator[Problem]:
    """Under many headings, clock = "time" is legal and means something else."""
    if brain.source is None or brain.clock is not None:
        return
    for key in brain.source.places:
        if key[-1] == "clock" and (name := brain.source.typed(key)) in brain.inputs:
            advice = f"{BELONGS['clock']} If this is meant as it stands, give it another name."
            yield Problem(key, f"Here this does not make `{name}` the brain's clock. {advice}")


def _stale_gap_tests(brain: Brain) -> Iterator[Problem]:
    for name, formula in brain.features.items():
        match formula:
            case Call("==", (Name(read), Number(tested))) if name == gap_test_name(read):
                missing = brain.inputs[read].missing if read in brain.inputs else tested
                if tested != (missing or 0.0):
                    yield Problem(
                        ("features", name),
                        f"An empty `{read}` reads as {number_text(missing or 0.0)}, so this test "
                        "misses it. Give it the same number as `missing` under [inputs].",
                        formula.span,
                    )


def settled(brain: Brain) -> Iterator[Problem]:
    """Tests and ramps that give one value whatever happens in the game."""
    ranges = known_ranges(brain)
    for key, formula in brain.formulas.items():
        for node in walk(formula):
            match node:
                case Call("rise" | "fall", (_, Number(start), Number(finish))) if start == finish:
                    advice = "This ramp has no length, so it is always 0. For a step, use < or >."
                    yield Problem(key, advice, node.span)
                case Call("band", (_, Number(low), Number(high))) if low > high:
                    yield Problem(key, "This band is empty. Put the lower end first.", node.span)
                case Call("<" | "<=" | ">" | ">=", sides) if reads(node):
                    least, most = bounds(node, ranges)
                    subject = next(side for side in sides if reads(side))
                    low, high = bounds(subject, ranges)
                    if least == most and max(-low, high) < HUGE:
                        yield Problem(
                            key,
                            f"This is {'always' if least else 'never'} true while "
                            f"`{formula_text(subject)}` runs from {short(low)} to {short(high)}. "
                            "Check the number, or widen the range under [inputs].",
                            node.span,
                        )


def _losers(brain: Brain, result: Score | None) -> Iterator[Problem]:
    made_up = MadeUpStates(brain)
    for decision, choice in brain.outputs_of(ScoredChoice).items():
        controls = choice.controls
        if controls.needs_random or controls.mask or controls.cooldown:
            continue  # These hand the choice to actions that do not lead.
        mix = (
            result.decisions[decision].chosen_mix if result and decision in result.decisions else {}
        )
        winners = {action for action, share in mix.items() if share}
        winners |= {*choice.movement.directions} if isinstance(choice, Move) else set()
        for index, action in enumerate(choice.actions):
            if action not in winners and (loss := _closest(made_up, choice, index, winners)):
                gap, rival = loss
                how = f"at best it is {short(gap, 2)} behind `{rival}`. Raise its score."
                if gap == 0:
                    how = f"at best it ties with `{rival}`, which is listed first. Move it up."
                elif gap == np.inf:
                    how = "its `when` control is never true. Loosen that."
                yield Problem(
                    ("scores", decision, action),
                    f"`{action}` never wins in a search of the inputs' ranges: {how}",
                )


def _closest(
    made_up: MadeUpStates, choice: ScoredChoice, index: int, winners: set[str]
) -> tuple[float, str] | None:
    """Climb towards a state where an action wins. If none is found: its least gap, and to whom."""
    brain, rng, actions = made_up.brain, made_up.rng, choice.actions
    states = made_up.states(_STATES, awkward=True)
    for _ in range(_ROUNDS):
        scores = np.nan_to_num(choice.rate(states, _STATES), nan=-HUGE).clip(-HUGE, HUGE)
        wins = choice.leaders(states, _STATES)
        winners.update(actions[each] for each in np.unique(wins))
        if actions[index] in winners:
            return None
        gaps = scores[wins, np.arange(_STATES)] - scores[index]
        gaps[choice.ruled_out(states, _STATES)[index]] = np.inf
        parents: Ints = np.argsort(gaps)[: _STATES // 10]
        children = take({name: states[name] for name in made_up.free}, np.tile(parents, 10))
        changed = rng.integers(0, len(made_up.free) or 1, _STATES)
        changed[: len(parents)] = -1
        for at, name in enumerate(made_up.free):
            kept, fresh = children[name], made_up.draw(name, _STATES, awkward=True)
            cells, others = (
                each.codes if isinstance(each, Words) else each for each in (kept, fresh)
            )
            np.copyto(cells, others, where=changed == at)
        states = brain.with_features(children, _STATES)
    return float(gaps[parents[0]]), actions[wins[parents[0]]]
