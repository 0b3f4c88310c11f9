"""Cells that hold several values: a whole state, a one-hot action, or the keys that are held."""

import json
import random

import numpy as np
import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from npcsmith.brain.log_reading import read_play
from npcsmith.errors import NpcsmithError
from npcsmith.logs.study import study
from support.saving import as_csv, assert_play, assert_survives_damage, cells, make_games

pytestmark = pytest.mark.filterwarnings("ignore")

GAME = make_games(random.Random(0), 6, [60])[0]


def named(state):
    return {f"v{place}": value for place, value in enumerate(state)}


def pairs(state):
    return [f"{name}={value}" for name, value in named(state).items()]


STATES = {
    "JSON": lambda state: json.dumps({"me": named(state[:1]), "foe": named(state[1:])}),
    "list": str,
    "tuple": lambda state: str(tuple(state)),
    "dict": lambda state: str(named(state)),
    "array": lambda state: str(np.array(state)),
    "wrapped": lambda state: np.array2string(np.array(state), 30, formatter={"all": "{:e}".format}),
    "repr": lambda state: repr(np.array(state, np.float32)),
    "rows": lambda state: str(np.array([state, state])[:1]),
    "scalars": lambda state: str([*np.array(state)]),
    "tensor": lambda state: f"tensor({state}, device='cuda:0')",
    "Lua": lambda state: "{" + ", ".join(pairs(state)) + "}",
    "pairs": lambda state: ";".join(pairs(state)),
    "spaces": lambda state: " ".join(map(str, state)),
    "bars": lambda state: "|".join(map(str, state)),
    "decimal commas": lambda state: str(state).replace(".", ","),
}


def state_log(game, spell, separator=","):
    return as_csv([["state", "action"], *([spell(state), x] for state, x in game)], separator)


@pytest.mark.parametrize("form", STATES)
def test_a_state_in_one_cell_gives_a_column_for_each_value(save, form):
    for seed, width in enumerate([2, 3, 5, 6, 14]):
        draw = random.Random(seed)
        games = make_games(draw, width, [1200 if width == 6 else 30])
        separator = draw.choice(";\t" if form == "decimal commas" else ",;\t")
        path = save(state_log(games[0], STATES[form], separator))
        assert_play(study(path, action=["action"]), games)


@pytest.mark.parametrize("form", ["list", "array"])
def test_a_list_needs_no_quotes(save, form):
    text = "state,action\n" + "".join(f"{STATES[form](state)},{x}\n" for state, x in GAME)
    names = [*(f"state.{n}" for n in range(6)), "action"]
    assert_play(study(save(text), action=["action"]), [GAME], names)


def test_an_object_may_hold_words_gaps_and_vectors_and_gain_keys(save):
    states = [{"at": (n, 2.5), "foe": None, "said": "it's", "on": n > 3} for n in range(2, 3000)]
    states[-1] |= {"foe": {"hp": 7}}
    path = save(state_log([(state, n % 2) for n, state in enumerate(states)], str))
    log = study(path, action=["action"]).log
    assert {name: cells(log, name)[::2997] for name in log.columns} == {
        "state.at_x": [2, 2999],
        "state.at_y": [2.5, 2.5],
        "state.said": ["it's", "it's"],
        "state.on": [0, 1],
        "state.foe.hp": [None, 7],
        "action": ["0", "1"],
    }


@pytest.mark.parametrize("width", [3, 6])
def test_a_null_in_a_list_is_a_gap(save, width):
    rows = [{"frame": state[:width], "action": action} for state, action in GAME]
    rows[0]["frame"][1] = None
    found = study(save(json.dumps(rows)), action=["action"])
    assert len(found.inputs) == width
    assert cells(found.log, found.inputs[1]) == [row["frame"][1] for row in rows]


def test_a_list_that_grows_late_or_in_another_file_is_no_vector(save):
    def log(widths, name):
        rows = [{"near": [n + 2.5] * width, "action": n % 2} for n, width in enumerate(widths)]
        return save(json.dumps(rows), name)

    for logs in (
        [log([2] * 3000 + [3], "a")],
        [log([2] * 3000, "b"), log([3], "c")],
        [log([2] * 2999, "d"), log([1, 3], "e")],
    ):
        gaps = [value is None for value in cells(study(logs, action=["action"]).log, "near.2")]
        assert gaps == [True] * 3000 + [False]


