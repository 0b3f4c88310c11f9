"""A state diagram, of a table or of modes: its states, and the arrows between them."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

Node = TypeVar("Node", bound=Hashable)


@dataclass
class Arrow:
    """`source` is None for rows that apply in any state. `labels` has a line for each row."""

    source: str | None
    target: str
    labels: list[str] = field(default_factory=list)
    taught: int = 0
    is_contested: bool = False


class Diagram(NamedTuple):
    """`steps` says how far each state is from the start, nearest first; None if unreachable."""

    title: str
    steps: dict[str, int | None]
    arrows: list[Arrow]


def steps_from(start: Node, moves: Iterable[tuple[Node, Node]]) -> dict[Node, int]:
    """The fewest steps to each state that can be reached, nearest first."""
    following: dict[Node, list[Node]] = {}
    for state, target in moves:
        following.setdefault(state, []).append(target)
    steps, queue = {start: 0}, [start]
    for state in queue:
        for target in following.get(state, ()):
            if target not in steps:
                steps[target] = steps[state] + 1
                queue.append(target)
    return steps
