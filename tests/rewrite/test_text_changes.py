"""Changes to any entry, term or number of a brain file."""

import tomllib
from random import Random

import numpy as np
import pytest

from npcsmith import NpcsmithError
from npcsmith.brain.text.source import Source
from npcsmith.formula.evaluation import evaluate
from npcsmith.formula.parser import parse
from npcsmith.rewrite import mute as muting
from npcsmith.rewrite import written_terms as terms
from npcsmith.rewrite.entries import put, with_items, without
from npcsmith.rewrite.merge import merged
from npcsmith.rewrite.written_numbers import with_number, written_numbers

FILE = """\
format = 1

[inputs]
hp = { min = 0, max = 100 }  # of the NPC
# unused = { type = "bool" }

# The scores.
[scores.action]
idle = "0"
flee = 'hp < 30'  # cowardly

[modes.calm]
scores.action.idle = "1"
go = [
  # first
  { to = "calm", after = 3 },
  { to = "calm" },  # second
]

# The end.
"""


def source(text=FILE):
    return Source("brain.toml", text)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("key", "value", "written"),
    [
        (("inputs", "hp", "missing"), 5.0, "max = 100, missing = 5 }"),
        (("scores", "action", "run fast"), "2", '# cowardly\n"run fast" = "2"\n'),
        (("controls", "action", "hold", "flee"), 3.0, "\n[controls.action]\nhold.flee = 3\n"),
        (("modes", "calm", "scores", "action", "flee"), "2", 'scores.action.flee = "2"'),
        (("modes", "calm", "go", 1, "when"), "hp < 3", '{ to = "calm", when = "hp < 3" }'),
        (("modes", "wild"), {"action": "flee"}, '\n[modes.wild]\naction = "flee"\n'),
        (("clock",), "hp", 'format = 1\nclock = "hp"\n'),
    ],
)
def test_an_entry_that_is_added_and_removed_leaves_the_file_as_it_was(newline, key, value, written):
    text = FILE.replace("\n", newline)
    changed = put(source(text), key, value).text
    assert written.replace("\n", newline) in changed
    assert without(source(changed), key).text == text


def test_a_retyped_formula_keeps_its_quotes_unless_they_cannot_hold_it():
    key = ("scores", "action", "flee")
    assert put(source(), key, "hp < 45").text == FILE.replace("30", "45")
    for text in ("kind == 'orc'", "1 # one\n+ 2", 'a == "\\"'):
        assert put(source(), key, text).data["scores"]["action"]["flee"] == text


def test_comments_outlive_their_entries_and_move_with_their_rows():
    assert "\n# cowardly\n" in without(source(), ("scores", "action", "flee")).text
    swapped = with_items(source(), ("modes", "calm", "go"), [1, 0, {"to": "wild"}]).text
    assert '{ to = "calm" },  # second\n  # first\n  { to = "calm", after = 3 },\n' in swapped
    assert all(
        note in without(source(), ("modes", "calm", "go", 0)).text for note in ("first", "second")
    )


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_rows_with_a_heading_each_are_moved_added_and_removed(end):
    key, top, rest = ("modes", "a", "go"), '[modes.a]\naction = "x"', "[modes.b]\n"
    one, two = '# first\n[[modes.a.go]]\nto = "a"  # back', '[[modes.a.go]]\nto = "b"\nafter = 2'

    def file(*parts):
        return "\n\n".join([top, *parts, rest]).replace("\n", end)

    listed = source(file(one, two))
    new = '[[modes.a.go]]\nto = "c"'
    assert with_items(listed, key, [1, {"to": "c"}, 0]).text == file(two, new, one)
    assert without(listed, (*key, 1)).text == file(one)
    alone = without(listed, (*key, 0)).text
    assert tomllib.loads(alone)["modes"]["a"]["go"] == [{"to": "b", "after": 2}]
    assert "# first" in alone
    assert "# back" in alone
    assert without(source(file(two)), (*key, 0)).text == file()


def test_a_layout_that_cannot_take_a_change_is_refused():
    with pytest.raises(NpcsmithError, match="does not fit"):
        put(source("[modes]\na = 1\n"), ("modes", "a", "action"), "x")


PIECES = ["3*x", "x", "(x < y)", "2.5*(y > 0)*x", "4", "x/2", "(x - y)", "max(x, -2)", "pin(2*y)"]
VALUES = {"x": np.array([-3.0, 0.5, 2.0]), "y": np.array([1.0, -2.0, 7.0])}


def value_of(text):
    return evaluate(parse(text), VALUES, 3)


def random_sum(rng):
    gaps = [" ", " ", "\n    ", "  # a note - really\n    "]
    text = rng.choice(["", "-", "- ", f"-{gaps[-1]}"]) + rng.choice(PIECES)
    for _ in range(rng.randrange(4)):
        text += f"{rng.choice(gaps)}{rng.choice('+-')}{rng.choice(gaps)}{rng.choice(PIECES)}"
    return text + rng.choice(["", "  # last"])


