local is_live = arg[#arg] == "live"
if os.getenv("NPCSMITH_LINK") and not is_live then return require("linked") end

-- The NPC plays once picker.lua is there.
local game = require("orchard")
local has_npc = love.filesystem.getInfo("picker.lua")
local actor = require(is_live and "live" or has_npc and "npc" or "player")
local STEP, due = game.STEP, 0

-- On a fixed step, so that the brain decides as often as the player did, on any display.
function love.update(seconds)
  due = math.min(due + seconds, 0.25)
  while due >= STEP do
    due = due - STEP
    actor.step()
  end
end

function love.draw()
  game.draw(has_npc and "The NPC plays." or "Recording. Use the arrow keys.")
end

love.quit = actor.quit
