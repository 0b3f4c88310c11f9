"""Learning to whom, from both shapes of log, and the commands on the brain that comes out."""

import json
from math import hypot
from random import Random
from statistics import correlation

import pytest

import npcsmith
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.formula.printing import formula_text
from npcsmith.games import raid
from npcsmith.games.bundled import recorded
from npcsmith.simulate import playing
from support.crowds import slot_log
from support.samples import run, words, write_log

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

MEDIC = """\
format = 1

[inputs]
mana = { min = 0, max = 100 }

[lists.ally]
hp = { min = 0, max = 100 }
gap = { min = 0, max = 30 }

[picks.patient]
from = "ally"
score = "-ally.hp - 3*ally.gap"  # the weak and the near
when = "ally.hp < 60 and mana >= 30"
"""


def medic_states(count, most=4, seed=0, first=1):
    rng, npc, states = Random(seed), parse_brain(MEDIC).npc(), []
    for _ in range(count):
        allies = [
            {"hp": rng.randint(1, 100), "gap": round(rng.uniform(1, 30), 1)}
            for _ in range(rng.randint(0, most))
        ]
        state = {"mana": rng.randint(0, 100), "ally": allies}
        picked = npc.decide(state)
        states.append({**state, "patient": None if picked is None else picked + first})
    return states


def card_rows(count):
    """A player who mostly takes the best card on offer."""
    rng, worth = Random(1), {f"card {n}": n / 3 for n in range(12)}
    for offer in range(count):
        cards = rng.sample(list(worth), rng.randint(2, 4))
        best = max(cards, key=lambda card: worth[card] + rng.gauss(0, 0.3))
        yield from (
            {"offer": offer, "floor": offer % 9, "card": c, "taken": c == best} for c in cards
        )


@pytest.fixture
def medic(tmp_path):
    (tmp_path / "medic.toml").write_text(MEDIC)
    return tmp_path / "medic.toml", slot_log(tmp_path / "log.csv", medic_states(600))


@pytest.mark.parametrize(("spelling", "first"), [("{}{}_{}", 1), ("{}_{}_{}", 0), ("{}[{}].{}", 1)])
def test_the_rule_is_found_in_slots_and_serves_longer_lists(tmp_path, spelling, first):
    log = slot_log(tmp_path / "log.csv", medic_states(1200, first=first), spelling, first)
    brain = npcsmith.learn(log, lists="ally", pick="patient=ally")
    npc, states = brain.npc(), medic_states(500, most=9, seed=1, first=0)
    assert brain.size == 4
    assert sum(npc.decide(each) == each["patient"] for each in states) >= 490


def test_a_text_field_with_many_values_becomes_a_tier_list(tmp_path):
    rows = list(card_rows(700))
    log = write_log(tmp_path / "cards.csv", rows)
    brain = npcsmith.learn(log, per="offer", pick="taken")
    tiers = brain.crowd.tiers["candidate.card"]
    assert brain.size == 1
    assert correlation([tiers[f"card {n}"] for n in range(12)], range(12)) > 0.97
    assert brain.npc().decide({"candidate": [{"card": "card 2"}, {"card": "card 9"}]}) == 1

    Random(0).shuffle(rows)
    marks = npcsmith.predict(brain, write_log(tmp_path / "mixed.csv", rows))["taken"]
    assert sum(marks) == 700
    assert sum(mark and row["taken"] for mark, row in zip(marks, rows, strict=True)) > 600


def test_the_cleric_plays_as_its_script_does_among_twice_as_many(tmp_path):
    log = tmp_path / "raid.csv"
    log.write_text(recorded(raid.RULES, "cleric", range(50, 62)))
    brain = npcsmith.learn(log, "action", pick=["patient=ally", "target=enemy"], episode="episode")
    games = playing.play_games(raid.CROWDED, lambda n: playing.npc_player(brain, n), range(5))
    assert playing.agreement(raid.CROWDED, "cleric", games) > 0.95
    npc, tiers = brain.npc(), brain.crowd.tiers["enemy.kind"]

    def rating(one):
        return (tiers[one["kind"]] if "kind" in one else -1.5 * one["distance"]) - one["hp"]

    for state, choice in zip(games[0].states, games[0].choices, strict=True):
        turned = {**state, "ally": state["ally"][::-1], "enemy": state["enemy"][::-1]}
        other = npc.decide(turned)
        for name, among in raid.PICKS.items():
            if choice[name] is not None:
                assert not state[among][choice[name]]["warded"]
                # Only a tie, which the script has too, may go the other way.
                first, second = state[among][choice[name]], turned[among][other[name]]
                assert rating(first) == pytest.approx(rating(second))