@pytest.mark.parametrize("seed", range(8))
def test_each_change_to_a_term_changes_the_value_by_that_term_and_keeps_the_comments(seed):
    rng = Random(seed)
    for _ in range(150):
        text = random_sum(rng)
        found = terms.written_terms(text)
        at, whole = rng.randrange(len(found)), value_of(text)
        part = value_of(text[slice(*found[at].span)])
        muted, extra = muting.muted(text, at), rng.choice(["-2*y", "x < 1", "+ y", "not x"])
        results = [
            (terms.removed(text, at), whole - part),
            (muted, whole - part),
            (muting.unmuted(muted, 0), whole),
            (muting.forgotten(muted, 0), whole - part),
            (terms.pin_toggled(text, at), whole),
            (terms.added(text, extra), whole + value_of(extra)),
        ]
        for changed, expected in results:
            assert value_of(changed) == pytest.approx(expected), (text, changed)
            assert changed.count("a note") == text.count("a note")
        noted = terms.added(text, f"{extra} # why")
        assert "# why" in noted and value_of(noted) == pytest.approx(whole + value_of(extra))


@pytest.mark.parametrize(
    "text", ["3.5*(x < 151) - 2.2", "-x + y", "x", "clamp(2*x - y + 1, -1, 1)", "0.5*x - pin(3*y)"]
)
def test_pinning_twice_gives_the_text_back(text):
    for at in range(len(terms.written_terms(text))):
        assert terms.pin_toggled(terms.pin_toggled(text, at), at) == text


LIMITS = [
    "{}",
    "clamp({}, -1, 1)",
    "  clamp(  # why\n    dead_zone({}, 0.1),\n    0, 2)",
    "tanh({})",
]


@pytest.mark.parametrize("seed", range(4))
def test_terms_muted_and_unmuted_in_any_order_stay_in_their_limits_and_give_the_file_back(seed):
    rng, key = Random(seed), ("f",)
    for _ in range(60):
        limits, inner = rng.choice(LIMITS), random_sum(rng).removesuffix("  # last")
        inner = rng.choice([inner, f"{inner} + tanh(x + y)", f"{inner}+y  # so...\n  - 1"])
        text, quote = limits.format(inner), rng.choice("'\"")
        file = (
            f"f = {quote * 3}\n{text}{quote * 3}" if "\n" in text else f"f = {quote}{text}{quote}"
        )
        original = file = f"{file}  # after\n".replace("\n", rng.choice(["\n", "\r\n"]))
        parts = [text[slice(*each.span)] for each in terms.written_terms(text)]
        is_on = [True] * len(parts)
        steps = rng.choices(range(len(parts)), k=6) if parts[1:] else []
        for at in [*steps, *(each for each in set(steps) if steps.count(each) % 2)]:
            edit = muting.muted if is_on[at] else muting.unmuted
            text = edit(source(file).typed(key), is_on[:at].count(is_on[at]))
            file, is_on[at] = put(source(file), key, text).text, not is_on[at]
            left = "".join(f"\n + ({x}\n)" for x, on in zip(parts, is_on, strict=True) if on)
            assert value_of(text) == pytest.approx(value_of(limits.format(f"0{left}"))), file
        assert file == original


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("# off: 2*y\nclamp(x + 1, -1, 1)", "clamp(x + 1 + 2*y, -1, 1)"),
        ("# off: - y...\nclamp(x, -1, 1)", "clamp(x - y, -1, 1)"),
        ("# off: y\n# off: 4\n0", "y"),
        ("3*  # off: y\nx", "3*x + y"),
        ("x < 1  # off: y", "(x < 1) + y"),
        ("# off: x < 1\ny", "(x < 1) + y"),
        ("max(x,  # off: y\n2)", "max(x, 2) + y"),
    ],
)
def test_a_muted_term_that_was_moved_or_written_by_hand_joins_the_sum(text, meant):
    assert value_of(muting.unmuted(text, 0)) == pytest.approx(value_of(meant))


def test_numbers_read_with_their_signs_and_roles():
    numbers = written_numbers("x - 3*rise(y, -1, 2) - (x < 4) - 5 + pin(6*true)")
    assert [(each.role, each.value) for each in numbers] == [
        *[("weight", 1), ("weight", -3), ("start", -1), ("finish", 2)],
        *[("weight", -1), ("threshold", 4), ("base", -5), ("weight", 6)],
    ]
    assert [each.role for each in written_numbers("x < 4 and not y")] == ["threshold"]


@pytest.mark.parametrize("seed", range(4))
def test_a_number_that_is_set_reads_back_and_no_other_moves(seed):
    rng = Random(seed)
    for _ in range(100):
        file = put(source('f = "0"'), ("f",), random_sum(rng))
        numbers = [each.value for each in written_numbers(file.typed(("f",)))]
        at = rng.randrange(len(numbers))
        numbers[at] = rng.choice([-7.5, 0.25, 1e-7, 12])
        changed = with_number(file, ("f",), at, numbers[at]).typed(("f",))
        assert [each.value for each in written_numbers(changed)] == numbers, file.text


def test_changes_to_different_lines_merge_and_to_the_same_line_do_not():
    base = "a\nb\nc\n"
    assert merged(base, "A\nb\nc\n", "a\nB\nc\nd\n") == "A\nB\nc\nd\n"
    assert merged(base, "A\nb\nc\n", "A\nb\n") == "A\nb\n"
    assert merged(base, "A\nb\nc\n", "Z\nb\nc\n") is None
    assert merged(base, "a\nx\nb\nc\n", "a\ny\nb\nc\n") is None
