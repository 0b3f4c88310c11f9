extends RefCounted
## A simulated person, for tests. They see the game 150 to 350 ms late, hold their keys, aim
## imprecisely, strafe either way at random, and idle at times.

const TICK := 1.0 / 60.0
const MIDDLE := Vector2(400, 260)

var _random := RandomNumberGenerator.new()
var _memory: Array[Dictionary] = []  # the latest state first
var _controls := {"move_x": 0.0, "move_y": 0.0, "aim": 0.0, "fire": false, "dash": false}
var _reaction := 0.25
var _target_id := 0
var _wobble := 0.0
var _strafe := 1.0
# When each of these next changes.
var _until := {"idle": 0.0, "keys": 0.0, "strafe": 0.0, "fire": 0.0, "dash": 0.0}


func _init(person_seed: int) -> void:
	_random.seed = hash([person_seed])
	_until.idle = _random.randf_range(0.3, 0.9)


func decide(state: Dictionary) -> Dictionary:
	_memory.push_front(state.duplicate(true))
	_memory.resize(mini(_memory.size(), 22))
	_reaction = clampf(_reaction + _random.randfn(0.0, 0.006), 0.15, 0.35)
	var seen := _memory[mini(roundi(_reaction / TICK), _memory.size() - 1)]
	var now: float = state.recorded_time
	if _random.randf() < TICK / 12.0:
		_until.idle = now + _random.randf_range(0.3, 1.0)
	if now < _until.idle:
		_controls.merge({"move_x": 0.0, "move_y": 0.0, "fire": false, "dash": false}, true)
		return _controls
	var target := _choose_target(seen)
	_aim(seen, target)
	if _is_due("strafe", now, 0.6, 2.5):
		_strafe = 1.0 if _random.randf() < 0.5 else -1.0
	if _is_due("keys", now, 0.1, 0.35):
		_press_keys(_wish(seen, target))
	if _is_due("fire", now, 0.15, 0.4):
		_controls.fire = not target.is_empty() and _gap(seen, target).length() < 380.0
	if _is_due("dash", now, 0.08, 0.18):
		_controls.dash = seen.dash_ready and _is_in_danger(seen) and _random.randf() < 0.7
	return _controls


func _is_due(habit: String, now: float, shortest: float, longest: float) -> bool:
	if now < _until[habit]:
		return false
	_until[habit] = now + _random.randf_range(shortest, longest)
	return true


# The nearest enemy, with a liking for the one that they are at already.
func _choose_target(seen: Dictionary) -> Dictionary:
	var target := {}
	var least := INF
	for enemy: Dictionary in seen.enemy:
		var distance := _gap(seen, enemy).length() * (0.7 if enemy.id == _target_id else 1.0)
		if distance < least:
			least = distance
			target = enemy
	_target_id = target.get("id", 0)
	return target


# They allow for the target's movement, and their hand takes a moment to get there.
func _aim(seen: Dictionary, target: Dictionary) -> void:
	_wobble += _random.randfn(0.0, 0.03) - 0.06 * _wobble
	if target:
		var gap := _gap(seen, target)
		var drift := Vector2(target.vx - seen.vx, target.vy - seen.vy) * _reaction
		var lead := Vector2(target.vx, target.vy) * gap.length() / 900.0
		var goal := (gap + drift + lead).angle() + _wobble
		_controls.aim = wrapf(lerp_angle(_controls.aim, goal, 0.3), -PI, PI)


func _wish(seen: Dictionary, target: Dictionary) -> Vector2:
	var wish := Vector2.ZERO
	for enemy: Dictionary in seen.enemy:
		var gap := _gap(seen, enemy)
		wish -= gap.normalized() * 2.0 * clampf(1.5 - gap.length() / 160.0, 0, 1)
	if target:
		wish += _gap(seen, target).normalized().orthogonal() * _strafe * 0.8
	for bullet: Dictionary in seen.bullet:
		var gap := _gap(seen, bullet)
		var flight := Vector2(bullet.vx, bullet.vy).normalized()
		if gap.length() < 170.0 and gap.dot(flight) < 0.0:
			wish += flight.orthogonal() * signf(-gap.dot(flight.orthogonal()))
	if seen.pickup and seen.hp < 75.0:
		wish += _gap(seen, seen.pickup[0]).normalized() * 1.4
	if minf(minf(seen.ray_e, seen.ray_w), minf(seen.ray_n, seen.ray_s)) < 90.0:
		wish += (MIDDLE - Vector2(seen.x, seen.y)).normalized() * 1.2
	return wish


func _press_keys(wish: Vector2) -> void:
	var way := Vector2.from_angle(snappedf(wish.angle() + _random.randfn(0.0, 0.3), PI / 4)).round()
	_controls.move_x = way.x if wish.length() > 0.3 else 0.0
	_controls.move_y = way.y if wish.length() > 0.3 else 0.0


func _is_in_danger(seen: Dictionary) -> bool:
	return (seen.enemy + seen.bullet).any(func(each): return _gap(seen, each).length() < 80.0)


func _gap(seen: Dictionary, thing: Dictionary) -> Vector2:
	return Vector2(thing.x - seen.x, thing.y - seen.y)
