-- Rabbit: NPC logic exported by npcsmith. It needs only Lua 5.1+, LuaJIT or Luau.
-- To change it, edit the brain file and export again.
--
--   local npc = require("rabbit").new()
--   local action = npc:decide(state)
--
-- The state is keyed by:
--   "grass": a boolean
--   "mushroom": a boolean
--   "tree": a boolean
--   "grass_up": a number, 0 to 0.92
--   "grass_down": a number, 0 to 0.92
--   "grass_left": a number, 0 to 0.92
--   "grass_right": a number, 0 to 0.92
--   "tree_up": a number, 0 to 0.92
--   "tree_left": a number, 0 to 0.92
--   "tree_right": a number, 0 to 0.92
--   "fox_up": a number, 0 to 0.92
--   "fox_down": a number, 0 to 0.92
--   "fox_left": a number, 0 to 0.92
--   "fox_right": a number, 0 to 0.92
-- The result is one of "left", "up", "down", "eat", "right"

local Brain = {}
Brain.__index = Brain

local AGES = 3 -- steps that share the credit for one feedback
local SENSE_COUNT = 18 -- with a constant last
local LEARNING_RATE = 0.02 -- for what is long familiar
local FADING = 0.8 -- each older step gets this much of the credit
local FULL_REWARD = 3.6 -- this much or more is feedback of 1
local EMPATHY = 5.0 -- how far away feedback of 1 is felt
local SNAPSHOT_VERSION = 1.0 -- of the layout that `snapshot` writes
local SNAPSHOT_ID = 227567157.0 -- a hash of the name, actions and memory
local ACTIONS = { "left", "up", "down", "eat", "right" }

local KNOWN_KEYS = {
  grass = true,
  mushroom = true,
  tree = true,
  grass_up = true,
  grass_down = true,
  grass_left = true,
  grass_right = true,
  tree_up = true,
  tree_left = true,
  tree_right = true,
  fox_up = true,
  fox_down = true,
  fox_left = true,
  fox_right = true,
}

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

-- A gap and 0 read as false.
local function flag(value)
  if type(value) == "string" then
    return value:lower() == "true" or value:lower() == "yes" or tonumber(value) == 1
  end
  return value == true or (type(value) == "number" and math.abs(value) > 0)
end

-- A condition counts as 1 or 0.
local function is(condition)
  return condition and 1.0 or 0.0
end

-- Tables in tables. Each level is given by its length, or by a list of its keys.
local function filled(value, level, ...)
  if not level then return value end
  local items, keys = {}, type(level) == "table" and level
  for i = 1, keys and #keys or level do items[keys and keys[i] or i] = filled(value, ...) end
  return items
end

-- Calls `visit(row, i)` for each number that is learned, in the order of a save.
local function each_number(self, visit)
  for _, lessons in ipairs({ self.weights, self.familiar }) do
    for age = 1, AGES do
      for _, action in ipairs(ACTIONS) do
        for i = 1, SENSE_COUNT do visit(lessons[age][action], i) end
      end
    end
  end
end

