"""Gathering what the page shows, and filling its template."""

import re
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from ..analysis.accuracy import DecisionScore, figure_text, logged_actions, score
from ..analysis.cautions import cautions, unknown_actions
from ..analysis.playthrough import Playthrough
from ..analysis.rules import worded_rules
from ..brain.log_reading import for_a_brain, known_names, read_numbered_play
from ..brain.model import Brain
from ..brain.network.model import NetworkBrain
from ..brain.scores.choice import ScoredChoice
from ..brain.table.model import TableBrain
from ..errors import NpcsmithError
from ..export.sealing import sealed_markup
from ..logs.finding import summarise
from ..logs.sources import Paths, as_list
from ..logs.study import study
from ..logs.wording import plain
from . import network, table
from .amounts import amount_charts
from .charts import map_chart, score_chart, share_chart
from .from_above import move_sections
from .rendering import load_template
from .responses import Responses, ScoreResponses

_MAX_INPUTS = 40
_MAX_ACTIONS = 9
# Control characters, and those that turn the text after them around.
_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def render(brain: Brain, logs: Paths) -> str:
    log, rows = read_numbered_play(brain, logs)
    result, chosen = score(brain, log), brain.choose_as_logged(log)
    values, decisions = brain.values(log), []
    for name, choice in brain.choices.items():
        logged = logged_actions(log.column(name), choice.actions)[0]
        kind = ScoreResponses if isinstance(choice, ScoredChoice) else Responses
        responses = kind(choice, brain, log, values, logged, chosen[name])
        decisions.append(_decision(responses, result.decisions[name]))
    template = load_template("page", figure=figure_text)
    paths = as_list(logs)
    audit = _audit(brain, logs)
    said = (*log.warnings, *unknown_actions(brain, result), *audit["findings"])
    audit["findings"] = list(dict.fromkeys(_without_folders(each, paths) for each in said))
    page = template.render(
        brain=brain,
        # Folders would tell the reader about the author's disk.
        files=[PurePath(path).name for path in paths],
        score=result,
        features=brain.readable().features,
        decisions=decisions,
        rules={name: worded_rules(brain, name, values, len(log)) for name in brain.outputs},
        amounts=amount_charts(brain, log, values),
        most_actions=max((len(each.actions) for each in result.decisions.values()), default=1),
        sections=[
            *table.knob_sections(brain),
            *table.pick_sections(brain, result),
            *move_sections(Playthrough(brain, log, rows)),
            *table.mode_sections(brain, values),
            *(table.table_sections(brain, log) if isinstance(brain, TableBrain) else ()),
            *(network.pictures(brain) if isinstance(brain, NetworkBrain) else ()),
        ],
        cautions=[problem.message for problem in cautions(brain, result)],
        **audit,
    )
    return sealed_markup(_UNSEEN.sub(lambda found: plain(found[0]), page))


def _without_folders(message: str, paths: list[str]) -> str:
    for path in sorted(paths, key=len, reverse=True):
        for spelling in (path, str(PurePath(path))) if PurePath(path).name else ():
            message = message.replace(spelling, PurePath(path).name)
    return message


def _audit(brain: Brain, logs: Paths) -> dict[str, Any]:
    """The findings on the whole log, with those on columns that the brain never reads set apart."""
    try:
        how = {**brain.recording.options, "was": known_names(brain)}
        how["shape"] = brain.crowd.shape(brain.recording.per)
        actions = [
            name for name in brain.output_columns if name not in (*brain.analog, *brain.crowd.picks)
        ]
        found = study(logs, action=actions, analog=list(brain.analog), **how).findings
        # Worded as the brain's own warnings are, so that the page says each once.
        found = tuple(replace(each, message=for_a_brain(each.message)) for each in found)
    except NpcsmithError as error:
        return {"findings": [f"The audit stopped: {error}"], "other_findings": [], "leaks": []}
    if brain.remembers:
        # That cap holds for brains without memory.
        found = tuple(each for each in found if each.kind != "conflict")
    read = {"", *brain.used, *brain.output_columns}
    return {
        "findings": summarise([each for each in found if each.column in read]),
        "leaks": [each.column for each in found if each.kind == "leak" and each.column in read],
        "other_findings": summarise([each for each in found if each.column not in read]),
    }


def _decision(responses: Responses, result: DecisionScore) -> dict[str, Any]:
    actions = result.actions
    taken = np.sum(result.confusion, axis=0) + np.sum(result.confusion, axis=1)
    shown = sorted(np.argsort(-taken, kind="stable")[:_MAX_ACTIONS].tolist())
    maps = []
    for rank, (x, y) in enumerate(responses.pairs()):
        views = {
            "The rules, everywhere": responses.winners(x, y),
            "The NPC, on logged rows": responses.commonest(x, y, responses.chosen),
            "The player, on the same rows": responses.commonest(x, y, responses.logged),
        }
        drawn = {title: cells for title, cells in views.items() if cells is not None}
        charts = {title: map_chart(x, y, cells, actions, title) for title, cells in drawn.items()}
        present = sorted({at for cells in drawn.values() for at in cells[cells >= 0].tolist()})
        if len(present) > 1:
            maps.append(
                {"rank": rank, "x": x.name, "y": y.name, "charts": charts, "actions": present}
            )
    names = list(responses.importance)[:_MAX_INPUTS]
    return {
        "name": responses.choice.name,
        "score": result,
        "maps": maps,
        "inputs": [_input(responses, name, actions, shown) for name in names],
        "more_inputs": len(responses.names) - len(names),
        "more_actions": len(actions) - len(shown),
    }


def _input(
    responses: Responses, name: str, actions: tuple[str, ...], shown: list[int]
) -> dict[str, Any]:
    axis = responses.axis(name)
    logged, chosen = (
        responses.counts(axis.bins, axis.count, each)
        for each in (responses.logged, responses.chosen)
    )
    curves = responses.score_curves(axis)
    scored = [] if curves is None else [index for index in shown if index < len(curves)]
    return {
        "name": name,
        "importance": responses.importance[name],
        "is_direct": name in responses.direct,
        "scores": curves is not None and scored and score_chart(axis, curves, scored, actions),
        "shares": [(at, share_chart(axis, at, actions[at], logged, chosen)) for at in shown],
    }
