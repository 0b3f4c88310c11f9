extends "res://npc.gd"


func _ready() -> void:
	super()
	game.round_over.connect(_on_round_over)
	game.start(brain.next_game())


func _on_round_over() -> void:
	brain.end_game(game.results())
	game.start(brain.next_game())
