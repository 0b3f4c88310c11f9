-- npcsmith edit picker.toml --run "love . live" --fast-run "love ."
local game = require("orchard")
local brain = require("picker").new()
local live = {}
local held, is_down = 0, {} -- for how many more steps the person has the controls; the keys

function love.keypressed(key) is_down[key] = true end
function love.keyreleased(key) is_down[key] = nil end

game.start(brain:next_game())

function live.step()
  local action = brain:decide(game.state())
  held = next(is_down) and 30 or held - 1
  if held > 0 then
    action = is_down.left and "left" or is_down.right and "right" or "wait"
    brain:correct(action)
  end
  if game.step(action) then
    brain:end_game(game.results())
    game.start(brain:next_game())
    brain:reset()
  end
end

return live
