"""What a move's score may name, as told by the names of a brain's inputs."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ...formula.checking import Scope
from ...formula.tree import Formula, Name, minus, rewrite
from ...logs.names import AXES, GRID_AXES, OFFSET_WORDS, vectors_of, words, words_of
from ..inputs import Input
from ..picks.model import Crowd
from .movement import Movement, Place, side_in, unit

# The formula of a group has a part for each pair of its members.
MAX_MEMBERS = 12
AXIS_PAIRS = (("x", "y"), ("x", "z"), GRID_AXES)
_RELATIVE = OFFSET_WORDS | {"relative", "dist", "distance", "dir"}
_FILLERS = {"global", "grid", "cell", "tile"}


class Site(NamedTuple):
    """Something that has coordinates, which are measured from the NPC if it `is_offset`."""

    thing: str
    is_offset: bool


def sites(names: Collection[str]) -> dict[Site, dict[str, str]]:
    """Each thing's columns by their axes: `food_x`, `foodPosX`, `foodx`, `dx_food`, `food.row`."""
    found: dict[Site, dict[str, str]] = defaultdict(dict)
    for stem, columns in vectors_of(words_of(names), (*AXES, *GRID_AXES)).items():
        thing = "_".join(word for word in stem if word not in _RELATIVE | _FILLERS)
        site = Site(thing, not _RELATIVE.isdisjoint(stem))
        found[site] = columns | found[site]
    return found


class Surroundings:
    """`scope` holds all that any other formula may read."""

    def __init__(
        self, movement: Movement, scope: Scope, inputs: Mapping[str, Input], crowd: Crowd
    ) -> None:
        self.movement, self.inputs, self.crowd = movement, inputs, crowd
        self.known = scope
        self._numbers = [name for name, values in scope.items() if values is None]
        self.position = movement.position or ("x", "y") * ({"x", "y"} <= {*self._numbers})

    @cached_property
    def offsets(self) -> dict[str, Place]:
        """Where each thing is, as seen from the NPC."""
        own_axes = [axis for each in sites(self.position).values() for axis in each]
        pairs: list[Sequence[str]] = [own_axes, *AXIS_PAIRS]
        owners = {"_".join(words(name)): name for name in (*self.crowd.lists, *self.crowd.picks)}
        at: dict[str, Place] = {}
        offsets: dict[str, Place] = {}
        for (thing, is_offset), columns in sites(self._numbers).items():
            pair = next((x for x in pairs if len({*x} & {*columns}) == 2), None)
            if thing and pair and columns[pair[0]] not in self.position:
                place = Name(columns[pair[0]]), Name(columns[pair[1]])
                (offsets if is_offset else at)[owners.get(thing, thing)] = place
        stated = {n: self._from_here(each) for n, each in self.movement.at.items() if self.position}
        guessed = {n: self._from_here(each) for n, each in at.items() if self.position}
        found = {**guessed, **offsets, **stated, **self.movement.offset}
        for name, pick in self.crowd.picks.items():
            if pick.among in found:
                x, y = (_of_picked(each, pick.among, name) for each in found[pick.among])
                found[name] = x, y
        return found

    def _from_here(self, place: Place) -> Place:
        x, y = (minus(a, Name(b)) for a, b in zip(place, self.position, strict=True))
        return x, y

    @cached_property
    def groups(self) -> dict[str, list[dict[str, str]]]:
        """Numbered things serve as a list. For each member, what the group's names stand for."""
        found: dict[str, list[dict[str, str]]] = defaultdict(list)
        for thing in self.offsets:
            parts = words(thing)
            if (group := "_".join(x for x in parts if not x.isdigit())) not in ("", thing):
                fields = {
                    f"{group}.{'_'.join(x for x in others if x not in parts)}": name
                    for name in self.known
                    if {*parts} < {*(others := words(name))}
                }
                found[group].append(
                    fields | {group: thing, f"{group}.distance": f"{thing}.distance"}
                )
        return {
            name: [
                {n: each[n] for n in members[0] if all(n in x for x in members)} for each in members
            ]
            for name, members in found.items()
            if 1 < len(members) <= MAX_MEMBERS and name not in {*self.offsets, *self.known}
        }

    @cached_property
    def owners(self) -> dict[str, str]:
        """The list or group behind each name that differs from member to member."""
        found = {name: group for group, members in self.groups.items() for name in members[0]}
        return found | self.crowd.owners | {f"{name}.distance": name for name in self.crowd.lists}

    @cached_property
    def own(self) -> dict[str, Mapping[str, str]]:
        """For a name such as `ray`, the column of each direction that has one."""
        found: dict[str, dict[str, str]] = defaultdict(dict)
        ways = {name: self.movement.on_screen(name) for name in self.movement.directions}
        for column in (name for name in self.known if name not in self.crowd.inputs):
            side, rest = side_in(column)
            for direction, way in ways.items():
                parts, title = words(column), words(direction)
                if any(side) and unit(side) == way:
                    found["_".join(rest)][direction] = column
                elif {*title} < {*parts} and not any(side) and not self.movement.columns:
                    found["_".join(x for x in parts if x not in title)][direction] = column
        usual = {n: x for n, x in found.items() if len(x) > 2 and n and n not in self.known}
        return {**usual, **self.movement.own}

    @cached_property
    def scope(self) -> Scope:
        """The names that only this move's score may read."""
        stand_for = {name: list(each.values()) for name, each in self.own.items()}
        for members in self.groups.values():
            stand_for |= {name: [each[name] for each in members] for name in members[0]}
        found: dict[str, tuple[str, ...] | None] = dict.fromkeys(["ahead", "still", *self.offsets])
        found |= dict.fromkeys(f"{name}.distance" for name in self.offsets)
        for name, columns in stand_for.items():
            texts = [self.known.get(each) for each in columns]
            if not any(texts):
                found[name] = None
            elif all(texts):
                found[name] = tuple(v for v in texts[0] or () if all(v in (x or ()) for x in texts))
        return {name: values for name, values in found.items() if name not in self.known}


def _of_picked(formula: Formula, among: str, pick: str) -> Formula:
    def renamed(node: Formula) -> Formula:
        if isinstance(node, Name) and node.name.startswith(f"{among}."):
            return Name(pick + node.name.removeprefix(among))
        return node

    return rewrite(formula, renamed)
