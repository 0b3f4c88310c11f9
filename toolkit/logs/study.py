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
    ignored, kept = [*_resolve(raw, ignore), *STAMPS], _resolve(raw, keep)
    if episode is None and raw.is_recorded and "episode" not in kept:
        episode = "episode"
    rewards = [] if reward is None else [reward]
    clocks = [] if clock is None else [clock]
    for name in {*rewards, *clocks} - {*raw.names}:
        raise no_such_column(raw.source, name, raw.names)
    if clock is not None and clock in (*action, episode, reward):
        raise OptionError(f"{shown(clock)} has another use, so it cannot be the --clock too.")
    named = _action_columns(raw, action, ignored, [episode, reward, clock]) if action else []
    forced = _resolve(raw, analog)
    numbers = [n for n in named if n in forced or is_continuous(joined(n, raw.blocks(n)).labels)]
    if not (flat or shape.per):
        used = [n for n in raw.names if n not in named and (n not in ignored or n in kept)]
        shape = shape.with_lists(name for name in raw.lists if slot_columns(used, name))
        if numbers and grades:
            shape = shape.with_lists(
                _crowds(raw, [name for name in used if name not in kept], numbers)
            )
    listed = [n for n in shape.columns(raw.names) if n not in ignored or n in (*kept, shape.per)]
    for name in (name for name in listed if name not in raw.names or name in named):
        if name in named:
            raise OptionError(
                f"{shown(name)} is part of a list or a pick. Leave it out of --action."
            )
        raise no_such_column(raw.source, name, raw.names)
    taken = {*named, episode, reward, clock, *listed}
    offered = [n for n in raw.names if n not in taken and (n not in ignored or n in kept)]
    unwanted = {*_resolve(raw, ignore), *taken, *offered}
    stamps = [name for name in STAMPS[1:] if name in raw.names and name not in unwanted]
    whole = build_log(
        raw,
        {*named} - {*numbers},
        episode,
        {*numbers, *offered, *needed, *rewards, *clocks, *stamps, *listed},
    )
    whole = shaped(whole, shape, raw.place)
    for name in (name for name in named if name not in whole.columns):
        raise NpcsmithError(
            f"{whole.source}: {shown(name)} differs within a decision. Check --action."
        )
    offered = [name for name in offered if name in whole.columns]
    game_clock = None if clock is None else named_clock(whole, clock)
    lag_clock = None if game_clock and game_clock.is_delta else clock
    step = usual_step(whole, lag_clock)
    if reward is not None and whole.column(reward).kind == "text":
        raise NpcsmithError(
            f"{whole.source}: {shown(reward)} holds text, but a reward is a number. Check --reward."
        )
    for name in numbers:
        amounts_in(whole, name)

    doubted = [name for name in offered if name not in kept]
    left_out = bookkeeping(whole, doubted) | frame_measures(whole, doubted)
    offered = [name for name in offered if name not in left_out]
    unsure = [name for name in named if grades and name not in {*numbers, *kept}]
    graded = graded_actions(whole, unsure, offered)
    whole, numbers = replace(whole, columns={**whole.columns, **graded}), [*numbers, *graded]
    settled = settle_actions(whole, named)
    waits = None
    if shape.per is None and {*named}.isdisjoint(kept):
        state = [name for name in (*offered, *listed) if name in whole.columns]
        waits = find_waits(settled[0], state, settled[1])
    if waits:
        whole = waits.cut_from(whole)
        settled = settle_actions(whole, named)
    # Where the game waits for the player, what counts is moves and not seconds.
    if clock is None and not (waits and waits.is_thinking):
        timelike = [name for name in (*stamps, *left_out) if name in whole.columns]
        game_clock, refusals = find_clock(settled[0], timelike, settled[1])
        left_out |= refusals
        left_out.pop(game_clock.name if game_clock else "", None)
    # A formula can carry an ignored column's leak into the brain.
    in_formulas = [n for n in ignored if n in needed and n not in {*offered, *taken}]
    _check_text_values(whole, offered)
    leaks = find_leaks(*settled[:2], [*offered, *in_formulas], kept)
    clocklike = [*possible_clocks(whole, [n for n in offered if n not in {*kept, *leaks.sure}])]
    mistakes = [*recording_mistakes(raw, whole, episode, named, {*offered} - {*kept, *leaks.sure})]
    least_lag = in_clock_units(1, step) if leaks.late else 0

    def at_lag(lag: float) -> Study:
        honest = {name: logged_late(name) for name in leaks.late if lag > step / 2}
        inputs = tuple(name for name in offered if name in honest or name not in leaks.sure)
        doubts = [*(left_out | leaks.sure | honest | leaks.doubts).values(), *clocklike, *mistakes]
        late = lagged(whole, [*named, *rewards, *shape.picks], lag, lag_clock, shape)
        log, actions, about_actions = settle_actions(late, named) if lag else settled
        findings = [Finding("reading", "", warning) for warning in log.warnings]
        findings += [waits.finding] if waits else []
        findings += [*about_actions, *doubts, *audit_log(log, actions, [*inputs, *in_formulas])]
        findings += likely_shapes(log, actions, offered, shape)
        if reward is not None or shape.lists:
            # Rewards expect random play, and lists hold more of the state than the inputs do.
            findings = [finding for finding in findings if finding.kind != "conflict"]
        choices = tuple(name for name in actions if name not in numbers)
        amounts = tuple(name for name in actions if name in numbers)
        timing = least_lag, shape, game_clock, lag_clock
        return Study(log, choices, inputs, tuple(findings), at_lag, amounts, *timing, episode)

    return at_lag(lag)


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
    raw: RawLog, patterns: Sequence[str], ignored: list[str], others: list[str | None]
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
    if not names:
        raise OptionError("Every column that --action matches is ignored or has another use.")
    return names


def _check_text_values(log: Log, inputs: Sequence[str]) -> None:
    for name in inputs:
        if (count := len(log.columns[name].labels)) > MAX_TEXT_VALUES:
            raise NpcsmithError(
                f"{log.source}: {shown(name)} holds {count:,} different text values and the limit "
                f"for an input is {MAX_TEXT_VALUES:,}. Leave it out: {flag('--ignore', name)}."
            )
