-- As game.py with `bare`. LÖVE reads this file before it opens a window.
local STEPS, npc = 2000, require("fighter").new()
local state = { my_hp = 310.5, opp_x = 480.25, opp_attacking = false, opp_stance = "stand" }
while true do
  local seed, punches = npc:next_game(), 0
  for step = 0, STEPS - 1 do
    state.my_x = (seed + step) / 7 % 900
    if npc:decide(state) == "punch" then punches = punches + 1 end
  end
  npc:end_game({ punches = punches })
  local connection = npc._npcsmith.connection
  for _ = 1, STEPS do
    connection:receive(8)
    connection:send("\n")
  end
  connection:receive(8)
end
