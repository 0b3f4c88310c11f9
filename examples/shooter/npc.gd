extends Node

var brain := preload("res://pilot.gd").new()

@onready var game := get_parent()


func _ready() -> void:
	game.game_over.connect(func(_results): brain.reset())


func _physics_process(_delta: float) -> void:
	game.step(brain.decide(game.state()))
