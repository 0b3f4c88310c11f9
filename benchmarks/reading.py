"""Time and memory to read a large simulated log, beside pandas.

    python benchmarks/reading.py [--rows 1000000]

Each reader runs in a fresh process, and its time includes its imports.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

HEADER = "frame,hp,opp_hp,x,y,speed,angle,distance,ammo,visible,stance,action"
# The separator, the decimal mark, and the share of empty `distance` cells.
FORMS = {"plain": (",", ".", 0.0), "semicolons, decimal commas, gaps": (";", ",", 0.02)}
READERS = {
    "npcsmith, read": "from npcsmith.logs.reading import read_log\n"
    "rows = len(read_log(path, as_text=['action']))",
    "npcsmith, read and audit": "from npcsmith.logs.study import study\n"
    "rows = len(study(path, action=['action']).log)",
    "pandas, told the dialect": "import pandas\n"
    "rows = len(pandas.read_csv(path, sep=separator, decimal=mark))",
}
MEASURE = """
import json, sys, time
path, separator, mark = sys.argv[1:]
started, cpu = time.perf_counter(), time.process_time()
{reader}
seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
try:
    from resource import RUSAGE_SELF, getrusage
    unit = 1 if sys.platform == "darwin" else 1024
    peak = f"{{getrusage(RUSAGE_SELF).ru_maxrss * unit / 1e6:.0f}}"
except ImportError:
    peak = "unknown"
print(json.dumps([rows, seconds, cpu, peak]))
"""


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
    print("| Rows of 12 columns | File | Reader | Seconds | CPU seconds | Peak MB |")
    print("| ---: | --- | --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log.csv"
        for rows, form in [(10_000, "plain"), *((large, form) for form in FORMS)]:
            separator, mark, gaps = FORMS[form]
            write_log(path, rows, separator, mark, gaps)
            for name, reader in READERS.items():
                script = MEASURE.format(reader=reader)
                command = [sys.executable, "-c", script, str(path), separator, mark]
                read, seconds, cpu, peak = json.loads(subprocess.check_output(command))
                if read != rows:
                    sys.exit(f"{name} read {read} of {rows} rows.")
                print(f"| {rows:,} | {form} | {name} | {seconds:.2f} | {cpu:.2f} | {peak} |")


if __name__ == "__main__":
    main()
