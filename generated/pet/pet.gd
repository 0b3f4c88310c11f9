# gdlint: disable=max-returns
extends RefCounted
## Pet: NPC logic exported by npcsmith. It needs only Godot 4.2+.
##
## One NPC. A pinned row comes first, then what it was taught, then the table.
## To change it, edit the brain file and export again.
## [codeblock]
## var npc := preload("pet.gd").new()
## var actions := npc.decide(state)
##
## The state is keyed by:
##   "command": text, such as "bed", "come", "none", "sit"
##   "touch": text, such as "none", "smack", "stroke"
##   "owner_near": a boolean
##   "food": a boolean
##   "hunger": a number, 0 to 100
## The result is keyed by:
##   "body": one of "eat", "run", "sit", "sleep", "stand"
##   "face": one of "calm", "happy", "pleading", "scared"
##   "tail": one of "still", "tucked", "wag"
## [/codeblock]

const MAX_COUNT := 999999999  # a count stops here
const SNAPSHOT_VERSION := 1.0  # of the layout that `snapshot` writes
const SNAPSHOT_ID := 2147868222.0  # a hash of the name, actions and memory
const BODY_VALUES := ["eat", "run", "sit", "sleep", "stand", "(start)"]
const FACE_VALUES := ["calm", "happy", "pleading", "scared", "(start)"]
const TAIL_VALUES := ["still", "tucked", "wag", "(start)"]
const COMMAND_VALUES := [null, "bed", "come", "none", "sit"]
const TOUCH_VALUES := [null, "none", "smack", "stroke"]
const HUNGER_BAND_VALUES := ["low", "mid", "high"]

var _body_key: Array = _filled(0, [7])
var _last: Dictionary  # the state is the action chosen last
var _lessons: Dictionary = {}
var _face_key: Array = _filled(0, [7])
var _tail_key: Array = _filled(0, [7])
var _actions: Dictionary = {}
var _situation := _Situation.new()


func _init() -> void:
	reset()


## Start a new episode. Lessons are kept.
func reset() -> void:
	_last["body"] = "sleep"
	_last["face"] = "calm"
	_last["tail"] = "wag"


## Choose what to do.
func decide(state: Dictionary) -> Dictionary:
	var s: _Situation = _read(_situation, state)
	_actions["body"] = _recall_body_action(s)
	_actions["face"] = _recall_face_action(s)
	_actions["tail"] = _recall_tail_action(s)
	_last["body"] = _actions["body"]
	_last["face"] = _actions["face"]
	_last["tail"] = _actions["tail"]
	return _actions.duplicate()


## Take this step as the player shows it, in place of a decision.
func teach(state: Dictionary, actions: Dictionary) -> void:
	var s: _Situation = _read(_situation, state)
	if actions.get("body") not in BODY_VALUES.slice(0, 5):
		push_error("`body` has no action ", actions.get("body"))
		return
	if actions.get("face") not in FACE_VALUES.slice(0, 4):
		push_error("`face` has no action ", actions.get("face"))
		return
	if actions.get("tail") not in TAIL_VALUES.slice(0, 3):
		push_error("`tail` has no action ", actions.get("tail"))
		return
	_find_body_key(s)
	_count_lesson(_lesson_in(_lessons, _body_key, 6), maxi(BODY_VALUES.find(actions["body"]), 0))
	_find_face_key(s)
	_count_lesson(_lesson_in(_lessons, _face_key, 5), maxi(FACE_VALUES.find(actions["face"]), 0))
	_find_tail_key(s)
	_count_lesson(_lesson_in(_lessons, _tail_key, 4), maxi(TAIL_VALUES.find(actions["tail"]), 0))
	_last["body"] = actions["body"]
	_last["face"] = actions["face"]
	_last["tail"] = actions["tail"]


## All that the NPC remembers, for a saved game or a rollback.
func snapshot() -> Array:
	var saved: Array = range(5)
	saved[0] = SNAPSHOT_VERSION
	saved[1] = SNAPSHOT_ID
	saved[2] = maxi(BODY_VALUES.find(_last["body"]), 0)
	saved[3] = maxi(FACE_VALUES.find(_last["face"]), 0)
	saved[4] = maxi(TAIL_VALUES.find(_last["tail"]), 0)
	return saved


## Go on from a snapshot. One that is refused changes nothing.
func resume(saved: Array) -> Error:
	if saved.size() != 5 or saved[0] != SNAPSHOT_VERSION or saved[1] != SNAPSHOT_ID:
		push_error("This snapshot is damaged, or from another brain or version.")
		return ERR_INVALID_DATA
	for i in 5:
		if not (absf(saved[i]) < 1e308):  # NaN or an infinity
			push_error("This snapshot is damaged, or from another brain or version.")
			return ERR_INVALID_DATA
	_last["body"] = BODY_VALUES[int(_within(saved[2], 0.0, 5.0))]
	_last["face"] = FACE_VALUES[int(_within(saved[3], 0.0, 4.0))]
	_last["tail"] = TAIL_VALUES[int(_within(saved[4], 0.0, 3.0))]
	return OK


