-- A seeded game that does all that a script may, between checks and inside callbacks, and logs all that it sees.
-- It runs on stc and on the model of the rules alike.
local new_random = require("spec.support.random")
local selectors = require("spec.support.model.selectors")

local TYPES = { "player", "enemy", 4, "4", -7 }
local TAGS = { "red", "hot", "wet" }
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
  local grid, point = (self.options.fast or self.options.families) and 4096 or 2, {}
  for k = 1, 3 do
    point[k] = self.random:integer(0, self.options.size * grid) / grid
  end
  return point[1], point[2], point[3]
end

function Game:type() return TYPES[self.random:integer(1, self.options.types)] end

function Game:tag() return self.random:pick(TAGS) end

-- A value, or a list of up to two, which may be the same.
function Game:some(draw)
  if self.random:chance(0.5) then return draw(self) end
  local list = {}
  for i = 1, self.random:chance(0.05) and 0 or self.random:integer(1, 2) do
    list[i] = draw(self)
  end
  return list
end

function Game:new_selector()
  local random = self.random
  local form = random:integer(1, 10)
  if form <= 2 then return self:type() end
  if form == 3 then return { self:type(), self:type() } end
  if form == 4 then return self.stc.ANY end
  local fields = {}
  fields.types = random:chance(0.4) and self:some(self.type) or nil
  fields.all_tags = random:chance(0.25) and { self:tag(), self:tag() } or nil
  fields.except = random:chance(0.3) and self:new_selector() or nil
  fields.tags = (random:chance(0.5) or not next(fields)) and self:some(self.tag) or nil
  return fields
end

-- Most often one of a few, so that rules replace each other.
function Game:selector()
  if not self.options.selectors then return self:type() end
  local index = self.random:integer(1, 5)
  if not self.selectors[index] or self.random:chance(0.1) then self.selectors[index] = self:new_selector() end
  return self.selectors[index]
end

function Game:new_body()
  local random = self.random
  self.made = self.made + 1
  return self.stc.body({
    name = "b" .. self.made,
    type = self:type(),
    tags = self.options.selectors and random:chance(0.7) and { self:tag(), self:tag() } or nil,
    position = not (self.options.fast and random:chance(0.2)) and { self:point() } or nil,
    shapes = { self.stc.sphere({ radius = random:integer(1, 3) / 2 }) },
    continuous = self.options.fast and random:chance(0.4) or false,
  })
end

function Game:callback(manager, kind)
  self.made = self.made + 1
  local label = kind .. "#" .. self.made
  return function(a, b)
    self:note(label, a:get_name(), b:get_name())
    while self.random:chance(self.options.meddling) do
      self:act(self.random:chance(0.6) and self.random:pick({ a, b }) or nil, manager)
    end
    if self.random:chance(self.options.errors) then
      if self.random:chance(0.3) then coroutine.yield() end
      error(self)
    end
  end
end

function Game:register(manager)
  local kind, a, b = self.random:pick(KINDS), self:selector(), self:selector()
  manager["on_" .. kind](manager, a, b, self:callback(manager, kind))
  return kind, self.made, selectors.text(a), "and", selectors.text(b)
end

function Game:listen(manager)
  local a, b, callbacks = self:selector(), self:selector(), {}
  for _, kind in ipairs(KINDS) do
    callbacks[kind] = self.random:chance(0.5) and self:callback(manager, kind) or nil
  end
  self.listeners[self.random:integer(1, 6)] = manager:listen(a, b, next(callbacks) and callbacks or nil)
  return self.made, selectors.text(a), "and", selectors.text(b)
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

