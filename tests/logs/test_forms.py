"""One table, saved in every ordinary way, reads back the same."""

import gzip
import math
import random

import numpy as np
import pytest

import npcsmith
from npcsmith.errors import NpcsmithError, OptionError
from npcsmith.logs import vectors
from npcsmith.logs.decoding import decode
from npcsmith.logs.formats import delimited
from npcsmith.logs.study import study
from support.reading import read_log

TEXTS = ["idle", "accroupi é", "it's 5 €", "a, b", "c;d", 'say "hi"', ""]


def make_table(draw, rows):
    def column(make):
        return [make() for _ in range(rows)]

    return {
        "hp": [-7, 400, *column(lambda: draw.randint(-50, 400))[2:]],
        "größe": [0.5, *column(lambda: round(draw.uniform(-2000, 2000), 3))[1:]],
        "range": [2.25, *column(lambda: draw.choice([math.nan, math.inf, 0.125, 1e-7]))[1:]],
        "seen": column(lambda: draw.random() < 0.5),
        "pos": column(lambda: tuple(round(draw.uniform(2, 9), 2) for _ in range(3))),
        "stance": ["idle", *column(lambda: draw.choice(TEXTS))[1:]],
        "action": column(lambda: draw.choice(["jump", "move left", "défense"])),
    }


def spell(draw, table, rows):
    """The rows as the bytes of one file in a random form."""
    separator = draw.choice(",;\t")
    mark = "." if separator == "," else draw.choice(".,")
    booleans = draw.choice([("False", "True"), ("FALSE", "true"), ("no", "yes"), ("0", "1")])
    pad, gap = draw.choice(["", "", " "]), draw.choice(["", "NaN"])
    quote_all, trailing = draw.random() < 0.15, draw.choice([0, 0, 0.5, 1])
    names = draw.sample(list(table), len(table))

    def cell(value):
        if isinstance(value, bool):
            return booleans[value]
        if isinstance(value, tuple):
            return f"({', '.join(map(cell, value))})"
        if isinstance(value, str):
            return value
        return (
            gap if math.isnan(value) else repr(value).replace("inf", "Infinity").replace(".", mark)
        )

    def line(values):
        cells = []
        for value in values:
            text = cell(value)
            if quote_all or (isinstance(value, str) and (separator in text or '"' in text)):
                text = '"' + text.replace('"', '""') + '"'
            cells.append(pad + text + pad)
        return separator.join(cells) + (separator if draw.random() < trailing else "")

    index = draw.random() < 0.2
    header = [""] * index + names
    lines = [line(header)]
    for row in rows:
        lines.append(line([row] * index + [table[name][row] for name in names]))
        if draw.random() < 3 / len(rows):
            lines.append(draw.choice(["", separator * 3, line(header)]))
    above = draw.choice([[], [], ["Run 3"], ["Run 3, easy", ""], [f"sep={separator}"]])
    end = draw.choice(["\n", "\r\n", "\r"])
    text = end.join(above + lines) + draw.choice(["", end])
    data = text.encode(draw.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return gzip.compress(data) if draw.random() < 0.2 else data


def assert_same(log, table):
    table = dict(table)
    table |= zip(["pos_x", "pos_y", "pos_z"], zip(*table.pop("pos"), strict=True), strict=True)
    assert set(log.columns) == set(table)
    for name, expected in table.items():
        column = log.column(name)
        if name in ("stance", "action"):
            assert [column.labels[code] for code in column.values] == expected
        else:
            assert column.kind == ("bool" if name == "seen" else "number")
            np.testing.assert_array_equal(column.values, np.array(expected, dtype=float))


@pytest.mark.parametrize("seed", range(120))
def test_every_form_reads_back_the_same_values(save, seed):
    draw = random.Random(seed)
    rows = draw.choice([3, 12, 40, 40, 1500])
    table = make_table(draw, rows)
    assert_same(read_log(save(spell(draw, table, range(rows)), "log"), as_text=["action"]), table)


@pytest.mark.parametrize("seed", range(10))
def test_a_folder_may_mix_forms_and_column_orders(save, seed):
    draw = random.Random(seed)
    table = make_table(draw, 90)
    for start, name in [(0, "run2.csv"), (30, "run10.csv"), (60, "run11.tsv.gz")]:
        path = save(spell(draw, table, range(start, start + 30)), f"runs/{name}")
    save("guid: 1", "runs/run2.csv.meta")
    log = read_log(path.parent, as_text=["action"])
    assert_same(log, table)
    assert log.episodes.tolist() == [0] * 30 + [1] * 30 + [2] * 30


@pytest.mark.parametrize("end", ["\n", "\r\n", ",\n"])
def test_a_long_file_keeps_its_values_and_line_numbers(save, end):
    lines = ["n,half,action", *(f"{n},{n / 2},{'ab'[n % 2]}" for n in range(20_000))]
    lines[15_000:15_000] = ["", "n,half,action"]
    log = read_log(save(end.join(lines) + end))
    assert log.column("half").values.tolist() == [n / 2 for n in range(20_000)]
    lines[19_000] = "1,oops,a"
    with pytest.raises(NpcsmithError, match=r"line 19001: `half`"):
        read_log(save(end.join(lines) + end))
    lines[9_000:9_002] = ["1", "a,1,2,3,b"]
    with pytest.raises(NpcsmithError, match="line 9001: this row has"):
        read_log(save(end.join(lines) + end))


def outcome(path):
    try:
        log = read_log(path, as_text=["action"])
    except NpcsmithError as error:
        return str(error)
    columns = [(c.name, c.kind, c.as_text()) for c in log.columns.values()]
    return log.warnings, [(n, kind, [c.labels[i] for i in c.values]) for n, kind, c in columns]


def vector_log(draw):
    form = draw.choice(["(#, #, #)", "(#,#)", "float2(#f, #f)", "{X:# Y:#}", "X=# Y=#", "[#, #]"])
    quote, rows = draw.choice(['"', ""]), []
    for _ in range(40):
        cell = form.replace("#", "%.2f") % tuple(
            draw.uniform(-9, 9) for _ in range(form.count("#"))
        )
        rows.append(f"{quote}{draw.choices([cell, '', '<null>'], [20, 1, 1])[0]}{quote},go\n")
    data = bytearray(("pos,action\n" + "".join(rows)).encode())
    for _ in range(draw.randint(0, 2)):
        place = draw.randrange(len(data) // 2, len(data))
        data[place : place + draw.randint(0, 1)] = draw.choices(
            b",;() -+.ena1", k=draw.randint(0, 1)
        )
    return bytes(data)


def test_vectors_are_split_alike_in_bulk_and_one_by_one(save, monkeypatch):
    quick, used = vectors.even_rows, []
    for seed in range(150):
        path = save(vector_log(random.Random(seed)))
        monkeypatch.setattr(vectors, "even_rows", lambda *_: None)
        careful = outcome(path)
        monkeypatch.setattr(vectors, "even_rows", lambda *a: used.append(quick(*a)) or used[-1])
        assert outcome(path) == careful, seed
    assert sum(map(bool, used)) > 50


def test_the_quick_reader_and_the_careful_one_agree_on_mangled_files(save, monkeypatch):
    monkeypatch.setattr(delimited, "_FIRST_PIECE", 600)
    monkeypatch.setattr(delimited, "_ROWS", 6)
    quick, used = delimited.even_rows, []
    for seed in range(60):
        draw = random.Random(seed)
        data = bytearray(spell(draw, make_table(draw, 60), range(60)))
        for _ in range(draw.randint(0, 2)):
            place = draw.randrange(len(data) // 2, len(data))
            data[place : place + draw.randint(0, 1)] = draw.choices(b'\n\r",;()\t -._e1', k=2)
        path = save(bytes(data))
        monkeypatch.setattr(delimited, "even_rows", lambda *_: None)
        careful = outcome(path)
        monkeypatch.setattr(delimited, "even_rows", lambda *a: used.append(quick(*a)) or used[-1])
        assert outcome(path) == careful, seed
    assert sum(map(bool, used)) > 50


def test_mangled_bytes_give_a_result_or_a_clear_error(save):
    draw = random.Random(0)
    outcomes = set()
    for _ in range(400):
        data = bytearray(spell(draw, make_table(draw, 12), range(12)))
        for _ in range(draw.randint(1, 6)):
            place = draw.randrange(len(data) + 1)
            junk = bytes(draw.choices(b'\0\n\r",;()\t-.e19\xff\x81', k=draw.randint(0, 3)))
            data[place : place + draw.choice([0, 1, 5, 500])] = junk
        try:
            study(save(bytes(data)), action=["action"], lag=draw.randrange(2))
            outcomes.add("result")
        except NpcsmithError as error:
            assert "log.csv" in str(error)
            outcomes.add("error")
    assert outcomes == {"result", "error"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["", "é", "a;ß\r\n1;ñ", "€,½\n", "1,2\n" * 900 + "Zoë"])
def test_short_texts_decode(encoding, text):
    assert decode(text.encode(encoding), "file") == text


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["España", "ação", "à", "çà", "saltó", "größe", "90°"]),
        ("cp1251", ["атака", "лук", "бежать"]),
        ("cp932", ["攻撃する", "ジャンプ", "逃げる"]),
        ("gb18030", ["攻击", "逃跑", "巡逻"]),
    ],
)
def test_a_code_page_is_told_from_a_word_among_many_numbers(save, encoding, words):
    for word in words:
        text = "hp,action\n" + "1.5,wait\n" * 30_000 + f"2,{word}\n"
        log = read_log(save(text.encode(encoding)))
        assert log.column("action").labels == ("wait", word)
        assert "--encoding" in log.warnings[0]


