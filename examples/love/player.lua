local game = require("orchard")
local logs = love.filesystem.getSource() .. "/logs"
local recorder = require("recorder").new(logs, love.timer.getTime)
local player = {}

function player.step()
  recorder:observe(game.state()) -- before the input moves anything
  local action = love.keyboard.isDown("left") and "left"
    or love.keyboard.isDown("right") and "right"
    or "wait"
  recorder:act(action)
  if game.step(action) then recorder:new_episode() end
end

function player.quit()
  recorder:close()
end

return player