def test_an_action_is_learned_from_the_least_of_a_list(tmp_path):
    states = medic_states(1000)
    for state in states:
        del state["patient"]
        state["action"] = "heal" if any(each["hp"] < 30 for each in state["ally"]) else "wait"
    brain = npcsmith.learn(slot_log(tmp_path / "log.csv", states), "action", lists="ally")
    assert "least(ally.hp)" in brain_text(brain)
    assert all(brain.npc().decide(each) == each["action"] for each in states)


@pytest.mark.parametrize(
    "score",
    [
        "ally.hp*(1 - 2*(mana < 50))",
        "(ally.hp <= 25)*(100 + ally.gap) - (ally.hp > 25)*ally.gap",
        "60*(ally.team == team) - ally.hp",
    ],
)
def test_rules_with_two_regimes_or_a_match_are_learned(tmp_path, score):
    teams = 'team = { values = ["red", "blue", "green"] }\n'
    text = MEDIC[: MEDIC.index("score")].replace("[lists.ally]\n", f"{teams}[lists.ally]\n{teams}")
    npc, rng, states = parse_brain(f'{text}score = "{score}"').npc(), Random(0), medic_states(2000)
    for state in states:
        for each in (state, *state["ally"]):
            each["team"] = rng.choice(["red", "blue", "green"])
        state["patient"] = npc.decide(state)
    brain = npcsmith.learn(
        slot_log(tmp_path / "a.csv", states[:1500], first=0), pick="patient=ally"
    )
    assert sum(brain.npc().decide(each) == each["patient"] for each in states[1500:]) >= 485


def test_two_texts_need_have_no_value_in_common(tmp_path):
    rng, states = Random(0), medic_states(400)
    for state in states:
        state["weather"] = rng.choice(["rain", "sun"])
        for each in state["ally"]:
            each["team"] = rng.choice(["red", "blue"])
        state["patient"] = parse_brain(MEDIC).npc().decide(state)
    log = slot_log(tmp_path / "a.csv", states, first=0)
    assert npcsmith.check(npcsmith.learn(log, pick="patient=ally"), log).accuracy > 0.95


def test_a_late_pick_is_followed_through_a_list_that_has_shifted(tmp_path):
    """The player names the weakest of two steps ago, wherever that one now stands."""
    rng, allies, meant, states = Random(0), [], [], []
    for step in range(600):
        allies = [each for each in allies if rng.random() < 0.95]
        allies += [{"id": step, "hp": rng.uniform(1, 59), "gap": 1}] * (len(allies) < 4)
        ids = [each["id"] for each in allies]
        meant.append(min(allies, key=lambda each: each["hp"])["id"])
        late = meant[max(step - 2, 0)]
        states.append(
            {"mana": 50, "ally": allies, "patient": ids.index(late) if late in ids else None}
        )
    brain = parse_brain(MEDIC.replace("[inputs]", "[log]\nlag = 2\n[inputs]"))
    assert npcsmith.check(brain, slot_log(tmp_path / "a.csv", states, first=0)).accuracy == 1


def test_slots_that_are_padded_or_miscounted_get_a_warning(tmp_path):
    def audited(states):
        return words(run("audit", slot_log(tmp_path / "a.csv", states), "--pick", "patient=ally"))

    assert "seems to count from 0" in audited(medic_states(300, first=0))
    padded = [s | {"ally": [*s["ally"], *[{"hp": 0, "gap": 0}] * 4][:4]} for s in medic_states(300)]
    assert "nothing but 0 or -1" in audited(padded)
    assert "No findings" in audited(medic_states(300))


def test_a_margin_and_a_hold_keep_a_pick_on_its_candidate():
    def picks(more, *rows):
        npc = parse_brain(MEDIC + more).npc()
        return [npc.decide({"mana": 99, "ally": [{"hp": n, "gap": 0} for n in x]}) for x in rows]

    rows = [10, 20], [20, 15], [40, 15], [40, 15], [90, 90], [30, 20]
    assert picks("", *rows) == [0, 1, 1, 1, None, 1]
    assert picks("margin = 6", *rows) == [0, 0, 1, 1, None, 1]
    assert picks("hold = 3", *rows) == [0, 0, 0, 1, None, 1]


def test_audit_prints_the_command_for_each_shape(tmp_path, medic):
    assert (
        "--list ally --pick"
        in run("audit", medic[1], "--action", "patient").output.splitlines()[-1]
    )
    cards = write_log(tmp_path / "cards.csv", list(card_rows(200)))
    last = run("audit", cards, "--action", "taken").output.splitlines()[-1]
    assert "--per offer --pick taken" in last
    assert "--action" not in last
    assert "pick" in run("audit", cards, "--per", "offer", "--pick", "taken").output


