-- npcsmith edit picker.toml --run "love . live" --fast-run "love ."
local game = require("orchard")
local brain = require("picker").new()
local live = {}

game.start(brain:next_game())

function live.step()
  if game.step(brain:decide(game.state())) then
    brain:end_game(game.results())
    game.start(brain:next_game())
    brain:reset()
  end
end

return live
