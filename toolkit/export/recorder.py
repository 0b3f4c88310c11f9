"""A small standalone logger for the user's game."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..brain.model import Brain
from ..errors import OptionError, suggest
from ..logs.list_cells import list_column, slot_column
from ..logs.lists import ListOptions
from ..logs.log import STAMPS
from ..program.types import FLAG, NUMBER, Options
from .languages import LANGUAGES
from .names import Names, pascal_case, snake_case
from .rendering import render_template

# The most rows that a crash can lose.
BUFFER_ROWS = 100

_KINDS = ("number", "bool", "text")
# What the recorders' own methods read beside their arguments.
_OWN = "cell self state observed rows episode table error len"
# And in these languages only, since a game may name an argument.
_NEWER = {
    "lua": "axis create look_up part text list_cell",
    "gdscript": "path act observe flush close new_episode",
    "cpp": "append_cell append_list number_cell bool_cell text_cell end_row",
}
# A list of one of these names gains a word, in the name of its method.
_HELPERS = ("number", "bool", "text", "slots")


@dataclass(frozen=True)
class Recorded:
    """One column. `values` are the spellings that a brain knows."""

    name: str
    kind: str
    values: Sequence[str] = ()
    vector: str = ""


@dataclass(frozen=True)
class RecordedList:
    """Each of its `fields` is one column, which holds everyone's value."""

    name: str
    fields: Sequence[Recorded]


@dataclass(frozen=True)
class LogColumns:
    """`state` is taken before the player acts, and `actions` after."""

    name: str
    state: Sequence[Recorded]
    actions: Sequence[Recorded]
    episode: str = "episode"
    lists: Sequence[RecordedList] = ()


def layout_of(brain: Brain) -> LogColumns:
    how = brain.recording
    actions = [Recorded(name, "text", values) for name, values in brain.decisions.items()]
    actions = [each for each in actions if isinstance(brain.output_columns.get(each.name), Options)]
    for name, kind in brain.output_columns.items():
        if kind in (NUMBER, FLAG):
            actions.append(Recorded(name, "number" if kind is NUMBER else "bool"))
    actions += [Recorded(how.reward, "number")] if how.reward else []
    inputs = [each for each in brain.inputs.values() if each.name not in STAMPS]
    state = [Recorded(each.name, each.kind, each.values, each.vector) for each in inputs]
    lists = [
        RecordedList(name, [Recorded(n, x.kind, x.values, x.vector) for n, x in fields.items()])
        for name, fields in brain.crowd.lists.items()
    ]
    if how.per is not None:
        state += [Recorded(how.per, "number"), *(x for each in lists for x in each.fields)]
    actions += [Recorded(name, "bool" if how.per else "pick") for name in brain.crowd.outputs]
    episode = how.episode or "episode"
    while episode in (each.name for each in (*state, *actions)):
        episode += "_"
    return LogColumns(brain.name, state, actions, episode, () if how.per else lists)


def layout_from(
    columns: Sequence[str], actions: Sequence[str], lists: Sequence[str], picks: Sequence[str]
) -> LogColumns:
    """Each is NAME or NAME:KIND. An action may be listed among the columns too.

    A list is NAME=FIELD,FIELD and a pick is as for `learn`.
    """
    groups = [_list(text) for text in lists]
    shape = ListOptions.of([each.name for each in groups], picks, None)
    for name in shape.lists[len({each.name for each in groups}) :]:
        raise OptionError(f"Name the fields of `{name}`, as in --list {name}=hp,distance.")
    chosen = [_column(text, "text") for text in actions]
    chosen += [Recorded(name, "pick") for name in shape.picks]
    taken = {each.name for each in chosen}
    state = [_column(text, "number") for text in columns]
    state = [each for each in state if each.name not in {"episode", *STAMPS, *taken}]
    names = ["episode", *STAMPS, *(each.name for each in (*state, *chosen))]
    for group in groups:
        names += [group.name, *(slot_column(group.name, 0, each.name) for each in group.fields)]
    for name in names:
        if names.count(name) > 1:
            raise OptionError(f"The log would have two columns called `{name}`. Rename one.")
    if not (state or groups):
        raise OptionError("--columns names no part of the state. List some, as in hp,distance.")
    return LogColumns("play", state, chosen, lists=groups)


def _list(text: str) -> RecordedList:
    name, _, fields = (part.strip() for part in text.partition("="))
    if not (name and fields):
        raise OptionError(f"--list {text}: give a name and fields, as in --list enemy=hp,distance.")
    return RecordedList(name, [_column(each.strip(), "number") for each in fields.split(",")])


def _column(text: str, kind: str) -> Recorded:
    name = text
    if ":" in text:
        name, _, kind = (part.strip() for part in text.rpartition(":"))
    if kind not in _KINDS:
        raise OptionError(f"{text}: `{kind}` is not a type of column. {suggest(kind, _KINDS)}")
    if not name:
        raise OptionError("A column has no name. Write them as in hp,on_ground:bool,stance:text.")
    return Recorded(name, kind)


def render(layout: LogColumns, to: str, namespace: str, slots: int | None) -> str:
    language = LANGUAGES[to]
    reserved = f"{_OWN} {_NEWER.get(to, '')}".split()
    scope = language.local_names(reserved)
    columns = [*layout.actions, *layout.state]
    arguments = {each.name: scope.claim(each.name, "value") for each in columns}
    fields = [each for group in layout.lists for each in group.fields]
    header = [layout.episode, *STAMPS, *(each.name for each in layout.state)]
    for group in layout.lists:
        # Slots count as the language does, so that a pick is an index into the game's own list.
        header += [list_column(group.name, language.first_place, x.name) for x in group.fields]
    header += [each.name for each in layout.actions]
    titles = Names(pascal_case if to == "csharp" else snake_case, True, _HELPERS)
    groups = []
    for group in layout.lists:
        inner = language.local_names(reserved)
        names = {each.name: inner.claim(each.name, "value") for each in group.fields}
        groups.append((group, titles.claim(group.name, "list"), names))

    def given(owner: str, each: Recorded) -> str:
        """The game's value of a column."""
        if each.vector:
            return language.axis_call(owner, each.name, each.vector)
        return language.entry(owner, each.name)

    return render_template(
        language,
        "recorder",
        layout=layout,
        given=given,
        namespace=namespace,
        trims=False,
        reads_axes=any(each.vector for each in (*layout.state, *fields)),
        lists=groups,
        slots=slots,
        header=header,
        arguments=arguments,
        acted=[arguments[each.name] for each in layout.actions],
        prefix=Names(pascal_case, False, ()).claim(layout.name, "npc"),
        stem=Names(snake_case, True, ()).claim(layout.name, "play"),
        buffer_rows=BUFFER_ROWS,
    )