## What was taught, as text that every export of this brain can restore.
func save() -> String:
	var lines := PackedStringArray(["npcsmith-lessons 1 57912af623ee"])
	for key: Array in _lessons:
		lines.append(" ".join(PackedStringArray(key + _lessons[key])))
	return "\n".join(lines) + "\nend\n"


## Replaces what was taught by a save, or reports an error and changes nothing.
func restore(saved: String) -> Error:
	var words := _split(saved)
	var is_ours := words.size() >= 3 and words[0] == "npcsmith-lessons" and _whole(words[1]) >= 0
	if is_ours and _whole(words[1]) > 1:
		return _refuse("These lessons were saved by a newer version.")
	if is_ours and words[2] != "57912af623ee":
		return _refuse("These lessons were saved by another brain.")
	var taught: Variant = _parsed(words) if is_ours and words[-1] == "end" else null
	if taught == null:
		return _refuse("These saved lessons are damaged.")
	_lessons = taught
	return OK


# The lessons in a save, or null. The closing "end" is no number, so a short line stops there.
static func _parsed(words: PackedStringArray) -> Variant:
	# For each table, how many values each of its columns has, and then its actions.
	var shapes := [
		[6, 5, 4, 2, 2, 3, 5],
		[5, 5, 4, 2, 2, 3, 4],
		[4, 5, 4, 2, 2, 3, 3],
	]
	var taught := {}
	var at := 3
	while at < words.size() - 1:
		var shape: Array = shapes[clampi(_whole(words[at]), 0, shapes.size() - 1)]
		var line := []
		for highest: int in [shapes.size()] + shape + _filled(MAX_COUNT + 1, [shape[-1]]):
			line.append(_whole(words[at]))
			if line[-1] < 0 or line[-1] >= highest:
				return null
			at += 1
		taught[line.slice(0, shape.size())] = line.slice(shape.size())
	return taught


static func _whole(word: String) -> int:
	return word.to_int() if word.length() < 10 and word.lstrip("0123456789") == "" else -1


static func _lesson_in(lessons: Dictionary, key: Array, length: int) -> Array:
	if key not in lessons:
		lessons[key.duplicate()] = _filled(0, [length])
	return lessons[key]


static func hunger_band(s: _Situation) -> String:
	var value: float = s.hunger
	if value < 29.5:
		return "low"
	if value < 69.5:
		return "mid"
	return "high"


func _recall_body_action(s: _Situation) -> String:
	_find_body_key(s)
	var lead: int = _lessons.get(_body_key, [-1])[0]
	if lead >= 0:
		return BODY_VALUES[lead]
	return _next_body_action(s)


func _recall_face_action(s: _Situation) -> String:
	_find_face_key(s)
	var lead: int = _lessons.get(_face_key, [-1])[0]
	if lead >= 0:
		return FACE_VALUES[lead]
	return _next_face_action(s)


func _recall_tail_action(s: _Situation) -> String:
	_find_tail_key(s)
	var lead: int = _lessons.get(_tail_key, [-1])[0]
	if lead >= 0:
		return TAIL_VALUES[lead]
	return _next_tail_action(s)


# Which lesson this situation belongs to.
func _find_body_key(s: _Situation) -> void:
	_body_key[0] = 0
	_body_key[1] = maxi(BODY_VALUES.find(_last["body"]), 0)
	_body_key[2] = maxi(COMMAND_VALUES.find(s.command), 0)
	_body_key[3] = maxi(TOUCH_VALUES.find(s.touch), 0)
	_body_key[4] = int(s.owner_near)
	_body_key[5] = int(s.food)
	_body_key[6] = maxi(HUNGER_BAND_VALUES.find(hunger_band(s)), 0)


# Which lesson this situation belongs to.
func _find_face_key(s: _Situation) -> void:
	_face_key[0] = 1
	_face_key[1] = maxi(FACE_VALUES.find(_last["face"]), 0)
	_face_key[2] = maxi(COMMAND_VALUES.find(s.command), 0)
	_face_key[3] = maxi(TOUCH_VALUES.find(s.touch), 0)
	_face_key[4] = int(s.owner_near)
	_face_key[5] = int(s.food)
	_face_key[6] = maxi(HUNGER_BAND_VALUES.find(hunger_band(s)), 0)


# Which lesson this situation belongs to.
func _find_tail_key(s: _Situation) -> void:
	_tail_key[0] = 2
	_tail_key[1] = maxi(TAIL_VALUES.find(_last["tail"]), 0)
	_tail_key[2] = maxi(COMMAND_VALUES.find(s.command), 0)
	_tail_key[3] = maxi(TOUCH_VALUES.find(s.touch), 0)
	_tail_key[4] = int(s.owner_near)
	_tail_key[5] = int(s.food)
	_tail_key[6] = maxi(HUNGER_BAND_VALUES.find(hunger_band(s)), 0)