-- What an action returns is logged. One that `needs` an option is left out of other games.
local function action(name, weight, run, needs)
  for _ = 1, weight do
    ACTIONS[#ACTIONS + 1] = { name = name, run = run, needs = needs }
  end
end

action("move", 40, function(game, body) body:set_position(game:point()) end)
action("teleport", 6, function(game, body) body:teleport(game:point()) end)
action("teleport in place", 3, function(_, body) body:teleport(body:get_position()) end)
action(
  "scale",
  4,
  function(game, body) body:set_scale(game.random:pick({ 0.5, 1, game.options.families and 1 or 1.5 })) end
)
action("add", 24, function(_, body, manager) return (pcall(manager.add, manager, body)) end)
action("remove", 8, function(_, body, manager) return manager:remove(body), manager:has(body) end)
action("retype", 8, function(game, body) body:set_type(game:type()) end)
action("enable", 12, function(_, body) body:set_enabled(true) end)
action("disable", 4, function(_, body) body:set_enabled(false) end)
action("register", 10, function(game, _, manager) return game:register(manager) end)
action("list", 3, function(game, _, manager) return names(manager:get_bodies(game:selector())) end)
action("query", 6, function(_, body, manager) return names(manager:query(body)) end)
action("query some", 3, function(game, body, manager) return names(manager:query(body, game:selector())) end)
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

action("set continuous", 4, function(game, body) body:set_continuous(game.random:chance(0.5)) end, "fast")

action("nudge", 25, function(game, body)
  local x, y, z = game:point()
  local middle = game.options.size / 2
  body:translate((x - middle) / 4, (y - middle) / 4, (z - middle) / 4)
end, "fast")

action("unregister", 3, function(game, _, manager)
  local kind, a, b = game.random:pick(KINDS), game:selector(), game:selector()
  manager["on_" .. kind](manager, a, b, false)
  return kind, selectors.text(a), "and", selectors.text(b)
end)

action("off", 2, function(game, _, manager)
  local a, b = game:selector(), game:selector()
  manager:off(a, b)
  return selectors.text(a), "and", selectors.text(b)
end)

action("reload", 1, function(game, _, manager)
  manager:clear_callbacks()
  for _ = 1, game.random:integer(0, game.options.selectors and 10 or 30) do
    game:register(manager)
  end
end)

action("clear", 1, function(game, _, manager)
  if game.random:chance(0.6) then return false end
  manager:clear()
  for _, body in ipairs(game.bodies) do
    if not body:get_manager() and game.random:chance(0.8) then pcall(manager.add, manager, body) end
  end
  return true
end)

action("tag", 40, function(game, body)
  local tag, on = game:tag(), game.random:chance(0.5)
  body:set_tag(tag, on)
  return tag, on
end, "selectors")

action("listen", 4, function(game, _, manager) return game:listen(manager) end, "selectors")

action("stop listening", 5, function(game)
  local listener = game.listeners[game.random:integer(1, 6)]
  return listener and listener:remove()
end, "selectors")

action("set rules", 3, function(game, _, manager)
  local ok, failure = pcall(manager.set_rules, manager, function()
    for _ = 1, game.random:integer(0, 10) do
      game:note("rule", (game.random:chance(0.7) and game.register or game.listen)(game, manager))
    end
    if game.random:chance(0.2) then game:check(manager) end
    if game.random:chance(0.5) then error(game) end
  end)
  return ok, failure == game
end, "selectors")

action("touching", 12, function(game, body, manager)
  local filter = game.random:chance(0.5) and game:selector() or nil
  return names(manager:get_touching(body, filter, game.out)), manager:is_touching(body, game.random:pick(game.bodies))
end, "selectors")

action("attach", 14, function(game, body)
  local parent = game.random:pick(game.bodies)
  return parent:get_name(), (pcall(body.attach, body, parent)), names(parent:get_children())
end, "families")

action("detach", 6, function(_, body) body:detach() end, "families")

action("pose in parent", 8, function(game, body)
  local x, y, z = game:point()
  return (pcall(body.set_local_transform, body, { x / 2 - 1, y / 2 - 1, z / 2 - 1 })), body:get_parent() ~= nil
end, "families")

function Game:act(body, manager)
  local random = self.random
  body = body or random:pick(self.bodies)
  if not manager or random:chance(0.15) then manager = self.managers[random:chance(0.8) and 1 or 2] end
  local chosen = random:pick(self.actions)
  self:note(chosen.name, body:get_name(), manager == self.managers[1], chosen.run(self, body, manager))
end

-- options: bodies, types, size (of the world), frames, actions (the most in a frame), the switches fast, selectors
-- and families, and meddling and errors, the chances that a callback acts or fails. Appends to `log` and returns it.
return function(stc, seed, options, log)
  local game = { stc = stc, random = new_random(seed), options = options, log = log or {}, made = 0, bodies = {} }
  game.selectors, game.listeners, game.out, game.actions = {}, {}, {}, {}
  for _, known in ipairs(ACTIONS) do
    if not known.needs or options[known.needs] then table.insert(game.actions, known) end
  end
  setmetatable(game, Game).managers = { stc.manager(), stc.manager() }
  for i = 1, options.bodies do
    game.bodies[i] = game.managers[i % 5 == 0 and 2 or 1]:add(game:new_body())
  end
  for i = 1, options.selectors and 12 or 24 do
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
