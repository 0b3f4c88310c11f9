-- Catch the apples, and dodge the rotten ones.
local GROUND, APPLES_PER_ROUND = 360, 5
local STEPS = { left = -6, wait = 0, right = 6 }

local game = { basket = 320, apple = { x = 200, y = 60 }, rotten = false, score = 0, fallen = 0 }
game.STEP, game.time = 1 / 60, 0 -- the game's own time, in seconds
game.mistakes = 0

local function drop_apple()
  game.rotten = love.math.random() < 0.35
  local x = game.rotten and game.basket + love.math.random(-90, 90) or love.math.random(120, 520)
  game.apple = { x = math.max(120, math.min(x, 520)), y = 60 }
end

-- Begins a round that the seed settles wholly.
function game.start(seed)
  love.math.setRandomSeed(seed)
  game.basket, game.score, game.fallen, game.mistakes, game.time = 320, 0, 0, 0, 0
  drop_apple()
end

function game.results()
  return { won = game.mistakes == 0, score = game.score }
end

-- What the player can see. The recorder and the brain both get this.
function game.state()
  local gap, height = game.apple.x - game.basket, GROUND - game.apple.y
  return { gap = gap, height = height, rotten = game.rotten, recorded_time = game.time }
end

-- Returns whether a round has ended.
function game.step(action)
  game.time = game.time + game.STEP
  game.basket = math.max(0, math.min(game.basket + STEPS[action], 640))
  game.apple.y = game.apple.y + 4
  if game.apple.y < GROUND then return false end
  local is_caught = math.abs(game.apple.x - game.basket) < 40
  if is_caught then game.score = game.score + (game.rotten and -1 or 1) end
  if is_caught == game.rotten then game.mistakes = game.mistakes + 1 end
  drop_apple()
  game.fallen = game.fallen + 1
  return game.fallen % APPLES_PER_ROUND == 0
end

function game.draw(caption)
  local graphics = love.graphics
  graphics.clear(0.81, 0.91, 0.96)
  graphics.setColor(0.42, 0.6, 0.31)
  graphics.rectangle("fill", 0, GROUND, 640, 40)
  graphics.setColor(0.22, 0.4, 0.25)
  for x = 0, 640, 80 do graphics.circle("fill", x, 10, 64) end
  graphics.setColor(game.rotten and { 0.37, 0.31, 0.25 } or { 0.84, 0.16, 0.16 })
  graphics.circle("fill", game.apple.x, game.apple.y, 12)
  graphics.setColor(0.74, 0.54, 0.29)
  graphics.rectangle("fill", game.basket - 32, GROUND - 22, 64, 22)
  graphics.setColor(1, 1, 1)
  graphics.print(caption .. " Score " .. game.score, 12, 372)
end

return game
