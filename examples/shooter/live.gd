extends Node
## npcsmith edit pilot.toml --run "godot --path ." --fast-run "godot --headless --script linked.gd"

var brain := preload("res://pilot.gd").new()
var held := 0  # for how many more steps the person has the controls

@onready var game: Node2D = get_parent()


func _ready() -> void:
	game.game_over.connect(_on_game_over)
	brain.next_game()


func _physics_process(_delta: float) -> void:
	var controls: Dictionary = brain.decide(game.state())
	held = 30 if Input.is_anything_pressed() else held - 1
	if held > 0:
		controls = game.controls()
		brain.correct(controls)
	game.step(controls)


func _on_game_over(results: Dictionary) -> void:
	brain.end_game(results)
	brain.next_game()
	brain.reset()
