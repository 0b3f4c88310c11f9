"""Learning each pick of a log with lists. This comes before its other outputs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Bools
from ...brain.inputs import Input
from ...brain.picks.model import Crowd, Pick
from ...brain.picks.scene import Scene
from ...brain.survey import survey
from ...errors import NpcsmithError
from ...fit.picks import Picks
from ...formula.evaluation import take
from ...formula.tree import Name, reads, size
from ...logs.audit.bookkeeping import bookkeeping
from ...logs.lists import ABSENT, ROW, ListOptions, gather, is_id, named_ids, slot_columns
from ...logs.log import Log
from ...logs.request import matching
from ...logs.wording import listed, shown
from ..seeding import seeded
from ..training import TrainingSet
from .guess import LOYALTY
from .ideas import Pool, extracted
from .loyalty import Trail, misses, with_best_margin
from .search import PickSearch
from .summaries import Summaries, scene_of
from .writing import Found

MAX_SIZE = 16
# A longer log is sampled down to about this many candidates.
_CANDIDATES, _ROUGH_CANDIDATES = 40_000, 4_000
_LOYAL_ROWS = 30_000
# What a margin must mend, as a share of the rows and of the mistakes.
_LEAST_GAIN, _MENDED = 0.005, 0.2
# The share of the rows that one more read must get right.
_READ = 0.002


def learn_picks(
    training: TrainingSet,
    whole: Log,
    shape: ListOptions,
    keep: Sequence[str],
    max_size: int | None,
    *,
    is_rough: bool,
) -> Summaries:
    """Learn every pick. `whole` has the held-out rows too. A rough one serves to find the lag."""
    fields, ids, notes = _fields(whole, shape, keep)
    crowd, warnings = Crowd(fields), []
    for done, (name, among) in enumerate(shape.picks.items()):
        training.progress(f"Learning {name}", done / len(shape.picks))
        with seeded(training.seed):
            job = crowd, name, among, max_size or MAX_SIZE
            crowd = _PickLearner(training, *job).plain(
                _ROUGH_CANDIDATES if is_rough else _CANDIDATES
            )
            if not (is_rough or training.stateless or shape.per):
                opening = training.log.take(np.arange(min(len(training.log), _LOYAL_ROWS)))
                learner = _PickLearner(replace(training, log=opening), *job)
                crowd = learner.loyal(crowd, ids.get(among)) or crowd
    if blank := [n for n, x in crowd.picks.items() if not any(map(reads, x.formulas.values()))]:
        warnings.append(
            f"Learned next to nothing about {listed(blank)}: no field tells who is picked. "
            "Log what the player looks at in each candidate, or record more play."
        )
    return Summaries(training, crowd, notes, warnings)


def _fields(
    log: Log, shape: ListOptions, keep: Sequence[str]
) -> tuple[dict[str, dict[str, Input]], dict[str, Input], list[str]]:
    """Each list's fields, its id if it has one, and a note on each field that is left out."""
    found, ids, notes = {}, {}, []
    for name in shape.lists:
        people = gather(log, name)
        if not len(people):
            raise NpcsmithError(
                f"{log.source}: every slot of {shown(name)} is empty. Check --list."
            )
        # A slot that is never filled does not show that its field is a vector.
        vectors = {each.vector for each in people.fields.values()}
        columns = {n: each for n, each in people.fields.items() if n not in (ROW, *vectors)}
        kept = [column for each in keep for column in matching(each, [*log.columns, *columns])]
        kept += [field for each in slot_columns(kept, name).values() for field in each]
        doubtful = [short for short in columns if short not in kept]
        left_out = bookkeeping(Log(columns, np.zeros(len(people), dtype=np.intp)), doubtful)
        notes += [f"In {shown(name)}, {each.message}" for each in left_out.values()]
        found[name] = {short: survey(columns[short]) for short in columns if short not in left_out}
        marks = [*named_ids(people), *(short for short in left_out if is_id(people, short))]
        if mark := next((short for short in marks if short in doubtful), None):
            ids[name] = survey(columns[mark])
            if found[name].pop(mark, None):
                notes.append(f"In {shown(name)}, {shown(mark)} only tells the candidates apart.")
    return found, ids, notes


