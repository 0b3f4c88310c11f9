"""One moment of the log, explained. Its inputs may be changed to ask "what if"."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..analysis import explaining, table_explaining
from ..analysis.candidates import Rating
from ..analysis.in_play import story
from ..analysis.playthrough import Playthrough
from ..analysis.states import spelt, state_at
from ..analysis.tracks import NOBODY, lead_up, slot_name, tracks
from ..analysis.words import short
from ..brain.model import Brain
from ..brain.moves.model import Move
from ..brain.table.model import TableBrain
from ..brain.table.text import condition_words
from ..formula.evaluation import take
from ..logs.lists import slot_columns
from ..logs.log import Column, Log
from ..logs.wording import counted
from ..report.from_above import from_above
from .changes import number_in
from .figures import Json
from .playback import LogSample, Playback

_MOST_SCORES, _MOST_FLIPS = 12, 4
_WORDS = {"true": 1.0, "false": 0.0, "": np.nan}


def moment(played: Playback, at: int, what_if: Mapping[str, str], saved: Playback | None) -> Json:
    """`what_if` holds a text for each column that is to differ. `saved` is before the edits."""
    brain, at = played.brain, max(0, min(at, len(played.log) - 1))
    logged = lead_up(played.log, at)
    episode = supposing(logged, what_if)
    play: Playthrough = played
    answers, index = played.tracks, at
    if what_if:
        play = Playthrough(brain, episode, played.rows[at + 1 - len(episode) : at + 1])
        answers, index = tracks(brain, episode), len(episode) - 1
    values = take(play.values, np.array([index]))
    state = state_at(brain, episode, values, -1)
    npc = {name: each.spelt(each.npc[index]) for name, each in answers.items()}
    reasons = _reasons(play, index, state, npc)
    before = {n: x.spelt(x.npc[at]) for n, x in saved.tracks.items()} if saved else {}
    outputs: list[Json] = [
        {
            "name": name,
            "options": brain.decisions.get(name, ()),
            "player": track.spelt(track.player[at]),
            "npc": npc[name],
            "saved": before.get(name),
            "was": track.spelt(track.npc[at]),
            "agrees": not track.disagreements()[at],
            **{"scores": [], "flips": [], "notes": [], **reasons[name]},
        }
        for name, track in played.tracks.items()
    ]
    names, given = dict.fromkeys([*brain.used_features, *state]), {*brain.inputs, *brain.hidden}
    worked_out = [n for n in names if n in values and n not in given]
    return {
        "at": at,
        "row": int(played.rows[at]),
        "sides": played.sample.sides,
        "isByScoresAlone": brain.remembers or brain.needs_random,
        "outputs": sorted(outputs, key=lambda each: each["agrees"]),
        "story": [*story(play, index), *_ways_out(brain, state), *_lag(played)],
        "inputs": [_input(episode.column(n), logged.column(n)) for n in _columns(brain, episode)],
        "workedOut": [(name, spelt(brain.value_at(name, values, 0))) for name in worked_out[:40]],
    }


def supposing(episode: Log, what_if: Mapping[str, str]) -> Log:
    """With other values on its last row. An empty number is a gap."""
    columns = dict(episode.columns)
    for name, text in what_if.items():
        column = episode.column(name)
        if column.kind == "text":
            labels = tuple(dict.fromkeys([*column.labels, text]))
            value, column = float(labels.index(text)), replace(column, labels=labels)
        else:
            value = _WORDS[text] if text in _WORDS else number_in(text)
        cells = column.values.copy()
        cells[-1] = value
        columns[name] = replace(column, values=cells)
    return replace(episode, columns=columns)


def _ways_out(brain: Brain, state: Json) -> list[str]:
    if not brain.modes:
        return []
    mode = state[brain.mode_name]
    ways = [*(each for each in brain.transitions if each.to != mode), *brain.modes[mode].go]
    return [f"It would go to {each.to} {each.words}." for each in ways]


def _lag(played: Playback) -> list[str]:
    how = played.brain.recording
    if not how.lag or played.sample.sides != LogSample.sides:
        return []
    late = counted(int(how.lag), "row") if how.lag_clock is None else f"{how.lag:g} of {how.clock}"
    return [f"The player's side is what they did {late} later, which is their lag."]


def _columns(brain: Brain, episode: Log) -> list[str]:
    """The inputs that the brain reads, and the fields of each candidate who is there."""
    found = list(brain.used_inputs)
    for among, known in brain.crowd.lists.items():
        read = {name.casefold() for name, each in known.items() if each.name in brain.used_fields}
        for fields in slot_columns(episode.columns, among).values():
            if any(_cell(episode.column(each)) for each in fields.values()):
                found += [column for name, column in fields.items() if name.casefold() in read]
    return found


def _cell(column: Column) -> str:
    value = column.values[-1]
    if column.kind == "text":
        return column.labels[int(value)]
    return "" if np.isnan(value) else spelt(bool(value) if column.kind == "bool" else float(value))


def _input(column: Column, logged: Column) -> Json:
    options = {"text": column.labels[:300], "bool": ("false", "true")}.get(column.kind, ())
    now = _cell(column)
    options = tuple(dict.fromkeys([*options, now])) if options else ()
    return {"name": column.name, "value": now, "logged": _cell(logged), "options": options}


def _reasons(play: Playthrough, at: int, state: Json, npc: Mapping[str, str]) -> dict[str, Json]:
    brain = play.brain
    if isinstance(brain, TableBrain):
        found = table_explaining.explain(brain, state)
        return {name: _of_table(brain, name, each) for name, each in found.items()}
    reasons = {n: _of_pick(x.among, play.ratings(n, at)) for n, x in brain.crowd.picks.items()}
    for name, each in explaining.explain(brain, state).items():
        if isinstance(each, explaining.Explanation):
            reasons[name] = _of_choice(each, npc.get(name, each.winner))
        else:
            reasons[name] = {"scores": [_score(name, each.value, each.terms, True)]}
    for name, move in brain.outputs_of(Move).items():
        reasons[name]["picture"] = from_above(play, move, at)
    return reasons


def _score(
    label: str, value: float, terms: list[tuple[str, float]], wins: bool, note: str = ""
) -> Json:
    parts = [{"text": text, "value": part, "spelt": short(part, 3)} for text, part in terms]
    return {"label": label, "spelt": short(value, 3), "terms": parts, "wins": wins, "note": note}


def _of_choice(found: explaining.Explanation, taken: str) -> Json:
    """A control may make it take another action than the winner."""
    ranked = sorted(found.scores, key=lambda x: (x != taken, x != found.winner, -found.scores[x]))
    notes = {found.winner: "leads" * (found.winner != taken)}
    notes |= dict.fromkeys(found.ruled_out, "not allowed")
    scores = [
        _score(x, found.scores[x], found.terms[x], x == taken, notes.get(x, ""))
        for x in ranked[:_MOST_SCORES]
    ]
    flips = [f"{x.action} if {x.name} were {spelt(x.new)}" for x in found.flips[:_MOST_FLIPS]]
    return {"scores": scores if ranked[1:] else [], "flips": flips}


def _of_pick(among: str, people: list[Rating]) -> Json:
    ranked = sorted(people, key=lambda each: (not each.is_picked, -each.score))[:_MOST_SCORES]
    scores = []
    for each in ranked:
        texts = [value for value in each.fields.values() if isinstance(value, str)]
        note = ", ".join([*texts, *(f"fails {test}" for test in each.failed)])
        scores += [
            _score(slot_name(among, each.slot), each.score, each.terms, each.is_picked, note)
        ]
    return {"options": [*(slot_name(among, x.slot) for x in people), NOBODY], "scores": scores}


def _of_table(brain: TableBrain, name: str, found: table_explaining.TableExplanation) -> Json:
    match = "No row matches, so it takes the fallback."
    if found.row is not None:
        row = brain.tables[name].rows[found.row]
        asked = [f"{name} was {row.when[name]}"] if name in row.when else []
        asked += condition_words(brain, name, row)
        match = f"Row {found.row + 1} is the first to match: {', '.join(asked) or 'always'}."
    flips = [f"{each.action} if {each.change}" for each in found.flips[:_MOST_FLIPS]]
    return {"notes": [f"It sees: {', '.join(found.seen)}.", match], "flips": flips}
