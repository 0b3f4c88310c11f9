"""Brains that pick from lists, and states and logs for them."""

from random import Random

from npcsmith.brain.file import parse_brain

from .samples import write_log

_HEAD = """
format = 1
name = "npc"
[inputs]
mana = { min = 0, max = 100 }
stance = { values = ["air", "stand"] }
[features]
worst = "min(least(ally.hp), 200)"
rich = "mana > 40"
[lists.ally]
hp = { min = 0, max = 100 }
score = { min = -9, max = 9, missing = 3 }
down = { type = "bool" }
kind = { values = ["elf", "2nd orc"] }
[lists."2nd foe"]
hp = { min = 0, max = 100 }
tag = {}
[tiers."ally.kind"]
elf = 1.5
"2nd orc" = -2
[tiers.stance]
air = 0.25
"""
_ALLY_SCORES = [
    "-ally.hp/10 + tier(ally.kind)",
    "ally.score*rich - ally.hp/50 + tier(stance)",
    "3*ally.down + (ally.hp == least(ally.hp)) + ally.score/7",
    "(ally.kind == 'elf')*mana/30 - ally.hp/greatest(ally.hp)",
]
_ALLY_TESTS = ["ally.hp < 70 and rich", "not ally.down", "since(mana > 80) > 1 or ally.score > 0"]
_READINGS = [
    "patient",
    "patient.hp/50",
    "patient.score",
    "patient.down",
    "patient.kind == 'elf'",
    "patient.kind != '2nd orc'",
    "worst/60",
    "count(ally)/2",
    "count(ally.down and ally.hp > mana)",
    "tanh(greatest(ally.score + tier(ally.kind), ally.hp > 30))",
    "tanh(least(`2nd foe.hp`)/40)",
    "held(patient.hp > 20)",
    "3*tier(stance)",
]


def crowded_brain(seed):
    """A pick alone, or beside actions and another pick. Some have margins, holds and memory."""
    rng = Random(seed)

    def some(*lines):
        return "".join(f"{line}\n" for line in lines if rng.random() < 0.5)

    def steadiness():
        return some("margin = 0.75", "hold = 3", "above = -1")

    text = _HEAD + f'[picks.patient]\nfrom = "ally"\nscore = "{rng.choice(_ALLY_SCORES)}"\n'
    text += some(f'when = "{rng.choice(_ALLY_TESTS)}"') + steadiness()
    if seed % 3:
        text += '[picks.target]\nfrom = "2nd foe"\nscore = "-abs(`2nd foe.hp` - patient.hp)/30"\n'
        text += 'id = "2nd foe.tag"\n' + steadiness() + "[scores.action]\n"
        for action in ("heal", "wait", "end"):
            terms = " + ".join(f"({each})" for each in rng.sample(_READINGS, 3))
            text += f'{action} = "{terms}{" - lasted(action)/3" * (seed % 3 == 2)}"\n'
    return parse_brain(text)


def crowded_state(rng):
    def ally():
        return {
            "hp": rng.choice([50.0, rng.uniform(0, 100)]),
            "score": rng.choice([None, *(rng.uniform(-9, 9) for _ in range(4))]),
            "down": rng.random() < 0.3,
            "kind": rng.choice(["elf", "2nd orc", "stranger"]),
        }

    return {
        "mana": rng.uniform(0, 100),
        "stance": rng.choice(["air", "stand"]),
        "ally": [ally() for _ in range(rng.randrange(5))],
        "2nd foe": [
            {"hp": rng.uniform(0, 100), "tag": float(tag)}
            for tag in rng.sample(range(4), rng.randrange(4))
        ],
    }


def slot_log(path, states, spelling="{}{}_{}", first=1):
    """Lists become groups of columns, which are empty past the end of a list."""
    lists = {name for name, value in states[0].items() if isinstance(value, list)}
    rows = [{name: x for name, x in state.items() if name not in lists} for state in states]
    for name in sorted(lists):
        fields = next(each for state in states for each in state[name])
        for at in range(max(len(state[name]) for state in states)):
            for state, row in zip(states, rows, strict=True):
                one = state[name][at] if at < len(state[name]) else {}
                row |= {spelling.format(name, at + first, f): one.get(f) for f in fields}
    return write_log(path, rows)
