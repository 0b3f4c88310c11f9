-- support/runtimes.py puts `Brain` before this. `perform` returns its results as JSON.
local function json(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(x) return ("\\u%04x"):format(x:byte()) end) .. '"'
  end
  if type(value) == "number" then return ("%.17g"):format(value) end
  if type(value) == "boolean" then return tostring(value) end
  local parts = {}
  for key, each in pairs(value) do parts[#parts + 1] = json(key) .. ":" .. json(each) end
  return "{" .. table.concat(parts, ",") .. "}"
end

function Brain:turn(knob, value)
  self.params[knob] = value
end

local npcs = { Brain.new(), Brain.new() }

function perform(calls)
  local results = {}
  for _, call in ipairs(calls) do
    local npc = npcs[call[1] + 1]
    if call[2] == "learn_from" then table.insert(call, 3, npcs[2 - call[1]]) end
    if call[2] == "take_over" then call = { call[1], "resume", npcs[2 - call[1]]:snapshot() } end
    local _, result = pcall(npc[call[2]], npc, table.unpack(call, 3))
    if call[2] == "snapshot" then result = table.concat(result, " ") end
    if call[2] == "decide" then result = result or 0 end
    results[#results + 1] = result and json(result)
  end
  return "[" .. table.concat(results, ",") .. "]"
end
