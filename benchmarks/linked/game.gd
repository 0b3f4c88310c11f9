extends SceneTree
# As game.py with `bare`.

const Fighter := preload("res://fighter.gd")
const STEPS := 2000


func _initialize() -> void:
	var npc := Fighter.new()
	var state := {"my_hp": 310.5, "opp_x": 480.25, "opp_attacking": false, "opp_stance": "stand"}
	var line := "\n".to_utf8_buffer()
	while true:
		var game_seed := npc.next_game()
		var punches := 0
		for step in STEPS:
			state.my_x = fmod((game_seed + step) / 7.0, 900.0)
			punches += int(npc.decide(state) == "punch")
		npc.end_game({"punches": punches})
		var connection := Fighter._NpcsmithLink.connection
		for step in STEPS:
			connection.get_data(8)
			connection.put_data(line)
		connection.get_data(8)