@pytest.mark.parametrize("form", ["float2({}f, {}f)", "X={} Y={}"])
def test_one_odd_cell_does_not_make_vectors_an_id(save, form):
    text = state_log(GAME, lambda state: form.format(*state))
    assert len(study(save(text.replace(" ", "\xa0", 1)), action=["action"]).inputs) == 2
    with pytest.raises(NpcsmithError, match="line 2: `state_x` holds numbers"):
        study(save(text.replace(form.format(*GAME[0][0]), "lost")), action=["action"])


def test_an_array_that_numpy_shortened_is_not_read_as_six_values(save):
    found = study(save(state_log(GAME, lambda state: np.array(state * 200))), action=["action"])
    assert not found.inputs and "cut short by `...`" in found.log.warnings[0]


def test_a_broken_cell_is_refused_with_its_line(save):
    text = state_log(GAME, str).replace(f"{GAME[30][0][-1]}]", "")
    with pytest.raises(NpcsmithError, match=r"line 32: `state\.0` holds numbers"):
        study(save(text), action=["action"])


@pytest.mark.parametrize("cell", ["[boss]", "1-2", "1|2", "10.0.0.1", "a=b"])
def test_other_text_stays_text(save, cell):
    log = study(save(state_log(GAME, lambda _: cell)), action=["action"]).log
    assert cells(log, "state") == [cell] * 60


def test_damaged_cells_give_a_result_or_a_clear_error(save):
    originals = [state_log(GAME[:12], spell).encode() for spell in STATES.values()]
    assert_survives_damage(random.Random(0), save, originals, 400)


@pytest.mark.parametrize("kind", [int, float, bool])
@pytest.mark.parametrize("size", [3, 4, 9])
def test_a_one_hot_action_is_one_choice(save, size, kind):
    hot = np.eye(size, dtype=kind)
    records = json.dumps([{"state": state, "action": hot[x].tolist()} for state, x in GAME])
    printed = as_csv([["state", "action"], *([state, hot[x]] for state, x in GAME)])
    for text, action in (records, "action"), (printed, "action*"):
        assert_play(study(save(text), action=[action]), [GAME])
    assert npcsmith.check(npcsmith.learn(save(records), "action"), save(printed)).accuracy > 0.9


def test_buttons_that_are_on_together_stay_apart(save):
    rows = [{"state": state, "action": [int(x > 0), int(x > 1), 0, 0, 0]} for state, x in GAME]
    assert study(save(json.dumps(rows)), action=["action"]).actions == ("action.0", "action.1")


def held(draw, keys, count=200):
    """The first key is down when `gap` is high, and the others at random."""
    gaps = [round(draw.uniform(-9, 9), 1) for _ in range(count)]
    down = ([k for k in keys if (gap > 0 if k == keys[0] else draw.random() < 0.4)] for gap in gaps)
    return [(gap, draw.sample(each, len(each))) for gap, each in zip(gaps, down, strict=True)]


def keys_json(play):
    return json.dumps([{"gap": gap, "keys": keys} for gap, keys in play])


def keys_csv(spell):
    return lambda play: as_csv([["gap", "keys"], *([gap, spell(keys)] for gap, keys in play)])


WORDS = ["a", "left shift", "space"]


@pytest.mark.parametrize(
    ("write", "keys"),
    [
        (keys_json, WORDS),
        (keys_json, [37, 38, 65]),
        (keys_csv(str), WORDS),
        (keys_csv(set), WORDS),
        (keys_csv("+".join), WORDS),
        (keys_csv(", ".join), WORDS),
        (keys_csv(" ".join), ["left", "right", "up"]),
        (keys_csv("".join), ["a", "d", "w"]),
    ],
)
def test_the_keys_that_are_held_are_a_button_each(save, write, keys):
    play = held(random.Random(0), keys)
    found = study(save(write(play)), action=["keys"])
    assert {name: cells(found.log, name) for name in found.actions} == {
        f"keys.{key}": [str(int(key in down)) for _, down in play] for key in keys
    }


@pytest.mark.parametrize(
    ("write", "keys"), [(keys_json, WORDS), (keys_json, [37, 38]), (keys_csv("+".join), WORDS)]
)
def test_a_brain_reads_a_log_in_which_only_one_key_is_ever_held(save, write, keys):
    brain = npcsmith.learn(save(write(held(random.Random(0), keys))), "keys")
    score = npcsmith.check(brain, save(write(held(random.Random(1), keys[:1]))))
    assert score.decisions[f"keys.{keys[0]}"].accuracy > 0.95 and not brain.remembers


def test_a_key_is_one_button_in_either_case(save):
    play = [(2, ["w"]), (3, ["W", "Shift"]), (4, []), (5, ["w", "W", " "]), (6, [" w ", "Shift"])]
    found = study(save(keys_json(play)), action=["keys"])
    assert found.actions == ("keys.Shift", "keys.space", "keys.w")
    assert cells(found.log, "keys.w") == [*"11011"]


