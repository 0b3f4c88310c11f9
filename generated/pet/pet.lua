-- Pet: NPC logic exported by npcsmith. It needs only Lua 5.1+, LuaJIT or Luau.
--
--   local npc = Brain.new()
--   local actions = npc:decide(state)

local Brain = {}
Brain.__index = Brain

local ANY, STAY = {}, {}

-- The state is the action chosen last. A row has a value for each column, then `next`.
local TABLES = {
  {
    name = "body",
    start = "sleep",
    fallback = "eat",
    columns = { "body", "command", "touch", "food", "hunger" },
    actions = 5,
    taught_by = { "body", "command", "touch", "owner_near", "food", "hunger" },
    rows = {
      -- state,   command, touch,  food,  hunger, next,    pinned
      {  ANY,     "come",  ANY,    true,  "high", "eat",   false }, -- taught 48, 96% agreed
      {  ANY,     "come",  ANY,    true,  "mid",  "eat",   false }, -- taught 66, 92% agreed
      {  "sit",   "none",  ANY,    ANY,   "low",  "sit",   false }, -- taught 121, 90% agreed
      {  ANY,     "come",  ANY,    ANY,   ANY,    "run",   false }, -- taught 733, 90% agreed
      {  "sit",   "none",  ANY,    false, ANY,    "sit",   false }, -- taught 281, 93% agreed
      {  "sleep", ANY,     "none", ANY,   ANY,    "sleep", false }, -- taught 880, 94% agreed
      {  ANY,     "sit",   ANY,    ANY,   "low",  "sit",   false }, -- taught 232, 94% agreed
      {  ANY,     "none",  ANY,    ANY,   "low",  "stand", false }, -- taught 523, 91% agreed
      {  ANY,     ANY,     ANY,    ANY,   "low",  "sleep", false }, -- taught 245, 91% agreed
      {  ANY,     "none",  ANY,    false, ANY,    "stand", false }, -- taught 763, 91% agreed
      {  ANY,     "bed",   ANY,    false, ANY,    "sleep", false }, -- taught 354, 94% agreed
      {  ANY,     ANY,     ANY,    false, ANY,    "sit",   false }, -- taught 336, 92% agreed
    },
  },
  {
    name = "face",
    start = "calm",
    fallback = "calm",
    columns = { "face", "touch", "hunger" },
    actions = 4,
    taught_by = { "face", "command", "touch", "owner_near", "food", "hunger" },
    rows = {
      -- state, touch,    hunger, next,       pinned
      {  ANY,   "none",   "high", "pleading", false }, -- taught 796, 93% agreed
      {  ANY,   "smack",  ANY,    "scared",   false }, -- taught 521, 91% agreed
      {  ANY,   "stroke", ANY,    "happy",    false }, -- taught 983, 92% agreed
    },
  },
  {
    name = "tail",
    start = "wag",
    fallback = "wag",
    columns = { "tail", "touch", "owner_near" },
    actions = 3,
    taught_by = { "tail", "command", "touch", "owner_near", "food", "hunger" },
    rows = {
      -- state,    touch,   owner_near, next,     pinned
      {  "tucked", "none",  ANY,        "tucked", false }, -- taught 1109, 92% agreed
      {  ANY,      ANY,     false,      "still",  false }, -- taught 1615, 92% agreed
      {  ANY,      "smack", ANY,        "tucked", false }, -- taught 521, 94% agreed
    },
  },
}

-- A save holds each value's place in these lists, from 0. Text that is not listed has 0.
local VALUES = {
  body = { "eat", "run", "sit", "sleep", "stand", "(start)" },
  face = { "calm", "happy", "pleading", "scared", "(start)" },
  tail = { "still", "tucked", "wag", "(start)" },
  command = { ANY, "bed", "come", "none", "sit" },
  touch = { ANY, "none", "smack", "stroke" },
  owner_near = { false, true },
  food = { false, true },
  hunger = { "low", "mid", "high" },
}
local SAVE_TITLE, SAVE_VERSION, FINGERPRINT = "npcsmith-lessons", 1, "57912af623ee"
local MAX_COUNT = 999999999

local CODES = {}
for column, values in pairs(VALUES) do
  CODES[column] = {}
  for i, value in ipairs(values) do CODES[column][value] = i - 1 end
end

-- nil and NaN read as `missing`, and an infinity as the end of the range.
local function finite(value, low, high, missing)
  if value == nil or value ~= value then return missing or 0.0 end
  return value > 1e30 and high or value < -1e30 and low or value + 0.0
end

-- nil, 0 and NaN read as false.
local function flag(value)
  return value == true or (type(value) == "number" and math.abs(value) > 0)
end

-- The action of the first row that matches, and whether that row is pinned.
local function first_match(tab, now)
  local columns, rows = tab.columns, tab.rows
  for r = 1, #rows do
    local row, i = rows[r], 1
    while i <= #columns and (row[i] == ANY or row[i] == now[columns[i]]) do i = i + 1 end
    if i > #columns then return row[i], row[i + 1] end
  end
  return tab.fallback == STAY and now[tab.name] or tab.fallback
end

-- Lessons hang in a tree with a level for each column, so finding one allocates nothing.
local function find_lesson(lessons, index, now)
  local node, columns = lessons.tree[index], TABLES[index].taught_by
  for i = 1, #columns do
    node = node and node[CODES[columns[i]][now[columns[i]]] or 0]
  end
  return node
