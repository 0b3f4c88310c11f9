"""Learning each pick of a log with lists. This comes before its other outputs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...brain.inputs import Input
from ...brain.picks.model import Crowd, Pick
from ...brain.survey import survey
from ...errors import NpcsmithError
from ...fit.picks import Picks
from ...formula.tree import Number, reads
from ...logs.audit.bookkeeping import bookkeeping
from ...logs.lists import ABSENT, ROW, ListOptions, gather, is_id, named_ids, slot_columns
from ...logs.log import Log
from ...logs.request import matching
from ...logs.wording import listed, shown
from ..geometry.scenes import scene_of
from ..search.clock import STOPPED_EARLY, Clock
from ..search.examples import sampled
from ..seeding import seeded
from ..training import TrainingSet
from .columns import candidate_readings
from .formulas import learn_formulas
from .loyalty import picked_last, with_best_margin
from .summaries import Summaries

# A longer log is sampled down to about this many candidates.
_CANDIDATES = 40_000
_LOYAL_ROWS = 30_000


def learn_picks(
    training: TrainingSet,
    whole: Log,
    shape: ListOptions,
    keep: Sequence[str],
    max_size: int | None,
    clock: Clock,
) -> Summaries:
    """Learn every pick. `whole` has the held-out rows too."""
    fields, ids, notes = list_fields(whole, shape, keep)
    crowd, warnings = Crowd(fields), []
    for done, (name, among) in enumerate(shape.picks.items()):
        clock.start_turn(f"Learning {name}", done, len(shape.picks))
        with seeded(training.seed):
            pick = Pick(name, among, Number(0.0), is_output=name in whole.columns)
            crowd = _with_pick(training, crowd, pick, ids.get(among), clock, max_size)
    if clock.cut_short:
        warnings.append(STOPPED_EARLY)
    elif blank := [n for n, x in crowd.picks.items() if not any(map(reads, x.formulas.values()))]:
        warnings.append(
            f"Learned next to nothing about {listed(blank)}: no field tells who is picked. "
            "Log what the player looks at in each candidate, or record more play."
        )
    return Summaries(training, crowd, notes, warnings)


def list_fields(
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


def _with_pick(
    training: TrainingSet,
    crowd: Crowd,
    pick: Pick,
    mark: Input | None,
    clock: Clock,
    max_size: int | None,
) -> Crowd:
    """Learn one pick, and add it to the crowd. `mark` is the field that tells candidates apart."""
    among, scene = pick.among, scene_of(training, crowd)
    people = scene.lists[among]
    logged = people.named_by(training.log.column(pick.name))
    known = np.flatnonzero(logged[people.rows] != ABSENT)
    if not len(known) or logged.max() < 0:
        raise NpcsmithError(
            f"{training.log.source}: {shown(pick.name)} never names a candidate of "
            f"{shown(among)}. It must hold the slot's number, as the column names spell it."
        )
    short = mark.name.removeprefix(f"{among}.") if mark else ""
    marks = people.fields[short].values if mark else people.places.astype(float)
    remembers = not (training.stateless or training.recording.per)
    was = picked_last(marks, people.rows, logged, training.log.starts) & remembers
    is_picked = logged[people.rows] == np.arange(len(people))
    loss = Picks.of(people.rows, is_picked, was)
    rng = np.random.default_rng(training.seed)
    kept, sample, dispersion = sampled(loss.on(known), _CANDIDATES, rng)

    readings = candidate_readings(training, scene, among, known[kept], sample.targets.is_picked)
    examples = replace(readings.rows(sample, np.arange(len(kept)), None), dispersion=dispersion)
    texts = [x.name for x in crowd.lists[among].values() if readings.kinds.get(x.name) == "text"]
    found = learn_formulas(readings, examples, clock, max_size, texts, training.is_trial)

    pick = replace(pick, score=found.score, when=found.when, above=found.above)
    crowd = replace(crowd, tiers={**crowd.tiers, **found.tiers})
    if found.margin > 0:
        lists = {**crowd.lists, among: {**crowd.lists[among], short: mark}} if mark else crowd.lists
        opening = training.log.take(np.arange(min(len(logged), _LOYAL_ROWS)))
        marked = scene_of(training, replace(crowd, lists=lists), opening)
        loyal = replace(pick, margin=found.margin, id=mark.name if mark else None)
        if (loyal := with_best_margin(marked, loyal, logged[:_LOYAL_ROWS])).margin:
            crowd, pick = marked.crowd, loyal
    return replace(crowd, picks={**crowd.picks, pick.name: pick})
