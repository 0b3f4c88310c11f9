"""The steps of one `learn`, in their order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..analysis import steadiness
from ..analysis.accuracy import Score, score
from ..analysis.advice import shortcomings
from ..brain.log_reading import with_directions, with_order
from ..brain.model import Brain
from ..brain.moves.model import Move
from ..brain.table.model import TableBrain
from ..errors import NpcsmithError
from ..formula.tree import reads
from ..learners.dn.provenance import fingerprints, with_provenance
from ..learners.player.lag import Reaction
from ..learners.training import Learned
from ..logs.finding import Finding
from ..logs.log import Log
from ..logs.study import Study
from ..progress import Progress, quietly
from ..rewrite.enum_order import numbered_as, remarks
from ..rewrite.hand_edits import stamped
from .clock import clock_note, without_idle_clock
from .finish import as_written, with_booleans
from .lag import lag_note, reaction_of, with_pick_lag
from .models import Learner
from .outputs import TRIAL_TIME, held_out_score, learn_outputs, with_aims, with_picks
from .reading import Request, read


@dataclass(frozen=True)
class Outcome:
    """The brain is learned from every row. If `held_out`, `score` is that of a second brain on rows
    that it never saw; otherwise it is the brain's own on its training rows."""

    learned: Learned
    score: Score
    trained_rows: int
    held_out: bool


def run(
    request: Request,
    learner: Learner,
    on_findings: Callable[[Sequence[Finding]], None],
    progress: Progress = quietly,
    earlier: Brain | None = None,
) -> Outcome:
    """Learn a brain. It keeps the order of an `earlier` one's actions."""
    split = with_aims(read(request, learner, progress))
    learner.outputs = len(split.found.outputs) + len(split.found.shape.picks)
    learner.share_of_time = 1 - TRIAL_TIME * bool(request.holdout)

    split = with_picks(with_pick_lag(split), learner)
    reaction = reaction_of(split, learner.model) if request.lag == "auto" else Reaction(request.lag)
    audited = split.at_lag(reaction.lag).found
    findings = [each for each in audited.findings if each.column not in split.aims.echoes]
    on_findings([each for each in findings if each.kind != "conflict"])

    learned = learn_outputs(split, reaction, learner)
    if learned.stuck and split.found.outputs == split.found.actions:
        raise NpcsmithError(f"{split.found.log.source}: no brain was written. {learned.stuck}")
    moves = learned.brain.outputs_of(Move)
    timers = [
        each for each in learned.brain.timers.values() if moves.keys().isdisjoint(reads(each))
    ]
    remembers = bool(learned.brain.modes or timers)
    # Like states with unlike actions are no cap on a brain that remembers.
    if not (remembers or moves) and learner.model != "dn":
        on_findings([each for each in findings if each.kind == "conflict"])

    reaction = reaction._replace(lag=learned.brain.recording.lag)
    found = split.at_lag(reaction.lag).found
    learned = _finished(learned, request, found, earlier)

    moved = [column for each in moves.values() for column in each.given]
    plain = {*split.found.amounts} - {*learned.by_regime}
    trial = replace(split, may_remember=remembers, plain_amounts=plain, move=moved)
    measured = held_out_score(trial, reaction, learner, request.holdout)
    log = with_directions(learned.brain, found.log)
    result = replace(measured or score(learned.brain, log), size=learned.brain.size)
    learned = _with_advice(learned, log, result, learner)
    return Outcome(learned, result, len(found.log), measured is not None)


def _finished(learned: Learned, request: Request, found: Study, earlier: Brain | None) -> Learned:
    """The brain as its file will hold it, with notes on its lag, its clock and its order."""
    brain, late = learned.brain, learned.brain.recording.lag
    notes = [lag_note(late, found.lag_clock)] if late and request.lag == "auto" else []
    if found.lag_clock is None:
        brain = without_idle_clock(brain)
    notes += filter(None, [clock_note(brain)])
    if earlier is not None:
        unnumbered, brain = brain, numbered_as(brain, earlier)
        notes += remarks(unnumbered, brain, earlier)
    if isinstance(brain, TableBrain):
        brain = with_provenance(brain, fingerprints(request.logs))
    brain = as_written(with_booleans(with_order(brain, found), earlier), found.log.source)
    return replace(learned, brain=stamped(brain), notes=(*notes, *learned.notes))


def _with_advice(learned: Learned, log: Log, result: Score, learner: Learner) -> Learned:
    brain, model = learned.brain, learner.model
    steadying = None if model == "modular" else steadiness.suggest(brain, log)
    advice = shortcomings(brain, log, result, model, learner.options, learned.habits)
    notes = (*learned.notes, *filter(None, [steadying]))
    return replace(learned, notes=notes, warnings=(*learned.warnings, *advice))