end

local function add_lesson(lessons, index, codes)
  local node = lessons.tree
  for i = 0, #codes do
    local step = codes[i] or index
    node[step] = node[step] or {}
    node = node[step]
  end
  if not node.counts then
    node.index, node.codes, node.best, node.counts = index, codes, 0, {}
    for i = 1, TABLES[index].actions do node.counts[i] = 0 end
    lessons.list[#lessons.list + 1] = node
  end
  return node
end

local function parse_lessons(saved)
  local damaged, words, at = "These saved lessons are damaged.", {}, 1
  for word in string.gmatch(saved, "%S+") do words[#words + 1] = word end
  local function number(limit)
    at = at + 1
    local word = words[at] or ""
    local value = #word < 10 and string.match(word, "^[0-9]+$") and tonumber(word)
    return value and value < limit and value or error(damaged, 0)
  end
  if #words < 3 or words[1] ~= SAVE_TITLE then error(damaged, 0) end
  if number(MAX_COUNT + 1) > SAVE_VERSION then
    error("These lessons were saved by a newer version.", 0)
  end
  if words[3] ~= FINGERPRINT then error("These lessons were saved by another brain.", 0) end
  if words[#words] ~= "end" then error(damaged, 0) end
  local lessons = { tree = {}, list = {} }
  at = 3
  while at < #words - 1 do
    local index, codes = number(#TABLES) + 1, {}
    for i, column in ipairs(TABLES[index].taught_by) do codes[i] = number(#VALUES[column]) end
    local lesson = add_lesson(lessons, index, codes)
    lesson.best = number(#lesson.counts)
    for i = 1, #lesson.counts do lesson.counts[i] = number(MAX_COUNT + 1) end
  end
  return lessons
end

-- Fills `s` with the game's inputs, as the logic reads them.
local function read(s, state)
  s.command = state.command
  s.touch = state.touch
  s.owner_near = flag(state.owner_near)
  s.food = flag(state.food)
  s.hunger = finite(state.hunger, 0.0, 100.0)
  return s
end

function Brain.hunger_band(s)
  local value = s.hunger
  if value < 29.5 then return "low" end
  if value < 69.5 then return "mid" end
  return "high"
end

-- The value of every column, for this step.
local function observe(self, state)
  local now = self.now
  local s = read(self.situation, state)
  for i = 1, #TABLES do now[TABLES[i].name] = self.last[TABLES[i].name] end
  now.command = s.command
  now.touch = s.touch
  now.owner_near = s.owner_near
  now.food = s.food
  now.hunger = Brain.hunger_band(s)
  return now
end

-- One NPC. A pinned row comes first, then what it was taught, then the table.
function Brain.new()
  local self = setmetatable({ situation = {}, now = {}, last = {}, actions = {} }, Brain)
  self.lessons = { tree = {}, list = {} }
  self:reset()
  return self
end

-- Starts a new episode. Lessons are kept.
function Brain:reset()
  for i = 1, #TABLES do self.last[TABLES[i].name] = TABLES[i].start end
end

-- The table that this returns is reused by the next decision.
function Brain:decide(state)
  local now = observe(self, state)
  for i = 1, #TABLES do
    local name = TABLES[i].name
    local action, pinned = first_match(TABLES[i], now)
    local lesson = not pinned and find_lesson(self.lessons, i, now)
    self.last[name] = lesson and VALUES[name][lesson.best + 1] or action
    self.actions[name] = self.last[name]
  end
  return self.actions
end

-- Takes this step as the player shows it, in place of `decide`.
function Brain:teach(state, actions)
  for _, tab in ipairs(TABLES) do
    if (CODES[tab.name][actions[tab.name]] or tab.actions) >= tab.actions then
      error(tab.name .. " has no action " .. tostring(actions[tab.name]) .. ".", 2)
    end
  end
  local now = observe(self, state)
  for index, tab in ipairs(TABLES) do
    local codes, code = {}, CODES[tab.name][actions[tab.name]]
    for i, column in ipairs(tab.taught_by) do codes[i] = CODES[column][now[column]] or 0 end
    local lesson = add_lesson(self.lessons, index, codes)
    local counts = lesson.counts
    counts[code + 1] = math.min(counts[code + 1] + 1, MAX_COUNT)
    -- The most taught action leads; of two, the later.
    if counts[code + 1] >= counts[lesson.best + 1] then lesson.best = code end
    self.last[tab.name] = actions[tab.name]
  end
end

-- What was taught, as text that every export of this brain can restore.
function Brain:save()
  local lines = { SAVE_TITLE .. " " .. SAVE_VERSION .. " " .. FINGERPRINT }
  for i, lesson in ipairs(self.lessons.list) do
    local codes, counts = table.concat(lesson.codes, " "), table.concat(lesson.counts, " ")
    lines[i + 1] = table.concat({ lesson.index - 1, codes, lesson.best, counts }, " ")
  end
  return table.concat(lines, "\n") .. "\nend\n"
end

-- Replaces what was taught by a save, or raises an error and changes nothing.
function Brain:restore(saved)
  self.lessons = parse_lessons(saved)
end

return Brain

-- If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum f265ecea.
