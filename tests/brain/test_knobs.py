from random import Random

import pytest

import npcsmith
from npcsmith.analysis.cautions import cautions
from npcsmith.analysis.differences import edits
from npcsmith.brain.file import brain_text, parse_brain
from npcsmith.formula.tree import walk
from support.knobs import GUARD
from support.programs import load_python
from support.runtimes import RESET, RUNTIMES, Step, Turn, Variant, decisions, results
from support.samples import write_log

HURT = {"hp": 60, "distance": 10}


def played(path, brain, rows=1500):
    rng, npc = Random(0), brain.npc()
    states = [{"hp": rng.randrange(100), "distance": rng.randrange(20)} for _ in range(rows)]
    return write_log(path / "log.csv", [{**each, "action": npc.decide(each)} for each in states])


def test_a_knob_has_a_value_and_a_range_and_costs_no_size():
    brain = parse_brain(GUARD)
    nerve = brain.params["nerve"]
    assert (nerve.value, nerve.minimum, nerve.maximum) == (0.5, 0, 1)
    assert brain.variants == {"easy": {"nerve": 0.1, "patience": 5}, "hard": {"nerve": 1}}
    assert brain.size == 2


def test_tuning_gives_a_new_brain_whose_text_has_the_values():
    brain = parse_brain(GUARD)
    easy = brain.tuned("easy", patience=3)
    assert [each.npc().decide(HURT) for each in (brain, easy)] == ["wait", "flee"]
    assert npcsmith.explain(easy, HURT)["action"].winner == "flee"
    assert brain_text(easy) == GUARD.replace("= 0.5,", "= 0.1,").replace("= 2,", "= 3,")
    assert easy == parse_brain(brain_text(easy)) == brain.tuned(None, {"nerve": 0.1}, patience=3)


def test_tuning_does_not_change_what_a_variant_means():
    brain = parse_brain(GUARD)
    assert brain.tuned("easy").tuned("hard") == brain.tuned("hard")
    npc = brain.tuned("easy").npc()
    npc.use_variant("hard")
    assert npc.params.patience == 2


@pytest.mark.parametrize(
    ("variant", "values", "message"),
    [
        ("esy", {}, "no variant `esy`. Did you mean `easy`"),
        (None, {"nerv": 1}, "no knob `nerv`. Did you mean `nerve`"),
        (None, {"nerve": 2}, "from 0 to 1"),
        (None, {"nerve": float("nan")}, "from 0 to 1"),
        (None, {"nerve": "high"}, "from 0 to 1"),
    ],
)
def test_wrong_tuning_is_refused(variant, values, message):
    with pytest.raises(npcsmith.NpcsmithError, match=message):
        parse_brain(GUARD).tuned(variant, values)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("{ value = 0.5, min = 0, max = 1 }", "0.5", 9, "has a value and a range"),
        ("value = 0.5, min = 0,", "value = 0.5,", 9, "has a value and a range"),
        ("value = 0.5", "valu = 0.5", 9, "Did you mean `value`"),
        ("value = 0.5", 'value = "0.5"', 9, "plain number"),
        ("value = 0.5", "value = 7", 9, "outside the range"),
        ("min = 0, max = 1 }", "min = 1, max = 0 }", 9, "below its max"),
        ("[params]", "[params]\nhp = { value = 0, min = 0, max = 1 }", 9, "an input already"),
        ("nerve = 0.1", "nerv = 0.1", 13, "Did you mean `nerve`"),
        ("nerve = 0.1", "nerve = 3", 13, "outside the range"),
        ("nerve = 1\n", "", 16, "sets nothing"),
        ("[variants.hard]", "[variants]", 17, "[variants.easy]"),
        ("60*nerve", "60*nerv", 22, "Did you mean `nerve`"),
        ('"patience"', '"patient"', 25, "Did you mean `patience`"),
        ('"patience"', '"2*patience"', 25, "the name of a knob"),
        ("value = 2, min = 0", "value = 2, min = -1", 25, "runs from -1 to 6"),
        ('cooldown.strike = "patience"', 'select = "weighted"\ntemperature = "nerve"', 26, "above"),
    ],
)
def test_a_mistake_is_named_once_with_its_line(old, new, line, message):
    with pytest.raises(npcsmith.NpcsmithError) as caught:
        parse_brain(GUARD.replace(old, new))
    (found,) = caught.value.problems
    assert (caught.value.source.line_of(found), message in found.message) == (line, True), found


def test_only_a_knob_that_nothing_reads_draws_a_caution():
    assert not cautions(parse_brain(GUARD))
    assert [x.key for x in cautions(parse_brain(GUARD.replace('"patience"', "2")))] == [
        ("params", "patience")
    ]


