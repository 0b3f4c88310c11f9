"""JSON, ARFF, workbooks and columns split by spaces read back what was written, within limits."""

import bz2
import io
import json
import pickle
import random
import zipfile

import numpy as np
import openpyxl
import pytest

from npcsmith.errors import NpcsmithError
from npcsmith.logs import limits
from npcsmith.logs.formats import records
from support.reading import read_log
from support.saving import assert_survives_damage, cells

WORDS = ["idle", "move left", "é, ü", 'say "hi"', "it's", "50% ?", "{x}", "体力", "a\\b"]


def make_rows(draw, count):
    return [
        {
            "hp": draw.randint(2, 400),
            "range m": draw.choice([None, round(draw.uniform(-9, 9), 3), 1e-7]) if n else 0.5,
            "seen": draw.random() < 0.5,
            "stance": draw.choice(WORDS),
            "action": draw.choice(["1", "2", "10"]),
        }
        for n in range(count)
    ]


def as_json_lines(draw, rows):
    end = draw.choice(["\n", "\r\n", "\n\n", ",\n"])
    kept = ({k: v for k, v in draw.sample([*r.items()], len(r)) if v is not None} for r in rows)
    text = end.join(json.dumps(row, ensure_ascii=draw.random() < 0.5) for row in kept)
    return (draw.choice(["", "Engine v4.2, simulated\n\n"]) + text).encode()


def as_json(draw, rows):
    whole = draw.choice([rows, {"version": 2, "players": [{"n": 1}], "frames": rows, "end": [1]}])
    text = json.dumps(whole, indent=draw.choice([None, 1]))
    return text.encode(draw.choice(["utf-8", "utf-8-sig", "utf-16"]))


def as_arff(draw, rows):
    def cell(value):
        if not isinstance(value, str) or value.isalnum():
            return "?" if value is None else str(value)
        quote = draw.choice("'\"")
        return quote + value.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote

    lines = ["% simulated", "@RELATION play", ""]
    lines += [f"{draw.choice(['@attribute', '@ATTRIBUTE'])} {cell(n)} string" for n in rows[0]]
    lines += ["@data", *(draw.choice([",", ", "]).join(map(cell, r.values())) for r in rows)]
    lines.insert(draw.randrange(len(lines)), "% a comment, with 'quotes")
    return draw.choice(["\n", "\r\n"]).join([*lines, ""]).encode()


def as_spaces(draw, rows):
    def cell(value):
        text = "nan" if value is None else str(value)
        return '"' + text.replace('"', '""') + '"' if " " in text else text

    width, end = draw.choice([0, 0, 12]), draw.choice(["\n", " \n", "\r\n"])
    lines = [rows[0], *(row.values() for row in rows)]
    text = "".join(" ".join(cell(x).rjust(width) for x in line) + end for line in lines)
    return (draw.choice(["", "Guard, Tuesday\n"]) + text).encode()


