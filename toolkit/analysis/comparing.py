"""Two recordings of one game: a player's and an NPC's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Bools, run_lengths
from ..errors import NpcsmithError
from ..learners.aims.angles import stated_angles
from ..logs.distinct import distinct_states
from ..logs.labels import NO_ACTION, empty_action, match_actions, merge_spellings
from ..logs.log import Log, no_such_column
from ..logs.raw_log import read_files
from ..logs.reading import build_log
from ..logs.request import Request
from ..logs.sources import Paths
from ..logs.spelling import read_number
from ..logs.study import study
from ..logs.timing import run_ages, run_starts
from ..logs.wording import listed, shown
from .accuracy import logged_actions
from .conduct import Conduct, circles_in, conduct_in
from .straying import Stray, strays

# Nothing has to change for this many steps before a character counts as frozen.
FROZEN_STEPS = 10
# The recorder's name for the column.
_EPISODE = "episode"


@dataclass(frozen=True)
class Side:
    """`frozen` is the share of steps in stretches where neither state nor action changes."""

    log: Log
    conduct: Conduct
    frozen: float


@dataclass(frozen=True)
class Contrast:
    """`overstays` is the share of the NPC's steps past the player's longest run of that action."""

    player: Side
    npc: Side
    inputs: tuple[str, ...]
    overstays: float
    strays: Sequence[Stray]
    warnings: tuple[str, ...]

    @property
    def sides(self) -> dict[str, Side]:
        return {"player": self.player, "NPC": self.npc}

    @property
    def strayed(self) -> float:
        """The share of the NPC's steps in any place that the player never was."""
        return float(np.mean(np.any([each.rows for each in self.strays], axis=0)))


def compare(player_logs: Paths, npc_logs: Paths, angle: Sequence[str], **options: Any) -> Contrast:
    """`options` are those of `study`. The player's log settles which columns are the state."""
    angles = stated_angles(angle)
    options["analog"] = [*options["analog"], *angles]
    found = study(player_logs, flat=True, **options)
    constants = [each.column for each in found.findings if each.kind == "constant"]
    unused = [each.column for each in found.findings if each.kind == "unused-action"]
    names, episode = [*found.actions, *unused], options.get("episode")
    numbers = [n for n in (*found.amounts, *unused) if found.log.column(n).kind != "text"]
    names = [name for name in names if name not in numbers]
    wanted = [name for name in (*found.inputs, *constants) if name != _EPISODE]

    texts = [name for name in wanted if found.log.column(name).kind == "text"]
    known = dict.fromkeys([*names, *numbers, *wanted], ())
    spelt = [*names, *texts, episode or _EPISODE, _EPISODE]
    header, encoding = options.get("columns"), options.get("encoding")
    sheet = read_files(npc_logs, Request([*names, *numbers], (), header, encoding, known, spelt))
    for name in (name for name in (*names, *numbers) if name not in sheet.names):
        raise no_such_column(sheet.source, name, sheet.names)
    episode = next((name for name in (episode, _EPISODE) if name in sheet.names), None)
    npc = build_log(sheet, names, episode, [*wanted, *numbers], verbatim=texts)
    player = found.log if options.get("episode") else _split_at_episodes(found.log)
    picks = [each.column for each in found.findings if each.kind == "shape"]
    player, npc = (_with_one_nobody(log, {*picks} & {*names}) for log in (player, npc))
    inputs = tuple(name for name in wanted if name in npc.columns)
    for name in inputs:
        if name not in texts and npc.column(name).kind == "text":
            raise NpcsmithError(
                f"{npc.source}: {shown(name)} holds text, but numbers in {player.source}. "
                "Record both alike, or leave it out with --ignore."
            )
    warnings = [*player.warnings, *npc.warnings]
    if missing := [name for name in found.inputs if name in wanted and name not in inputs]:
        warnings.append(f"{npc.source} has no {listed(missing)}, which the comparison leaves out.")

    actions = {name: _actions_of_both(player, npc, name) for name in names}
    # An NPC may keep to one arc, or turn all the way round where the player did not.
    theirs, own = (circles_in(log, numbers, angles) for log in (player, npc))
    circles, outputs = {name: theirs[name] or own[name] for name in numbers}, [*names, *numbers]
    taught, played = (
        Side(log, conduct_in(log, actions, None, numbers, circles), _frozen(log, inputs, outputs))
        for log in (player, npc)
    )
    overstays = float(_overstays(npc, actions, taught.conduct).mean())
    return Contrast(taught, played, inputs, overstays, strays(player, npc, inputs), (*warnings,))


def _split_at_episodes(log: Log) -> Log:
    if _EPISODE not in log.columns:
        return log
    firsts = run_starts(log.column(_EPISODE).as_text().values, log.starts)
    return replace(log, episodes=np.cumsum(firsts) - 1)


def _with_one_nobody(log: Log, picks: Iterable[str]) -> Log:
    """For nobody, some languages write -1 and others leave the cell empty."""
    columns = dict(log.columns)
    for name in picks:
        labels = (x if (read_number(x) or 0) >= 0 else NO_ACTION for x in columns[name].labels)
        columns[name] = merge_spellings(replace(columns[name], labels=tuple(labels)))
    return replace(log, columns=columns)


def _actions_of_both(player: Log, npc: Log, name: str) -> tuple[str, ...]:
    taught = player.column(name).labels
    labels = logged_actions(npc.column(name), taught)[1]
    return tuple(dict.fromkeys(label or empty_action(taught) for label in labels))


def _frozen(log: Log, inputs: Sequence[str], actions: Sequence[str]) -> float:
    if not inputs:
        return 0.0
    states = distinct_states((log.column(name).values for name in (*inputs, *actions)), len(log))
    lengths = run_lengths(run_starts(states, log.starts))
    return float(lengths[lengths >= FROZEN_STEPS].sum() / len(log))


def _overstays(npc: Log, actions: Mapping[str, Sequence[str]], player: Conduct) -> Bools:
    over = np.zeros(len(npc), dtype=bool)
    for name, known in actions.items():
        taken = match_actions(npc.column(name), known)
        ages = run_ages(taken, npc.starts)
        over |= ages >= np.array([player.lasting[name][each].longest for each in known])[taken]
    return over