def test_a_pick_of_an_absent_slot_is_reported_with_its_line(tmp_path):
    states = medic_states(300)
    states[6] |= {"ally": states[6]["ally"][:1], "patient": 3}
    log = slot_log(tmp_path / "log.csv", states)
    told = words(run("learn", log, "--pick", "patient=ally", "-o", tmp_path / "b.toml"))
    assert "line 8: `patient` is 3, but that slot of `ally` is absent" in told


def test_two_chosen_rows_and_too_long_a_list_are_refused_with_their_line(tmp_path):
    def refusal(rows):
        log = write_log(tmp_path / "cards.csv", rows)
        return words(
            run("learn", log, "--per", "offer", "--pick", "taken", "-o", tmp_path / "b", status=1)
        )

    rows = list(card_rows(50))
    assert "line 3: `taken` is true a second time" in refusal([r | {"taken": 1} for r in rows])
    assert "line 2: this decision has 300 candidates" in refusal(rows[:1] * 300)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('from = "ally"', 'from = "aly"', "Did you mean `ally`"),
        ("3*ally.gap", "3*ally.gab", "Did you mean `ally.gap`"),
        ("3*ally.gap", "patient.gap", "cannot read `patient.gap`"),
        ("3*ally.gap", "least(mana)", "fields of one list"),
        ("3*ally.gap", "since(ally.hp < 9)", "A timer cannot follow a candidate"),
        ("3*ally.gap", "tier(ally.hp)", "no table under"),
        ("[lists", '[scores.action]\nheal = "ally.hp"\n[lists', "differs from one candidate"),
        ("mana = {", "patient = {}\nmana = {", "in use already"),
    ],
)
def test_a_mistake_in_a_brain_is_named(old, new, message):
    with pytest.raises(npcsmith.NpcsmithError, match=message):
        parse_brain(MEDIC.replace(old, new))


def test_show_check_predict_explain_and_report_serve_a_pick(medic):
    brain, log = medic
    states = medic_states(600)
    assert "score = -ally.hp - 3*ally.gap" in run("show", brain).output
    assert json.loads(run("check", brain, log, "--json").output)["accuracy"] == 1
    assert npcsmith.predict(npcsmith.load(brain), log)["patient"] == [s["patient"] for s in states]
    row = next(at for at, s in enumerate(states) if s["patient"] == 2 and s["ally"][0]["hp"] > 60)
    told = words(run("explain", brain, log, "--row", row + 1))
    assert "patient: slot 2 is picked" in told
    assert "ruled out by `when`" in told
    assert "Who is picked as patient" in npcsmith.report(npcsmith.load(brain), log)


def test_fields_match_in_any_case_and_by_their_former_names(medic):
    brain, log = medic
    header, rest = log.read_text().split("\n", 1)
    log.write_text(header.upper().replace("GAP", "Range") + "\n" + rest)
    with pytest.raises(npcsmith.NpcsmithError, match="no column holds the `gap` of `ally`"):
        npcsmith.check(npcsmith.load(brain), log)
    assert (
        npcsmith.check(parse_brain(MEDIC.replace("30 }", '30, was = ["range"] }')), log).accuracy
        == 1
    )


def test_refit_finds_a_pick_s_numbers_again_and_simplify_keeps_them(medic):
    brain, log = medic
    brain.write_text(MEDIC.replace("3*ally.gap", "9*ally.gap + 0*mana").replace("< 60", "< 85"))
    run("refit", brain, log)
    run("simplify", brain)
    assert npcsmith.check(npcsmith.load(brain), log).accuracy > 0.99
    assert "# the weak and the near" in brain.read_text()
    assert "ally.hp < 60" in brain.read_text()


@pytest.mark.parametrize(("delays", "acts"), [(range(5, 12), False), ([8], True)])
def test_a_pick_may_have_a_lag_that_varies_or_is_its_own(tmp_path, delays, acts):
    rng, due, held, danger, states = Random(0), [], None, 0, []
    foes = [{"id": n, "hp": rng.uniform(20, 100), "gap": rng.uniform(5, 50)} for n in range(4)]

    def moved(value, pace, most):
        return round(min(max(value + rng.gauss(0, pace), 1), most), 1)

    def best(foes):
        return min(range(4), key=lambda at: foes[at]["hp"] + 2 * foes[at]["gap"])

    for step in range(3000):
        foes = [x | {"hp": moved(x["hp"], 2, 100), "gap": moved(x["gap"], 1, 50)} for x in foes]
        if best(foes) != (due[-1][1] if due else held):
            due.append((step + rng.choice(delays) * bool(step), best(foes)))
        while due and due[0][0] <= step:
            held = due.pop(0)[1]
        danger = round(0.95 * danger + rng.gauss(0, 1), 2)
        states.append({"danger": danger, "foe": foes, "target": held})
        states[-1] |= {"action": "run" if danger > 1 else "stay"} if acts else {}
    log = slot_log(tmp_path / "log.csv", states, first=0)
    brain = npcsmith.learn(log, ["action"] * acts, pick="target=foe", holdout=0)
    assert brain.recording.lag in ([0] if acts else [7, 8, 9])
    npc = brain.npc()
    chosen = [npc.decide(each)["target"] if acts else npc.decide(each) for each in states]
    assert sum(at == best(x["foe"]) for at, x in zip(chosen, states, strict=True)) > 2900


