extends SceneTree
# At 60 frames a second it times one linked decision a frame, beside the export's own, and notes
# when each was made. Then it plays an hour's decisions as fast as it can.

const Fighter := preload("res://fighter.gd")
const FRAMES := 900
const HOUR := 216000

var npc := Fighter.new()
var state := {"my_hp": 310.5, "opp_x": 480.25, "opp_attacking": false, "opp_stance": "stand"}
var frames := []


func _initialize() -> void:
	Engine.max_fps = 60
	npc.next_game()


func _process(_delta: float) -> bool:
	if not FileAccess.file_exists("res://go"):
		return false
	state.my_x = fmod(frames.size() * 3.7, 900.0)
	var began := Time.get_ticks_usec()
	npc.decide_alone(state)
	var between := Time.get_ticks_usec()
	npc.decide(state)
	var linked := Time.get_ticks_usec() - between
	frames.append([Time.get_unix_time_from_system(), between - began, linked])
	if frames.size() < FRAMES:
		return false
	FileAccess.open("res://frames.json", FileAccess.WRITE).store_string(JSON.stringify(frames))
	OS.delay_msec(1000)
	for step in HOUR:
		state.my_x = fmod(step * 3.7, 900.0)
		npc.decide(state)
	return true
