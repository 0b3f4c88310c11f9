# gdlint: disable=max-public-methods
extends RefCounted
## Rabbit: NPC logic exported by npcsmith. It needs only Godot 4.2+.
##
## One NPC. After a decision, `scores` holds every action's score.
## To change it, edit the brain file and export again.
## [codeblock]
## var npc := preload("rabbit.gd").new()
## var action := npc.decide(state)
##
## The state is keyed by:
##   "grass": a boolean
##   "mushroom": a boolean
##   "tree": a boolean
##   "grass_up": a number, 0 to 0.92
##   "grass_down": a number, 0 to 0.92
##   "grass_left": a number, 0 to 0.92
##   "grass_right": a number, 0 to 0.92
##   "tree_up": a number, 0 to 0.92
##   "tree_left": a number, 0 to 0.92
##   "tree_right": a number, 0 to 0.92
##   "fox_up": a number, 0 to 0.92
##   "fox_down": a number, 0 to 0.92
##   "fox_left": a number, 0 to 0.92
##   "fox_right": a number, 0 to 0.92
## The result is one of "left", "up", "down", "eat", "right"
## [/codeblock]

const AGES := 3  # steps that share the credit for one feedback
const SENSE_COUNT := 18  # with a constant last
const LEARNING_RATE := 0.02  # for what is long familiar
const FADING := 0.8  # each older step gets this much of the credit
const FULL_REWARD := 3.6  # this much or more is feedback of 1
const EMPATHY := 5.0  # how far away feedback of 1 is felt
const SNAPSHOT_VERSION := 1.0  # of the layout that `snapshot` writes
const SNAPSHOT_ID := 227567157.0  # a hash of the name, actions and memory
const ACTIONS := ["left", "up", "down", "eat", "right"]

var scores: Dictionary
var _taken: Array = _filled("left", [AGES])
var _senses: Array = _filled(0.0, [AGES, SENSE_COUNT])
# what the game has taught beyond the formulas
var _weights: Array = _filled(0.0, [AGES, ACTIONS, SENSE_COUNT])
var _expected: Array  # the feedback that is due now and at each later step, untaught
var _step_count: int
var _has_felt: bool
# how much of each sense has been studied
var _familiar: Array = _filled(0.0, [AGES, ACTIONS, SENSE_COUNT])
var _felt: float = 0.0  # the feedback on the last decision, once it has come
var _situation := _Situation.new()


func _init() -> void:
	reset()


## Start a new episode. Lessons are kept.
func reset() -> void:
	scores = {}
	_expected = _filled(0.0, [AGES])
	_step_count = 0
	_has_felt = false


## Choose what to do.
func decide(state: Dictionary) -> String:
	var s: _Situation = _read(_situation, state)
	scores["left"] = left(s)
	scores["up"] = up(s)
	scores["down"] = down(s)
	scores["eat"] = eat(s)
	scores["right"] = right(s)
	_sense(s)
	_add_bonuses()
	var action: String = _best(scores)
	_expect(s, action)
	return action


## Learn from the reward that followed the last decision. Pass 0 for none.
func learn(feedback: float) -> void:
	if feedback >= -1e30 and feedback <= 1e30:
		_felt = minf(maxf(feedback / FULL_REWARD, -1.0), 1.0)
		_has_felt = true
		_study(self)


## Learn what another NPC has just learned, if it carries this far.
func learn_from(other: RefCounted, distance: float = 0.0) -> void:
	if not is_instance_of(other, get_script()):
		push_error("An NPC learns only from one with the same brain.")
		return
	if other != self and other._has_felt and distance <= EMPATHY * absf(other._felt):
		_study(other)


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
	for i in AGES:
		_expected[i] = 0.0
	_step_count = 0
	_has_felt = false
	return OK


## All that was learned, as one line of text.
func save() -> String:
	var words := PackedStringArray(["npcsmith-network 1 20ef344d340d"])
	for line in _lines():
		for number: float in line:
			words.append(JSON.stringify(number, "", false, true))
	return " ".join(words) + " end"


## Takes up what `save` returned, or reports an error and changes nothing.
func restore(saved: String) -> Error:
	var words := _split(saved)
	if words.size() < 3 or words[0] != "npcsmith-network":
		return _refuse("This is not a save from a network NPC.")
	if words[1] != "1":
		return _refuse("This save is newer. Export with a newer npcsmith.")
	if words[2] != "20ef344d340d":
		return _refuse("This save is for another brain, or other senses.")
	var lines := _lines()
	var length := lines.size() * SENSE_COUNT
	var numbers := PackedFloat64Array()
	for word in words.slice(3, -1):
		var number := word.to_float() if word.is_valid_float() else NAN
		if number <= 1e30 and number >= (-1e30 if 2 * numbers.size() < length else 0.0):
			numbers.append(number)
	if words[-1] != "end" or words.size() != length + 4 or numbers.size() != length:
		return _refuse("This save is cut short or damaged.")
	for at in lines.size():
		lines[at].assign(Array(numbers.slice(at * SENSE_COUNT, (at + 1) * SENSE_COUNT)))
	return OK


