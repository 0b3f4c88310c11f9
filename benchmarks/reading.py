"""Time and memory to read a large simulated log, beside pandas.

    python benchmarks/reading.py [--rows 1000000]

Each figure is the median of five fresh processes. "Seconds" includes Python's start.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

import pandas
from measuring import print_table, python

HEADER = "frame,hp,opp_hp,x,y,speed,angle,distance,ammo,visible,stance,action"
# The separator, the decimal mark, and the share of empty `distance` cells.
FORMS = {"plain": (",", ".", 0.0), "semicolons, decimal commas, gaps": (";", ",", 0.02)}
# What each reader imports, and how it reads.
READERS = {
    "pandas, told the dialect": ("import pandas", "pandas.read_csv(path, sep=sep, decimal=mark)"),
    "npcsmith, read": (
        "from npcsmith.logs.raw_log import read_files; from npcsmith.logs.reading import build_log",
        "build_log(read_files(path, as_text=['action']), ['action'], None, None)",
    ),
    "npcsmith, read and audit": (
        "from npcsmith.logs.study import study",
        "study(path, action=['action']).log",
    ),
}
SCRIPT = """import sys, time
path, sep, mark = sys.argv[1:]
{}
start = time.perf_counter()
print(len({}), time.perf_counter() - start)"""


def write_log(path: Path, rows: int, separator: str, mark: str, gaps: float) -> None:
    draw = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        print(HEADER.replace(",", separator), file=file)
        for frame in range(rows):
            floats = [f"{draw.uniform(-500, 500):.7g}".replace(".", mark) for _ in range(5)]
            if draw.random() < gaps:
                floats[-1] = ""
            cells = [frame, draw.randrange(400), draw.randrange(400), *floats, draw.randrange(30)]
            cells += [draw.random() < 0.5, draw.choice(["stand", "crouch", "air"])]
            cells.append(draw.choice(["punch", "block", "move_forward", "move_backward"]))
            file.write(separator.join(map(str, cells)) + "\n")


def measure(reader: str, path: Path, rows: int, separator: str = ",", mark: str = ".") -> list[str]:
    cost = python("-c", SCRIPT.format(*READERS[reader]), path, separator, mark, repeats=5)
    found, seconds = cost.printed.split()
    if int(found) != rows:
        sys.exit(f"{reader} read {found} of {rows} rows.")
    return [reader, f"{cost.seconds:.2f}", f"{float(seconds):.2f}", f"{cost.megabytes:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    large = parser.parse_args().rows
    results = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log.csv"
        for form, (separator, mark, gaps) in FORMS.items():
            write_log(path, large, separator, mark, gaps)
            results += [
                [f"{large:,}", form, *measure(r, path, large, separator, mark)] for r in READERS
            ]
        rows = large // 10
        write_log(path, rows, *FORMS["plain"])
        results.append([f"{rows:,}", "plain", *measure("npcsmith, read and audit", path, rows)])
        table = pandas.read_csv(path)
        table.to_json(lines := path.with_suffix(".jsonl"), orient="records", lines=True)
        table[: rows // 10].to_excel(book := path.with_suffix(".xlsx"), index=False)
        for form, file, count in ("JSON Lines", lines, rows), ("workbook", book, rows // 10):
            results.append([f"{count:,}", form, *measure("npcsmith, read", file, count)])
    header = ["Rows of 12 columns", "File", "Reader", "Seconds", "After imports", "Peak MB"]
    print_table(header, results)


if __name__ == "__main__":
    main()