@pytest.mark.filterwarnings("ignore")
def test_a_named_encoding_stays_with_the_brain_and_spares_unicode(save):
    text = "hp,action\n" + "".join(f"{n % 9},{['łuk', 'stój'][n % 9 > 4]}\n" for n in range(90))
    old, new = save(text.encode("cp1250"), "old.csv"), save(text)
    npcsmith.save(npcsmith.learn(old, "action", encoding="cp1250"), old.parent / "b.toml")
    brain = npcsmith.load(old.parent / "b.toml")
    assert sorted(brain.decisions["action"]) == ["stój", "łuk"]
    assert npcsmith.check(brain, [old, new]).accuracy == 1
    with pytest.raises(NpcsmithError, match=r"old\.csv: this is not text in utf-8"):
        study(old, action=["action"], encoding="utf-8")
    with pytest.raises(OptionError, match="`klingon` is no encoding"):
        study(new, action=["action"], encoding="klingon")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "cp932"])
def test_a_file_cut_inside_a_character_loses_only_its_last_row(save, encoding):
    log = read_log(save(("hp,action\n" + "5,逃げる\n" * 4 + "6,攻撃").encode(encoding)[:-1]))
    assert (len(log), log.column("action").labels) == (4, ("逃げる",))
    assert "line 6: skipped" in log.warnings[-1]
