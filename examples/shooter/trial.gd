extends SceneTree
## Plays seeded games without a window, as fast as it can, and prints their mean results:
##
##     godot --headless --script trial.gd -- PLAYER GAMES [FIRST_SEED]
##
## PLAYER is an exported brain, such as pilot.gd, or `person` for the simulated person.
## `record` is that person too, and writes their first five minutes to logs/.

const Arena := preload("res://arena.gd")
const Person := preload("res://person.gd")
const RECORDED_ROWS := 18000


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var who := arguments[0]
	var games := int(arguments[1])
	var first := int(arguments[2]) if arguments.size() > 2 else 0
	var brain: Object = load(who).new() if who.ends_with(".gd") else null
	var recorder: Object = load("res://recorder.gd").new("res://logs") if who == "record" else null
	var rows := 0
	var means := {"won": 0.0, "kills": 0.0, "score": 0.0}
	for game_seed in range(first, first + games):
		var arena := Arena.new(game_seed)
		var player: Object = brain if brain else Person.new(game_seed)
		while not arena.is_over():
			var state := arena.state()
			var controls: Dictionary = player.decide(state)
			rows += 1
			if recorder and rows <= RECORDED_ROWS:
				recorder.observe(state)
				recorder.act(
					controls.move_x, controls.move_y, controls.aim, controls.fire, controls.dash
				)
			arena.step(controls)
		for key: String in means:
			means[key] += float(arena.results()[key]) / games
		if brain:
			brain.reset()
		if recorder:
			recorder.new_episode()
	print(JSON.stringify(means))
	quit()
