"""Seeded automata, logs of walks through them, and a small hand-written table."""

import warnings

import npcsmith
from npcsmith.brain.file import parse_brain
from support.samples import write_log

GUARD = """\
format = 1
name = "guard"

[inputs]
sees = { values = ["nobody", "friend", "foe"] }  # from the vision cone
alarm = { type = "bool" }
hp = { min = 0, max = 100, missing = 50 }

[bands]
hp = ["hurt", 30, "fit"]

[table.action]
actions = ["patrol", "chase", "flee"]
start = "patrol"
fallback = "(stay)"
rows = [  # agreed with level design
  # Never remove: the tutorial needs it.
  {when={hp="hurt"},next='flee',  pinned=true},  # cowardly
  { state = "patrol", when = { sees = "foe" }, next = "chase" },  # too eager?
  # Losing sight.
  { state = "chase", when = { sees = "nobody", alarm = false }, next = "patrol" },
  { state = "flee", next = "patrol" }
]
"""


def guard(old="", new=""):
    assert old in GUARD
    return parse_brain(GUARD.replace(old, new))


def random_machine(random, states, symbols):
    """Every state can be reached from every other, since the first symbol goes round them all."""
    machine = {}
    for state in range(states):
        for symbol in range(symbols):
            target = random.randrange(states) if symbol else (state + 1) % states
            machine[f"s{state}", f"in{symbol}"] = f"s{target}"
    return machine


def walks(machine, random, episodes, steps, wrong=0.0, start="s0"):
    """Log rows. A wrong step is really taken."""
    states, symbols = (sorted({key[at] for key in machine}) for at in (0, 1))
    rows = []
    for episode in range(episodes):
        state = start
        for _ in range(steps):
            symbol = random.choice(symbols)
            state = machine[state, symbol]
            if random.random() < wrong:
                state = random.choice([other for other in states if other != state])
            rows.append({"episode": episode, "input": symbol, "state": state})
    return rows


def learned(folder, rows, action="state", **options):
    episode = "episode" if "episode" in rows[0] else None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        log = write_log(folder / "taught.csv", rows)
        return npcsmith.learn(log, action, model="dn", episode=episode, **options)


def answer(brain, state, **senses):
    """The next action from this state, found by walking the rows as a designer would."""
    ((name, table),) = brain.tables.items()
    now = {name: state, **senses}
    for row in table.rows:
        if all(now[column] == value for column, value in row.when.items()):
            return row.next
    return state if table.stays else table.fallback


def wrong_transitions(brain, machine):
    return [key for key, to in machine.items() if answer(brain, key[0], input=key[1]) != to]
