local game = require("orchard")
local brain = require("picker").new()
local npc = {}

function npc.step()
  if game.step(brain:decide(game.state())) then brain:reset() end
end

return npc
