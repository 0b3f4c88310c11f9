extends Node

var recorder := preload("res://recorder.gd").new("res://logs")

@onready var game := get_parent()


func _ready() -> void:
	game.round_over.connect(recorder.new_episode)


func _physics_process(_delta: float) -> void:
	recorder.observe(game.state())  # before the input moves anything
	var action := "wait"
	if Input.is_action_pressed("left"):
		action = "left"
	elif Input.is_action_pressed("right"):
		action = "right"
	recorder.act(action)
	game.step(action)


func _exit_tree() -> void:
	recorder.close()
