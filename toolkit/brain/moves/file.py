"""The [moves] of a brain file."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from ...errors import suggest
from ...formula.checking import IN_A_MOVE, Scope
from ...formula.lists import OF_DIRECTIONS, OVER_LISTS
from ...formula.parser import MAX_NUMBER
from ...formula.printing import formula_text
from ...formula.tree import Call, Formula, Name, Number, reads, walk
from ..text.reader import Reader
from ..text.source import Key, Problem
from ..text.toml import formula_entry, key_text, list_text, string_text
from .expansion import Expansion
from .movement import Movement, Place, Vector, usual_directions
from .surroundings import Surroundings

_KEYS = ("columns", "stick", "y_up", "position", "at", "offset", "own", "score", "directions")
MAX_DIRECTIONS = 33
_MOST_COPIES = 200


def read_directions(reader: Reader) -> dict[str, Movement]:
    """Each move without its score yet, which is enough to tell what the brain's outputs are."""
    found = {}
    for name in reader.table(("moves",)):
        key = ("moves", name)
        if not isinstance(reader.raw(key), dict):
            reader.complain(key, "Name the move in the heading, as in [moves.walk].")
            continue
        stated = reader.table(key, _KEYS)
        is_stick, y_up = (bool(reader.get((*key, word), bool)) for word in ("stick", "y_up"))
        columns = reader.texts((*key, "columns")) or ()
        if "columns" in stated and len({x.removeprefix("-") for x in columns}) not in (2, 4):
            advice = "List two axes, x and y, or four buttons: left, right, up and down."
            reader.complain((*key, "columns"), advice)
            columns = ()
        ways = {
            d: _vector(reader, (*key, "directions", d)) for d in reader.table((*key, "directions"))
        }
        if "directions" in stated and not (
            any(map(any, ways.values())) and 1 < len(ways) <= MAX_DIRECTIONS
        ):
            advice = f"List 2 to {MAX_DIRECTIONS} directions, as in left = [-1, 0]."
            reader.complain((*key, "directions"), advice)
        if is_stick and (ways or len(columns) != 2):
            advice = "`stick` gives two axes 16 directions. Remove it, or list only `columns`."
            reader.complain((*key, "stick"), advice)
        ways = ways or usual_directions(is_stick, y_up)
        found[name] = Movement(Number(0.0), ways, columns, y_up=y_up)
    return found


def _vector(reader: Reader, key: Key) -> Vector:
    match reader.raw(key):
        case [int() | float() as x, int() | float() as y] if math.hypot(x, y) <= MAX_NUMBER:
            return float(x), float(y)
    reader.complain(key, "A direction is two numbers, as in [-1, 0]. Standing still is [0, 0].")
    return 1.0, 0.0


def name_clashes(
    reader: Reader, moves: Mapping[str, Movement], taken: set[str]
) -> Iterator[Problem]:
    for name, movement in moves.items():
        for column in taken & movement.axes.keys():
            yield Problem(("moves", name, "columns"), f"`{column}` is taken already. Rename one.")
        taken |= movement.axes.keys()
        for action in reader.table(("scores", name)):
            if movement.columns or action in movement.directions:
                advice = f"[moves.{key_text(name)}] scores the directions. Remove this line."
                yield Problem(("scores", name, action), advice)
        for mode in reader.table(("modes",)):
            for key in (("modes", mode, name), ("modes", mode, "scores", name)):
                if reader.raw(key) is not None:
                    yield Problem(key, "A move serves all modes alike. Remove it here.")


def read_move(reader: Reader, name: str, around: Surroundings, scope: Scope) -> Movement:
    """The rest of a move that `read_directions` has begun."""
    key, begun, crowd = ("moves", name), around.movement, around.crowd
    numbers = [n for n, values in around.known.items() if values is None]

    def column(at: Key, stated: object, known: Collection[str]) -> str:
        if not isinstance(stated, str) or stated not in known:
            reader.complain(
                at, f"`{stated}` is no input of the right kind. {suggest(str(stated), known)}"
            )
        return str(stated)

    def place(at: Key) -> Place:
        match reader.raw(at):
            case [_, _] as pair:
                x, y = (
                    Name(column(at, x, numbers))
                    if isinstance(x, str)
                    else Number(reader.number((*at, i)) or 0.0)
                    for i, x in enumerate(pair)
                )
                return x, y
        reader.complain(at, 'Give its two coordinates, as in ["food_x", "food_y"].')
        return Number(0.0), Number(0.0)

    position = reader.texts((*key, "position")) or ()
    if reader.raw((*key, "position")) is not None and len(position) != 2:
        reader.complain((*key, "position"), 'Name the NPC\'s two coordinates, as in ["x", "y"].')
        position = ()
    shared = [each for each in numbers if each not in crowd.inputs]
    at, offset = (
        {n: place((*key, w, n)) for n in reader.table((*key, w))} for w in ("at", "offset")
    )
    own = {
        title: {
            way: column((*key, "own", title, way), each, around.known.keys() - crowd.inputs)
            for way, each in reader.table((*key, "own", title), begun.directions).items()
            if way in begun.directions
        }
        for title in reader.table((*key, "own"))
    }
    for title in (each for each in own if each in scope):
        reader.complain((*key, "own", title), f"`{title}` is taken already. Rename this one.")
    position = tuple(column((*key, "position"), each, shared) for each in position)
    movement = replace(begun, position=position, at=at, offset=offset, own=own)
    around = Surroundings(movement, around.known, around.inputs, crowd)
    score = reader.formula((*key, "score"), {**scope, **around.scope, IN_A_MOVE: None})
    reader.problems += _misuses((*key, "score"), score, Expansion(name, around))
    # A score with mistakes cannot be written out for each direction.
    return begun if reader.problems else replace(movement, score=score)


