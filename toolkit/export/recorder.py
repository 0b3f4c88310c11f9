"""A small standalone logger for the user's game."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..brain.model import Brain
from ..errors import OptionError, suggest
from ..logs.log import STAMPS
from ..program.types import axis_of
from .languages import LANGUAGES
from .names import Names, pascal_case, snake_case
from .rendering import render_template

# The most rows that a crash can lose.
BUFFER_ROWS = 100
# The candidates that it has columns for, in each list.
SLOTS = 6

_KINDS = ("number", "bool", "text")
# What the recorders' own methods read beside their arguments.
_OWN = "cell self state observed rows episode table error len"
# And in these languages only, since a game may name an argument.
_NEWER = {
    "lua": "axis create index part text",
    "gdscript": "path act observe flush close new_episode",
    "cpp": "add_number add_bool add_text end_row",
}


@dataclass(frozen=True)
class Recorded:
    """One column. `values` are the spellings that a brain knows."""

    name: str
    kind: str
    values: Sequence[str] = ()
    vector: str = ""

    @property
    def axis(self) -> int:
        return axis_of(self.name)


@dataclass(frozen=True)
class LogColumns:
    """`state` is taken before the player acts, and `actions` after."""

    name: str
    state: Sequence[Recorded]
    actions: Sequence[Recorded]
    episode: str = "episode"


def layout_of(brain: Brain) -> LogColumns:
    how = brain.recording
    actions = [Recorded(name, "text", values) for name, values in brain.decisions.items()]
    actions += [Recorded(name, "number") for name in brain.analog]
    actions += [Recorded(how.reward, "number")] if how.reward else []
    inputs = [each for each in brain.inputs.values() if each.name not in STAMPS]
    state = [Recorded(each.name, each.kind, each.values, each.vector) for each in inputs]
    for name, fields in brain.crowd.lists.items():
        if how.per is not None:
            state += [Recorded(how.per, "number")]
            state += [Recorded(short, each.kind, each.values) for short, each in fields.items()]
            continue
        # A truth goes as a number, since an absent slot must be able to leave every cell empty.
        state += [
            Recorded(f"{name}{slot}_{short}", each.kind.replace("bool", "number"), each.values)
            for slot in range(SLOTS)
            for short, each in fields.items()
        ]
    actions += [Recorded(name, "bool" if how.per else "number") for name in brain.crowd.picks]
    episode = how.episode or "episode"
    while episode in (each.name for each in (*state, *actions)):
        episode += "_"
    return LogColumns(brain.name, state, actions, episode)


def layout_from(columns: Sequence[str], actions: Sequence[str]) -> LogColumns:
    """Each is NAME or NAME:KIND. An action may be listed among the columns too."""
    chosen = [_column(text, "text") for text in actions]
    taken = {each.name for each in chosen}
    state = [_column(text, "number") for text in columns]
    state = [each for each in state if each.name not in {"episode", *taken}]
    names = ["episode", *STAMPS, *(each.name for each in (*state, *chosen))]
    for name in names:
        if names.count(name) > 1:
            raise OptionError(f"The log would have two columns called `{name}`. Rename one.")
    if not state:
        raise OptionError("--columns names no part of the state. List some, as in hp,distance.")
    return LogColumns("play", state, chosen)


def _column(text: str, kind: str) -> Recorded:
    name = text
    if ":" in text:
        name, _, kind = (part.strip() for part in text.rpartition(":"))
    if kind not in _KINDS:
        raise OptionError(f"{text}: `{kind}` is not a type of column. {suggest(kind, _KINDS)}")
    if not name:
        raise OptionError("A column has no name. Write them as in hp,on_ground:bool,stance:text.")
    return Recorded(name, kind)


def render(layout: LogColumns, to: str, namespace: str = "") -> str:
    language = LANGUAGES[to]
    scope = language.local_names(f"{_OWN} {_NEWER.get(to, '')}".split())
    columns = [*layout.actions, *layout.state]
    arguments = {each.name: scope.claim(each.name, "value") for each in columns}
    header = [layout.episode, *STAMPS, *(each.name for each in (*layout.state, *layout.actions))]
    return render_template(
        language,
        "recorder",
        layout=layout,
        namespace=namespace,
        trims=False,
        reads_axes=any(each.vector for each in layout.state),
        header=header,
        arguments=arguments,
        acted=[arguments[each.name] for each in layout.actions],
        prefix=Names(pascal_case, False, ()).claim(layout.name, "npc"),
        stem=Names(snake_case, True, ()).claim(layout.name, "play"),
        buffer_rows=BUFFER_ROWS,
    )