-- All that was learned, as one line of text.
function Brain:save()
  local words = { "npcsmith-network 1 20ef344d340d" }
  each_number(self, function(row, i)
    words[#words + 1] = string.format("%.17g", row[i]):gsub(",", ".") -- whatever the locale
  end)
  return table.concat(words, " ") .. " end"
end

-- Takes up what `save` returned, or raises an error and changes nothing.
function Brain:restore(saved)
  local words, numbers, half = {}, {}, AGES * #ACTIONS * SENSE_COUNT
  for word in saved:gmatch("%S+") do words[#words + 1] = word end
  if #words < 3 or words[1] ~= "npcsmith-network" then
    error("This is not a save from a network NPC.", 2)
  elseif words[2] ~= "1" then
    error("This save is newer. Export with a newer npcsmith.", 2)
  elseif words[3] ~= "20ef344d340d" then
    error("This save is for another brain, or other senses.", 2)
  end
  for i = 4, #words - 1 do
    local number = tonumber(words[i]) or tonumber((words[i]:gsub("%.", ",")))
    if number and number <= 1e30 and number >= (#numbers < half and -1e30 or 0) then
      numbers[#numbers + 1] = number + 0.0
    end
  end
  if words[#words] ~= "end" or #numbers ~= #words - 4 or #numbers ~= 2 * half then
    error("This save is cut short or damaged.", 2)
  end
  local count = 0
  each_number(self, function(row, i)
    count = count + 1
    row[i] = numbers[count]
  end)
end

-- Dividing by zero gives zero.
local function divide(a, b)
  return math.abs(b) < 1e-30 and 0.0 or a / b
end

-- The exponential, level past x = 60.
local function exp(x)
  return math.exp(math.min(x, 60.0))
end

-- An S from -1 to 1.
local function tanh(x)
  return divide(2.0, 1.0 + exp(-2.0 * x)) - 1.0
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
  s.grass = flag(given(state, "grass"))
  s.mushroom = flag(given(state, "mushroom"))
  s.tree = flag(given(state, "tree"))
  s.grass_up = finite(given(state, "grass_up"), 0.0, 0.92)
  s.grass_down = finite(given(state, "grass_down"), 0.0, 0.92)
  s.grass_left = finite(given(state, "grass_left"), 0.0, 0.92)
  s.grass_right = finite(given(state, "grass_right"), 0.0, 0.92)
  s.tree_up = finite(given(state, "tree_up"), 0.0, 0.92)
  s.tree_left = finite(given(state, "tree_left"), 0.0, 0.92)
  s.tree_right = finite(given(state, "tree_right"), 0.0, 0.92)
  s.fox_up = finite(given(state, "fox_up"), 0.0, 0.92)
  s.fox_down = finite(given(state, "fox_down"), 0.0, 0.92)
  s.fox_left = finite(given(state, "fox_left"), 0.0, 0.92)
  s.fox_right = finite(given(state, "fox_right"), 0.0, 0.92)
  s.neuron_1 = Brain.neuron_1(s)
  s.outlook_2 = Brain.outlook_2(s)
  return s
end

function Brain.neuron_1(s)
  return tanh(
      5.6 * s.fox_left
      + 4.62 * s.fox_down
      + 3.24 * s.fox_up
      - 1.14 * s.grass_left
      - 0.9 * s.grass_down
      - 0.85 * s.tree_left
      + 0.77 * s.tree_up
      - 0.36 * is(s.tree)
      - 4.22
  )
end

function Brain.left_now(s)
  return -0.367 * s.neuron_1 + 0.114 * s.fox_down + 0.052 * s.fox_left - 0.371
end

function Brain.left_in_2(s)
  return 0.034 * s.fox_right
end

function Brain.up_now(s)
  return -0.397 * s.fox_up - 0.025 * is(s.tree) - 0.021 * s.fox_left + 0.001
end

function Brain.down_now(s)
  return -0.315 * s.fox_down - 0.021 * s.neuron_1 - 0.022
end

function Brain.eat_now(s)
  return -0.223 * s.neuron_1
      + 0.193 * is(s.mushroom)
      + 0.173 * is(s.grass)
      + 0.16 * s.fox_left
      - 0.14 * s.fox_right
      - 0.254
end

function Brain.eat_in_1(s)
  return -0.413 * is(s.mushroom) - 0.044 * s.fox_right
end

function Brain.right_now(s)
  return -0.395 * s.fox_right
end

function Brain.right_in_1(s)
  return -0.048 * s.fox_down - 0.035 * s.fox_up + 0.025 * s.tree_right
end

function Brain.outlook_1(s)
  return tanh(-4.6 * s.grass_right + 3.83 * s.fox_right - 2.46 * s.grass_down + 1.65)
end

function Brain.outlook_2(s)
  return tanh(
      4.37 * s.grass_up
      + 2.99 * s.fox_down
      - 2.79 * s.fox_up
      + 2.56 * s.grass_left
      + 1.99 * s.fox_right
      - 1.56 * s.fox_left
      + 1.13 * s.grass_down
      - 1.5
  )
end

function Brain.left_prospect(s)
  return 0.1078 * s.grass_left
      + 0.0115 * s.grass_down
      - 0.0099 * s.fox_left
      - 0.0097 * s.fox_right
      + 0.0086 * s.outlook_2
      - 0.0076 * Brain.outlook_1(s)
      - 0.0068
end

function Brain.up_prospect(s)
  return 0.0698 * s.grass_up
      + 0.0181 * s.outlook_2
      - 0.0169 * s.fox_down
      - 0.0091 * Brain.outlook_1(s)
      + 0.0044
end

function Brain.down_prospect(s)
  return 0.0924 * s.grass_down
      - 0.0317 * s.grass_right
      - 0.016 * s.fox_down
      - 0.016 * Brain.outlook_1(s)
      + 0.006 * s.outlook_2
      + 0.0051
end

function Brain.eat_prospect(s)
  return -0.0355 * s.grass_right
      + 0.0353 * s.grass_left
      - 0.0282 * Brain.outlook_1(s)
      + 0.0234 * s.grass_up
      + 0.0214 * s.fox_right
      + 0.0124 * s.tree_right
      + 0.0088 * s.outlook_2
      + 0.0075
end

function Brain.right_prospect(s)
  return -0.0407 * Brain.outlook_1(s)
      - 0.0372 * s.grass_down
      + 0.0172 * s.fox_right
      + 0.006 * is(s.grass)
      + 0.0054 * s.outlook_2
      + 0.0287
end

function Brain.left(s)
  return Brain.left_now(s) + Brain.left_in_2(s) + Brain.left_prospect(s)
end

function Brain.up(s)
  return Brain.up_now(s) + Brain.up_prospect(s)
end

function Brain.down(s)
  return Brain.down_now(s) + Brain.down_prospect(s)
end

function Brain.eat(s)
  return Brain.eat_now(s) + Brain.eat_in_1(s) + Brain.eat_prospect(s)
end

function Brain.right(s)
  return Brain.right_now(s) + Brain.right_in_1(s) + Brain.right_prospect(s)
end

-- One NPC. After a decision, `scores` holds every action's score.
function Brain.new()
  local self = setmetatable({}, Brain)
  self.situation = {}
  self.taken = filled("left", AGES)
  self.senses = filled(0.0, AGES, SENSE_COUNT)
  -- what the game has taught beyond the formulas
  self.weights = filled(0.0, AGES, ACTIONS, SENSE_COUNT)
  self.familiar = filled(0.0, AGES, ACTIONS, SENSE_COUNT) -- how much of each sense has been studied
  self.felt = 0.0 -- the feedback on the last decision, once it has come
  self:reset()
  return self
end

-- Start a new episode. Lessons are kept.
function Brain:reset()
  self.scores = {}
  self.expected = filled(0.0, AGES)
  self.step_count = 0
  self.has_felt = false
end

-- Choose what to do.
function Brain:decide(state)
  local s = read(self.situation, state)
  self.scores.left = Brain.left(s)
  self.scores.up = Brain.up(s)
  self.scores.down = Brain.down(s)
  self.scores.eat = Brain.eat(s)
  self.scores.right = Brain.right(s)
  self:_sense(s)
  self:_add_bonuses()
  local action = best(ACTIONS, self.scores)
  self:_expect(s, action)
  return action
end

-- Learn from the reward that followed the last decision. Pass 0 for none.
function Brain:learn(feedback)
  if feedback >= -1e30 and feedback <= 1e30 then
    self.felt = math.min(math.max(feedback / FULL_REWARD, -1.0), 1.0)
    self.has_felt = true
    self:_study(self)
  end
end

-- Learn what another NPC has just learned, if it carries this far.
function Brain:learn_from(other, distance)
  distance = distance or 0.0
  if getmetatable(other) ~= Brain then
    error("An NPC learns only from one with the same brain.", 2)
  end
  if other ~= self and other.has_felt and distance <= EMPATHY * math.abs(other.felt) then
    self:_study(other)
  end
end

-- Only a header, as this NPC has no memory, for a saved game or a rollback.
function Brain.snapshot(_)
  local saved = {}
  saved[1] = SNAPSHOT_VERSION
  saved[2] = SNAPSHOT_ID
  return saved
end

-- Go on from a snapshot. One that is refused changes nothing.
function Brain:resume(saved)
  if #saved ~= 2 or saved[1] ~= SNAPSHOT_VERSION or saved[2] ~= SNAPSHOT_ID then
    error("This snapshot is damaged, or from another brain or version.", 2)
  end
  for i = 1, AGES do
    self.expected[i] = 0.0
  end
  self.step_count = 0
  self.has_felt = false
end

-- Each step grows older, and the newest holds what the NPC learns from.
function Brain:_sense(s)
  for age = AGES, 2, -1 do
    self.taken[age] = self.taken[age - 1]
    for i = 1, SENSE_COUNT do
      self.senses[age][i] = self.senses[age - 1][i]
    end
  end
  self.senses[1][1] = is(s.grass)
  self.senses[1][2] = is(s.mushroom)
  self.senses[1][3] = is(s.tree)
  self.senses[1][4] = s.grass_up
  self.senses[1][5] = s.grass_down
  self.senses[1][6] = s.grass_left
  self.senses[1][7] = s.grass_right
  self.senses[1][8] = s.tree_up
  self.senses[1][9] = s.tree_left
  self.senses[1][10] = s.tree_right
  self.senses[1][11] = s.fox_up
  self.senses[1][12] = s.fox_down
  self.senses[1][13] = s.fox_left
  self.senses[1][14] = s.fox_right
  self.senses[1][15] = s.neuron_1
  self.senses[1][16] = Brain.outlook_1(s)
  self.senses[1][17] = s.outlook_2
  self.senses[1][18] = 1.0
end

function Brain:_add_bonuses()
  for i = 1, #ACTIONS do
    local action = ACTIONS[i]
    self.scores[action] = self.scores[action] + self:_taught(action)
  end
end

-- Notes an action's part in the feedback now and at each later step.
function Brain:_expect(s, action)
  self.expected[1] = self.expected[2]
  self.expected[2] = self.expected[3]
  self.expected[3] = 0.0
  if action == "left" then
    self.expected[1] = self.expected[1] + Brain.left_now(s)
    self.expected[3] = self.expected[3] + Brain.left_in_2(s)
  elseif action == "up" then
    self.expected[1] = self.expected[1] + Brain.up_now(s)
  elseif action == "down" then
    self.expected[1] = self.expected[1] + Brain.down_now(s)
  elseif action == "eat" then
    self.expected[1] = self.expected[1] + Brain.eat_now(s)
    self.expected[2] = self.expected[2] + Brain.eat_in_1(s)
  elseif action == "right" then
    self.expected[1] = self.expected[1] + Brain.right_now(s)
    self.expected[2] = self.expected[2] + Brain.right_in_1(s)
  end
  self.taken[1] = action
  self.step_count = math.min(self.step_count + 1, AGES)
  self.has_felt = false
end

-- The surprise is put down mostly to what is recent and unfamiliar.
function Brain:_study(source)
  local surprise = source.felt - source.expected[1]
  local blame = 1.0
  local credit = 1.0
  for age = 1, source.step_count do
    local action = source.taken[age]
    for i = 1, SENSE_COUNT do
      local sense = source.senses[age][i]
      local share = credit * (LEARNING_RATE + 1.0 / (1.0 + self.familiar[age][action][i])) * sense
      surprise = surprise - self.weights[age][action][i] * sense
      blame = blame + share * sense
    end
    credit = credit * FADING
  end
  credit = 1.0
  for age = 1, source.step_count do
    local action = source.taken[age]
    for i = 1, SENSE_COUNT do
      local sense = source.senses[age][i]
      local share = credit * (LEARNING_RATE + 1.0 / (1.0 + self.familiar[age][action][i])) * sense
      self.weights[age][action][i] = self.weights[age][action][i] + surprise / blame * share
      self.familiar[age][action][i] = self.familiar[age][action][i] + sense * sense
    end
    credit = credit * FADING
  end
end

function Brain:_taught(action)
  local total = 0.0
  for age = 1, AGES do
    for i = 1, SENSE_COUNT do
      total = total + self.weights[age][action][i] * self.senses[1][i]
    end
  end
  return total
end

return Brain

-- If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum df2aa367.
