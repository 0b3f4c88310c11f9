"""Time and memory to read a large simulated log, beside pandas.

    python benchmarks/reading.py [--rows 1000000]

Each figure is the median of three fresh processes, and includes Python's start and the imports.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from measuring import print_table, python

HEADER = "frame,hp,opp_hp,x,y,speed,angle,distance,ammo,visible,stance,action"
# The separator, the decimal mark, and the share of empty `distance` cells.
FORMS = {"plain": (",", ".", 0.0), "semicolons, decimal commas, gaps": (";", ",", 0.02)}
READERS = {
    "npcsmith, read": "from npcsmith.logs.reading import build_log\n"
    "from npcsmith.logs.raw_log import read_files\n"
    "rows = len(build_log(read_files(path, as_text=['action']), ['action'], None, None))",
    "npcsmith, read and audit": "from npcsmith.logs.study import study\n"
    "rows = len(study(path, action=['action']).log)",
    "pandas, told the dialect": "import pandas\n"
    "rows = len(pandas.read_csv(path, sep=separator, decimal=mark))",
}
SCRIPT = "import sys\npath, separator, mark = sys.argv[1:]\n{}\nprint(rows)"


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    large = parser.parse_args().rows
    results = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log.csv"
        for rows, form in [(10_000, "plain"), *((large, form) for form in FORMS)]:
            separator, mark, gaps = FORMS[form]
            write_log(path, rows, separator, mark, gaps)
            for name, reader in READERS.items():
                cost = python("-c", SCRIPT.format(reader), path, separator, mark, repeats=3)
                if int(cost.printed) != rows:
                    sys.exit(f"{name} read {cost.printed.strip()} of {rows} rows.")
                results.append(
                    [f"{rows:,}", form, name, f"{cost.seconds:.2f}", round(cost.megabytes)]
                )
    print_table(["Rows of 12 columns", "File", "Reader", "Seconds", "Peak MB"], results)


if __name__ == "__main__":
    main()
