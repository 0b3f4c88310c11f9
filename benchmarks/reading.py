"""Time and memory to read a large simulated log, beside pandas.

    python benchmarks/reading.py [--rows 1000000]

Each figure is the median of seven fresh processes. "CPU seconds" includes Python's start.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import pandas
from measuring import print_table, python

HEADER = "frame,hp,opp_hp,x,y,speed,angle,distance,ammo,visible,stance,action"
# The separator, the decimal mark, and the share of empty `distance` cells.
FORMS = {"plain": (",", ".", 0.0), "semicolons, decimal commas, gaps": (";", ",", 0.02)}
# What each reader imports, and how it reads.
READERS = {
    "pandas, told the dialect": ("import pandas", "pandas.read_csv(path, sep=sep, decimal=mark)"),
    "npcsmith, read": (
        "from npcsmith.logs.raw_log import read_files; from npcsmith.logs.reading import build_log"
        "; from npcsmith.logs.request import Request",
        "build_log(read_files(path, Request(as_text=['action'])), ['action'], None, None)",
    ),
    "npcsmith, read and audit": (
        "from npcsmith.logs.study import study",
        "study(path, action=['action']).log",
    ),
}
SCRIPT = """import sys, time
path, sep, mark = sys.argv[1:]
{}
start = time.process_time()
print(len({}), time.process_time() - start)"""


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


def measure(
    readers: Sequence[str], path: Path, rows: int, separator: str = ",", mark: str = "."
) -> Iterator[list[str]]:
    """The readers take turns, so that a drift in the machine's speed falls on all alike."""
    runs: dict[str, list[tuple[float, float, float]]] = {reader: [] for reader in readers}
    for reader in [*readers] * 7:
        cost = python("-c", SCRIPT.format(*READERS[reader]), path, separator, mark)
        found, seconds = cost.printed.split()
        if int(found) != rows:
            sys.exit(f"{reader} read {found} of {rows} rows.")
        runs[reader].append((cost.cpu_seconds, float(seconds), cost.megabytes))
    for reader, figures in runs.items():
        whole, reading, megabytes = map(median, zip(*figures, strict=True))
        yield [reader, f"{whole:.2f}", f"{reading:.2f}", f"{megabytes:.0f}"]


def results(path: Path, large: int) -> Iterator[list[str]]:
    for form, (separator, mark, gaps) in FORMS.items():
        write_log(path, large, separator, mark, gaps)
        for figures in measure([*READERS], path, large, separator, mark):
            yield [f"{large:,}", form, *figures]
    write_log(path, rows := large // 10, *FORMS["plain"])
    table = pandas.read_csv(path)
    table.to_json(lines := path.with_suffix(".jsonl"), orient="records", lines=True)
    table[: rows // 10].to_excel(book := path.with_suffix(".xlsx"), index=False)
    for form, file, count in ("JSON Lines", lines, rows), ("workbook", book, rows // 10):
        yield [f"{count:,}", form, *next(measure(["npcsmith, read"], file, count))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    header = ["Rows of 12 columns", "File", "Reader", "CPU seconds", "After imports", "Peak MB"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, results(Path(folder) / "log.csv", parser.parse_args().rows))


if __name__ == "__main__":
    main()
