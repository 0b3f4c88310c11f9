import random
import re
from codecs import BOM_UTF8

import pytest

import npcsmith
from npcsmith.brain.file import parse_brain
from npcsmith.formula.evaluation import evaluate
from npcsmith.formula.tree import Number, rewrite, walk
from npcsmith.rewrite import refit_numbers as refitting
from npcsmith.rewrite.text_edits import loaded, new_numbers, spliced, without_zeros
from support.samples import run

RULE = '''
# Scores are 100% ours: 1 + 1 = 2.
[scores.action]
idle   = "pin( 0.010*distance )"   # never touch
punch = """
    {}*hp      # braver with 400 hp
    {}*attacked"""
flee='{} {}*hp + {}*(my_x < {})'
'''
TRUE = ("0.02", "- 1.5", "5", "- 0.015", "2", "120")


def accuracy(path, log):
    return npcsmith.check(npcsmith.load(path), log).accuracy


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrong_numbers_are_recovered_and_all_else_stays_to_the_letter(brain_file, played, line_end):
    def saved(numbers):
        return BOM_UTF8 + brain_file(RULE.format(*numbers)).read_bytes().replace(
            b"\n", line_end.encode()
        )

    log = played(RULE.format(*TRUE), rows=4000)
    right, wrong = saved(TRUE), saved(("0.3", "+ 4", "-20", "+ 0.001", "9", "2500"))
    path = brain_file()
    path.write_bytes(wrong)
    run("refit", path, log)
    assert path.read_bytes() == right
    assert path.with_name("brain.toml.1.bak").read_bytes() == wrong


@pytest.mark.parametrize(
    "shape",
    [
        '[scores.action]\nidle = "0"\npunch = "<4>*fall(distance, <150>, <250>) - <1>"\n'
        'block = "pin(3)*attacked - <0.8>"',
        '[scores.action]\nidle = 0\npunch = "(distance < <245>)*(<2> - <3>*(hp < <90>)) - <1>"\n'
        'flee = "<4>*band(hp, <50>, <120>) + <0.004>*distance - <5>"',
        'threat = "<0.01>*distance + <2>*attacked"\nnear = "distance < <200> and hp > <100>"\n'
        '[scores.action]\nidle = <3>\npunch = "<9>*near"\nflee = "threat*(hp < <180>)"',
        '[scores.action]\nidle = "0"\npunch = "<4>*(hp > <0.6>*opp_x) - <2>"\n'
        'flee = "<5>*(abs(my_x - <450>) > <350>) - <2>"',
        '[scores.legs]\nstand = 0\nrun = "(distance > <300>) - <0.5>"\n'
        '[scores.arms]\nrest = 0\nguard = "<6>*logistic(hp, <100>, <-20>) + <2>*attacked - <3>"',
    ],
    ids=["ramp", "nested", "features", "inside tests", "two decisions"],
)
@pytest.mark.parametrize("wrong_by", [0.1, 10])
def test_badly_wrong_numbers_are_recovered_despite_slips(brain_file, played, shape, wrong_by):
    def filled(by):
        return re.sub(r"<(-?[\d.]+)>", lambda number: f"{float(number[1]) * by:g}", shape)

    log, path = played(filled(1), slips=0.1), brain_file(filled(wrong_by))
    run("refit", path, log)
    assert accuracy(path, log) > accuracy(brain_file(filled(1), "true.toml"), log) - 0.01
    assert not re.search(r"[-+] -|[1-9](\.?\d){4}", path.read_text())


def test_a_brain_that_cannot_be_bettered_is_not_touched(brain_file, played):
    path = brain_file()
    before = path.read_bytes()
    assert "is unchanged" in run("refit", path, played()).stdout
    assert (path.read_bytes(), list(path.parent.glob("*.bak"))) == (before, [])


def test_pinned_and_untaught_actions_stay_and_keep_their_say(brain_file, played):
    kept = ['block = "attacked*(2 + 3*(hp < 130)) - 2.5"', 'taunt = "9*(hp > 390) - 1"']
    path = brain_file(
        "\n".join(['[scores.action]\nidle = 0\npunch = "2*fall(distance, 9, 99) - 1"', *kept])
    )
    log = played(slips=0.1)
    before = accuracy(path, log)
    assert "`taunt`" in run("refit", path, log, "--pin", "block").stderr
    assert path.read_text().splitlines()[-2:] == kept
    assert accuracy(path, log) > before + 0.1
    state = {"my_x": 0, "opp_x": 800, "hp": 399, "attacked": False}
    assert npcsmith.load(path).npc().decide(state) == "taunt"
    assert "Did you mean `block`?" in run("refit", path, log, "--pin", "blok", status=2).stderr


def test_a_pin_that_defies_the_log_is_not_drowned_by_huge_weights(brain_file, played):
    scores = 'idle = 0\npunch = "3*fall(distance, 100, 300) - 1"\nblock = "pin(9*(hp > 380)) - 2"'
    path = brain_file(f"[scores.action]\n{scores}")
    run("refit", path, played(slips=0.1))
    state = {"my_x": 0, "opp_x": 800, "hp": 399}
    assert npcsmith.load(path).npc().decide(state) == "block"


