"""From files and options to a log that is ready to learn from."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from math import tau

import numpy as np

from ..arrays import Floats
from ..errors import NpcsmithError, OptionError
from .actions import amounts_in, graded_actions, is_continuous, settle_actions
from .audit.bookkeeping import bookkeeping, possible_clocks
from .audit.checks import audit_log
from .audit.clocks import GameClock, find_clock, frame_measures, named_clock
from .audit.leaks import find_leaks, logged_late
from .audit.pauses import find_waits
from .audit.recorded import recording_mistakes
from .audit.shapes import likely_shapes
from .cells import joined
from .finding import Finding
from .kinds import typed_column
from .limits import MAX_TEXT_VALUES
from .lists import NO_LISTS, ListOptions, likely_lists, shaped, slot_columns
from .log import STAMPS, Log, no_such_column
from .raw_log import RawLog, read_files
from .reading import build_log
from .request import Known, Request, matching
from .sources import Paths
from .timing import in_clock_units, lagged, usual_step
from .wording import flag, shown


@dataclass(frozen=True)
class Study:
    log: Log
    actions: tuple[str, ...]
    inputs: tuple[str, ...]
    findings: tuple[Finding, ...]
    # The same files at another lag, without reading them again.
    at_lag: Callable[[float], "Study"]
    # The action columns that are numbers. `actions` are the choices.
    amounts: tuple[str, ...] = ()
    # One row, if some of the state was logged after the action. It is an input only at a lag.
    least_lag: float = 0
    shape: ListOptions = NO_LISTS
    clock: GameClock | None = None
    # The clock by which the lag counts: only a running one that the designer has named.
    lag_clock: str | None = None
    episode: str | None = None

    @property
    def outputs(self) -> tuple[str, ...]:
        return *self.actions, *self.amounts

    def without(self, outputs: Collection[str]) -> "Study":
        actions, amounts = (
            tuple(n for n in x if n not in outputs) for x in (self.actions, self.amounts)
        )
        return replace(
            self,
            actions=actions,
            amounts=amounts,
            at_lag=lambda lag: self.at_lag(lag).without(outputs),
        )


def study(
    paths: Paths,
    *,
    action: Sequence[str],
    analog: Sequence[str] = (),
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    episode: str | None = None,
    reward: str | None = None,
    lag: float = 0,
    clock: str | None = None,
    columns: Sequence[str] | None = None,
    encoding: str | None = None,
    was: Known | None = None,
    needed: Collection[str] = (),
    shape: ListOptions = NO_LISTS,
    flat: bool = False,
    grades: bool = True,
) -> Study:
    """Read a log, settle which columns are actions and inputs, and find what may mislead.

    `action`, `ignore` and `keep` take names or globs. `keep` wins over `ignore` and over the
    defaults that leave out counters, ids, constants and leaks. `needed` columns are read even if
    ignored. `analog` names action columns that are numbers, however few values they hold.
    If it `grades`, so are whole numbers that lie on a scale. An action column in `keep` is taken
    as it is, with every row. Without a `clock`, one is looked for, and without an `episode`, a
    recorder's own is taken.
    `was` gives the former names of columns. A recorder's lists join `shape`, unless all is `flat`,
    and beside an amount so do crowds with positions.
    """
    action = [*_patterns(action), *analog]
    if not (action or shape.picks):
        raise OptionError("Name the column that holds the player's choice, with --action.")
    known = {**{name: () for name in (episode, reward, clock) if name}, **(was or {})}
    others = [each for names in (keep, needed, ignore) for each in _patterns(names)]
    spelt = [*action, *filter(None, [episode])]
    request = Request([*action, *shape.picks], others, columns, encoding, known, spelt)
    raw = read_files(paths, request)
    for name in shape.lists:
        raw.expect_list(name)
    ignored, kept = _resolve(raw, ignore), _resolve(raw, keep)
    if episode is None and raw.is_recorded and "episode" not in kept:
        episode = "episode"
    uses = _Uses(episode, reward, clock, ignored, kept, needed, shape)
    uses.take_actions(raw, action, analog)
    if not (flat or shape.per):
        uses.take_lists(raw, grades)
    uses.take_inputs(raw)
    audit = _Audit(uses, _read(raw, uses))
    audit.leave_out_bookkeeping(grades)
    audit.cut_waits()
    audit.settle_clock()
    audit.doubt_inputs(raw)
    return audit.at_lag(lag)


@dataclass
class _Uses:
    """What each column is for, by the options and the columns' names.

    `numbers` are the amounts among the `actions`, and `offered` the columns that may be inputs.
    """

    episode: str | None
    reward: str | None
    clock: str | None
    ignored: list[str]
    kept: list[str]
    needed: Collection[str]
    shape: ListOptions

    @property
    def special(self) -> list[str]:
        return [name for name in (self.episode, self.reward, self.clock) if name is not None]

    def is_wanted(self, name: str) -> bool:
        return name in self.kept or name not in (*self.ignored, *STAMPS)

    def take_actions(self, raw: RawLog, patterns: Sequence[str], analog: Sequence[str]) -> None:
        for name in (name for name in self.special if name not in raw.names):
            raise no_such_column(raw.source, name, raw.names)
        if (clock := self.clock) and clock in (*patterns, self.episode, self.reward):
            raise OptionError(f"{shown(clock)} has another use, so it cannot be the --clock too.")
        self.actions = _action_columns(raw, patterns, [*self.ignored, *STAMPS], self.special)
        forced = _resolve(raw, analog)
        self.numbers = [
            n for n in self.actions if n in forced or is_continuous(joined(n, raw.blocks(n)).labels)
        ]

    def take_lists(self, raw: RawLog, with_crowds: bool) -> None:
        used = [name for name in raw.names if name not in self.actions and self.is_wanted(name)]
        self.shape = self.shape.with_lists(name for name in raw.lists if slot_columns(used, name))
        if self.numbers and with_crowds:
            free = [name for name in used if name not in self.kept]
            self.shape = self.shape.with_lists(_crowds(raw, free, self.numbers))

    def take_inputs(self, raw: RawLog) -> None:
        per = self.shape.per
        self.listed = [n for n in self.shape.columns(raw.names) if self.is_wanted(n) or n == per]
        for name in self.listed:
            if name in self.actions:
                raise OptionError(
                    f"{shown(name)} is part of a list or a pick. Leave it out of --action."
                )
            if name not in raw.names:
                raise no_such_column(raw.source, name, raw.names)
        taken = {*self.actions, *self.special, *self.listed}
        self.offered = [name for name in raw.names if name not in taken and self.is_wanted(name)]
        spare = [name for name in raw.names if name not in taken and not self.is_wanted(name)]
        self.stamps = [name for name in spare if name in STAMPS[1:] and name not in self.ignored]
        # A formula can carry an ignored column's leak into the brain.
        self.in_formulas = [name for name in spare if name in self.needed]


def _read(raw: RawLog, uses: _Uses) -> Log:
    """The columns that have a use, typed, with a row for each decision."""
    state = {*uses.offered, *uses.needed, *uses.stamps, *uses.listed}
    only = state | {*uses.numbers, *uses.special} - {uses.episode}
    log = build_log(raw, {*uses.actions} - {*uses.numbers}, uses.episode, only)
    log = shaped(log, uses.shape, raw.place)
    for name in (name for name in uses.actions if name not in log.columns):
        raise NpcsmithError(
            f"{log.source}: {shown(name)} differs within a decision. Check --action."
        )
    if (reward := uses.reward) is not None and log.column(reward).kind == "text":
        raise NpcsmithError(
            f"{log.source}: {shown(reward)} holds text, but a reward is a number. Name another."
        )
    for name in uses.numbers:
        amounts_in(log, name)
    return log


class _Audit:
    """The steps that look at the rows, in order. Each builds on those before it."""

    def __init__(self, uses: _Uses, log: Log) -> None:
        self.uses, self.log = uses, log
        self.offered = [name for name in uses.offered if name in log.columns]
        self.clock = None if uses.clock is None else named_clock(log, uses.clock)
        self.lag_clock = None if self.clock and self.clock.is_delta else uses.clock
        self.step = usual_step(log, self.lag_clock)

    def leave_out_bookkeeping(self, grades: bool) -> None:
        """And, if it `grades`, see which actions lie on a scale of what is left."""
        uses, log = self.uses, self.log
        doubted = [name for name in self.offered if name not in uses.kept]
        self.left_out = bookkeeping(log, doubted) | frame_measures(log, doubted)
        self.offered = [name for name in self.offered if name not in self.left_out]
        unsure = [n for n in uses.actions if grades and n not in (*uses.numbers, *uses.kept)]
        graded = graded_actions(log, unsure, self.offered)
        self.log = replace(log, columns={**log.columns, **graded})
        self.numbers = {*uses.numbers, *graded}

    def cut_waits(self) -> None:
        uses, self.waits = self.uses, None
        self.settled = settle_actions(self.log, uses.actions)
        if uses.shape.per is None and {*uses.actions}.isdisjoint(uses.kept):
            state = [name for name in (*self.offered, *uses.listed) if name in self.log.columns]
            self.waits = find_waits(self.settled[0], state, self.settled[1])
        if self.waits:
            self.log = self.waits.cut_from(self.log)
            self.settled = settle_actions(self.log, uses.actions)

    def settle_clock(self) -> None:
        # Where the game waits for the player, what counts is moves and not seconds.
        if self.uses.clock is None and not (self.waits and self.waits.is_thinking):
            timelike = [n for n in (*self.uses.stamps, *self.left_out) if n in self.log.columns]
            self.clock, refusals = find_clock(self.settled[0], timelike, self.settled[1])
            self.left_out |= refusals
            self.left_out.pop(self.clock.name if self.clock else "", None)

    def doubt_inputs(self, raw: RawLog) -> None:
        uses, log = self.uses, self.log
        _check_text_values(log, self.offered)
        self.leaks = find_leaks(*self.settled[:2], [*self.offered, *uses.in_formulas], uses.kept)
        unsure = [name for name in self.offered if name not in (*uses.kept, *self.leaks.sure)]
        self.doubts = [*possible_clocks(log, unsure)]
        self.doubts += recording_mistakes(raw, log, uses.episode, uses.actions, unsure)

    def at_lag(self, lag: float) -> Study:
        uses, leaks, shape = self.uses, self.leaks, self.uses.shape
        honest = {name: logged_late(name) for name in leaks.late if lag > self.step / 2}
        inputs = tuple(name for name in self.offered if name in honest or name not in leaks.sure)
        outcomes = [*uses.actions, *filter(None, [uses.reward]), *shape.picks]
        late = lagged(self.log, outcomes, lag, self.lag_clock, shape)
        log, actions, about_actions = settle_actions(late, uses.actions) if lag else self.settled
        findings = [Finding("reading", "", warning) for warning in log.warnings]
        findings += [self.waits.finding] if self.waits else []
        findings += [*about_actions, *(self.left_out | leaks.sure | honest | leaks.doubts).values()]
        findings += [*self.doubts, *audit_log(log, actions, [*inputs, *uses.in_formulas])]
        findings += likely_shapes(log, actions, self.offered, shape)
        if uses.reward is not None or shape.lists:
            # Rewards expect random play, and lists hold more of the state than the inputs do.
            findings = [finding for finding in findings if finding.kind != "conflict"]
        choices = tuple(name for name in actions if name not in self.numbers)
        amounts = tuple(name for name in actions if name in self.numbers)
        least_lag = in_clock_units(1, self.step) if leaks.late else 0
        timing = least_lag, shape, self.clock, self.lag_clock
        return Study(
            log, choices, inputs, tuple(findings), self.at_lag, amounts, *timing, uses.episode
        )


def _crowds(raw: RawLog, names: Sequence[str], amounts: Sequence[str]) -> Iterator[str]:
    """The numbered positions that come and go, or that an angle may point at. Slot by slot, no
    formula could say which one to aim at."""

    def values(name: str) -> Floats:
        return typed_column(raw, name).values

    for name in likely_lists(names):
        *_, last = slot_columns(names, name).values()
        across = [x for x in last if x[-1] in "xX" and {x[:-1] + y for y in "yYzZ"} & {*last}]
        spans = (np.ptp(np.nan_to_num(values(each))) / np.array([360, tau]) for each in amounts)
        if across and (
            np.isnan(values(last[across[0]])).any()
            or any(((each > 0.9) & (each < 1.01)).any() for each in spans)
        ):
            yield name


def _patterns(given: Collection[str]) -> list[str]:
    return [given] if isinstance(given, str) else [*given]


def _resolve(raw: RawLog, patterns: Sequence[str]) -> list[str]:
    names: list[str] = []
    for pattern in _patterns(patterns):
        found = matching(pattern, raw.names) or _axes(raw, pattern)
        if not found:
            raise no_such_column(raw.source, pattern, raw.names)
        names += found
    return list(dict.fromkeys(names))


def _axes(raw: RawLog, pattern: str) -> list[str]:
    vectors = raw.vectors
    return [n for v in matching(pattern, vectors) for n in vectors[v] if n in raw.names]


def _action_columns(
    raw: RawLog, patterns: Sequence[str], ignored: list[str], others: list[str]
) -> list[str]:
    """A glob passes over columns that have another use; a name in full must not have one."""
    names = []
    for name in _resolve(raw, patterns):
        if name in others and name in patterns:
            raise OptionError(
                f"{shown(name)} cannot be the action and also the episode or the reward. "
                "Give each option its own column."
            )
        if name in patterns or (name not in ignored and name not in others):
            names.append(name)
    if patterns and not names:
        raise OptionError("Every column that --action matches is ignored or has another use.")
    return names


def _check_text_values(log: Log, inputs: Sequence[str]) -> None:
    for name in inputs:
        if (count := len(log.columns[name].labels)) > MAX_TEXT_VALUES:
            raise NpcsmithError(
                f"{log.source}: {shown(name)} holds {count:,} different text values and the limit "
                f"for an input is {MAX_TEXT_VALUES:,}. Leave it out: {flag('--ignore', name)}."
            )
