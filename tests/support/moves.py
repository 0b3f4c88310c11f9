"""Two brains that move, and random states for them."""

from .crowds import slot_log

RAYS = ("e", "s", "w", "n")
SHOOTER = f"""format = 1
name = "pilot"
[inputs]
x = {{ min = 0, max = 800 }}
y = {{ min = 0, max = 500 }}
hp = {{ min = 0, max = 100 }}
{"".join(f"ray_{each} = {{ min = 0, max = 200 }}{chr(10)}" for each in RAYS)}
[params]
nerve = {{ value = 250, min = 0, max = 400 }}
[lists.enemy]
x = {{ min = 0, max = 800 }}
y = {{ min = 0, max = 500 }}
[lists.pickup]
x = {{ min = 0, max = 800 }}
y = {{ min = 0, max = 500 }}
[picks.target]
from = "enemy"
score = "-hypot(enemy.x - x, enemy.y - y)"
output = false
[moves.walk]
columns = ["move_x", "move_y"]
score = '''
    1.5*away(enemy)*(enemy.distance < nerve) + 0.9*around(target)
    + 2*toward(pickup)*nearest(pickup)*(hp < 70) - 3*fall(ray, 0, 60) + 0.3*ahead'''
[scores.fire]
hold = "0.5"
shoot = "sum(enemy.x > x)*sign(hp - 50)"
[controls.walk]
margin = 0.05
"""
SIDES = ("up", "down", "left", "right")
GRID = f"""format = 1
name = "hunter"
[inputs]
col = {{ min = 0, max = 9 }}
row = {{ min = 0, max = 9 }}
{"".join(f'cell_{x} = {{ values = ["floor", "wall"] }}{chr(10)}' for x in SIDES)}
{"".join(f"bat{n}_{x} = {{ min = 0, max = 9 }}{chr(10)}" for n in "123" for x in ("col", "row"))}
{"".join(f'bat{n}_awake = {{ type = "bool" }}{chr(10)}' for n in "123")}
[moves.action]
position = ["col", "row"]
directions = {{ 0 = [0, -1], 1 = [1, 0], 2 = [0, 1], 3 = [-1, 0], wait = [0, 0] }}
score = '''
    2*toward(bat)*nearest(bat.awake) + away(bat)*(bat.distance < 4)*(not bat.awake)
    - 3*(cell == 'wall') + 0.5*still*(count(bat.awake) == 0)'''
[scores.action]
swing = "3*(abs(bat1_col - col) < 1) - 0.5"
"""


def shooter_state(rng):
    def places(most):
        count = rng.randrange(most)
        return [{"x": rng.uniform(0, 800), "y": rng.uniform(0, 500)} for _ in range(count)]

    state = {"x": rng.uniform(0, 800), "y": rng.uniform(0, 500), "hp": rng.uniform(0, 100)}
    rays = {f"ray_{each}": rng.uniform(0, 200) for each in RAYS}
    return state | rays | {"enemy": places(5), "pickup": places(3)}


def grid_state(rng):
    names = (f"{who}{x}" for who in ("", "bat1_", "bat2_", "bat3_") for x in ("col", "row"))
    state = {name: float(rng.randrange(10)) for name in names}
    state |= {f"cell_{each}": rng.choice(["floor", "floor", "wall"]) for each in SIDES}
    return state | {f"bat{n}_awake": rng.random() < 0.6 for n in "123"}


def logged_play(path, brain, states):
    npc, rows = brain.npc(), []
    for state in states:
        given = npc.decide(state)
        rows.append(state | (given if isinstance(given, dict) else {"action": given}))
    return slot_log(path, rows, first=0)
