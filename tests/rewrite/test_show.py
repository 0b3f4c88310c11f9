import random

import numpy as np
import pytest

from npcsmith.analysis.latex import latex
from npcsmith.analysis.terms import terms
from npcsmith.analysis.words import in_words
from npcsmith.formula.evaluation import Words, evaluate
from npcsmith.formula.parser import parse
from support.samples import random_formula, run

WORDS = {
    "4.2*fall(d, 150, 245)": ["rises by 4.2 as d falls from 245 to 150"],
    "-rise(d, 1, 2)": ["drops by 1 as d grows from 1 to 2"],
    "2*fall(d, 9, 1)": ["rises by 2 as d grows from 1 to 9"],
    "logistic(d, 100, -20)": ["rises by 1 as d falls past 100, mostly from 140 to 60"],
    "0.004*d - 1": ["rises by 0.4 for every 100 of d", "starts at -1"],
    "0.004*share": ["rises by 0.004 for every 1 of share"],
    "(d - 50)/2": ["rises by 0.5 for every 1 that d is above 50"],
    "pin(3)*(not mad)*d": ["rises by 3 for every 1 of d, while mad is false (pinned)"],
    "-2*(5 < d or s != 'air')": ["drops by 2 when d is over 5 or s is not air"],
    "mad*(not band(d, 1, 2) or mad)": [
        "rises by 1 when mad is true and (d is outside 1 to 2 or mad is true)"
    ],
    "(d < 245)*(2.1 - mad*(3 - 1.2*(e >= -50)))": [
        "rises by 2.1 when d is under 245",
        "drops by 3 when d is under 245 and mad is true",
        "rises by 1.2 when d is under 245 and mad is true and e is at least -50",
    ],
    "2*tanh(d)*(d + e)": ["rises by 2 times tanh(d) times (d + e)"],
}


@pytest.mark.parametrize("text", WORDS)
def test_plain_words(text):
    assert [in_words(term, {"mad"}, {"share": (0, 1)}) for term in terms(parse(text))] == WORDS[
        text
    ]


def test_any_formula_is_the_sum_of_its_terms_and_has_words_and_latex():
    rng, draws = random.Random(0), np.random.default_rng(0)
    values = {name: draws.uniform(-9, 9, 20) for name in ("hp", "gap")}
    values |= {
        "angry": draws.integers(0, 2, 20) * 1.0,
        "stance": Words(np.arange(20) % 2, ("air", "")),
    }
    for _ in range(300):
        formula = random_formula(rng)
        parts = np.array([term.on(values, 20) for term in terms(formula)])
        error = np.abs(parts.sum(axis=0) - evaluate(formula, values, 20))
        assert (error <= 1e-9 * (1 + np.abs(parts).sum(axis=0))).all()
        assert all(in_words(term, {"angry"}, {}) for term in terms(formula))
        text = latex(formula)
        assert (text.count("{"), text.count(r"\left")) == (text.count("}"), text.count(r"\right"))


def test_terms_are_listed_by_influence_not_by_weight(brain_file):
    printed = run("show", brain_file('[scores.action]\ngo = "7 + 2*attacked + 0.1*hp"')).stdout
    assert printed.index("of hp") < printed.index("attacked is true") < printed.index("starts at 7")


def test_latex_keeps_brackets_and_escapes_names():
    assert latex(parse("2*(`a_$` - 1)/abs(E)")) == (
        r"\frac{2 \cdot \left(\text{a\_\$} - 1\right)}{\left|{\text{E}}\right|}"
    )
    assert latex(parse("1 - pin(x + 2)")) == r"1 - \left(\text{x} + 2\right)"
    assert r"\input" not in latex(parse(r"`\input{x}`"))


def test_a_list_of_values_is_put_in_words(brain_file):
    path = brain_file(
        '[scores.action]\nidle = "2*(hp in (1, 2))"\npunch = "3*(hp != 3 and hp != 4)"'
    )
    printed = run("show", path).stdout
    assert "rises by 2 when hp is one of (1, 2)" in printed
    assert "rises by 3 when hp is none of (3, 4)" in printed
