extends Node

var recorder := preload("res://recorder.gd").new("res://logs")

@onready var game: Node2D = get_parent()


func _ready() -> void:
	game.game_over.connect(func(_results): recorder.new_episode())


func _physics_process(_delta: float) -> void:
	var state: Dictionary = game.state()
	recorder.observe(state)  # before the input moves anything
	var controls := {
		"move_x": Input.get_axis("left", "right"),
		"move_y": Input.get_axis("up", "down"),
		"aim": Vector2(state.x, state.y).angle_to_point(game.get_local_mouse_position()),
		"fire": Input.is_action_pressed("fire"),
		"dash": Input.is_action_pressed("dash"),
	}
	recorder.act(controls.move_x, controls.move_y, controls.aim, controls.fire, controls.dash)
	game.step(controls)


func _exit_tree() -> void:
	recorder.close()
