"""What memory costs the designer's loop: whole-command times on 100,000 rows.

    python benchmarks/remembering.py

The log is the bundled simulated veteran fighter, repeated. Each brain is the plain one with one
addition. Each time is the median of three fresh processes.
"""

import tempfile
from pathlib import Path

from measuring import DATASETS, npcsmith, print_table, write_repeated

ROWS = 100_000
PLAIN = """format = 1
[log]
episode = "episode"
[inputs]
my_x = { min = 0, max = 960 }
opp_x = { min = 0, max = 960 }
my_hp = { min = 0, max = 400 }
opp_attacking = { type = "bool" }
opp_stance = { values = ["air", "crouch", "stand"] }
[features]
distance = "abs(my_x - opp_x)"
[scores.action]
move_forward = "0"
punch = "3.5*(distance < 140) - 2.2"
move_backward = "4.3*(opp_stance == 'air') - 2.2"
block = "opp_attacking*(5.3*(my_hp < 280) + 0.7) - 2.5 + 0.2*(EXTRA)"
"""
MEMORY = "[memory]\npunches = \"(action == 'punch')*(punches + 1)\"\n"
MODES = """[modes.fight]
go = [{ to = "cover", when = "opp_attacking and my_hp < 100" }]
[modes.cover]
action = "block"
go = [{ to = "fight", after = 5 }]
"""
BRAINS = {
    "no memory": ("distance < 90", ""),
    "a timer": ("since(opp_attacking) < 4", ""),
    "a [memory] line": ("punches > 3", MEMORY),
    "that, and a hold": ("punches > 3", MEMORY + "[controls.action]\nhold = 3\n"),
    "its last action": ("lasted(action) > 3", ""),
    "two modes": ("distance < 90", MODES),
}


def main():
    with tempfile.TemporaryDirectory() as folder:
        log, brain, tuned, page = (Path(folder, n) for n in ("a.csv", "a.toml", "b.toml", "a.html"))
        write_repeated(DATASETS / "arena_veteran.csv", ROWS, log)
        commands = [("check",), ("report", "-o", page), ("refit", "-o", tuned)]
        table, plain = [], None
        for title, (term, more) in BRAINS.items():
            brain.write_text(PLAIN.replace("EXTRA", term) + more, "utf-8")
            times = [npcsmith(c, brain, log, *rest, repeats=3).seconds for c, *rest in commands]
            plain = plain or times
            table.append(
                [title, *(f"{t:.1f} s ({t / p:.1f}x)" for t, p in zip(times, plain, strict=True))]
            )
        print_table((f"{ROWS:,} rows", "check", "report", "refit"), table)


if __name__ == "__main__":
    main()
