"""The sections of a brain file that hold lists, tier lists and picks."""

from collections.abc import Iterator
from dataclasses import replace

from ...errors import suggest
from ...formula.checking import Scope
from ...formula.lists import bare_reads, is_over_list, list_calls
from ...formula.timers import timers_in
from ...formula.tree import Formula, Number, reads
from ..model import Brain
from ..shared_parts import read_input
from ..text.reader import Reader
from ..text.source import Key, Problem
from ..text.toml import (
    formula_entry,
    input_entry,
    key_text,
    number_entries,
    section,
    setting_text,
    string_text,
    unread_entry,
)
from .model import Crowd, Pick

_NUMBERS = ("above", "margin", "hold")


def read_lists(reader: Reader) -> Crowd:
    """With picks that have no formulas yet, which is enough to tell what formulas may read."""
    tiers = {name: _tier_list(reader, name) for name in reader.table(("tiers",))}
    lists = {
        name: {
            field: read_input(reader, ("lists", name, field), f"{name}.{field}")
            for field in reader.table(("lists", name))
        }
        for name in reader.table(("lists",))
    }
    picks = {}
    for name in reader.table(("picks",)):
        reader.table(("picks", name), ("from", "score", "when", "id", "output", *_NUMBERS))
        among = reader.get(("picks", name, "from"), str) or ""
        if among not in lists:
            advice = suggest(among, lists) if lists else "Add one, as in [lists.enemy]."
            reader.complain(("picks", name), f"Say which list it picks `from`. {advice}")
        is_output = reader.get(("picks", name, "output"), bool) is not False
        picks[name] = Pick(name, among, Number(0.0), is_output=is_output)
    return Crowd(lists, tiers, picks)


def _tier_list(reader: Reader, name: str) -> dict[str, float]:
    key = ("tiers", name)
    for inner in (word for word, each in reader.table(key).items() if isinstance(each, dict)):
        reader.complain((*key, inner), f'A name with a dot needs quotes: [tiers."{name}.{inner}"].')
    return {value: reader.number((*key, value)) or 0.0 for value in reader.table(key)}


def read_picks(reader: Reader, crowd: Crowd, scope: Scope) -> Crowd:
    picks = {}
    for name, pick in crowd.picks.items():
        key = ("picks", name)
        numbers = [x.name for x in crowd.lists.get(pick.among, {}).values() if x.kind == "number"]
        if (mark := reader.get((*key, "id"), str)) is not None and mark not in numbers:
            reader.complain((*key, "id"), f"`id` must be a number field. {suggest(mark, numbers)}")
        has_when = reader.raw((*key, "when")) is not None
        picks[name] = replace(
            pick,
            score=reader.formula((*key, "score"), scope),
            when=reader.condition((*key, "when"), scope) if has_when else None,
            above=reader.setting((*key, "above")),
            margin=reader.at_least_0((*key, "margin")),
            hold=reader.at_least_0((*key, "hold")),
            id=mark,
        )
    return replace(crowd, picks=picks)


def misuses(brain: Brain) -> Iterator[Problem]:
    """What is wrong with how a brain's formulas read its lists."""
    crowd = brain.crowd
    if (brain.memory or brain.modes) and brain.outputs.keys() == crowd.outputs.keys():
        yield Problem(
            ("picks",), "Picks cannot read memory or modes. Remove those, or add an action."
        )
    others = {*brain.inputs, *brain.features, *brain.memory}
    for name in (
        n for n in crowd.inputs if n in others or (n in crowd.owners and n in crowd.of_picked)
    ):
        key: Key = (
            ("picks", crowd.of_picked[name][0].name)
            if name in crowd.of_picked
            else ("lists", crowd.owners[name])
        )
        yield Problem(key, f"The name `{name}` is in use already. Rename one of the two.")
    texts = {n: x for n, x in {**brain.inputs, **crowd.fields}.items() if x.kind == "text"}
    for name, table in crowd.tiers.items():
        if name not in texts:
            yield Problem(
                ("tiers", name), f"`{name}` is no text input or field. {suggest(name, texts)}"
            )
        for value in (v for v in table if name in texts and v not in texts[name].values):
            advice = f"{suggest(value, texts[name].values)} A new one must be among its `values`."
            yield Problem(("tiers", name, value), f"`{name}` has no value '{value}'. {advice}")
    guards: list[tuple[Key, Formula]] = [(("controls",), each) for each in brain.guards]
    guards += [(("expect", name), each) for name, each in brain.expect.items()]
    expanded = (x for each in brain.outputs.values() for x in each.expanded.items())
    for key, formula in (*(brain.formulas | dict(expanded)).items(), *guards):
        yield from _misuses(brain, key, formula)


