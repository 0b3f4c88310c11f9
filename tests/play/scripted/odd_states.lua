-- Counts the odd states that npcsmith reads as the export does. It runs as LÖVE's conf.lua.
local npc, ffi, alike = require("npc").new(), require("ffi"), 0
local loop = setmetatable({}, { __index = { hp = 4 } })
loop.me = loop
local vector = ffi.new("struct { double x, y; }", 0.1, 2)
npc:next_game()
for _, state in ipairs({
  { pos = vector, kind = 1, up = "yes", gap = 0 / 0, foe = { loop, { hp = 0.1 } }, say = print },
  { pos = { 1, 2 }, kind = true, up = 1, foe = {} },
  { pos = { X = 1, Y = -3e9 }, kind = 'a"b', up = false, gap = 1 / 0, foe = {}, text = "\255\n" },
}) do
  if npc:decide(state) == npc:decide_alone(state) then alike = alike + 1 end
end
npc:end_game({ alike = alike })
os.exit(0)