def test_a_pick_s_lag_is_found_where_no_row_is_like_the_last(tmp_path):
    rng = Random(0)
    states = [{"foe": [{"hp": rng.randrange(999)} for _ in range(3)]} for _ in range(400)]
    for state, seen in zip(states[7:], states, strict=False):
        state["target"] = min(range(3), key=lambda at, foes=seen["foe"]: foes[at]["hp"])
    log = slot_log(tmp_path / "log.csv", states[7:], first=0)
    assert npcsmith.learn(log, pick="target=foe", holdout=0).recording.lag == 7


def test_a_pick_s_lag_is_found_in_a_list_that_keeps_shifting(tmp_path):
    rng, foes, meant, states = Random(0), [], [], []
    for step in range(600):
        foes = [x | {"hp": x["hp"] + rng.gauss(0, 4)} for x in foes if rng.random() < 0.97]
        foes += [{"id": step, "hp": rng.uniform(40, 60)}] * (len(foes) < 5)
        meant.append(min(foes, key=lambda each: each["hp"])["id"])
        ids, late = [each["id"] for each in foes], meant[max(step - 6, 0)]
        states.append({"foe": foes, "target": ids.index(late) if late in ids else None})
    log = slot_log(tmp_path / "log.csv", states, first=0)
    assert npcsmith.learn(log, pick="target=foe", holdout=0).recording.lag == 6
    assert "6 rows late" in words(run("audit", log, "--pick", "target=foe"))


def test_a_threshold_on_the_state_is_written_as_a_rule_and_not_as_a_steep_line(tmp_path):
    log = slot_log(tmp_path / "log.csv", medic_states(2700, seed=3))
    pick = npcsmith.learn(log, pick="patient=ally", holdout=0).crowd.picks["patient"]
    assert formula_text(pick.score) == "-ally.hp - 3*ally.gap" and pick.above is None
    assert {*formula_text(pick.when).split(" and ")} == {"mana > 29", "ally.hp < 60"}


def test_a_list_of_offsets_has_a_distance(tmp_path):
    rng = Random(0)
    crowds = [[{axis: rng.uniform(-9, 9) for axis in "xy"} for _ in range(4)] for _ in range(300)]
    gaps = [[hypot(*each.values()) for each in foes] for foes in crowds]
    states = [{"foe": x, "target": d.index(min(d))} for x, d in zip(crowds, gaps, strict=True)]
    brain = npcsmith.learn(slot_log(tmp_path / "log.csv", states, first=0), pick="target=foe")
    assert formula_text(brain.crowd.picks["target"].score) == "-hypot(foe.x, foe.y)"


def test_picks_that_are_all_held_out_cost_no_brain(tmp_path):
    states = [{**each, "episode": n // 40} for n, each in enumerate(medic_states(200))]
    for game in range(5):
        rows = [x | {"patient": x["patient"] if x["episode"] == game else None} for x in states]
        log = slot_log(tmp_path / "log.csv", rows)
        brain = npcsmith.learn(log, pick="patient=ally", episode="episode")
        assert [*brain.outputs] == ["patient"] and not brain.recording.lag


@pytest.mark.parametrize("seed", range(4, 9))
def test_offers_that_no_line_explains_get_no_lag_by_chance(tmp_path, seed):
    rng, rows = Random(seed), []
    for offer in range(60):
        cards, state = rng.sample(range(60), 3), {"offer": offer, "floor": rng.random()}
        for card in cards:
            fields = {"card": f"c{card}", "cost": rng.random(), "size": rng.random()}
            rows.append(state | fields | {"taken": card == max(cards)})
    log = write_log(tmp_path / "cards.csv", rows)
    assert "player reacts" not in words(run("audit", log, "--per", "offer", "--pick", "taken"))


def test_no_lag_is_advised_where_none_was_found(tmp_path):
    rng = Random(0)
    foes = [[{"hp": rng.random()} for _ in range(3)] for _ in range(200)]
    log = slot_log(tmp_path / "log.csv", [{"foe": x, "target": rng.randrange(3)} for x in foes])
    said = words(run("learn", log, "--pick", "target=foe", "-o", tmp_path / "npc.toml"))
    assert "next to nothing" in said and "--lag" not in said


def test_a_time_limit_stops_the_search_for_a_pick_too(medic):
    with pytest.warns(UserWarning, match="stopped early"):
        assert [*npcsmith.learn(medic[1], pick="patient=ally", time=1e-6).outputs] == ["patient"]
