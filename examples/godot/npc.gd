extends Node

var brain := preload("res://picker.gd").new()

@onready var game := get_parent()


func _ready() -> void:
	game.round_over.connect(brain.reset)


func _physics_process(_delta: float) -> void:
	game.step(brain.decide(game.state()))
