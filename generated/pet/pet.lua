-- Pet: NPC logic exported by npcsmith. It needs only Lua 5.1+, LuaJIT or Luau.
-- To change it, edit the brain file and export again.
--
--   local npc = require("pet").new()
--   local actions = npc:decide(state)
--
-- The state is keyed by:
--   "command": text, such as "bed", "come", "none", "sit"
--   "touch": text, such as "none", "smack", "stroke"
--   "owner_near": a boolean
--   "food": a boolean
--   "hunger": a number, 0 to 100
-- The result is keyed by:
--   "body": one of "eat", "run", "sit", "sleep", "stand"
--   "face": one of "calm", "happy", "pleading", "scared"
--   "tail": one of "still", "tucked", "wag"
--
-- `not (a < b)` stays as written, since `a >= b` differs from it on NaN.
-- luacheck: ignore 581

local Brain = {}
Brain.__index = Brain

local MAX_COUNT = 999999999 -- a count stops here
local SNAPSHOT_VERSION = 1.0 -- of the layout that `snapshot` writes
local SNAPSHOT_ID = 2147868222.0 -- a hash of the name, actions and memory
local VALUES = {
  body = { "eat", "run", "sit", "sleep", "stand", "(start)" },
  face = { "calm", "happy", "pleading", "scared", "(start)" },
  tail = { "still", "tucked", "wag", "(start)" },
  command = { false, "bed", "come", "none", "sit" },
  touch = { false, "none", "smack", "stroke" },
  hunger_band = { "low", "mid", "high" },
}

