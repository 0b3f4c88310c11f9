import random

import numpy as np
import pytest

from npcsmith.formula.bounds import bounds
from npcsmith.formula.checking import mistakes
from npcsmith.formula.evaluation import Words, evaluate
from npcsmith.formula.functions import FUNCTIONS
from npcsmith.formula.parser import FormulaError, parse
from npcsmith.formula.printing import formula_lines, formula_text
from npcsmith.formula.rounding import cut_between, roundest
from npcsmith.formula.simplify import simplify
from npcsmith.formula.timers import timer_name
from npcsmith.formula.tree import Name, call, size
from support.samples import random_formula

ROWS = 200
RANGES = {"hp": (0, 100), "gap": (-10, 10)}
SCOPE = {"hp": None, "gap": None, "angry": None, "stance": ("air", "stand")}


def states(spread=1):
    rng = np.random.default_rng(7)
    return {
        "hp": rng.integers(0, 101, ROWS) * float(spread),
        "gap": rng.uniform(-10, 10, ROWS).round(1) * spread,
        "angry": rng.integers(0, 2, ROWS).astype(float),
        "stance": Words(rng.integers(0, 4, ROWS), ("air", "stand", "", "swim")),
    }


def formulas(count):
    rng = random.Random(1)
    return [random_formula(rng, rng.randint(1, 4)) for _ in range(count)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2*3 - 4/8", 6.5),
        ("8/2/2*3", 6),
        ("1--4", 5),
        ("-2*-3", 6),
        ("not 1 > 2 and 3 or 0", 1),
        ("true + true # twice", 2),
        ("rise(175, 150, 250)", 0.25),
        ("fall(175, 150, 250)", 0.75),
        ("fall(900, 150, 250)", 0),
        ("band(5, 5, 6) + band(7, 5, 6)", 1),
        ("logistic(3, 3, 9)", 0.5),
        ("decay(12, 2, 10)", np.exp(-1)),
        ("log_rise(12, 2, 10)", np.log(2)),
        ("hypot(3, 4) + hypot3(2, 3, 6)", 12),
        ("sin(0.3) + cos_deg(60)", np.sin(0.3) + 0.5),
        ("cos(0.3) + sin_deg(-90)", np.cos(0.3) - 1),
        ("atan2(1, -1)", 0.75 * np.pi),
        ("turn_rad(3, -3)", 2 * np.pi - 6),
        ("tanh(0.3)", np.tanh(0.3)),
        ("clamp(9, 0, 2) + min(3, 1, 2) + max(-1, -2) + abs(-1) + pin(1)", 4),
    ],
)
def test_values(text, value):
    assert evaluate(parse(text), {}, 1)[0] == pytest.approx(value)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_is_finite_everywhere(name):
    rng = np.random.default_rng(0)
    extremes = [0, 1, -1, 1e-320, 1e-29, 800, -800, 1e30, -1e30]
    values = {each: rng.choice(extremes, 2000) for each in FUNCTIONS[name].parameters}
    assert np.isfinite(evaluate(call(name, *map(Name, values)), values, 2000)).all()


def test_printing_then_parsing_keeps_the_value():
    values = states()
    for formula in formulas(400):
        expected = evaluate(formula, values, ROWS)
        for text in formula_text(formula), "\n".join(formula_lines(formula, 30)):
            assert np.array_equal(evaluate(parse(text), values, ROWS), expected), text


@pytest.mark.parametrize(("ranges", "spread"), [(None, 30), (RANGES, 1)])
def test_simplifying_keeps_the_value_and_never_lengthens(ranges, spread):
    values, shortened = states(spread), 0
    for formula in formulas(250):
        tidy = simplify(formula, ranges, ["angry"])
        before, after = evaluate(formula, values, ROWS), evaluate(tidy, values, ROWS)
        assert after == pytest.approx(before, rel=1e-8, abs=1e-8), formula_text(formula)
        assert size(tidy) <= size(formula)
        shortened += tidy != formula
    assert shortened > 50


def test_bounds_hold():
    values = states()
    for formula in formulas(400):
        low, high = bounds(formula, {**RANGES, "angry": (0, 1)})
        found = evaluate(formula, values, ROWS)
        assert low - 1e-9 <= found.min() and found.max() <= high + 1e-9, formula_text(formula)