def _misuses(key: Key, score: Formula, parts: Expansion) -> Iterator[Problem]:
    around = parts.surroundings
    things = [*around.offsets, *around.groups]
    if _copies(parts.summed(score), parts) > _MOST_COPIES:
        yield Problem(key, "This nests lists or directions too deeply. Split it into more terms.")
    for node in (x for x in walk(parts.summed(score)) if isinstance(x, Call)):
        among, is_pointed = parts.lists_in(node.args), node.function in OF_DIRECTIONS
        match node.function, node.args:
            case "nearest", _ if not (among and among[0] in things):
                advice = "Name a list that has positions, as in nearest(enemy.hp < 9)."
            case "sum" | "count" | "least" | "greatest" | "nearest", _ if len(among) > 1:
                advice = f"This mixes `{among[0]}` with `{among[1]}`. Give each a term of its own."
            case "sum" | "count" | "least" | "greatest", _ if not among:
                advice = f"`{node.function}` must read a list, as in {node.function}(enemy.hp)."
            case _, (Name(thing),) if (
                is_pointed and thing not in things and node.function != "nearest"
            ):
                how = f'offset.{key_text(thing)} = ["DX", "DY"], or with `position` and `at`'
                advice = f"Nothing tells where `{thing}` is. Say so with {how}."
            case "toward" | "away" | "around", (Call() | Number(),) | (_, _, _, *_):
                advice = f"Write {node.function}(THING), or {node.function}(dx, dy) for any offset."
            case _:
                continue
        yield Problem(key, advice, node.span)


def _copies(node: Formula, parts: Expansion) -> int:
    """About how many times its innermost part is written out."""
    if not isinstance(node, Call):
        return 1
    members = (len(parts.surroundings.groups.get(each, "1")) for each in parts.lists_in(node.args))
    times = max(members, default=1) if node.function in (*OVER_LISTS, "nearest") else 1
    times *= 6 if node.function in OF_DIRECTIONS and node.args[1:] else 1
    return times * max(_copies(each, parts) for each in node.args)


def move_lines(name: str, movement: Movement, used: set[str]) -> list[str]:
    """A line that names an input which is not `used` is a comment, as that input's own line is."""

    def line(word: str, *parts: Formula, is_list: bool = True) -> str:
        texts = ", ".join(
            string_text(x.name) if isinstance(x, Name) else formula_text(x) for x in parts
        )
        mark = "" if used >= {each for part in parts for each in reads(part)} else "# "
        return f"{mark}{word} = {f'[{texts}]' if is_list else texts}"

    lines = [
        "",
        "# One formula scores each direction, and the highest wins. A term that reads a list is",
        "# added up over it. `ahead` is 1 for the way that it went last, and -1 for turning back.",
        f"[moves.{key_text(name)}]",
    ]
    if movement.columns:
        lines.append(f"columns = {list_text(movement.columns)}")
    if movement.y_up:
        lines.append("y_up = true")
    if movement.position:
        lines.append(line("position", *map(Name, movement.position)))
    for word, places in (("at", movement.at), ("offset", movement.offset)):
        lines += [line(f"{word}.{key_text(thing)}", *each) for thing, each in places.items()]
    for title, columns in movement.own.items():
        for way, column in columns.items():
            lines.append(
                line(f"own.{key_text(title)}.{key_text(way)}", Name(column), is_list=False)
            )
    ways = [*movement.directions.items()]
    if len(movement.columns) == 2 and ways == [*usual_directions(True, movement.y_up).items()]:
        lines.append("stick = true")
    elif ways != [*usual_directions(False, movement.y_up).items()]:
        lines += [line(f"directions.{key_text(way)}", *map(Number, each)) for way, each in ways]
    return [*lines, formula_entry("score", movement.score)]
