"""The sections of a brain file that hold scores, memory and controls."""

from textwrap import wrap

from ..formula.functions import FUNCTIONS
from ..formula.tree import Call, walk
from .controls_file import control_lines, read_controls
from .reader import Reader
from .scores import ScoreBrain
from .shared_parts import read_shared, scope_of
from .toml_text import formula_entry, key_text

KEYS = ("memory", "scores", "controls")


def read(reader: Reader) -> ScoreBrain:
    remembered = reader.table(("memory",))
    shared = read_shared(reader, remembered)
    scope = scope_of(shared["inputs"], shared["features"], remembered)
    scores = {}
    for decision, table in reader.table(("scores",)).items():
        key = ("scores", decision)
        if not isinstance(table, dict):
            reader.complain(key, "Name the action column in the heading, as in [scores.action].")
            continue
        if not table:
            reader.complain(key, 'This decision has no action. Add one, as in idle = "0".')
        if decision in scope:
            reader.complain(key, f"`{decision}` names an input, feature or memory too. Rename one.")
        scores[decision] = {action: reader.formula((*key, action), scope) for action in table}
    if not reader.raw(("scores",)):
        reader.complain((), "The brain has no scores. Add [scores.action] and a line per action.")
    for name in remembered:
        if name in shared["inputs"] or name in shared["features"]:
            reader.complain(("memory", name), f"`{name}` is taken already. Rename this one.")
    after = {**{decision: tuple(actions) for decision, actions in scores.items()}, **scope}
    memory = {name: reader.formula(("memory", name), after) for name in remembered}
    controls = read_controls(reader, scores, scope)
    return ScoreBrain(**shared, scores=scores, memory=memory, controls=controls)


def write(brain: ScoreBrain) -> list[str]:
    lines = []
    if brain.memory:
        lines += [
            "",
            "# What the NPC remembers. Each starts at 0 and takes this value after every decision.",
            "[memory]",
            *(formula_entry(name, formula) for name, formula in brain.memory.items()),
        ]
    lines += ["", "# The highest score wins. A tie goes to the action listed first."]
    for decision, scores in brain.scores.items():
        lines += [f"[scores.{key_text(decision)}]"]
        lines += [*(formula_entry(action, formula) for action, formula in scores.items()), ""]
    for decision, controls in brain.controls.items():
        lines += [f"[controls.{key_text(decision)}]"]
        lines += [*control_lines(controls, brain.scores[decision]), ""]
    return [*lines, *_legend(brain)]


def _legend(brain: ScoreBrain) -> list[str]:
    scores = [formula for each in brain.scores.values() for formula in each.values()]
    formulas = [*scores, *brain.features.values(), *brain.memory.values()]
    called = {node.function for each in formulas for node in walk(each) if isinstance(node, Call)}
    shown = [name for name in FUNCTIONS if name in called | {"rise", "fall", "band", "pin"}]
    calls = {name: f"{name}({', '.join(FUNCTIONS[name].parameters)})" for name in shown}
    width = max(map(len, calls.values()))
    others = ", ".join(name for name in FUNCTIONS if name not in shown)
    return [
        "# Formulas take + - * /, comparisons (< <= > >= == !=), and, or, not, and functions.",
        "# True counts as 1 and false as 0, so 2*(hp < 50) adds 2 while hp is under 50.",
        "# Text goes in 'quotes'; a name with spaces or signs goes in `backticks`.",
        *(f"#   {calls[name]:{width}}  {FUNCTIONS[name].meaning}" for name in shown),
        *wrap(f"# Also: {others}.", 100, subsequent_indent="#   "),
        f"# Under [controls.{key_text(next(iter(brain.scores)))}] you may set, for any ACTION:",
        '#   margin = 0.5, hold = 3, cooldown.ACTION = 10, select = "weighted", mask = true,',
        '#   when.ACTION = "formula", urgent.ACTION = "formula", fallback = "ACTION"',
    ]
