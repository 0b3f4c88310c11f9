-- A game's use of the Lua exports and recorders.

local function close(a, b) return math.abs(a - b) < 1e-9 end

local function refuses(npc, text)
  local before = npc:save()
  return not pcall(npc.restore, npc, text) and npc:save() == before
end

do
  local Duelist = require("duelist")
  local state = { distance = 100, opp_attacking = false, stamina = 4 }
  local npc = Duelist.new()
  assert(npc:decide(state, 0.5) == "punch")
  assert(close(npc.scores.punch, 2) and close(Duelist.punch(state), 2))
  npc:reset()
  assert(npc:decide(state, 0.5, { walk = true }) == "walk")
  assert(npc:decide(state, 0.5, {}) == "idle")
  state.stamina = nil
  npc:decide(state, 0.5)
  assert(close(npc.scores.taunt, 5 / 8))

  local Sentry = require("sentry")
  state = { hp = 90, noise = 0, alarm = true, weapon = "rifle", enemy_distance = 9 }
  assert(Sentry.new():decide(state) == "attack")
  state.memory = { steps_since_alarm = 0, fired = false, fired_before = 0 }
  assert(close(Sentry.attack(state), 2.25))

  local Pilot = require("pilot")
  npc = Pilot.new()
  local chosen = npc:decide({ altitude = 9, tilt = 0.8 }, 0.5, { fire = { ["1"] = true } })
  assert(chosen.move == "left" and chosen.fire == "1" and chosen.boost == "True")
  assert(close(npc.scores.move.right, -0.8))
  assert(close(Pilot.move_left({ tilt = 0.8 }), 0.8) and Pilot.fire_off and Pilot.boost_on)

  local Odd = require("awkward")
  assert(Odd.action_2nd_gear and Odd.decide_action and Odd.return_action and Odd.go_left_2)
end

do
  local Guard = require("guard")
  local calm = { sees = "nobody", alarm = false, hp = 50 }
  local npc, other = Guard.new(), Guard.new()
  assert(npc:decide(calm) == "patrol")
  npc:reset()
  npc:teach(calm, "chase")
  local saved = npc:save()
  assert(saved:find("^npcsmith%-lessons 1 "))
  other:restore(saved)
  assert(other:decide(calm) == "chase")

  local doll, still = require("puppet").new(), { order = "sit", x = 4, since = 0 }
  doll:teach(still, { body = "any", tail = "0" })
  doll:reset()
  local chosen = doll:decide(still)
  assert(chosen.body == "any" and chosen.tail == "0")
  assert(refuses(npc, "") and refuses(npc, saved:sub(1, -6)) and refuses(npc, doll:save()))
  assert(refuses(npc, (saved:gsub("lessons 1", "lessons 999"))))
end

do
  local Forager = require("forager")
  local state = { x = 3, hunger = 0.5, food = false, ground = "grass" }
  local npc, near, other = Forager.new(), Forager.new(), Forager.new()
  local first, blank = npc:decide(state), npc:save()
  npc:learn(0 / 0)
  assert(npc:save() == blank)
  for _ = 1, 20 do
    npc:reset()
    npc:learn(npc:decide(state) == first and -2 or 0)
    near:learn_from(npc, 1)
    other:learn_from(npc, 1000)
  end
  assert(other:save() == blank)
  local saved = npc:save()
  assert(saved:find("^npcsmith%-network 1 "))
  other:restore(saved)
  assert(near:decide(state) ~= first and other:decide(state) ~= first)
  assert(refuses(npc, "") and refuses(npc, saved:sub(1, -6)))
  assert(refuses(npc, (saved:gsub("network 1", "network 999"))))
end

do
  local Recorder = require("recorder")
  local pieces = {}
  for _, output in ipairs({ "played", "played", function(text) pieces[#pieces + 1] = text end }) do
    local recorder = Recorder.new(output)
    recorder:observe({ hp = 1.5, on_ground = true, stance = "low, wide" })
    recorder:act("jump", 0.25)
    recorder:new_episode()
    recorder:observe({ hp = 2, on_ground = false, stance = "air" })
    recorder:act("wait", -1)
    recorder:close()
  end
  local file = assert(io.open("played/play-1.csv", "rb"))
  assert(file:read("*a") == table.concat(pieces))
  file:close()

  local recorder = require("forager_recorder").new("foraged")
  recorder:observe({ x = 3, hunger = 0.5, food = true, ground = "mud" })
  recorder:act("eat", 1)
  recorder:close()
end