# The first row that matches wins.
func _next_body_action(s: _Situation) -> String:
	var hunger: String = hunger_band(s)
	if s.command == "come" and s.food and hunger == "high":
		return "eat"  # taught 52, 96% agreed
	if s.command == "come" and s.food and hunger == "mid":
		return "eat"  # taught 70, 93% agreed
	if _last["body"] == "sit" and s.command == "none" and hunger == "low":
		return "sit"  # taught 163, 90% agreed
	if s.command == "come":
		return "run"  # taught 882, 91% agreed
	if _last["body"] == "sit" and s.command == "none" and not s.food:
		return "sit"  # taught 351, 92% agreed
	if _last["body"] == "sleep" and s.touch == "none":
		return "sleep"  # taught 1087, 93% agreed
	if s.command == "sit" and hunger == "low":
		return "sit"  # taught 282, 94% agreed
	if s.command == "none" and hunger == "low":
		return "stand"  # taught 643, 92% agreed
	if hunger == "low":
		return "sleep"  # taught 287, 91% agreed
	if s.command == "none" and not s.food:
		return "stand"  # taught 947, 91% agreed
	if s.command == "bed" and not s.food:
		return "sleep"  # taught 430, 94% agreed
	if not s.food:
		return "sit"  # taught 430, 91% agreed
	return "eat"


# The first row that matches wins.
func _next_tail_action(s: _Situation) -> String:
	if _last["tail"] == "tucked" and s.touch == "none":
		return "tucked"  # taught 1371, 92% agreed
	if not s.owner_near:
		return "still"  # taught 1987, 92% agreed
	if s.touch == "smack":
		return "tucked"  # taught 592, 93% agreed
	return "wag"


# The first row that matches wins.
static func _next_face_action(s: _Situation) -> String:
	var hunger: String = hunger_band(s)
	if s.touch == "none" and hunger == "high":
		return "pleading"  # taught 982, 93% agreed
	if s.touch == "smack":
		return "scared"  # taught 592, 91% agreed
	if s.touch == "stroke":
		return "happy"  # taught 1196, 92% agreed
	return "calm"


static func _read(s: _Situation, state: Dictionary) -> _Situation:
	s.command = _text(state["command"])
	s.touch = _text(state["touch"])
	s.owner_near = _flag(state["owner_near"])
	s.food = _flag(state["food"])
	s.hunger = _finite(state["hunger"], 0.0, 100.0)
	return s


# The most taught action leads; of two, the later.
static func _count_lesson(lesson: Array, action: int) -> void:
	lesson[action + 1] = mini(lesson[action + 1] + 1, MAX_COUNT)
	if lesson[action + 1] >= lesson[lesson[0] + 1]:
		lesson[0] = action


# Keeps a number in its range, whatever the game has set it to.
static func _within(x: float, low: float, high: float) -> float:
	return (x if x < high else high) if x > low else low


# A gap reads as `missing`, and an infinity as the end of the range.
static func _finite(value: Variant, lowest: float, highest: float, missing := 0.0) -> float:
	if value is float and absf(value) <= 1e30:
		return value
	var is_gap: bool = value == null or (value is String and not value.is_valid_float())
	var number := NAN if is_gap else float(value)
	if is_nan(number):
		return missing
	return highest if number > 1e30 else lowest if number < -1e30 else number


# A gap and 0 read as false.
static func _flag(value: Variant) -> bool:
	if value is bool:
		return value
	if value is String:
		return value.to_lower() in ["true", "yes", "1", "1.0"]
	return value != null and absf(float(value)) > 0.0


# A value as a log spells it. null and NAN are gaps.
static func _text(value: Variant) -> String:
	if value is float:
		if is_finite(value):
			return JSON.stringify(value).trim_suffix(".0")
		return "" if is_nan(value) else str(value)
	return "" if value == null else str(value).strip_edges()


# Containers in containers. Each level is given by its length, or by a list of its keys.
static func _filled(value: Variant, levels: Array) -> Variant:
	if levels.is_empty():
		return value
	if levels[0] is int:
		return range(levels[0]).map(func(_i): return _filled(value, levels.slice(1)))
	var items := {}
	for key: String in levels[0]:
		items[key] = _filled(value, levels.slice(1))
	return items


static func _split(saved: String) -> PackedStringArray:
	return saved.replace("\n", " ").replace("\r", " ").replace("\t", " ").split(" ", false)


static func _refuse(message: String) -> Error:
	push_error(message)
	return ERR_INVALID_DATA


## The game's inputs, as the logic reads them.
class _Situation:
	var command: String = "bed"
	var touch: String = "none"
	var owner_near: bool = false
	var food: bool = false
	var hunger: float = 0.0  # 0 to 100


# If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum c58dcf6d.
