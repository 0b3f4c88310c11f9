extends RefCounted
## Classic: NPC logic exported by npcsmith. It needs only Godot 4.2+.
##
## One NPC. After a decision, `scores` holds every action's score.
## To change it, edit the brain file and export again.
## [codeblock]
## var npc := preload("classic.gd").new()
## var action := npc.decide(state)
##
## The state is keyed by:
##   "my_x": a number, 20 to 940
##   "opp_x": a number, 20 to 940
##   "opp_stance": text, such as "air", "crouch", "stand"
## The result is one of "move_forward", "punch", "move_backward", "block"
## [/codeblock]

const SNAPSHOT_VERSION := 1.0  # of the layout that `snapshot` writes
const SNAPSHOT_ID := 4022765355.0  # a hash of the name, actions and memory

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


static func move_forward(s: _Situation) -> float:
	return 0.0075 * s.distance - 0.45


static func punch(s: _Situation) -> float:
	return 0.5 * _exp_curve((s.distance - 60.0) / 650.0) + _log_rise(s.distance, 60.0, 650.0)


static func move_backward(s: _Situation) -> float:
	return (
		0.003 * s.distance
		- _exp_curve((s.distance - 60.0) / 650.0)
		+ 2.0 * _logistic(s.distance, 385.0, 650.0)
		- 0.18
	)


static func block(s: _Situation) -> float:
	return 0.25 * (
		-0.0015 * (s.distance - 60.0)
		- float(s.opp_stance == "stand" or s.opp_stance == "air")
		+ float(s.opp_stance == "crouch")
		+ 0.5
	)


static func _read(s: _Situation, state: Dictionary) -> _Situation:
	s.my_x = _finite(state["my_x"], 20.0, 940.0)
	s.opp_x = _finite(state["opp_x"], 20.0, 940.0)
	s.opp_stance = _text(state["opp_stance"])
	s.distance = distance(s)
	return s


# The exponential, level past x = 60.
static func _exp_curve(x: float) -> float:
	return exp(minf(x, 60.0))


# The natural logarithm, level below 1e-9.
static func _log_curve(x: float) -> float:
	return log(maxf(x, 1e-9))


# Dividing by zero gives zero.
static func _divide(a: float, b: float) -> float:
	return 0.0 if absf(b) < 1e-30 else a / b


# 0 up to start, then ever slower growth: log(1 + (x - start)/scale).
static func _log_rise(x: float, start: float, scale: float) -> float:
	return _log_curve(1.0 + _divide(maxf(x - start, 0.0), scale))


# An S from 0 to 1 that passes 0.5 at middle.
static func _logistic(x: float, middle: float, width: float) -> float:
	return _divide(1.0, 1.0 + _exp_curve(_divide(middle - x, width)))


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


# A value as a log spells it. null and NAN are gaps.
static func _text(value: Variant) -> String:
	if value is float:
		if is_finite(value):
			return JSON.stringify(value).trim_suffix(".0")
		return "" if is_nan(value) else str(value)
	return "" if value == null else str(value).strip_edges()


## The game's inputs, as the logic reads them.
class _Situation:
	var my_x: float = 0.0  # 20 to 940
	var opp_x: float = 0.0  # 20 to 940
	var opp_stance: String = "air"
	var distance: float


# If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 436bb1eb.