def test_grow_adds_terms_around_pins_and_switches_on_what_they_read(brain_file, played):
    pinned = 'punch = "pin(4*fall(distance, 150, 250) - 1)"'
    path, log = brain_file(f'[scores.action]\nidle = 0\n{pinned}\nblock = "-1 # rare"'), played()
    path.write_text(re.sub(r"(?m)^(hp|attacked) =", r"# \1 =", path.read_text()))
    size = npcsmith.load(path).size
    run("refit", path, log, "--grow", 3)
    assert pinned in path.read_text()
    assert "# rare" in path.read_text()
    assert size < npcsmith.load(path).size <= size + 3
    assert accuracy(path, log) > 0.98


def test_dry_run_and_output_leave_the_brain_alone(brain_file, played):
    path, log = brain_file(RULE.format(*TRUE[:-1], "500")), played(RULE.format(*TRUE))
    before, other = path.read_bytes(), brain_file(name="other.toml")
    replaced = other.read_bytes()
    assert "my_x < 120" in run("refit", path, log, "--dry-run").stdout
    run("refit", path, log, "-o", other)
    run("refit", path, log, "-o", log, status=2)
    assert path.read_bytes() == before
    assert "my_x < 120" in other.read_text()
    assert other.with_name("other.toml.1.bak").read_bytes() == replaced


def test_an_edit_saved_during_a_refit_is_not_overwritten(brain_file, played, monkeypatch):
    path, log = brain_file(RULE.format(*TRUE[:-1], "500")), played(RULE.format(*TRUE), rows=300)
    tune = refitting.tune

    def while_the_designer_saves(*arguments, **options):
        path.write_text("# my edit")
        return tune(*arguments, **options)

    monkeypatch.setattr(refitting, "tune", while_the_designer_saves)
    assert "saved again" in run("refit", path, log, status=1).stderr
    assert path.read_text() == "# my edit"


@pytest.mark.parametrize(
    "value",
    [
        '"1 - 2*3 + 4/5 - -6 + (7 - 8)*-9 - +10"',
        '"-(1) -2*max(3,-4)-(5 < -6 -7)"',
        '"""1 - # a minus - here\r\n 2 \\\r\n  + 3\\\n * \\u0034"""',
        "'''\n1 -\n2*-3'''",
    ],
)
def test_numbers_put_into_the_text_mean_what_they_meant_in_the_tree(value):
    brain, rng = parse_brain(f"format = 1\n[scores.a]\nb = {value}"), random.Random(0)
    old = brain.scores["a"]["b"]
    for _ in range(20):
        new = {n.span: rng.uniform(-9, 9) for n in walk(old) if isinstance(n, Number)}
        meant = rewrite(old, lambda n, new=new: Number(new[n.span]) if isinstance(n, Number) else n)
        edited = loaded(spliced(brain.source, new_numbers(brain.source, ("scores", "a", "b"), new)))
        assert evaluate(edited.scores["a"]["b"], {}, 1) == pytest.approx(evaluate(meant, {}, 1))


@pytest.mark.parametrize(("value", "sign"), [(7, ""), (-7, "-")])
def test_a_comment_between_a_minus_and_its_digits_stays(value, sign):
    text = 'format = 1\n[scores.action]\nidle = 0\nhit = """\n{} # mine\n {}"""\n'
    brain = parse_brain(text.format("-", 2))
    key, span = ("scores", "action", "hit"), brain.scores["action"]["hit"].span
    source = spliced(brain.source, new_numbers(brain.source, key, {span: value}))
    assert source.text == text.format(sign, 7)


def test_it_says_when_tuning_switches_a_test_off(brain_file, played):
    rule = '[scores.action]\nidle = "0"\nhit = "9*attacked - 4{}"\n'
    log = played(rule.format(""))
    pinned = run("refit", brain_file(rule.format(" - pin(20*(hp > 380))")), log)
    assert "no effect" not in pinned.stderr
    loose = run("refit", brain_file(rule.format(" - pin(20)*(hp > 380)")), log)
    assert "a test in `hit`" in loose.stderr


def test_a_constant_that_is_tuned_to_zero_is_dropped(brain_file, played):
    rule = '[scores.action]\nidle = "pin(my_x + 0)"\npunch = "pin(opp_x){}"\n'
    path = brain_file(rule.format(" + 300"))
    run("refit", path, played(rule.format("")))
    assert path.read_text().endswith(rule.format(""))


@pytest.mark.parametrize(
    ("text", "tidy"),
    [
        ("0 - 2*hp", "-2*hp"),
        ("attacked*(0 + hp) + 0*my_x", "attacked*(hp) + 0*my_x"),
        ("hp + 0 - my_x + pin(hp + 0) - 0  # + 0", "hp - my_x + pin(hp + 0)  # + 0"),
    ],
)
def test_only_zeros_that_stand_alone_are_dropped(brain_file, text, tidy):
    brain, key = (
        npcsmith.load(brain_file(f'[scores.action]\na = "{text}"')),
        ("scores", "action", "a"),
    )
    splices = without_zeros(brain.source, key, brain.formulas[key])
    assert spliced(brain.source, splices).typed(key) == tidy
