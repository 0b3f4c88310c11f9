extends SceneTree
# Holds the left key from the 10th step to the 20th.

var steps := 0


func _initialize() -> void:
	root.add_child(load(ProjectSettings.get_setting("application/run/main_scene")).instantiate())


func _physics_process(_delta: float) -> bool:
	steps += 1
	var event := InputEventKey.new()
	event.physical_keycode = KEY_LEFT
	event.pressed = steps >= 10 and steps < 20
	Input.parse_input_event(event)
	Input.flush_buffered_events()
	return steps == 70
