extends Node2D
## Catch the apples, and dodge the rotten ones. The NPC plays once picker.gd is there.

signal round_over

const SIZE := Vector2(640, 400)
const GROUND := 360.0
const STEPS := {"left": -6.0, "wait": 0.0, "right": 6.0}
const APPLES_PER_ROUND := 5

var basket := 320.0
var apple := Vector2(200, 60)
var rotten := false
var score := 0
var fallen := 0
var mistakes := 0
var time := 0.0  # the game's own, in seconds
var last_action := "wait"
var has_npc := ResourceLoader.exists("res://picker.gd")


func _ready() -> void:
	if OS.has_environment("NPCSMITH_LINK") or FileAccess.file_exists("res://.npcsmith-link"):
		add_child(load("res://linked.gd").new())
	else:
		add_child(load("res://npc.gd" if has_npc else "res://player.gd").new())


func _physics_process(delta: float) -> void:
	time += delta


## Begins a round that the seed settles wholly.
func start(round_seed: int) -> void:
	seed(round_seed)
	basket = 320.0
	score = 0
	fallen = 0
	mistakes = 0
	time = 0.0
	_drop_apple()


func results() -> Dictionary:
	return {"won": mistakes == 0, "score": score}


## What the player can see. The recorder and the brain both get this.
func state() -> Dictionary:
	var gap := apple.x - basket
	return {"gap": gap, "height": GROUND - apple.y, "rotten": rotten, "recorded_time": time}


func step(action: String) -> void:
	last_action = action
	basket = clampf(basket + STEPS[action], 0.0, SIZE.x)
	apple.y += 4.0
	queue_redraw()
	if apple.y < GROUND:
		return
	var is_caught := absf(apple.x - basket) < 40.0
	if is_caught:
		score += -1 if rotten else 1
	mistakes += int(is_caught == rotten)
	_drop_apple()
	fallen += 1
	if fallen % APPLES_PER_ROUND == 0:
		round_over.emit()


func _drop_apple() -> void:
	rotten = randf() < 0.35
	var x := basket + randi_range(-90, 90) if rotten else float(randi_range(120, 520))
	apple = Vector2(clampf(x, 120.0, 520.0), 60)


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, SIZE), Color("cfe8f5"))
	draw_rect(Rect2(0, GROUND, SIZE.x, 40), Color("6a994e"))
	for x in range(0, 700, 80):
		draw_circle(Vector2(x, 10), 64, Color("386641"))
	draw_circle(apple, 12, Color("5e503f" if rotten else "d62828"))
	draw_rect(Rect2(basket - 32, GROUND - 22, 64, 22), Color("bc8a4b"))
	var who := "The NPC plays: %s" % last_action if has_npc else "Recording. Use the arrow keys"
	draw_string(ThemeDB.fallback_font, Vector2(12, 386), "%s. Score %d" % [who, score])
