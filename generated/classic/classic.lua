-- Classic: NPC logic exported by npcsmith. It needs only Lua 5.1+, LuaJIT or Luau.
-- To change it, edit the brain file and export again.
--
--   local npc = require("classic").new()
--   local action = npc:decide(state)
--
-- The state is keyed by:
--   "my_x": a number, 20 to 940
--   "opp_x": a number, 20 to 940
--   "opp_stance": text, such as "air", "crouch", "stand"
-- The result is one of "move_forward", "punch", "move_backward", "block"

local Brain = {}
Brain.__index = Brain

local SNAPSHOT_VERSION = 1.0 -- of the layout that `snapshot` writes
local SNAPSHOT_ID = 4022765355.0 -- a hash of the name, actions and memory
local ACTIONS = { "move_forward", "punch", "move_backward", "block" }

local KNOWN_KEYS = { my_x = true, opp_x = true, opp_stance = true }

-- nil is a gap, unless the table has a key that could be this one misspelt.
local function given(owner, name)
  local value = owner[name]
  if value ~= nil then return value end
  for key in pairs(owner) do
    if not KNOWN_KEYS[key] then
      error("The state has no `" .. name .. "`. Check its spelling, or give it a `missing`.", 2)
    end
  end
  return nil
end

-- A gap reads as `missing`, and an infinity as the end of the range.
local function finite(value, low, high, missing)
  if type(value) ~= "number" then
    value = value == true and 1 or value == false and 0 or tonumber(value or "")
  end
  if value == nil or value ~= value then return missing or 0.0 end
  return value > 1e30 and high or value < -1e30 and low or value + 0.0
end

-- A value as a log spells it, in any Lua and any locale. nil and NaN are gaps.
local function text(value)
  if value == nil or value ~= value then return "" end
  if type(value) == "number" then
    return (string.format("%.15g", value):gsub("[^%w+-]+", "."))
  end
  value = tostring(value)
  local is_padded = value ~= "" and (value:byte(1) <= 32 or value:byte(-1) <= 32)
  return is_padded and value:match("^%s*(.-)%s*$") or value
end

-- A condition counts as 1 or 0.
local function is(condition)
  return condition and 1.0 or 0.0
end

-- The exponential, level past x = 60.
local function exp(x)
  return math.exp(math.min(x, 60.0))
end

-- The natural logarithm, level below 1e-9.
local function log(x)
  return math.log(math.max(x, 1e-9))
end

-- Dividing by zero gives zero.
local function divide(a, b)
  return math.abs(b) < 1e-30 and 0.0 or a / b
end

-- 0 up to start, then ever slower growth: log(1 + (x - start)/scale).
local function log_rise(x, start, scale)
  return log(1.0 + divide(math.max(x - start, 0.0), scale))
end

-- An S from 0 to 1 that passes 0.5 at middle.
local function logistic(x, middle, width)
  return divide(1.0, 1.0 + exp(divide(middle - x, width)))
end

-- The highest score wins; a tie goes to the first.
local function best(actions, scores)
  local winner, top = actions[1], -math.huge
  for i = 1, #actions do
    local action = actions[i]
    if scores[action] > top then winner, top = action, scores[action] end
  end
  return winner
end

-- The game's inputs, as the logic reads them.
local function read(s, state)
  s.my_x = finite(given(state, "my_x"), 20.0, 940.0)
  s.opp_x = finite(given(state, "opp_x"), 20.0, 940.0)
  s.opp_stance = text(given(state, "opp_stance"))
  return s
end

function Brain.distance(s)
  return math.abs(s.my_x - s.opp_x)
end

function Brain.move_forward(s)
  return 0.0075 * Brain.distance(s) - 0.45
end

function Brain.punch(s)
  return 0.5 * exp((Brain.distance(s) - 60.0) / 650.0) + log_rise(Brain.distance(s), 60.0, 650.0)
end

function Brain.move_backward(s)
  return 0.003 * Brain.distance(s)
      - exp((Brain.distance(s) - 60.0) / 650.0)
      + 2.0 * logistic(Brain.distance(s), 385.0, 650.0)
      - 0.18
end

function Brain.block(s)
  return 0.25 * (
      -0.0015 * (Brain.distance(s) - 60.0)
      - is(s.opp_stance == "stand" or s.opp_stance == "air")
      + is(s.opp_stance == "crouch")
      + 0.5
  )
end

-- One NPC. After a decision, `scores` holds every action's score.
function Brain.new()
  local self = setmetatable({}, Brain)
  self.situation = {}
  self:reset()
  return self
end

-- Start a new episode.
function Brain:reset()
  self.scores = {}
end

-- Choose what to do.
function Brain:decide(state)
  local s = read(self.situation, state)
  self.scores.move_forward = Brain.move_forward(s)
  self.scores.punch = Brain.punch(s)
  self.scores.move_backward = Brain.move_backward(s)
  self.scores.block = Brain.block(s)
  return best(ACTIONS, self.scores)
end

-- Only a header, as this NPC has no memory, for a saved game or a rollback.
function Brain.snapshot(_)
  local saved = {}
  saved[1] = SNAPSHOT_VERSION
  saved[2] = SNAPSHOT_ID
  return saved
end

-- Go on from a snapshot. One that is refused changes nothing.
function Brain.resume(_, saved)
  if #saved ~= 2 or saved[1] ~= SNAPSHOT_VERSION or saved[2] ~= SNAPSHOT_ID then
    error("This snapshot is damaged, or from another brain or version.", 2)
  end
end

return Brain

-- If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum a768190e.