@pytest.mark.parametrize(
    ("text", "tidy"),
    [
        ("exp(hp/100) + gap - exp(hp/100)", "gap"),
        ("2*hp + 0.1*gap + 3*hp + 0.2*gap", "5*hp + 0.3*gap"),
        ("0.5*((hp + 400)/800 + (hp + 400)/800)", "0.00125*hp + 0.5"),
        ("2*angry*hp + 3*angry*gap", "angry*(2*hp + 3*gap)"),
        ("angry*angry", "angry"),
        ("max(hp + 20, gap, -3)", "hp + 20"),
        ("min(hp/100, 0.6*exp(hp/100))", "hp/100"),
        ("E + S + N + lambda + E", "2*E + S + N + lambda"),
        ("hp/hp", "hp/hp"),
        ("exp(-0.5*(hp - 1600)) + 0", "exp(-0.5*hp + 800)"),
        ("pin(2)*hp + pin(2)*hp", "pin(2)*hp + pin(2)*hp"),
        ("hp*0.1*3 > 0.3", "hp*0.1*3 > 0.3"),
    ],
)
def test_simplifications(text, tidy):
    assert formula_text(simplify(parse(text), RANGES, ["angry"])) == tidy


def test_a_product_that_would_explode_is_not_multiplied_out():
    formula = parse("*".join(f"(a{index} + b{index} + 1)" for index in range(60)))
    assert size(simplify(formula)) == 120


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os').system('x')",
        "__import__('os')",
        "hp.__class__",
        "9**9**9",
        "(" * 10_000 + "1" + ")" * 10_000,
        "-" * 10_000 + "1",
        "not " * 10_000 + "1",
        "1" + "/2" * 10_000,
        "1" + "+1" * 10_000,
        "[hp for hp in gap]",
        "lambda: 1",
        "1e999",
        "9" * 5000,
        "raw_exp(800)",
        "'" * 20_001,
        "",
    ],
    ids=lambda text: text[:20],
)
def test_python_and_monsters_are_refused(text):
    with pytest.raises(FormulaError):
        for mistake in mistakes(parse(text), SCOPE):
            raise mistake


def test_round_numbers():
    assert [roundest(*ends) for ends in [(238, 252), (-3, 9), (0.121, 0.128)]] == [250, 0, 0.125]
    assert [cut_between(*ends) for ends in [(49, 50), (243, 248), (-7, -2)]] == [49.5, 245, -5]
    rng = np.random.default_rng(0)
    for below, gap in zip(rng.normal(0, 100, 300), 10 ** rng.uniform(-3, 2, 300), strict=True):
        assert np.float32(below) < cut_between(below, below + gap) < np.float32(below + gap)


@pytest.mark.parametrize("text", ["if hp > 3 then 1 else 0", "1 if hp else 0", "hp ? 1 : 0"])
def test_an_if_is_answered_with_the_way_to_write_it(text):
    with pytest.raises(FormulaError, match="There is no if"):
        parse(text)


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("stance in ('air', 'stand')", "stance == 'air' or stance == 'stand'"),
        ("2*(hp not in (-1, 5, 7))", "2*(hp != -1 and hp != 5 and hp != 7)"),
        (
            "angry and last(move) in ('a', 'b')",
            "angry and (last(move) == 'a' or last(move) == 'b')",
        ),
        ("in in (1, 2) or not in", "(in == 1 or in == 2) or not in"),
    ],
)
def test_in_is_short_for_several_comparisons(short, long):
    assert parse(short) == parse(long)
    assert formula_text(parse(long)) == short
    assert parse("\n".join(formula_lines(parse(long), 12))) == parse(long)


@pytest.mark.parametrize("text", ["a == 1 or b == 2", "a == 1 and a == 2", "a == 1 or a != 2"])
def test_other_comparisons_are_not_written_with_in(text):
    assert formula_text(parse(text)) == text


@pytest.mark.parametrize("text", ["a in b", "a in (b, c)", "a + 1 in (1, 2)", "a not (1, 2)"])
def test_a_misused_in_is_shown_an_example(text):
    with pytest.raises(FormulaError, match="as in weapon in"):
        parse(text)


def test_a_timer_keeps_the_name_that_saves_know_it_by():
    assert timer_name(parse("since(a in (1, 2))")) == "since(a == 1 or a == 2)"


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("2*(w != 'a')*hp*(w != 'b')*(w != 'c')", "2*(w not in ('a', 'b', 'c'))*hp"),
        ("3*(w == 'a') + hp + 3*(w == 'b') + 1", "3*(w in ('a', 'b')) + hp + 1"),
        (
            "(w != 'a')*(w != 'b')*(5*(w == 'c') + 5*(w == 'd') - 7) + 4.5",
            "7*(w in ('a', 'b')) + 5*(w in ('c', 'd')) - 2.5",
        ),
        ("(w != 'a')*(30*(w == 'b') - 30)", "-30*(w not in ('a', 'b'))"),
        ("(w != 'a')*(v != 'b')", "(w != 'a')*(v != 'b')"),
        ("(w != 'a')*pin(w != 'b')", "(w != 'a')*pin(w != 'b')"),
    ],
)
def test_nested_negations_of_a_text_are_simplified_to_a_list(text, short):
    assert formula_text(simplify(parse(text))) == short
