extends RefCounted
## The rules of one game: twenty enemies, in four waves. The same seed gives the same game.

const SIZE := Vector2(800, 520)
const TICK := 1.0 / 60.0
const TIME_LIMIT := 30.0
const ENEMIES := 20
const WAVE := 5
const RADIUS := 13.0
const SPEED := 190.0
const SHOT_SPEED := 620.0
const BULLET_SPEED := 210.0
const DASH_WAIT := 1.5
const DASH_LENGTH := 0.18

var position := SIZE / 2
var velocity := Vector2.ZERO
var facing := 0.0
var hp := 100.0
var kills := 0
var time := 0.0
var enemies: Array[Dictionary] = []
var bullets: Array[Dictionary] = []  # the enemies' fire
var pickups: Array[Dictionary] = []
var shots: Array[Vector4] = []  # the player's fire: position and velocity
var wrecks: Array[Vector3] = []  # where and when, for the picture
var dashed_at := -DASH_WAIT
var hurt_at := -1.0

var _random := RandomNumberGenerator.new()
var _spawned := 0
var _next_spawn := 0.3
var _next_shot := 0.0
var _last_id := 0


func _init(game_seed: int) -> void:
	_random.seed = hash(game_seed)


func is_over() -> bool:
	return kills == ENEMIES or hp <= 0.0 or time >= TIME_LIMIT


## Ten points a kill, and a winner's health on top.
func results() -> Dictionary:
	var won := kills == ENEMIES
	return {"won": won, "kills": kills, "score": 10.0 * kills + (hp if won else 0.0)}


## What the player can see. The recorder and the brain both get this.
func state() -> Dictionary:
	var room := SIZE - position
	return {
		"x": position.x,
		"y": position.y,
		"vx": velocity.x,
		"vy": velocity.y,
		"facing": facing,
		"hp": hp,
		"dash_ready": time >= dashed_at + DASH_WAIT,
		"ray_e": room.x,
		"ray_se": minf(room.x, room.y) * sqrt(2),
		"ray_s": room.y,
		"ray_sw": minf(position.x, room.y) * sqrt(2),
		"ray_w": position.x,
		"ray_nw": minf(position.x, position.y) * sqrt(2),
		"ray_n": position.y,
		"ray_ne": minf(room.x, position.y) * sqrt(2),
		"enemy": enemies,
		"bullet": bullets,
		"pickup": pickups,
		"recorded_time": time,
	}


## `controls` has move_x and move_y from -1 to 1, aim in radians, and the buttons fire and dash.
func step(controls: Dictionary) -> void:
	time += TICK
	_move_player(controls)
	_spawn()
	_move_enemies()
	_move_shots()
	_move_bullets()
	for at in range(pickups.size() - 1, -1, -1):
		if position.distance_to(Vector2(pickups[at].x, pickups[at].y)) < 2 * RADIUS:
			hp = minf(hp + 25.0, 100.0)
			pickups.remove_at(at)


func is_dashing() -> bool:
	return time < dashed_at + DASH_LENGTH


func _move_player(controls: Dictionary) -> void:
	var way := Vector2(float(controls.move_x), float(controls.move_y)).limit_length()
	if controls.dash and way and time >= dashed_at + DASH_WAIT:
		dashed_at = time
		velocity = way.normalized() * 3 * SPEED
	if not is_dashing():
		velocity = velocity.lerp(way * SPEED * (0.8 if controls.fire else 1.0), 0.25)
	position = (position + velocity * TICK).clamp(Vector2.ONE * RADIUS, SIZE - Vector2.ONE * RADIUS)
	facing = wrapf(controls.aim, -PI, PI)
	if controls.fire and time >= _next_shot:
		_next_shot = time + 0.14
		var flight := Vector2.from_angle(facing) * SHOT_SPEED
		shots.append(Vector4(position.x, position.y, flight.x, flight.y))


func _spawn() -> void:
	if _spawned == ENEMIES or time < _next_spawn:
		return
	var edge := Vector2.from_angle(_random.randf() * TAU) * SIZE.length()
	var place := (SIZE / 2 + edge / 2).clamp(Vector2.ZERO, SIZE)
	if place.distance_to(position) < 220.0:
		place = SIZE - place
	var enemy := _thing(place, Vector2.ZERO)
	enemy.merge({"hp": 2, "gunner": _random.randf() < 0.35, "reload": 1.0})
	enemies.append(enemy)
	_spawned += 1
	_next_spawn = time + (0.45 if _spawned % WAVE else 3.0)


# Chasers rush at the player. Gunners circle at a distance, and shoot.
func _move_enemies() -> void:
	for enemy in enemies:
		var place := Vector2(enemy.x, enemy.y)
		var gap := position - place
		var wish := gap.normalized() * (105.0 + 2.0 * _spawned)
		if enemy.gunner:
			var side := gap.orthogonal() * (1.0 if enemy.id % 2 else -1.0)
			wish = (gap * clampf(gap.length() / 60.0 - 4.0, -1, 2) + side).normalized() * 60.0
			enemy.reload -= TICK
			if enemy.reload <= 0.0:
				enemy.reload = 1.4
				bullets.append(_thing(place, gap.normalized() * BULLET_SPEED))
		var motion := Vector2(enemy.vx, enemy.vy).lerp(wish, 0.06)
		if gap.length() < 2 * RADIUS and _hurt(20.0):
			motion = -gap.normalized() * 2 * SPEED
		place = (place + motion * TICK).clamp(Vector2.ZERO, SIZE)
		enemy.x = place.x
		enemy.y = place.y
		enemy.vx = motion.x
		enemy.vy = motion.y


func _move_shots() -> void:
	for at in range(shots.size() - 1, -1, -1):
		var shot := shots[at]
		var place := Vector2(shot.x + shot.z * TICK, shot.y + shot.w * TICK)
		shots[at] = Vector4(place.x, place.y, shot.z, shot.w)
		if _hits_enemy(place) or not Rect2(Vector2.ZERO, SIZE).has_point(place):
			shots.remove_at(at)


func _hits_enemy(place: Vector2) -> bool:
	for enemy in enemies:
		if place.distance_to(Vector2(enemy.x, enemy.y)) < RADIUS + 5.0:
			enemy.hp -= 1
			if enemy.hp == 0:
				_kill(enemy)
			return true
	return false


func _kill(enemy: Dictionary) -> void:
	enemies.erase(enemy)
	wrecks.append(Vector3(enemy.x, enemy.y, time))
	kills += 1
	if kills % WAVE == 0:
		var spot := Vector2(_random.randf_range(0.15, 0.85), _random.randf_range(0.15, 0.85))
		pickups.append(_thing(spot * SIZE, Vector2.ZERO))


func _move_bullets() -> void:
	for at in range(bullets.size() - 1, -1, -1):
		var bullet := bullets[at]
		bullet.x += bullet.vx * TICK
		bullet.y += bullet.vy * TICK
		var place := Vector2(bullet.x, bullet.y)
		var hits := place.distance_to(position) < RADIUS + 4.0 and _hurt(15.0)
		if hits or not Rect2(Vector2.ZERO, SIZE).has_point(place):
			bullets.remove_at(at)


func _hurt(damage: float) -> bool:
	if is_dashing() or time < hurt_at + 0.4:
		return false
	hp = maxf(hp - damage, 0.0)
	hurt_at = time
	return true


func _thing(place: Vector2, motion: Vector2) -> Dictionary:
	_last_id += 1
	return {"id": _last_id, "x": place.x, "y": place.y, "vx": motion.x, "vy": motion.y}
