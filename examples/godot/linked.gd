extends "res://npc.gd"

var held := 0  # for how many more steps the person has the controls


func _ready() -> void:
	super()
	game.round_over.connect(_on_round_over)
	game.start(brain.next_game())


func _physics_process(_delta: float) -> void:
	var action: String = brain.decide(game.state())
	held = 30 if Input.is_anything_pressed() else held - 1
	if held > 0:
		action = ["left", "wait", "right"][1 + signi(int(Input.get_axis("left", "right")))]
		brain.correct(action)
	game.step(action)


func _on_round_over() -> void:
	brain.end_game(game.results())
	game.start(brain.next_game())
