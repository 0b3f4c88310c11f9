extends SceneTree
# Counts the odd states that npcsmith reads as the export does.


func _initialize() -> void:
	var npc := preload("res://npc.gd").new()
	var loop := {"hp": 3}
	loop["me"] = loop
	var typed: Array[Dictionary] = [loop, {"hp": 0.1}]
	var states := [
		{"pos": Vector2(0.1, 2), "kind": 1.0, "up": "yes", "gap": NAN, "foe": typed, 5: self},
		{"pos": Vector3i(1, 2, 3), "kind": true, "up": 1, "gap": "none", "foe": []},
		{&"pos": {"x": 1, "y": "3"}, "kind": &'a"b', "up": null, "gap": INF, "foe": [], "é": "\u0001"},
	]
	npc.next_game()
	var alike := states.filter(func(each): return npc.decide(each) == npc.decide_alone(each))
	npc.end_game({"alike": alike.size()})
	quit()