@pytest.mark.parametrize("runtime", ["library", *RUNTIMES])
def test_the_game_sets_knobs_for_each_npc(runtime):
    brain = parse_brain(
        GUARD.partition("[scores")[0].replace(
            "[params]", "[params]\nown = { value = 0, min = 0, max = 9 }"
        )
        + '[amounts]\nseen = "100*own + 10*patience + nerve"'
    )
    changes = [
        (Turn("own", 7.0), 720.5),
        (Variant("easy"), 750.1),
        (RESET, 750.1),
        (Variant("hard"), 721),
        (Turn("own", 99.0), 921),
        (Turn("own", -1.0), 21),
        (Turn("nerve", float("nan")), 20),
    ]
    steps = [each for change, _ in changes for each in (change, HURT)]
    assert decisions(brain, runtime, steps) == pytest.approx([seen for _, seen in changes])
    script = [(0, "use_variant", "easy"), (1, "decide", HURT)]
    assert results(brain, runtime, script, teachable=False) == [20.5]


def test_a_misspelt_knob_or_variant_is_refused_in_the_game():
    brain = parse_brain(GUARD)
    for npc in (brain.npc(), load_python(npcsmith.export(brain, "python")).Brain()):
        with pytest.raises(AttributeError, match="nerv"):
            npc.params.nerv = 1
        with pytest.raises((ValueError, npcsmith.NpcsmithError), match="no variant"):
            npc.use_variant("esy")


@pytest.mark.parametrize("runtime", ["library", *RUNTIMES])
def test_the_new_words_are_free_for_a_designer_s_names(runtime):
    brain = parse_brain(
        """format = 1
        inputs = { params = { values = ["on"] }, knobs = {}, within = {} }
        params.slips = { value = 0, min = 0, max = 1 }
        variants.params.slips = 1
        scores.variant = { params = "knobs", use_variant = "within", slip = "params == 'on'" }
        scores.delay = { variants = "0", delay = "1" }
        controls.delay = { delay = 1, slips = "slips" }"""
    )
    step = Step({"params": "on", "knobs": 2.0, "within": 0.0}, 0.5)
    assert decisions(brain, runtime, [step, Variant("params"), step]) == [
        {"variant": "params", "delay": each} for each in ("delay", "variants")
    ]


def test_refit_tunes_around_a_knob(tmp_path):
    log = played(tmp_path, parse_brain(GUARD.replace("hp < 80", "hp < 60")))
    brain = npcsmith.refit(parse_brain(GUARD), log)
    assert npcsmith.check(brain, log).accuracy > 0.99
    assert brain_text(brain).partition("[scores")[0] == GUARD.partition("[scores")[0]
    assert "nerve" in brain_text(brain).partition("[scores")[2]


def test_simplify_never_takes_a_knob_for_its_value():
    brain = parse_brain(GUARD.replace('wait = "0"', 'wait = "nerve*hp + nerve*hp - hp"'))
    short = npcsmith.simplify(brain)
    assert short.size < brain.size
    assert npcsmith.explain(short.tuned("hard"), HURT)["action"].scores["wait"] == 60


def test_simplify_reports_as_often_with_a_knob_as_with_an_input():
    def reports(name):
        heard = []
        brain = parse_brain(GUARD.replace('"0"', f'"abs({name}*hp + hp*{name}) + max(hp + hp, 1)"'))
        npcsmith.simplify(brain, progress=lambda task, done: heard.append(done))
        return len(heard)

    assert reports("nerve") == reports("distance")


def test_a_pin_on_a_knob_is_explained():
    with pytest.raises(npcsmith.NpcsmithError, match="A knob is never tuned"):
        npcsmith.refit(parse_brain(GUARD), "log.csv", pin="nerve")


def test_teaching_a_table_keeps_its_knobs(tmp_path):
    head = GUARD.partition("[scores")[0] + '[features]\nafraid = "hp < 80 - 60*nerve"\n'
    table = """[table.action]
    actions = ["wait", "flee"]
    start = "wait"
    fallback = "wait"
    rows = [{ when = { afraid = true }, next = "flee" }]"""
    rows = [{**HURT, "hp": hp, "action": "flee" if hp < 50 else "rest"} for hp in range(100)] * 3
    taught = npcsmith.teach(parse_brain(head + table), write_log(tmp_path / "log.csv", rows))
    assert brain_text(taught).startswith(head)
    for variant, action in ("easy", "flee"), ("hard", "rest"):
        npc = taught.tuned(variant).npc()
        assert [npc.decide({**HURT, "hp": hp}) for hp in (0, 60)] == ["flee", action]


def test_a_diff_names_a_changed_knob():
    brain = parse_brain(GUARD)
    assert edits(brain, brain.tuned("hard")) == [
        (("params", "nerve"), "0.5 (0 to 1)", "1 (0 to 1)")
    ]


def test_two_texts_that_are_compared_keep_their_place():
    text = """format = 1
    inputs = { mine = { values = ["a", "b"] }, theirs = { values = ["a", "b"] } }
    scores.action = { wait = "0", go = "2*(mine != theirs)" }"""
    spans = {each.span for each in walk(parse_brain(text).scores["action"]["go"].args[1])}
    assert {"2*(mine != theirs)"[slice(*each)].strip("()") for each in spans} == {
        *("mine != theirs", "mine", "theirs")
    }
