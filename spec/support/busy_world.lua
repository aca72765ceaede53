-- A world with every feature in play, and seeded stretches of a game in it. A stretch depends only on its seed and on
-- what a saved state holds, and logs every event and answer to the last bit.
local new_random = require("spec.support.random")
local shape_model = require("spec.support.shape_model")
local stc = require("stc")

local TYPES, TAGS = { "rock", "shot", "beast" }, { "hot", "wet" }
local KINDS = { "sphere", "aabb", "obb", "capsule", "cylinder", "hull" }
local WALKING = { filter = { except = "shot" }, step_height = 0.3, snap = 0.2 }
local REACH, DT = 5, 1 / 16

local World = {}
World.__index = World

local function show(value)
  if type(value) == "number" then return ("%.17g"):format(value) end
  if type(value) == "userdata" then return tostring(value:get_name()) end
  if type(value) ~= "table" then return tostring(value) end
  if value.body then return show(value.body) .. "@" .. show(value.fraction) end
  local words = {}
  for i, item in ipairs(value) do
    words[i] = show(item)
  end
  return "{" .. table.concat(words, " ") .. "}"
end

function World:note(...)
  local words = {}
  for i = 1, select("#", ...) do
    words[i] = show((select(i, ...)))
  end
  self.log[#self.log + 1] = table.concat(words, " ")
end

function World:point()
  local random = self.random
  return { random:number(-REACH, REACH), random:number(0, 3), random:number(-REACH, REACH) }
end

function World:spawn()
  local random = self.random
  return self.manager:add(stc.body({
    name = "b" .. random:integer(1, 1e6),
    type = random:pick(TYPES),
    tags = random:chance(0.5) and { random:pick(TAGS) } or nil,
    shapes = { random:pick(self.shapes) },
    position = random:chance(0.9) and self:point() or nil,
    continuous = random:chance(0.4),
    velocity = random:chance(0.3) and random:vec(-4, 4) or nil,
    angular_velocity = random:chance(0.3) and random:vec(-20, 20) or nil,
  }))
end

-- One that walks or is walked on stays as it is.
function World:pick_body() return self.random:pick(self.manager:get_bodies(TYPES)) or self:spawn() end

local DEEDS = {
  function(world) world:spawn() end,
  function(world, body) body:set_position(world:point()) end,
  function(_, body, random) body:translate(random:vec(-2, 2)) end,
  function(world, body) body:teleport(world:point()) end,
  function(_, body, random) body:rotate(random:number(-3, 3), random:direction()) end,
  function(_, body, random) body:set_scale(random:vec(0.5, 1.5)) end,
  function(_, body, random) body:set_velocity(random:chance(0.5) and random:vec(-4, 4) or { 0, 0, 0 }) end,
  function(_, body, random) body:set_angular_velocity(random:vec(-9, 9)) end,
  function(_, body, random) body:set_type(random:pick(TYPES)) end,
  function(_, body, random) body:set_tag(random:pick(TAGS), random:chance(0.5)) end,
  function(_, body, random) body:set_enabled(random:chance(0.7)) end,
  function(_, body, random) body:set_continuous(random:chance(0.5)) end,
  function(world, body) world:note(pcall(body.attach, body, world:pick_body()) and "attached") end,
  function(_, body) body:detach() end,
  function(world, body, random) pcall(body.set_ignored, body, world:pick_body(), random:chance(0.7)) end,
  function(world, body, random) pcall(body.add_shape, body, random:pick(world.shapes)) end,
  function(_, body) return body:get_shapes()[2] and body:remove_shape(body:get_shapes()[1]) end,
  function(_, body, random) body:set_shape_transform(random:pick(body:get_shapes()), random:vec(-1, 1)) end,
  function(world, body) world.manager:remove(body) end,
  function(world, body) return world.manager:remove(body) and world.manager:add(body) end,
  function(world, body, random) world:note("moved", world.manager:move_by(body, random:vec(-2, 2), WALKING)) end,
  function(world, body) world:note("query", world.manager:query(body), world.manager:get_touching(body)) end,
  function(world, body, random) world:note("sweep", world.manager:sweep(body, random:vec(-6, 6))) end,
  function(world) world:note("ray", world.manager:raycast_all(world:point(), world:point())) end,
  function(world) world:note("nearest", world.manager:nearest(world:point(), nil, TYPES)) end,
}

function World:act(body)
  body = body and self.manager:has(body) and body:get_type() ~= "ground" and body:get_type() ~= "hero" and body
  self.random:pick(DEEDS)(self, body or self:pick_body(), self.random)
end

function World:callback(label)
  return function(a, b)
    self:note(label, a, b)
    -- A body that had left before the save is not put back by a restore.
    if self.manager:has(a) and self.manager:has(b) then self:note(a:get_impact(b), a:get_contact(b)) end
    if self.random:chance(0.05) then self:act(self.random:pick({ a, b })) end
    if self.random:chance(0.004) then error(self) end
  end
end

function World:check()
  local ok, result = pcall(self.manager.check_collisions, self.manager)
  if not ok and result ~= self then error(result, 0) end
  self:note("checked", ok and result)
end

-- It may end between two checks, with paths, meetings and exits under way.
function World:play(seed, steps)
  local random = new_random(seed)
  self.random, self.log = random, {}
  for _ = 1, steps do
    for _ = 1, random:integer(0, 4) do
      self:act()
    end
    if random:chance(0.7) then self.manager:advance(DT) end
    if random:chance(0.7) then self:note("ground", self.character:update(DT, random:vec(-4, 4))) end
    if random:chance(0.7) then self:check() end
  end
  for _, body in ipairs(self.manager:get_bodies()) do
    self:note(body, body:get_type(), body:get_tags(), body:get_children(), body:get_matrix(), body:get_bounds())
  end
  return self.log
end

function World:save(old)
  old = old or {}
  return { manager = self.manager:save_state(old.manager), character = self.character:save_state(old.character) }
end

function World:restore(saved)
  self.manager:restore_state(saved.manager)
  self.character:restore_state(saved.character)
end

return function(seed, body_count)
  local random, manager = new_random(seed), stc.manager()
  local world = setmetatable({ manager = manager, random = random, shapes = {} }, World)
  for i, kind in ipairs(KINDS) do
    local shape = stc[kind](shape_model.random_fields(random, kind))
    world.shapes[i] = shape:get_transformed_copy(nil, 0.5)
  end
  local heights = { { 0, 0.5, 0 }, { 0.3, 0, -0.5 }, { 0, 0.4, 0 } }
  local land = stc.heightfield({ heights = heights, spacing = 20, origin = { -20, -1, -20 } })
  manager:add(stc.body({ name = "land", type = "ground", shapes = { land } }))
  local trunk = stc.capsule({ radius = 0.4, height = 1.8 })
  local hero = manager:add(stc.body({ name = "hero", type = "hero", shapes = { trunk }, continuous = true }))
  world.character = stc.character({ body = hero, filter = WALKING.filter })
  for _ = 1, body_count do
    world:spawn()
  end
  for i, sides in ipairs({
    { "shot", stc.ANY },
    { { tags = "hot" }, { except = { tags = "wet" } } },
    { "hero", stc.ANY },
  }) do
    local callbacks = { enter = world:callback("enter" .. i), exit = world:callback("exit" .. i) }
    manager:listen(sides[1], sides[2], callbacks)
  end
  manager:on_collision("beast", { "rock", "beast" }, world:callback("collision"))
  return world
end
