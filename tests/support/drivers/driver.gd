extends SceneTree
# Makes the calls in calls.json on two NPCs from npc.gd, and writes results.json.

var refusals := Refusals.new()


func _init() -> void:
	OS.add_logger(refusals)
	quit()
	var brain: GDScript = load("res://npc.gd")
	var npcs := [brain.new(), brain.new()]
	var results := []
	for step: Array in revived(JSON.parse_string(FileAccess.get_file_as_string("calls.json"))):
		var who := int(step[0])
		if step[1] == "turn":
			npcs[who].params.set(step[2], step[3])
			continue
		if step[1] == "take_over":
			step = [who, "resume", npcs[1 - who].snapshot()]
		var given: Array = [npcs[1 - who]] if step[1] == "learn_from" else []
		var result: Variant = npcs[who].callv(step[1], given + step.slice(2))
		if step[1] == "snapshot":
			result = " ".join(result.map(func(x): return JSON.stringify(x, "", true, true)))
		if step[1] in ["restore", "resume"]:
			result = [null, refusals.last][int(result != OK)]
		results.append(result)
	FileAccess.open("results.json", FileAccess.WRITE).store_string(JSON.stringify(results, "", true, true))


func revived(value: Variant) -> Variant:
	if value is Array:
		return value.map(revived)
	if value is Dictionary:
		if "$number" in value:
			return value["$number"].hex_decode().decode_double(0)
		if "$set" in value:
			return value["$set"]
		for key: String in value:
			value[key] = revived(value[key])
	return value


class Refusals:
	extends Logger
	var last := ""

	func _log_error(_f, _file, _line, code: String, _why, _notify, _kind, _traces) -> void:
		last = code