class _PickLearner:
    """Learns one pick. Each result is the crowd with that pick added."""

    def __init__(
        self, training: TrainingSet, crowd: Crowd, name: str, among: str, max_size: int
    ) -> None:
        self.training, self.crowd, self.name, self.among = training, crowd, name, among
        self.max_size, self.scene = max_size, self._scene(crowd)
        self.people = self.scene.lists[among]
        self.logged = self.people.named_by(training.log.column(name))
        self.draws = np.random.default_rng(training.seed).random(len(self.logged))

    def plain(self, candidates: int) -> Crowd:
        rows = (self.logged != ABSENT) & (self.draws < candidates / max(len(self.people), 1))
        if not rows[self.people.rows].any() or self.logged.max() < 0:
            raise NpcsmithError(
                f"{self.training.log.source}: {shown(self.name)} never names a candidate of "
                f"{shown(self.among)}. It must hold the slot's number, as the column names "
                "spell it."
            )
        return self._with(self.crowd, self._searched(rows, None))

    def loyal(self, plain: Crowd, mark: Input | None) -> Crowd | None:
        """Learn the pick with a margin, or None unless it then does clearly better running free."""
        people, logged, crowd = self.people, self.logged, self.crowd
        rival, least = plain.picks[self.name], _LEAST_GAIN * len(logged)
        marks = people.places.astype(float)
        if mark is not None:
            short = mark.name.removeprefix(f"{self.among}.")
            marks, fields = people.fields[short].values, {**crowd.lists[self.among], short: mark}
            crowd = replace(crowd, lists={**crowd.lists, self.among: fields})
        trail = Trail(marks, logged, self.training.log.starts)
        if not trail.is_steady or (mistakes := misses(self._scene(plain), rival, logged)) < least:
            return None
        rows = trail.telling(self.draws) & (logged != ABSENT)
        if (found := self._searched(rows, marks == trail.before[people.rows])).margin <= 0:
            return None
        crowd = self._with(crowd, found)
        pick = replace(crowd.picks[self.name], id=mark.name if mark else None)
        pick = with_best_margin(scene := self._scene(crowd), pick, logged)
        left = misses(scene, pick, logged)
        saved = _READ * len(logged) * (size(rival.score) - size(pick.score))
        is_needed = misses(scene, replace(pick, margin=0), logged) - left > least
        if is_needed and mistakes - left + saved > max(_MENDED * mistakes, least):
            return replace(crowd, picks={**crowd.picks, self.name: pick})
        return None

    def _searched(self, rows: Bools, was_picked: Bools | None) -> Found:
        training, people, kept = self.training, self.people, np.flatnonzero(rows[self.people.rows])
        own = {each.name: each for each in self.crowd.lists[self.among].values()}
        names = [*map(Name, (*own, *training.offered))]
        values = take(self.scene.for_each(self.among, names), kept)
        flags = {*training.conditions, *(n for n, each in own.items() if each.kind == "bool")}
        loss = Picks.of(people.rows[kept], self.logged[people.rows[kept]] == kept)
        readings = [*names, *extracted(training, own, values, loss.targets)]
        if was_picked is not None:
            values[LOYALTY.name] = was_picked[kept].astype(float)
        pool = Pool(readings, values, flags, set(own), len(kept))
        return PickSearch(pool, loss, self.max_size).run(is_loyal=was_picked is not None)

    def _scene(self, crowd: Crowd) -> Scene:
        training = self.training
        return scene_of(
            training, crowd, {name: Name(name) for name in training.offered}, training.log
        )

    def _with(self, crowd: Crowd, found: Found) -> Crowd:
        pick = Pick(self.name, self.among, found.score, found.when, found.above, found.margin)
        return Crowd(crowd.lists, {**crowd.tiers, **found.tiers}, {**crowd.picks, self.name: pick})