local KNOWN_KEYS = {
  command = true,
  touch = true,
  owner_near = true,
  food = true,
  hunger = true,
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

local function number_of(value, values, otherwise)
  for i = 1, #values do
    if values[i] == value then return i - 1 end
  end
  return otherwise
end

-- Tables in tables. Each level is given by its length, or by a list of its keys.
local function filled(value, level, ...)
  if not level then return value end
  local items, keys = {}, type(level) == "table" and level
  for i = 1, keys and #keys or level do items[keys and keys[i] or i] = filled(value, ...) end
  return items
end

-- Lessons hang in a tree with a level for each part of a key, so finding one allocates nothing.
local function new_lessons()
  return { tree = {}, in_order = {} }
end

local function lead_in(lessons, key)
  local node = lessons.tree
  for i = 1, #key do node = node and node[key[i]] end
  return node and node.row[1] or -1
end

local function lesson_in(lessons, key, length)
  local node = lessons.tree
  for i = 1, #key do
    node[key[i]] = node[key[i]] or {}
    node = node[key[i]]
  end
  if not node.row then
    node.key, node.row = table.concat(key, " "), filled(0, length)
    table.insert(lessons.in_order, node)
  end
  return node.row
end

-- What was taught, as text that every export of this brain can restore.
function Brain:save()
  local lines = { "npcsmith-lessons 1 57912af623ee" }
  for i, node in ipairs(self.lessons.in_order) do
    lines[i + 1] = node.key .. " " .. table.concat(node.row, " ")
  end
  return table.concat(lines, "\n") .. "\nend\n"
end

-- Replaces what was taught by a save, or raises an error and changes nothing.
function Brain:restore(saved)
  -- For each table, how many values each of its columns has, and then its actions.
  local shapes = {
    { 6, 5, 4, 2, 2, 3, 5 },
    { 5, 5, 4, 2, 2, 3, 4 },
    { 4, 5, 4, 2, 2, 3, 3 },
  }
  local damaged, words, at = "These saved lessons are damaged.", {}, 1
  for word in string.gmatch(saved, "%S+") do words[#words + 1] = word end
  local function number(limit)
    at = at + 1
    local word = words[at] or ""
    local value = #word < 10 and string.match(word, "^[0-9]+$") and tonumber(word)
    return value and value < limit and value or error(damaged, 0)
  end
  if #words < 3 or words[1] ~= "npcsmith-lessons" then error(damaged, 0) end
  if number(MAX_COUNT + 1) > 1 then error("These lessons were saved by a newer version.", 0) end
  if words[3] ~= "57912af623ee" then error("These lessons were saved by another brain.", 0) end
  if words[#words] ~= "end" then error(damaged, 0) end
  local lessons = new_lessons()
  at = 3
  while at < #words - 1 do
    local key = { number(#shapes) }
    local shape = shapes[key[1] + 1]
    for i = 2, #shape do key[i] = number(shape[i - 1]) end
    local row = lesson_in(lessons, key, 1 + shape[#shape])
    for i = 1, #row do row[i] = number(i == 1 and shape[#shape] or MAX_COUNT + 1) end
  end
  self.lessons = lessons
end

-- The most taught action leads; of two, the later.
local function count_lesson(lesson, action)
  lesson[action + 2] = math.min(lesson[action + 2] + 1, MAX_COUNT)
  if lesson[action + 2] >= lesson[lesson[1] + 2] then lesson[1] = action end
end

-- Keeps a number in its range, whatever the game has set it to.
local function within(x, low, high)
  return x > low and (x < high and x or high) or low
end

-- The game's inputs, as the logic reads them.
local function read(s, state)
  s.command = text(given(state, "command"))
  s.touch = text(given(state, "touch"))
  s.owner_near = flag(given(state, "owner_near"))
  s.food = flag(given(state, "food"))
  s.hunger = finite(given(state, "hunger"), 0.0, 100.0)
  return s
end

function Brain.hunger_band(s)
  local value = s.hunger
  if value < 29.5 then return "low" end
  if value < 69.5 then return "mid" end
  return "high"
end

-- The first row that matches wins.
function Brain._next_face_action(s)
  local hunger = Brain.hunger_band(s)
  if s.touch == "none" and hunger == "high" then return "pleading" end -- taught 982, 93% agreed
  if s.touch == "smack" then return "scared" end -- taught 592, 91% agreed
  if s.touch == "stroke" then return "happy" end -- taught 1196, 92% agreed
  return "calm"
end

-- One NPC. A pinned row comes first, then what it was taught, then the table.
function Brain.new()
  local self = setmetatable({}, Brain)
  self.situation = {}
  self.body_key = filled(0, 7)
  self.lessons = new_lessons()
  self.face_key = filled(0, 7)
  self.tail_key = filled(0, 7)
  self.actions = {}
  self:reset()
  return self
end

-- Start a new episode. Lessons are kept.
function Brain:reset()
  self.last = { body = "sleep", face = "calm", tail = "wag" }
end

-- Choose what to do.
-- The table that this returns is reused by the next decision.
function Brain:decide(state)
  local s = read(self.situation, state)
  self.actions.body = self:_recall_body_action(s)
  self.actions.face = self:_recall_face_action(s)
  self.actions.tail = self:_recall_tail_action(s)
  self.last.body = self.actions.body
  self.last.face = self.actions.face
  self.last.tail = self.actions.tail
  return self.actions
end

-- Take this step as the player shows it, in place of a decision.
function Brain:teach(state, actions)
  local s = read(self.situation, state)
  if number_of(actions.body, VALUES.body, 5) == 5 then
    error("`body` has no action " .. tostring(actions.body), 2)
  end
  if number_of(actions.face, VALUES.face, 4) == 4 then
    error("`face` has no action " .. tostring(actions.face), 2)
  end
  if number_of(actions.tail, VALUES.tail, 3) == 3 then
    error("`tail` has no action " .. tostring(actions.tail), 2)
  end
  self:_find_body_key(s)
  count_lesson(lesson_in(self.lessons, self.body_key, 6), number_of(actions.body, VALUES.body, 0))
  self:_find_face_key(s)
  count_lesson(lesson_in(self.lessons, self.face_key, 5), number_of(actions.face, VALUES.face, 0))
  self:_find_tail_key(s)
  count_lesson(lesson_in(self.lessons, self.tail_key, 4), number_of(actions.tail, VALUES.tail, 0))
  self.last.body = actions.body
  self.last.face = actions.face
  self.last.tail = actions.tail
end

-- All that the NPC remembers, for a saved game or a rollback.
function Brain:snapshot()
  local saved = {}
  saved[1] = SNAPSHOT_VERSION
  saved[2] = SNAPSHOT_ID
  saved[3] = number_of(self.last.body, VALUES.body, 0)
  saved[4] = number_of(self.last.face, VALUES.face, 0)
  saved[5] = number_of(self.last.tail, VALUES.tail, 0)
  return saved
end

-- Go on from a snapshot. One that is refused changes nothing.
function Brain:resume(saved)
  if #saved ~= 5 or saved[1] ~= SNAPSHOT_VERSION or saved[2] ~= SNAPSHOT_ID then
    error("This snapshot is damaged, or from another brain or version.", 2)
  end
  for i = 1, 5 do
    if not (math.abs(saved[i]) < 1e308) then -- NaN or an infinity
      error("This snapshot is damaged, or from another brain or version.", 2)
    end
  end
  self.last.body = VALUES.body[math.floor(within(saved[3], 0.0, 5.0)) + 1]
  self.last.face = VALUES.face[math.floor(within(saved[4], 0.0, 4.0)) + 1]
  self.last.tail = VALUES.tail[math.floor(within(saved[5], 0.0, 3.0)) + 1]
end

function Brain:_recall_body_action(s)
  self:_find_body_key(s)
  local lead = lead_in(self.lessons, self.body_key)
  if lead >= 0 then return VALUES.body[lead + 1] end
  return self:_next_body_action(s)
end

function Brain:_recall_face_action(s)
  self:_find_face_key(s)
  local lead = lead_in(self.lessons, self.face_key)
  if lead >= 0 then return VALUES.face[lead + 1] end
  return Brain._next_face_action(s)
end

function Brain:_recall_tail_action(s)
  self:_find_tail_key(s)
  local lead = lead_in(self.lessons, self.tail_key)
  if lead >= 0 then return VALUES.tail[lead + 1] end
  return self:_next_tail_action(s)
end

-- Which lesson this situation belongs to.
function Brain:_find_body_key(s)
  self.body_key[1] = 0
  self.body_key[2] = number_of(self.last.body, VALUES.body, 0)
  self.body_key[3] = number_of(s.command, VALUES.command, 0)
  self.body_key[4] = number_of(s.touch, VALUES.touch, 0)
  self.body_key[5] = s.owner_near and 1 or 0
  self.body_key[6] = s.food and 1 or 0
  self.body_key[7] = number_of(Brain.hunger_band(s), VALUES.hunger_band, 0)
end

-- Which lesson this situation belongs to.
function Brain:_find_face_key(s)
  self.face_key[1] = 1
  self.face_key[2] = number_of(self.last.face, VALUES.face, 0)
  self.face_key[3] = number_of(s.command, VALUES.command, 0)
  self.face_key[4] = number_of(s.touch, VALUES.touch, 0)
  self.face_key[5] = s.owner_near and 1 or 0
  self.face_key[6] = s.food and 1 or 0
  self.face_key[7] = number_of(Brain.hunger_band(s), VALUES.hunger_band, 0)
end

-- Which lesson this situation belongs to.
function Brain:_find_tail_key(s)
  self.tail_key[1] = 2
  self.tail_key[2] = number_of(self.last.tail, VALUES.tail, 0)
  self.tail_key[3] = number_of(s.command, VALUES.command, 0)
  self.tail_key[4] = number_of(s.touch, VALUES.touch, 0)
  self.tail_key[5] = s.owner_near and 1 or 0
  self.tail_key[6] = s.food and 1 or 0
  self.tail_key[7] = number_of(Brain.hunger_band(s), VALUES.hunger_band, 0)
end

-- The first row that matches wins.
function Brain:_next_body_action(s)
  local hunger = Brain.hunger_band(s)
  if s.command == "come" and s.food and hunger == "high" then
    return "eat" -- taught 52, 96% agreed
  end
  if s.command == "come" and s.food and hunger == "mid" then
    return "eat" -- taught 70, 93% agreed
  end
  if self.last.body == "sit" and s.command == "none" and hunger == "low" then
    return "sit" -- taught 163, 90% agreed
  end
  if s.command == "come" then return "run" end -- taught 882, 91% agreed
  if self.last.body == "sit" and s.command == "none" and not s.food then
    return "sit" -- taught 351, 92% agreed
  end
  if self.last.body == "sleep" and s.touch == "none" then
    return "sleep" -- taught 1087, 93% agreed
  end
  if s.command == "sit" and hunger == "low" then return "sit" end -- taught 282, 94% agreed
  if s.command == "none" and hunger == "low" then return "stand" end -- taught 643, 92% agreed
  if hunger == "low" then return "sleep" end -- taught 287, 91% agreed
  if s.command == "none" and not s.food then return "stand" end -- taught 947, 91% agreed
  if s.command == "bed" and not s.food then return "sleep" end -- taught 430, 94% agreed
  if not s.food then return "sit" end -- taught 430, 91% agreed
  return "eat"
end

-- The first row that matches wins.
function Brain:_next_tail_action(s)
  if self.last.tail == "tucked" and s.touch == "none" then
    return "tucked" -- taught 1371, 92% agreed
  end
  if not s.owner_near then return "still" end -- taught 1987, 92% agreed
  if s.touch == "smack" then return "tucked" end -- taught 592, 93% agreed
  return "wag"
end

return Brain

-- If you edit this file, npcsmith keeps a .bak before it replaces it. Checksum 639db628.
