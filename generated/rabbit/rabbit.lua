-- Rabbit: NPC logic exported by npcsmith. It needs only Lua 5.1+, LuaJIT or Luau.
--
--   local npc = Brain.new()
--   local action = npc:decide(state)

local Brain = {}
Brain.__index = Brain

local ACTIONS = {
  "left",
  "up",
  "down",
  "eat",
  "right",
}

local FULL_REWARD = 3.6 -- a reward of this size or more is feedback of 1
local LEARNING_RATE = 0.02 -- how fast what is long familiar is learned anew
local EMPATHY = 5.0 -- how far away feedback of 1 is felt
local AGES = 3 -- the steps that share the credit for one feedback
local FADING = 0.8 -- each older step gets this much of the credit
local FINGERPRINT = "92e1c3389d88" -- ties a save to these actions and senses
local SENSE_COUNT = 17

-- nil and NaN read as `missing`, and an infinity as the end of the range.
local function finite(value, low, high, missing)
  if value == nil or value ~= value then return missing or 0.0 end
  return value > 1e30 and high or value < -1e30 and low or value + 0.0
end

-- nil, 0 and NaN read as false.
local function flag(value)
  return value == true or (type(value) == "number" and math.abs(value) > 0)
end

local function is(condition)
  return condition and 1.0 or 0.0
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
    local score = scores[actions[i]]
    if score > top then winner, top = actions[i], score end
  end
  return winner
end

function Brain.neuron_1(s)
  return tanh(
      5.55 * s.fox_left
      + 4.15 * s.fox_down
      + 2.3 * s.fox_up
      + 1.15 * s.tree_up
      - 0.88 * s.grass_down
      - 0.85 * s.grass_right
      - 0.67 * s.grass_left
      - 0.56 * is(s.grass)
      - 4.48
  )
end

function Brain.neuron_2(s)
  return tanh(
      5.23 * s.fox_right
      + 3.59 * s.fox_down
      + 3.16 * s.fox_up
      - 1.37 * s.tree_up
      + 1.17 * s.fox_left
      - 1.08 * s.tree_right
      - 0.24 * s.tree_left
      - 3.93
  )
end

function Brain.left_now(s)
  return -0.399 * s.neuron_1 + 0.056 * s.fox_down - 0.403
end

function Brain.up_now(s)
  return -0.423 * s.fox_up - 0.001
end

function Brain.up_in_1(s)
  return 0.027 * s.grass_down
end

function Brain.down_now(s)
  return -0.304 * s.fox_down - 0.002
end

function Brain.eat_now(s)
  return -0.207 * s.neuron_2
       + 0.192 * is(s.mushroom)
       - 0.18 * s.neuron_1
       + 0.166 * is(s.grass)
       + 0.123 * s.fox_right
       + 0.084 * s.fox_left
       - 0.044 * s.fox_down
       - 0.418
end

function Brain.eat_in_1(s)
  return -0.415 * is(s.mushroom)
end

function Brain.right_now(s)
  return -0.345 * s.neuron_2 + 0.041 * s.fox_down - 0.347
end

function Brain.right_in_1(s)
  return -0.054 * s.fox_down - 0.048 * s.fox_up + 0.023 * s.tree_right
end

function Brain.outlook_1(s)
  return tanh(
      4.71 * s.grass_up
      + 3.6 * s.grass_left
      - 2.72 * s.fox_up
      + 1.88 * s.grass_right
      + 1.1 * s.grass_down
      - 0.84 * s.fox_down
      - 0.66 * s.fox_left
      - 2.18
  )
end

function Brain.left_prospect(s)
  return 0.0797 * s.grass_left
       - 0.0369 * s.grass_up
       + 0.0247 * s.outlook_1
       + 0.0167 * s.grass_down
       + 0.0074
end

function Brain.up_prospect(s)
  return 0.0511 * s.grass_up
       - 0.0308 * s.grass_left
       + 0.0306 * s.outlook_1
       + 0.016 * s.grass_down
       + 0.0063 * is(s.grass)
       + 0.0143
end

function Brain.down_prospect(s)
  return 0.124 * s.grass_down
       - 0.0102 * s.fox_right
       + 0.007 * is(s.grass)
       + 0.0062 * s.outlook_1
       - 0.011
end

function Brain.eat_prospect(s)
  return 0.053 * s.grass_down
       + 0.0366 * s.grass_right
       + 0.0236 * s.grass_left
       + 0.019 * s.grass_up
       + 0.0166 * s.outlook_1
       + 0.0083 * s.tree_right
       - 0.014
end

function Brain.right_prospect(s)
  return 0.1072 * s.grass_right
       + 0.0272 * s.grass_down
       - 0.013 * s.fox_right
       + 0.0094 * s.outlook_1
       - 0.0105
end

-- Fills `s` with the game's inputs, as the logic reads them.
local function read(s, state)
  s.grass = flag(state.grass)
  s.mushroom = flag(state.mushroom)
  s.grass_up = finite(state.grass_up, 0.0, 0.92)
  s.grass_down = finite(state.grass_down, 0.0, 0.92)
  s.grass_left = finite(state.grass_left, 0.0, 0.92)
  s.grass_right = finite(state.grass_right, 0.0, 0.92)
  s.tree_up = finite(state.tree_up, 0.0, 0.92)
  s.tree_left = finite(state.tree_left, 0.0, 0.92)
  s.tree_right = finite(state.tree_right, 0.0, 0.92)
  s.fox_up = finite(state.fox_up, 0.0, 0.92)
  s.fox_down = finite(state.fox_down, 0.0, 0.92)
  s.fox_left = finite(state.fox_left, 0.0, 0.92)
  s.fox_right = finite(state.fox_right, 0.0, 0.92)
  s.neuron_1 = Brain.neuron_1(s)
  s.neuron_2 = Brain.neuron_2(s)
  s.outlook_1 = Brain.outlook_1(s)
  return s
