extends SceneTree
## Plays for npcsmith, without a window. pilot.gd must be exported with --link:
##
##     npcsmith play pilot.toml --run "godot --headless --script linked.gd"

const Arena := preload("res://arena.gd")


func _initialize() -> void:
	var brain := preload("res://pilot.gd").new()
	while true:
		var arena := Arena.new(brain.next_game())
		brain.reset()
		while not arena.is_over():
			arena.step(brain.decide(arena.state()))
		brain.end_game(arena.results())