def test_combinations_in_one_order_and_lists_with_places_are_no_buttons(save):
    text = "gap,action\n2,up\n3,up+left\n4,left\n"
    assert study(save(text), action=["action"]).actions == ("action",)
    play = [(2, ["hit", "duck"]), (3, ["duck", "hit"]), (4, ["hit", "hit"])]
    assert study(save(keys_json(play)), action=["keys"]).actions == ("keys.0", "keys.1")


def test_a_brain_that_names_whole_lists_or_axes_still_reads_them(save):
    brain = parse_brain(
        'format = 1\n[inputs]\nbag = { values = ["[a, b]", "[b]"] }\n[scores.keys]\n'
        '"[up, a]" = "bag == \'[a, b]\'"\n"[a]" = "0.5"\n'
        '[scores.pad_x]\n1 = "bag == \'[b]\'"\n0 = "0.5"\n'
    )
    rows = [{"bag": ["a", "b"], "keys": ["up", "a"], "pad": [0, 1]}]
    rows += [{"bag": ["b"], "keys": ["a"], "pad": [1, 0]}]
    assert npcsmith.check(brain, save(json.dumps(rows))).accuracy == 1


def test_a_value_in_two_cases_is_one_value_and_no_leak(save):
    draw = random.Random(0)
    rows = [["gap", "stance", "action"]]
    for _ in range(400):
        gap, stance = draw.randrange(99), draw.choice(["air", "stand"])
        action = "block" if stance == "air" else "hit" if gap < 30 else "walk"
        rows.append([gap, stance.title() if draw.random() < 0.3 else stance, action])
    found = study(path := save(as_csv(rows)), action=["action"])
    assert sorted(found.log.column("stance").labels) == ["air", "stand"]
    assert [finding.kind for finding in found.findings] == ["reading"]
    brain = npcsmith.learn(path, "action")
    assert npcsmith.check(brain, path).accuracy > 0.99
    assert "`Air`, `Stand`, which the brain spells in another" in read_play(brain, path).warnings[0]


def test_single_letters_and_values_that_a_brain_tells_apart_keep_their_case(save):
    path = save("piece,stance,action\nk,air,a\nK,Air,b\n")
    assert cells(study(path, action=["action"]).log, "piece") == ["k", "K"]
    brain = parse_brain(
        'format = 1\n[inputs]\nstance = { values = ["air", "Air"] }\n[scores.action]\n'
        "a = \"stance == 'air'\"\nb = \"stance == 'Air'\"\n"
    )
    assert npcsmith.predict(brain, path) == {"action": ["a", "b"]}


def test_an_empty_column_above_others_is_dropped_as_pandas_leaves_it(save):
    log = study(save("foe,foe.hp,action\n,,a\n,7,b\n"), action=["action"]).log
    assert list(log.columns) == ["foe.hp", "action"]


def test_a_part_that_comes_late_does_not_replace_a_column(save):
    text = "s,s.b,action\n" + "{a=2},3,x\n" * 30 + "{a=2;b=4},3,y\n"
    with pytest.raises(NpcsmithError, match=r"`s` needs the name `s\.b`"):
        study(save(text), action=["action"])


def test_a_word_for_nothing_is_kept_beside_columns_that_begin_with_its_name(save):
    bare = save("weapon,weapon.ammo,action\n" + "none,0,flee\n" * 9, "bare.csv")
    armed = save("weapon,weapon.ammo,action\n" + "bow,3,fire\n" * 9, "armed.csv")
    brain = parse_brain(
        'format = 1\n[inputs]\nweapon = { values = ["none", "bow"] }\n'
        """[scores.action]\nfire = "0.5"\nflee = "weapon == 'none'"\n"""
    )
    assert npcsmith.check(brain, bare).accuracy == 1
    assert study([bare, armed], action=["action"]).log.column("weapon").labels == ("none", "bow")


def test_files_with_whole_vectors_and_with_their_axes_are_one_play(save):
    save("pos,vel,action\n" + '"(1, 2)","(0, 1)",run\n"(3, 4)","(1, 0)",hide\n' * 3, "play/a.csv")
    axes = save("pos_x,pos_y,vel_x,vel_y,action\n1,2,0,1,run\n3,4,1,0,hide\n", "play/b.csv")
    log = study(axes.parent, action=["action"]).log
    assert log.column("pos_y").values.tolist() == [2, 4] * 4
