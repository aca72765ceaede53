-- A seeded game that does all that a script may, between checks and inside callbacks, and logs all that it sees.
-- It runs on stc and on the model of the rules alike.
local new_random = require("spec.support.random")

local TYPES = { "player", "enemy", 4, "4", -7 }
local KINDS = { "enter", "collision", "exit" }

local Game = {}
Game.__index = Game

local function names(bodies)
  local list = {}
  for i, body in ipairs(bodies) do
    list[i] = body:get_name()
  end
  return table.concat(list, " ")
end

function Game:note(...)
  local words = { ... }
  for i = 1, select("#", ...) do
    words[i] = type(words[i]) == "string" and words[i] or "<" .. tostring(words[i]) .. ">"
  end
  self.log[#self.log + 1] = table.concat(words, " ")
end

-- Float32 holds every coordinate exactly. On a coarse grid many balls just touch.
function Game:point()
  local grid, point = self.options.fast and 4096 or 2, {}
  for k = 1, 3 do
    point[k] = self.random:integer(0, self.options.size * grid) / grid
  end
  return point[1], point[2], point[3]
end

function Game:type() return TYPES[self.random:integer(1, self.options.types)] end

function Game:new_body()
  local random = self.random
  self.made = self.made + 1
  return self.stc.body({
    name = "b" .. self.made,
    type = self:type(),
    position = { self:point() },
    shapes = { self.stc.sphere({ radius = random:integer(1, 3) / 2 }) },
    continuous = self.options.fast and random:chance(0.4) or false,
  })
end

function Game:register(manager)
  local kind, type_a, type_b = self.random:pick(KINDS), self:type(), self:type()
  self.made = self.made + 1
  local label = kind .. "#" .. self.made
  manager["on_" .. kind](manager, type_a, type_b, function(a, b)
    self:note(label, a:get_name(), b:get_name())
    while self.random:chance(self.options.meddling) do
      self:act(self.random:chance(0.6) and self.random:pick({ a, b }) or nil, manager)
    end
    if self.random:chance(self.options.errors) then
      if self.random:chance(0.3) then coroutine.yield() end
      error(self)
    end
  end)
  return label, type_a, type_b
end

-- A failed check may unwind to a pcall, or kill its coroutine and stay on that stack.
function Game:check(manager)
  local function check() return manager:check_collisions() end
  local ok, result
  if self.random:chance(0.5) then
    ok, result = pcall(check)
  else
    ok, result = coroutine.resume(coroutine.create(check))
  end
  self:note("checked", ok, ok and result or result == self)
end

local ACTIONS = {}

-- What an action returns is logged.
local function action(name, weight, run)
  for _ = 1, weight do
    ACTIONS[#ACTIONS + 1] = { name = name, run = run }
  end
end

action("move", 40, function(game, body) body:set_position(game:point()) end)
action("teleport", 6, function(game, body) body:teleport(game:point()) end)
action("teleport in place", 3, function(_, body) body:teleport(body:get_position()) end)
action("scale", 4, function(game, body) body:set_scale(game.random:integer(1, 3) / 2) end)
action("add", 24, function(_, body, manager) return (pcall(manager.add, manager, body)) end)
action("remove", 8, function(_, body, manager) return manager:remove(body), manager:has(body) end)
action("retype", 8, function(game, body) body:set_type(game:type()) end)
action("enable", 12, function(_, body) body:set_enabled(true) end)
action("disable", 4, function(_, body) body:set_enabled(false) end)
action("register", 10, function(game, _, manager) return game:register(manager) end)
action("list", 3, function(game, _, manager) return names(manager:get_bodies(game:type())) end)
action("query", 6, function(_, body, manager) return names(manager:query(body)) end)
action("query a type", 3, function(game, body, manager) return names(manager:query(body, game:type())) end)
action("check", 2, function(game, _, manager) game:check(manager) end)

action("flicker", 3, function(_, body)
  body:set_enabled(false)
  body:set_enabled(true)
end)

action("add anew", 5, function(_, body, manager)
  if manager:remove(body) then manager:add(body) end
end)

action("replace", 5, function(game, _, manager)
  local index = game.random:integer(1, #game.bodies)
  local old = game.bodies[index]
  if old:get_manager() then old:get_manager():remove(old) end
  game.bodies[index] = game:new_body()
  manager:add(game.bodies[index])
end)

action("ignore", 8, function(game, body, manager)
  local near = manager:query(body)
  local other = near[1] and game.random:chance(0.4) and game.random:pick(near) or game.random:pick(game.bodies)
  local ignored = game.random:chance(0.5)
  if other ~= body then body:set_ignored(other, ignored) end
  return other:get_name(), ignored
end)

action("set continuous", 4, function(game, body)
  if game.options.fast then body:set_continuous(game.random:chance(0.5)) end
end)

action("unregister", 3, function(game, _, manager)
  local kind, type_a, type_b = game.random:pick(KINDS), game:type(), game:type()
  manager["on_" .. kind](manager, type_a, type_b, false)
  return kind, type_a, type_b
end)

action("off", 2, function(game, _, manager)
  local type_a, type_b = game:type(), game:type()
  manager:off(type_a, type_b)
  return type_a, type_b
end)

action("reload", 1, function(game, _, manager)
  manager:clear_callbacks()
  for _ = 1, game.random:integer(0, 30) do
    game:register(manager)
  end
end)

action("clear", 1, function(game, _, manager)
  if game.random:chance(0.6) then return false end
  manager:clear()
  for _, body in ipairs(game.bodies) do
    if not body:get_manager() and game.random:chance(0.8) then manager:add(body) end
  end
  return true
end)

function Game:act(body, manager)
  local random = self.random
  body = body or random:pick(self.bodies)
  if not manager or random:chance(0.15) then manager = self.managers[random:chance(0.8) and 1 or 2] end
  local chosen = random:pick(ACTIONS)
  self:note(chosen.name, body:get_name(), manager == self.managers[1], chosen.run(self, body, manager))
end

-- options: bodies, types, size (of the world), frames, actions (the most in a frame), fast (whether bodies may be),
-- and meddling and errors, the chances that a callback acts or fails. Appends to `log` and returns it.
return function(stc, seed, options, log)
  local game = { stc = stc, random = new_random(seed), options = options, log = log or {}, made = 0, bodies = {} }
  setmetatable(game, Game).managers = { stc.manager(), stc.manager() }
  for i = 1, options.bodies do
    game.bodies[i] = game.managers[i % 5 == 0 and 2 or 1]:add(game:new_body())
  end
  for i = 1, 24 do
    game:note("register", game:register(game.managers[i % 3 == 0 and 2 or 1]))
  end
  for _ = 1, options.frames do
    for _ = 1, game.random:integer(0, options.actions) do
      game:act()
    end
    game:check(game.managers[1])
    if game.random:chance(0.5) then game:check(game.managers[2]) end
  end
  game:note("left", names(game.managers[1]:get_bodies()), "and", names(game.managers[2]:get_bodies()))
  return game.log
end
