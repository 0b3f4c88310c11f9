"""The sections of a brain file that hold scores, memory and controls."""

from dataclasses import replace
from textwrap import wrap

from ...formula.checking import IN_HINDSIGHT, own_past
from ...formula.functions import FUNCTIONS
from ...formula.lists import LIST_FUNCTIONS, OF_DIRECTIONS
from ...formula.timers import TIMERS
from ...formula.tree import Call, walk
from ..amounts.file import amount_names, easing_legend, easing_lines, read_amounts, read_easing
from ..controls.file import control_lines, read_controls
from ..modes.file import actions_in_modes, mode_lines, read_modes, read_transitions
from ..moves.file import move_lines, name_clashes, read_directions, read_move
from ..moves.surroundings import Surroundings
from ..picks.file import crowd_lines, misuses, read_lists, read_picks
from ..shared_parts import read_shared, scope_of
from ..text.reader import Reader
from ..text.toml import formula_entries, key_text, section
from ..weakness.file import NOTE, read_weakness, weakness_lines
from .model import ScoreBrain

KEYS = (
    *("memory", "scores", "amounts", "moves", "modes", "controls"),
    *("lists", "picks", "tiers", "transitions", "weakness", "expect"),
)


def read(reader: Reader) -> ScoreBrain:
    remembered = reader.table(("memory",))
    tables = reader.table(("scores",))
    decisions = {name: list(each) for name, each in tables.items() if isinstance(each, dict)}
    for column, action in actions_in_modes(reader):
        decisions[column] = list(dict.fromkeys([*decisions.get(column, ()), action]))
    moves = read_directions(reader)
    decisions |= {n: [*each.directions, *decisions.get(n, ())] for n, each in moves.items()}
    numbers = amount_names(reader)
    columns = {**decisions, **dict.fromkeys(numbers)}
    crowd = read_lists(reader)
    shared = read_shared(reader, columns, remembered, crowd.inputs)
    inputs = {**crowd.inputs, **shared["inputs"]}
    known = scope_of(inputs, shared["features"], remembered)
    scope = {**own_past(columns), **known}
    reader.problems += name_clashes(reader, moves, {*known, *columns})
    scores = {name: reader.scores(("scores", name), scope) for name in tables}
    amounts = read_amounts(reader, ("amounts",), scope)
    modes = read_modes(
        reader,
        scope,
        [name for name in decisions if name not in scores and name not in moves],
        [name for name in numbers if name not in amounts],
    )
    for name in columns:
        section = "amounts" if name in amounts else "scores" if name in tables else None
        section = "moves" if name in moves else section
        key = (section, name) if section else ("modes",)
        if name in crowd.picks and not section:
            reader.complain(
                key, f"`{name}` is a pick, and serves all modes alike. Remove it from them."
            )
        elif name in scope:
            reader.complain(key, f"`{name}` names an input, feature or memory too. Rename one.")
        if name in numbers and name in decisions:
            reader.complain(key, f"`{name}` is both a number and a choice of actions. Keep one.")
    if not (reader.raw(("scores",)) or columns or crowd.outputs):
        reader.complain((), "The brain has no scores. Add [scores.action] and a line per action.")
    for name in remembered:
        if name in shared["inputs"] or name in shared["features"]:
            reader.complain(("memory", name), f"`{name}` is taken already. Rename this one.")
    after = {**{n: None if each is None else tuple(each) for n, each in columns.items()}, **scope}
    memory = {name: reader.formula(("memory", name), after) for name in remembered}
    controls = read_controls(reader, decisions, scope, numbers)
    sets = [amounts, *(mode.amounts for mode in modes.values())]
    by_mode = {name: [each[name] for each in sets if name in each] for name in numbers}
    brain = ScoreBrain(
        **shared,
        scores=scores,
        amounts=amounts,
        modes=modes,
        transitions=read_transitions(reader, scope),
        memory=memory,
        controls=controls,
        easing=read_easing(reader, by_mode, shared["features"], scope),
        crowd=read_picks(reader, crowd, scope),
        movements={
            name: read_move(reader, name, Surroundings(each, known, inputs, crowd), scope)
            for name, each in moves.items()
        },
        weakness=read_weakness(reader, numbers, bool(columns.keys() - numbers or crowd.outputs)),
    )
    if rules := reader.table(("expect",)):
        hindsight = {**after, IN_HINDSIGHT: None} | (
            {brain.mode_name: tuple(modes)} if modes else {}
        )
        brain = replace(
            brain, expect={x: reader.condition(("expect", x), hindsight) for x in rules}
        )
    if not reader.problems:
        reader.problems += misuses(brain)
    return brain


def write(brain: ScoreBrain) -> list[str]:
    lines = crowd_lines(brain)
    for name, movement in brain.movements.items():
        lines += move_lines(name, movement, brain.used_fields)
    note = "# What the NPC remembers. Each starts at 0 and takes this value after every decision."
    lines += section("memory", formula_entries(brain.memory), note)
    for at, (name, scores) in enumerate(brain.scores.items()):
        note = "" if at else "# The highest score wins. A tie goes to the action listed first."
        lines += section(f"scores.{key_text(name)}", formula_entries(scores), note)
    note = "# How much: each is a number for the game."
    lines += section("amounts", formula_entries(brain.amounts), note)
    lines += mode_lines(brain.modes, brain.transitions)
    controls = {name: control_lines(x, brain.decisions[name]) for name, x in brain.controls.items()}
    controls |= {name: easing_lines(each) for name, each in brain.easing.items()}
    for name, entries in controls.items():
        lines += section(f"controls.{key_text(name)}", entries)
    lines += section("weakness", weakness_lines(brain.weakness), NOTE)
    return [*lines, *section("expect", formula_entries(brain.expect)), "", *_legend(brain)]


def _legend(brain: ScoreBrain) -> list[str]:
    formulas, known = brain.formulas.values(), FUNCTIONS | TIMERS
    known |= (LIST_FUNCTIONS if brain.crowd else {}) | (OF_DIRECTIONS if brain.movements else {})
    called = {node.function for each in formulas for node in walk(each) if isinstance(node, Call)}
    shown = [name for name in known if name in called | {"rise", "fall", "band", "pin"}]
    calls = {name: f"{name}({', '.join(known[name].parameters)})" for name in shown}
    width = max(map(len, calls.values()))
    others = ", ".join(name for name in known if name not in shown)
    return [
        "# Formulas take + - * /, comparisons (< <= > >= == !=), and, or, not, and functions.",
        "# True counts as 1 and false as 0, so 2*(hp < 50) adds 2 while hp is under 50.",
        "# Text goes in 'quotes'; a name with spaces or signs goes in `backticks`.",
        *(f"#   {calls[name]:{width}}  {known[name].meaning}" for name in shown),
        *wrap(f"# Also: {others}.", 100, subsequent_indent="#   "),
        *(_controls_legend(next(iter(brain.decisions))) if brain.decisions else ()),
        *(easing_legend(next(iter(brain.analog))) if brain.analog else ()),
    ]


def _controls_legend(name: str) -> list[str]:
    return [
        f"# Under [controls.{key_text(name)}] you may set, for any ACTION:",
        '#   margin = 0.5, hold = 3, cooldown.ACTION = 10, select = "weighted", mask = true,',
        '#   when.ACTION = "formula", urgent.ACTION = "formula", fallback = "ACTION",',
        "#   delay = 6, slips = 0.01",
    ]