def as_workbook(draw, rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet() if draw.random() < 0.3 else book.active
    if sheet is not book.active:
        book.active["A1"] = "Notes"
    margin = [None] * draw.randrange(2)
    for row in [*draw.choice([[], [["Run 3"], []]]), rows[0], *(row.values() for row in rows)]:
        sheet.append([*margin, *row])
    book.save(data)
    return data.getvalue()


FORMATS = [as_json_lines, as_json, as_arff, as_spaces, as_workbook]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("write", FORMATS)
def test_every_format_reads_back_the_same_values(save, write, seed):
    draw = random.Random(seed)
    rows = make_rows(draw, 2000 if seed == 0 else draw.choice([3, 12, 40]))
    log = read_log(save(write(draw, rows), "log"), as_text=["action"])
    assert set(log.columns) == set(rows[0])
    for name in rows[0]:
        assert cells(log, name) == [row[name] for row in rows]


@pytest.mark.parametrize("write", FORMATS)
def test_mangled_bytes_give_a_result_or_a_clear_error(save, write):
    draw = random.Random(1)
    assert_survives_damage(draw, save, [write(draw, make_rows(draw, 12)) for _ in range(5)], 120)


def test_nested_records_become_columns_named_by_their_paths(save):
    first = {"me": {"hp": 5, "at": [1, 2.5]}, "foe": None, "keys": ["up", "a"], "rays": [*"23456"]}
    second = {"me": {"hp": 6, "at": [3, 4]}, "foe": {"hp": 7}, "keys": [], "pets": [{"hp": 8}]}
    log = read_log(save(json.dumps([first, second])))
    assert {name: cells(log, name) for name in log.columns} == {
        "me.hp": [5, 6],
        "me.at_x": [1, 3],
        "me.at_y": [2.5, 4],
        "keys.a": [1, 0],
        "keys.up": [1, 0],
        **{f"rays.{n}": [n + 2, None] for n in range(5)},
        "foe.hp": [None, 7],
        "pets.0.hp": [None, 8],
    }
    assert not log.warnings


def test_a_key_may_hold_a_value_in_one_record_and_an_object_in_another(save):
    log = read_log(save('{"foe": 3, "a": 2}\n{"foe": {"hp": 7}, "a": 2}\n'))
    assert (cells(log, "foe"), cells(log, "foe.hp")) == ([3, None], [None, 7])


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("lost", [6, 14])
def test_json_that_a_crash_cut_off_keeps_its_whole_records(save, indent, lost):
    rows = [{"hp": n, "action": "wait"} for n in range(2, 9)]
    log = read_log(save(json.dumps(rows, indent=indent)[:-lost]))
    assert cells(log, "hp") == list(range(2, 8))
    assert "skipped this record" in log.warnings[0]


def test_errors_name_the_line_in_every_format(save):
    rows = [{"hp": "low" if n == 30 else n + 2, "action": "a"} for n in range(40)]
    for data, line in [
        ("\n".join(map(json.dumps, rows)), 31),
        (json.dumps(rows, indent=1), 122),
        ("@relation r\n@attribute hp real\n@data\n" + "\n".join(str(r["hp"]) for r in rows), 34),
        ("hp action\n" + "".join(f"{row['hp']} a\n" for row in rows), 32),
        (as_workbook(random.Random(0), rows), "3[24]"),
    ]:
        with pytest.raises(NpcsmithError, match=f"line {line}: `hp` holds numbers"):
            read_log(save(data))


def changed_workbook(change):
    old, data = zipfile.ZipFile(io.BytesIO(as_workbook(random.Random(0), [{"a": 2}]))), io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            with new.open(name, "w") as part:
                part.writelines(change(old.read(name)) if "sheet1" in name else [old.read(name)])
    return data.getvalue()


def before_the_end(rows):
    return changed_workbook(lambda xml: [xml.replace(b"</sheetData>", rows + b"</sheetData>")])


def with_cell(row, column):
    return before_the_end(f'<row r="{row}"><c r="{column}{row}"><v>1</v></c></row>'.encode())


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: '{"a":' * 21 + "1" + "}" * 21, "line 1.*nested more than 20 deep"),
        (lambda: '{"a": 1}\n{"a":' + "[" * 10**6, "line 2.*nested more than 20 deep"),
        (lambda: json.dumps({"a": list(range(9000))}), "limit is 2,000"),
        (lambda: "".join(f'{{"k{n}": 1}}\n' for n in range(9000)), "line 2001.*limit is 2,000"),
        (lambda: '{"a": 1}\n{"a": ,}\n{"a": 2}\n', "line 2: this is not valid JSON"),
        (lambda: '{"a": 1}\n{"a": 2,}\n', "line 2: .*a comma after the last item"),
        (lambda: '{"frames": [{"a": 1}, {"a', "character 24 .the file is cut off"),
        (lambda: "[[1, 2], [3, 4]]", "this JSON is no record"),
        (lambda: '{"a.b": 1, "a": {"b": 2}}', "two keys make the column `a.b`"),
        (lambda: json.dumps({"." * 10**5: 1}), "a key is longer than the limit"),
        (lambda: "[]", "empty"),
        (lambda: "@relation r\n@attribute a real\n1\n", "no @data line"),
        (lambda: "@relation r\n@attribute a real\n@data\n{0 1}\n", "line 4: this is sparse ARFF"),
        (lambda: changed_workbook(lambda xml: [b" " * 10**6] * 201), "more than 200 MB"),
        (lambda: before_the_end(b"<row></row>" * 2**20 + b"<"), "more than 1,048,576 rows"),
        (lambda: before_the_end(b"<row>" + b"<c/>" * 2_600_000), "row is longer than the limit"),
        (lambda: json.dumps({"a": "x" * 10**7}), "line 1: a row is longer than the limit"),
        (lambda: "a b\n" + "1 " * 5_000_001, "row is longer than the limit"),
        (lambda: with_cell(10**9, "A"), "more than 1,048,576 rows"),
        (lambda: with_cell(9, "XFD"), "line 9.*limit is 2,000"),
        (lambda: with_cell(10**6, "ZZ"), "too many cells"),
        (lambda: changed_workbook(lambda xml: [xml[:-40]]), "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1", r"\.xls"),
        (lambda: b"PAR1\x15\x04", "Parquet"),
        (lambda: b"SQLite format 3\0", "SQLite"),
        (lambda: pickle.dumps([1]), "pickle"),
        (lambda: bz2.compress(b"a,b"), "bzip2"),
        (lambda: '<?xml version="1.0"?>\n<log/>', "XML"),
        (lambda: "<log>\n  <row hp='1'/>\n</log>", "XML"),
        (lambda: "- hp: 5\n  action: flee\n", "YAML"),
    ],
)
def test_refusals_name_the_format_or_the_limit(save, make, message):
    with pytest.raises(NpcsmithError, match=rf"log\.csv.*{message}"):
        read_log(save(make()))


def test_sparse_records_may_not_swell_past_the_limit(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    wide = json.dumps({f"k{n}": 2 for n in range(100)})
    with pytest.raises(NpcsmithError, match=r"line 1\d: .*cells; the limit is 1,000"):
        read_log(save(wide + '\n{"k1": 3}' * 500))


def test_too_many_keys_are_refused_before_they_are_parsed(save, monkeypatch):
    for module in limits, records:
        monkeypatch.setattr(module, "MAX_CELLS", 1000)
    record = '{"me": {"hp": 5, "mana": 2}}\n'
    assert len(read_log(save(record * 500))) == 500
    with pytest.raises(NpcsmithError, match="cells; the limit is 1,000"):
        read_log(save('{"a": ,}\n' + record * 1001))


def test_a_folder_of_json_lines(save):
    save("about these runs", "runs/notes.txt")
    save('{"hp": 4}\n', "runs/b.jsonl")
    assert cells(read_log(save('{"hp": 3}\n', "runs/a.jsonl").parent), "hp") == [3, 4]


def test_spaces_with_decimal_commas_and_vectors(save):
    log = read_log(save("x p action\n1,5 (1,0, 2,5) go\n2,25 (3,0, 4,0) go\n"))
    assert (cells(log, "x"), cells(log, "p_y")) == ([1.5, 2.25], [2.5, 4])


def test_a_table_that_numpy_saved(save):
    data = io.BytesIO()
    np.savetxt(data, [[2.5, 3], [4, 5], [6, 7]], header="hp action")
    assert cells(read_log(save(data.getvalue())), "hp") == [2.5, 4, 6]
