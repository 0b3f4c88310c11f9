extends SceneTree
# Plays the sample through real key events. Prints each step's meant and taken action.

var game: Node = load("res://orchard.tscn").instantiate()
var meant := ""


func _initialize() -> void:
	seed(int(game.has_npc))
	root.add_child(game)


func _physics_process(_delta: float) -> bool:
	if meant:
		print(meant, " ", game.last_action)
	var gap: float = game.state().gap
	meant = "wait" if absf(gap) < 10 else "left" if gap < 0 else "right"
	if game.rotten:
		meant = "wait" if absf(gap) > 70 else "right" if gap < 0 else "left"
	for key: Key in [KEY_LEFT, KEY_RIGHT]:
		var event := InputEventKey.new()
		event.physical_keycode = key
		event.pressed = not game.has_npc and meant == OS.get_keycode_string(key).to_lower()
		Input.parse_input_event(event)
	Input.flush_buffered_events()
	return game.fallen == 90
