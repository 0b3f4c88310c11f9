"""The cost of one decision of a twin-stick pilot in GDScript: python benchmarks/steering.py

The export and the same logic written by hand decide on the states of one game of the shooter.
Godot has no clock for CPU time, so every 20 states are timed ten times, and the best run counts.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

from measuring import print_table

import npcsmith

SHOOTER = Path(__file__).parents[1] / "examples" / "shooter"
RAYS = ("e", "se", "s", "sw", "w", "nw", "n", "ne")
BRAIN = f"""
format = 1
[inputs]
x = {{ min = 0, max = 800 }}
y = {{ min = 0, max = 520 }}
hp = {{ min = 0, max = 100 }}
{"".join(f"ray_{each} = {{ min = 0, max = 800 }}{chr(10)}" for each in RAYS)}
[lists.enemy]
x = {{ min = 0, max = 800 }}
y = {{ min = 0, max = 520 }}
[lists.pickup]
x = {{ min = 0, max = 800 }}
y = {{ min = 0, max = 520 }}
[picks.target]
from = "enemy"
score = "-hypot(enemy.x - x, enemy.y - y)"
output = false
[moves.walk]
columns = ["move_x", "move_y"]
score = '''
    2*away(enemy)*(enemy.distance < 150) + 0.9*around(target)
    + 1.6*toward(pickup)*(hp < 70) - 3*fall(ray, 0, 60) + 0.5*ahead'''
[amounts]
aim = "atan2(target.y - y, target.x - x)"
[scores.trigger]
hold = "0.5"
fire = "target"
"""
BY_HAND = """extends RefCounted

const KEYS: Array[Vector2] = [
	Vector2(1, 0), Vector2(1, 1), Vector2(0, 1), Vector2(-1, 1),
	Vector2(-1, 0), Vector2(-1, -1), Vector2(0, -1), Vector2(1, -1),
]
const RAYS: Array[String] = [
	"ray_e", "ray_se", "ray_s", "ray_sw", "ray_w", "ray_nw", "ray_n", "ray_ne"
]
var heading := Vector2.ZERO


func decide(state: Dictionary) -> Dictionary:
	var here := Vector2(state.x, state.y)
	var pull := 0.5 * heading
	var target := -here
	var least := INF
	for enemy: Dictionary in state.enemy:
		var gap := Vector2(enemy.x, enemy.y) - here
		var distance := gap.length()
		if distance < least:
			least = distance
			target = gap
		if distance < 150.0:
			pull -= 2.0 * gap.normalized()
	if state.hp < 70.0:
		for pickup: Dictionary in state.pickup:
			pull += 1.6 * (Vector2(pickup.x, pickup.y) - here).normalized()
	var side := 0.9 * target.normalized() if least < INF else Vector2.ZERO
	var keys := Vector2.ZERO
	var top := 0.0
	for index in 8:
		var way := KEYS[index].normalized()
		var wall := clampf(1.0 - state[RAYS[index]] / 60.0, 0.0, 1.0)
		var score := way.dot(pull) + absf(way.cross(side)) - 3.0 * wall
		if score > top:
			top = score
			keys = KEYS[index]
	heading = keys.normalized()
	var trigger := "fire" if least < INF else "hold"
	return {"move_x": keys.x, "move_y": keys.y, "trigger": trigger, "aim": target.angle()}
"""
TIMER = """extends SceneTree


func _initialize() -> void:
	var states: Array[Dictionary] = []
	var arena: Object = load("res://arena.gd").new(0)
	var person: Object = load("res://person.gd").new(0)
	while not arena.is_over():
		states.append(arena.state().duplicate(true))
		arena.step(person.decide(states[-1]))
	var npcs: Array[Object] = [load("res://npc.gd").new(), load("res://by_hand.gd").new()]
	var alike := 0.0
	for state in states:
		var both := npcs.map(func(npc): return npc.decide(state))
		alike += float(both[0].move_x == both[1].move_x and both[0].move_y == both[1].move_y)
	var spent := [0.0, 0.0]
	for first in range(0, states.size(), 20):
		var some := states.slice(first, first + 20)
		var best := [INF, INF]
		for run in 20:
			var npc := npcs[run % 2]
			var start := Time.get_ticks_usec()
			for state in some:
				npc.decide(state)
			best[run % 2] = minf(best[run % 2], Time.get_ticks_usec() - start)
		spent = [spent[0] + best[0], spent[1] + best[1]]
	print(spent[0] / states.size(), " ", spent[1] / states.size(), " ", alike / states.size())
	quit()
"""


def main(folder: Path) -> None:
    for name in ("arena.gd", "person.gd"):
        shutil.copy(SHOOTER / name, folder)
    for name, text in {"npc.toml": BRAIN, "by_hand.gd": BY_HAND, "timer.gd": TIMER}.items():
        (folder / name).write_text(text, "utf-8")
    npcsmith.export(npcsmith.load(folder / "npc.toml"), "gdscript", folder / "npc.gd")
    command = "godot", "--headless", "--no-header", "--script", "timer.gd"
    printed = subprocess.check_output(command, cwd=folder, text=True, timeout=120)
    exported, by_hand, alike = map(float, printed.split())
    line = f"{exported:.1f} µs", f"{by_hand:.1f} µs", f"{exported / by_hand:.2f}", f"{alike:.1%}"
    print_table(["Export", "By hand", "Ratio", "Rows with the same keys"], [line])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
