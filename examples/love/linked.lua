local game = require("orchard")
local brain = require("picker").new()

while true do
  game.start(brain:next_game())
  brain:reset()
  repeat until game.step(brain:decide(game.state()))
  brain:end_game(game.results())
end