end

-- Fills `senses` with what the NPC learns from.
local function sense(s, senses)
  senses[1] = is(s.grass)
  senses[2] = is(s.mushroom)
  senses[3] = s.grass_up
  senses[4] = s.grass_down
  senses[5] = s.grass_left
  senses[6] = s.grass_right
  senses[7] = s.tree_up
  senses[8] = s.tree_left
  senses[9] = s.tree_right
  senses[10] = s.fox_up
  senses[11] = s.fox_down
  senses[12] = s.fox_left
  senses[13] = s.fox_right
  senses[14] = s.neuron_1
  senses[15] = s.neuron_2
  senses[16] = s.outlook_1
  senses[SENSE_COUNT] = 1.0
end

-- Fills `expected` with an action's part in the feedback now and at each later step, untaught.
local function expect(s, action, expected)
  if action == "left" then
    expected[1] = Brain.left_now(s)
    expected[2] = 0.0
    expected[3] = 0.0
  elseif action == "up" then
    expected[1] = Brain.up_now(s)
    expected[2] = Brain.up_in_1(s)
    expected[3] = 0.0
  elseif action == "down" then
    expected[1] = Brain.down_now(s)
    expected[2] = 0.0
    expected[3] = 0.0
  elseif action == "eat" then
    expected[1] = Brain.eat_now(s)
    expected[2] = Brain.eat_in_1(s)
    expected[3] = 0.0
  elseif action == "right" then
    expected[1] = Brain.right_now(s)
    expected[2] = Brain.right_in_1(s)
    expected[3] = 0.0
  end
end

local function dot(weights, senses)
  local total = 0.0
  for i = 1, SENSE_COUNT do total = total + weights[i] * senses[i] end
  return total
end

local function openness(age, seen)
  return FADING ^ (age - 1) * (LEARNING_RATE + 1.0 / (1.0 + seen))
end

-- The surprise of `source` is put down mostly to what is recent and unfamiliar.
local function study(self, source)
  local surprise, blame = source.feedback, 1.0
  for age = 1, source.step_count do
    local step = source.steps[age]
    local seen = self.familiar[age][step.action]
    surprise = surprise - (step.expected[age] + dot(self.weights[age][step.action], step.senses))
    for i = 1, SENSE_COUNT do blame = blame + openness(age, seen[i]) * step.senses[i] ^ 2 end
  end
  for age = 1, source.step_count do
    local step = source.steps[age]
    local weights, seen = self.weights[age][step.action], self.familiar[age][step.action]
    for i = 1, SENSE_COUNT do
      weights[i] = weights[i] + surprise * openness(age, seen[i]) * step.senses[i] / blame
      seen[i] = seen[i] + step.senses[i] ^ 2
    end
  end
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

local function add_bonuses(self, s)
  -- The oldest step makes room for this one.
  local step = table.remove(self.steps)
  table.insert(self.steps, 1, step)
  sense(s, step.senses)
  for i = 1, #ACTIONS do
    local action = ACTIONS[i]
    local score = self.scores[action]
    for age = 1, AGES do score = score + dot(self.weights[age][action], step.senses) end
    self.scores[action] = score
  end
end

function Brain.left(s)
  return Brain.left_now(s) + Brain.left_prospect(s)
end

function Brain.up(s)
  return Brain.up_now(s) + Brain.up_in_1(s) + Brain.up_prospect(s)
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
  -- For each age, action and sense: what the game has taught on top of the formulas,
  -- and how much of that sense has been studied.
  self.weights, self.familiar, self.steps = {}, {}, {}
  for age = 1, AGES do
    self.weights[age], self.familiar[age], self.steps[age] = {}, {}, { senses = {}, expected = {} }
    for _, action in ipairs(ACTIONS) do
      self.weights[age][action], self.familiar[age][action] = {}, {}
    end
  end
  each_number(self, function(row, i) row[i] = 0.0 end)
  self:reset()
  return self
end

-- Starts a new episode.
function Brain:reset()
  self.situation = {}
  self.scores = {}
  self.step_count, self.feedback = 0, false
end

function Brain:decide(state)
  local s, scores = read(self.situation, state), self.scores
  scores.left = Brain.left(s)
  scores.up = Brain.up(s)
  scores.down = Brain.down(s)
  scores.eat = Brain.eat(s)
  scores.right = Brain.right(s)
  add_bonuses(self, s)
  local action = best(ACTIONS, scores)
  self.steps[1].action = action
  expect(s, action, self.steps[1].expected)
  self.step_count, self.feedback = math.min(self.step_count + 1, AGES), false
  return action
end

-- Learns from the reward that followed the last decision. Pass 0 for none.
function Brain:learn(feedback)
  if math.abs(feedback) <= 1e30 then
    self.feedback = math.min(math.max(feedback / FULL_REWARD, -1.0), 1.0)
    study(self, self)
  end
end

-- Learns what `other` has just learned, if it was strong enough to carry this far.
function Brain:learn_from(other, distance)
  if getmetatable(other) ~= Brain then error("An NPC learns only from one with the same brain.", 2) end
  if other ~= self and other.feedback and (distance or 0) <= EMPATHY * math.abs(other.feedback) then
    study(self, other)
  end
end

-- All that was learned, as one line of text.
function Brain:save()
  local words = { "npcsmith-network", "1", FINGERPRINT }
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
  elseif words[3] ~= FINGERPRINT then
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

return Brain

-- If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 327f1daf.
