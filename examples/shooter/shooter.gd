extends Node2D
## A twin-stick shooter: this draws the arena, and starts a new game when one ends.
## The NPC plays once pilot.gd is there.

signal game_over(results: Dictionary)

const Arena := preload("res://arena.gd")
const PLAYER := Color("7fe7dc")
const CHASER := Color("ff5d73")
const GUNNER := Color("ffb347")
const HEALTH := Color("8cff98")

var arena := Arena.new(randi())
var best := 0
var news := "WASD moves, the mouse aims and fires, Space dashes"
var has_npc := ResourceLoader.exists("res://pilot.gd")


func _ready() -> void:
	if OS.has_environment("NPCSMITH_LINK") or FileAccess.file_exists("res://.npcsmith-link"):
		add_child(load("res://live.gd").new())
	else:
		add_child(load("res://npc.gd" if has_npc else "res://player.gd").new())
	if has_npc:
		news = "The NPC plays"


func state() -> Dictionary:
	return arena.state()


## What the person at the keys and the mouse asks for.
func controls() -> Dictionary:
	return {
		"move_x": Input.get_axis("left", "right"),
		"move_y": Input.get_axis("up", "down"),
		"aim": arena.position.angle_to_point(get_local_mouse_position()),
		"fire": Input.is_action_pressed("fire"),
		"dash": Input.is_action_pressed("dash"),
	}


func step(wanted: Dictionary) -> void:
	arena.step(wanted)
	queue_redraw()
	if arena.is_over():
		var results := arena.results()
		best = maxi(best, results.score)
		news = "%s with %d. Best %d" % ["Won" if results.won else "Lost", results.score, best]
		arena = Arena.new(randi())
		game_over.emit(results)


func _draw() -> void:
	var pain := clampf(1.0 - (arena.time - arena.hurt_at) / 0.3, 0, 1)
	draw_set_transform(Vector2(sin(arena.time * 90), cos(arena.time * 70)) * 5 * pain)
	draw_rect(Rect2(Vector2.ZERO, Arena.SIZE), Color("141729").lerp(CHASER, 0.2 * pain))
	for at in range(0, 800, 40):
		draw_line(Vector2(at, 0), Vector2(at, Arena.SIZE.y), Color(1, 1, 1, 0.04))
		draw_line(Vector2(0, at), Vector2(Arena.SIZE.x, at), Color(1, 1, 1, 0.04))
	for wreck in arena.wrecks:
		_draw_sparks(Vector2(wreck.x, wreck.y), (arena.time - wreck.z) / 0.5)
	for pickup in arena.pickups:
		draw_rect(Rect2(pickup.x - 10, pickup.y - 3, 20, 6), HEALTH)
		draw_rect(Rect2(pickup.x - 3, pickup.y - 10, 6, 20), HEALTH)
	for enemy in arena.enemies:
		var place := Vector2(enemy.x, enemy.y)
		var colour := (GUNNER if enemy.gunner else CHASER).darkened(0.4 if enemy.hp < 2 else 0.0)
		_draw_ship(place, place.angle_to_point(arena.position), 5 if enemy.gunner else 3, colour)
	for bullet in arena.bullets:
		draw_circle(Vector2(bullet.x, bullet.y), 4, GUNNER)
	for shot in arena.shots:
		var place := Vector2(shot.x, shot.y)
		draw_line(place, place - Vector2(shot.z, shot.w) * 0.02, Color.WHITE, 3, true)
	_draw_player()
	var left := Arena.TIME_LIMIT - arena.time
	var line := "%d of %d   %d s   %s" % [arena.kills, Arena.ENEMIES, ceili(left), news]
	draw_string(ThemeDB.fallback_font, Vector2(130, 23), line)
	draw_rect(Rect2(12, 12, 100, 10), Color(HEALTH, 0.2))
	draw_rect(Rect2(12, 12, arena.hp, 10), HEALTH)


func _draw_player() -> void:
	var place := arena.position
	if arena.is_dashing():
		draw_line(place, place - arena.velocity * 0.12, Color(PLAYER, 0.3), 2 * Arena.RADIUS)
	var charge := minf((arena.time - arena.dashed_at) / Arena.DASH_WAIT, 1.0)
	draw_arc(place, Arena.RADIUS + 5, 0, TAU * charge, 32, Color(PLAYER, 0.5 * charge), 2, true)
	draw_circle(place, Arena.RADIUS, PLAYER)
	draw_line(place, place + Vector2.from_angle(arena.facing) * 24, Color.WHITE, 5, true)


func _draw_ship(place: Vector2, angle: float, corners: int, colour: Color) -> void:
	var points := PackedVector2Array()
	for corner in corners:
		points.append(place + Vector2.from_angle(angle + TAU * corner / corners) * 16)
	draw_colored_polygon(points, colour)


func _draw_sparks(place: Vector2, age: float) -> void:
	for spark in 10 if age < 1.0 else 0:
		var way := Vector2.from_angle(spark * TAU / 10 + place.x) * (30 + 15 * (spark % 3))
		draw_line(place + way * age, place + way * sqrt(age), Color(GUNNER, 1.0 - age), 2, true)
