extends Node

var recorder := preload("res://recorder.gd").new("res://logs")

@onready var game: Node2D = get_parent()


func _ready() -> void:
	game.game_over.connect(func(_results): recorder.new_episode())


func _physics_process(_delta: float) -> void:
	recorder.observe(game.state())  # before the input moves anything
	var controls: Dictionary = game.controls()
	recorder.act(controls.move_x, controls.move_y, controls.aim, controls.fire, controls.dash)
	game.step(controls)


func _exit_tree() -> void:
	recorder.close()