def _misuses(brain: Brain, key: Key, formula: Formula) -> Iterator[Problem]:
    crowd = brain.crowd
    pick = crowd.picks[str(key[1])] if key[0] == "picks" else None
    each: Formula
    for each in bare_reads([formula]):
        if each.name in crowd.owners and not (pick and pick.among == crowd.owners[each.name]):
            advice = "Read the picked one's, or put it in count, sum, least or greatest."
            yield Problem(
                key, f"`{each.name}` differs from one candidate to the next. {advice}", each.span
            )
    for timer in (each for each in timers_in([formula]) if crowd.lists_in([each])):
        yield Problem(
            key, "A timer cannot follow a candidate. Pass the time in as a field.", timer.span
        )
    calls = list_calls([formula])
    for each in calls:
        if is_over_list(each) and len(crowd.lists_in(each.args)) != 1:
            example = f"{each.function}({next(iter(crowd.fields), 'enemy.hp')})"
            yield Problem(
                key, f"This must read the fields of one list, as in {example}.", each.span
            )
        elif not is_over_list(each) and crowd.tiers.keys().isdisjoint(reads(each)):
            yield Problem(key, "This text has no table under [tiers]. Add one.", each.span)
    # Lists are gone through before the NPC's own past is looked at, and picks in their order.
    later = list(crowd.picks)[list(crowd.picks).index(pick.name) :] if pick else []
    barred = {n for n, (owner, _) in crowd.of_picked.items() if owner.name in later}
    barred |= {*brain.memory, *brain.features.keys() - brain.plain_features.keys()}
    barred |= {*brain.output_names} - crowd.picks.keys()
    inside = [formula] if pick else [each for each in calls if is_over_list(each)]
    for name in dict.fromkeys(n for each in inside for n in reads(each) if n in barred):
        yield Problem(
            key,
            f"A formula over a list cannot read `{name}`: only inputs, fields, picks listed above, "
            "and features that need nothing but inputs.",
        )


def crowd_lines(brain: Brain) -> list[str]:
    crowd, lines = brain.crowd, []
    for name, fields in crowd.lists.items():
        entries = [
            (input_entry if each.name in brain.used_fields else unread_entry)(
                replace(each, name=short)
            )
            for short, each in fields.items()
        ]
        lines += [
            "",
            "# What the game passes in for each candidate.",
            f"[lists.{key_text(name)}]",
            *entries,
        ]
    for name, pick in crowd.picks.items():
        note = (
            "# The top score is picked, of those who pass `when`. It may have a margin and a hold."
        )
        lines += section(f"picks.{key_text(name)}", [*_pick_entries(pick)], note)
    for name, table in ((n, each) for n, each in crowd.tiers.items() if n in brain.used):
        note = "# What each value is worth. Any other is worth 0."
        lines += ["", note, f"[tiers.{key_text(name)}]", *number_entries(table)]
    return lines


def _pick_entries(pick: Pick) -> Iterator[str]:
    yield f"from = {string_text(pick.among)}"
    yield from (formula_entry(str(key[-1]), each) for key, each in pick.formulas.items())
    for word, setting in pick.settings.items():
        note = "  # nobody is picked at this score or less" * (word == "above")
        yield f"{word} = {setting_text(setting)}{note}"
    if not pick.is_output:
        yield "output = false  # formulas read it, and the game is not told"
    if pick.id:
        yield f"id = {string_text(pick.id)}"
