extends RefCounted
## Fighter: NPC logic exported by npcsmith. It needs only Godot 4.2+.
##
## One NPC. After a decision, `scores` holds every action's score.
## To change it, edit the brain file and export again.
## [codeblock]
## var npc := preload("fighter.gd").new()
## var action := npc.decide(state)
##
## The state is keyed by:
##   "my_hp": a number, 169 to 400
##   "my_x": a number, 20 to 940
##   "opp_x": a number, 20 to 940
##   "opp_attacking": a boolean
##   "opp_stance": text, such as "air", "crouch", "stand"
## The result is one of "move_forward", "punch", "move_backward", "block"
## [/codeblock]

const SNAPSHOT_VERSION := 1.0  # of the layout that `snapshot` writes
const SNAPSHOT_ID := 2469654465.0  # a hash of the name, actions and memory

var scores: Dictionary
var _situation := _Situation.new()


func _init() -> void:
	reset()


## Start a new episode.
func reset() -> void:
	scores = {}


## Choose what to do.
func decide(state: Dictionary) -> String:
	var s: _Situation = _read(_situation, state)
	scores["move_forward"] = move_forward(s)
	scores["punch"] = punch(s)
	scores["move_backward"] = move_backward(s)
	scores["block"] = block(s)
	return _best(scores)


## Only a header, as this NPC has no memory, for a saved game or a rollback.
func snapshot() -> Array:
	var saved: Array = range(2)
	saved[0] = SNAPSHOT_VERSION
	saved[1] = SNAPSHOT_ID
	return saved


## Go on from a snapshot. One that is refused changes nothing.
func resume(saved: Array) -> Error:
	if saved.size() != 2 or saved[0] != SNAPSHOT_VERSION or saved[1] != SNAPSHOT_ID:
		push_error("This snapshot is damaged, or from another brain or version.")
		return ERR_INVALID_DATA
	return OK


static func distance(s: _Situation) -> float:
	return absf(s.my_x - s.opp_x)


static func move_forward(_s: _Situation) -> float:
	return 0.0


static func punch(s: _Situation) -> float:
	return 3.5 * float(distance(s) < 151.0) - 2.0


static func move_backward(s: _Situation) -> float:
	return 4.5 * float(s.opp_stance == "air") - 2.2


static func block(s: _Situation) -> float:
	return float(s.opp_attacking) * (5.0 * float(s.my_hp < 300.0) + 1.0) - 2.5


static func _read(s: _Situation, state: Dictionary) -> _Situation:
	s.my_hp = _finite(state["my_hp"], 169.0, 400.0)
	s.my_x = _finite(state["my_x"], 20.0, 940.0)
	s.opp_x = _finite(state["opp_x"], 20.0, 940.0)
	s.opp_attacking = _flag(state["opp_attacking"])
	s.opp_stance = _text(state["opp_stance"])
	return s


# The highest score wins; a tie goes to the first.
static func _best(scores_value: Dictionary) -> String:
	# The engine's own search is faster, but a NaN in first place would win it.
	var most: float = scores_value.values().max()
	if not is_nan(most):
		return scores_value.find_key(most)
	var winner: String = scores_value.keys()[0]
	var top: float = -INF
	for action: String in scores_value:
		var score: float = scores_value[action]
		if score > top:
			winner = action
			top = score
	return winner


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


## The game's inputs, as the logic reads them.
class _Situation:
	var my_hp: float = 0.0  # 169 to 400
	var my_x: float = 0.0  # 20 to 940
	var opp_x: float = 0.0  # 20 to 940
	var opp_attacking: bool = false
	var opp_stance: String = "air"


# If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 4cdccd0e.