func _lines() -> Array[Array]:
	var lines: Array[Array] = []
	for age: Dictionary in _weights + _familiar:
		lines.append_array(age.values())
	return lines


static func neuron_1(s: _Situation) -> float:
	return _tanh_curve(
		5.6 * s.fox_left
		+ 4.62 * s.fox_down
		+ 3.24 * s.fox_up
		- 1.14 * s.grass_left
		- 0.9 * s.grass_down
		- 0.85 * s.tree_left
		+ 0.77 * s.tree_up
		- 0.36 * float(s.tree)
		- 4.22
	)


static func left_now(s: _Situation) -> float:
	return -0.367 * s.neuron_1 + 0.114 * s.fox_down + 0.052 * s.fox_left - 0.371


static func left_in_2(s: _Situation) -> float:
	return 0.034 * s.fox_right


static func up_now(s: _Situation) -> float:
	return -0.397 * s.fox_up - 0.025 * float(s.tree) - 0.021 * s.fox_left + 0.001


static func down_now(s: _Situation) -> float:
	return -0.315 * s.fox_down - 0.021 * s.neuron_1 - 0.022


static func eat_now(s: _Situation) -> float:
	return (
		-0.223 * s.neuron_1
		+ 0.193 * float(s.mushroom)
		+ 0.173 * float(s.grass)
		+ 0.16 * s.fox_left
		- 0.14 * s.fox_right
		- 0.254
	)


static func eat_in_1(s: _Situation) -> float:
	return -0.413 * float(s.mushroom) - 0.044 * s.fox_right


static func right_now(s: _Situation) -> float:
	return -0.395 * s.fox_right


static func right_in_1(s: _Situation) -> float:
	return -0.048 * s.fox_down - 0.035 * s.fox_up + 0.025 * s.tree_right


static func outlook_1(s: _Situation) -> float:
	return _tanh_curve(-4.6 * s.grass_right + 3.83 * s.fox_right - 2.46 * s.grass_down + 1.65)


static func outlook_2(s: _Situation) -> float:
	return _tanh_curve(
		4.37 * s.grass_up
		+ 2.99 * s.fox_down
		- 2.79 * s.fox_up
		+ 2.56 * s.grass_left
		+ 1.99 * s.fox_right
		- 1.56 * s.fox_left
		+ 1.13 * s.grass_down
		- 1.5
	)


static func left_prospect(s: _Situation) -> float:
	return (
		0.1078 * s.grass_left
		+ 0.0115 * s.grass_down
		- 0.0099 * s.fox_left
		- 0.0097 * s.fox_right
		+ 0.0086 * s.outlook_2
		- 0.0076 * outlook_1(s)
		- 0.0068
	)


static func up_prospect(s: _Situation) -> float:
	return (
		0.0698 * s.grass_up
		+ 0.0181 * s.outlook_2
		- 0.0169 * s.fox_down
		- 0.0091 * outlook_1(s)
		+ 0.0044
	)


static func down_prospect(s: _Situation) -> float:
	return (
		0.0924 * s.grass_down
		- 0.0317 * s.grass_right
		- 0.016 * s.fox_down
		- 0.016 * outlook_1(s)
		+ 0.006 * s.outlook_2
		+ 0.0051
	)


static func eat_prospect(s: _Situation) -> float:
	return (
		-0.0355 * s.grass_right
		+ 0.0353 * s.grass_left
		- 0.0282 * outlook_1(s)
		+ 0.0234 * s.grass_up
		+ 0.0214 * s.fox_right
		+ 0.0124 * s.tree_right
		+ 0.0088 * s.outlook_2
		+ 0.0075
	)


static func right_prospect(s: _Situation) -> float:
	return (
		-0.0407 * outlook_1(s)
		- 0.0372 * s.grass_down
		+ 0.0172 * s.fox_right
		+ 0.006 * float(s.grass)
		+ 0.0054 * s.outlook_2
		+ 0.0287
	)


static func left(s: _Situation) -> float:
	return left_now(s) + left_in_2(s) + left_prospect(s)


static func up(s: _Situation) -> float:
	return up_now(s) + up_prospect(s)


static func down(s: _Situation) -> float:
	return down_now(s) + down_prospect(s)


static func eat(s: _Situation) -> float:
	return eat_now(s) + eat_in_1(s) + eat_prospect(s)


static func right(s: _Situation) -> float:
	return right_now(s) + right_in_1(s) + right_prospect(s)


# Each step grows older, and the newest holds what the NPC learns from.
func _sense(s: _Situation) -> void:
	for age in range(AGES - 1, 0, -1):
		_taken[age] = _taken[age - 1]
		for i in SENSE_COUNT:
			_senses[age][i] = _senses[age - 1][i]
	_senses[0][0] = float(s.grass)
	_senses[0][1] = float(s.mushroom)
	_senses[0][2] = float(s.tree)
	_senses[0][3] = s.grass_up
	_senses[0][4] = s.grass_down
	_senses[0][5] = s.grass_left
	_senses[0][6] = s.grass_right
	_senses[0][7] = s.tree_up
	_senses[0][8] = s.tree_left
	_senses[0][9] = s.tree_right
	_senses[0][10] = s.fox_up
	_senses[0][11] = s.fox_down
	_senses[0][12] = s.fox_left
	_senses[0][13] = s.fox_right
	_senses[0][14] = s.neuron_1
	_senses[0][15] = outlook_1(s)
	_senses[0][16] = s.outlook_2
	_senses[0][17] = 1.0


