"""Timing whole commands on bundled logs, and printing results as Markdown."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from itertools import chain, cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil

DATASETS = Path(__file__).parents[1] / "datasets"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    printed: str
    cpu_seconds: float


def python(*arguments: object, repeats: int = 1) -> Cost:
    """Run Python in a new process: the median run's wall time, and its sampled peak memory."""
    runs = sorted(_run([sys.executable, *map(str, arguments)]) for _ in range(repeats))
    return runs[len(runs) // 2]


def npcsmith(*arguments: object, repeats: int = 1) -> Cost:
    return python("-m", "npcsmith", *arguments, repeats=repeats)


def _run(command: list[str]) -> Cost:
    with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as complaints:
        start, peak, cpu = time.perf_counter(), 0, 0.0
        process = psutil.Popen(command, stdout=printed, stderr=complaints)
        while process.poll() is None:
            try:
                peak = max(peak, process.memory_info().rss)
                cpu = sum(process.cpu_times()[:2])
            except psutil.Error:
                break
            time.sleep(0.005)
        status, seconds = process.wait(), time.perf_counter() - start
        printed.seek(0)
        complaints.seek(0)
        if status:
            sys.stderr.write(complaints.read().decode())
            raise subprocess.CalledProcessError(status, command)
        return Cost(seconds, peak / 1e6, printed.read().decode(), cpu)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in chain([header, ["---"] * len(header)], rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


def write_repeated(source: Path, rows: int, path: Path) -> None:
    """A CSV log, repeated or cut to this many rows."""
    header, *lines = source.read_text(encoding="utf-8").splitlines()
    path.write_text("\n".join([header, *islice(cycle(lines), rows)]), "utf-8")