func _add_bonuses() -> void:
	for action: String in scores:
		scores[action] += _taught(action)


# Notes an action's part in the feedback now and at each later step.
func _expect(s: _Situation, action: String) -> void:
	_expected[0] = _expected[1]
	_expected[1] = _expected[2]
	_expected[2] = 0.0
	if action == "left":
		_expected[0] += left_now(s)
		_expected[2] += left_in_2(s)
	elif action == "up":
		_expected[0] += up_now(s)
	elif action == "down":
		_expected[0] += down_now(s)
	elif action == "eat":
		_expected[0] += eat_now(s)
		_expected[1] += eat_in_1(s)
	elif action == "right":
		_expected[0] += right_now(s)
		_expected[1] += right_in_1(s)
	_taken[0] = action
	_step_count = mini(_step_count + 1, AGES)
	_has_felt = false


# The surprise is put down mostly to what is recent and unfamiliar.
func _study(source: RefCounted) -> void:
	var surprise: float = source._felt - source._expected[0]
	var blame: float = 1.0
	var credit: float = 1.0
	for age in source._step_count:
		var action: String = source._taken[age]
		for i in SENSE_COUNT:
			var sense: float = source._senses[age][i]
			var share: float = credit * (
				LEARNING_RATE + 1.0 / (1.0 + _familiar[age][action][i])
			) * sense
			surprise -= _weights[age][action][i] * sense
			blame += share * sense
		credit = credit * FADING
	credit = 1.0
	for age in source._step_count:
		var action: String = source._taken[age]
		for i in SENSE_COUNT:
			var sense: float = source._senses[age][i]
			var share: float = credit * (
				LEARNING_RATE + 1.0 / (1.0 + _familiar[age][action][i])
			) * sense
			_weights[age][action][i] += surprise / blame * share
			_familiar[age][action][i] += sense * sense
		credit = credit * FADING


func _taught(action: String) -> float:
	var total: float = 0.0
	for age in AGES:
		for i in SENSE_COUNT:
			total += _weights[age][action][i] * _senses[0][i]
	return total


static func _read(s: _Situation, state: Dictionary) -> _Situation:
	s.grass = _flag(state["grass"])
	s.mushroom = _flag(state["mushroom"])
	s.tree = _flag(state["tree"])
	s.grass_up = _finite(state["grass_up"], 0.0, 0.92)
	s.grass_down = _finite(state["grass_down"], 0.0, 0.92)
	s.grass_left = _finite(state["grass_left"], 0.0, 0.92)
	s.grass_right = _finite(state["grass_right"], 0.0, 0.92)
	s.tree_up = _finite(state["tree_up"], 0.0, 0.92)
	s.tree_left = _finite(state["tree_left"], 0.0, 0.92)
	s.tree_right = _finite(state["tree_right"], 0.0, 0.92)
	s.fox_up = _finite(state["fox_up"], 0.0, 0.92)
	s.fox_down = _finite(state["fox_down"], 0.0, 0.92)
	s.fox_left = _finite(state["fox_left"], 0.0, 0.92)
	s.fox_right = _finite(state["fox_right"], 0.0, 0.92)
	s.neuron_1 = neuron_1(s)
	s.outlook_2 = outlook_2(s)
	return s


# Dividing by zero gives zero.
static func _divide(a: float, b: float) -> float:
	return 0.0 if absf(b) < 1e-30 else a / b


# The exponential, level past x = 60.
static func _exp_curve(x: float) -> float:
	return exp(minf(x, 60.0))


# An S from -1 to 1.
static func _tanh_curve(x: float) -> float:
	return _divide(2.0, 1.0 + _exp_curve(-2.0 * x)) - 1.0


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
	var grass: bool = false
	var mushroom: bool = false
	var tree: bool = false
	var grass_up: float = 0.0  # 0 to 0.92
	var grass_down: float = 0.0  # 0 to 0.92
	var grass_left: float = 0.0  # 0 to 0.92
	var grass_right: float = 0.0  # 0 to 0.92
	var tree_up: float = 0.0  # 0 to 0.92
	var tree_left: float = 0.0  # 0 to 0.92
	var tree_right: float = 0.0  # 0 to 0.92
	var fox_up: float = 0.0  # 0 to 0.92
	var fox_down: float = 0.0  # 0 to 0.92
	var fox_left: float = 0.0  # 0 to 0.92
	var fox_right: float = 0.0  # 0 to 0.92
	var neuron_1: float = 0.0
	var outlook_2: float = 0.0


# If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 337d1b4b.
