-- A body in a manager keeps world shapes, boxes and answers, and updates them by several short cuts. A body built
-- afresh from its getters has none of that history, and is the reference.
local expect = require("spec.support.expect")
local new_random = require("spec.support.random")
local stc = require("stc")

local SHAPES = {
  stc.sphere({ radius = 1 }),
  stc.sphere({ radius = 0.5, center = { 1, 0, 0 } }),
  stc.obb({ half_extents = { 2, 0.2, 0.6 } }),
  stc.obb({ half_extents = { 0.3, 1.5, 0.3 } }),
  stc.obb({ half_extents = { 2, 0.2, 0.6 }, orientation = { 1, 2, 3, 4 } }),
  stc.obb({ half_extents = { 1, 0.2, 0.6 }, center = { 0, 1, 0 } }),
  stc.aabb({ half_extents = { 1.5, 0.3, 0.5 } }),
  stc.capsule({ radius = 0.4, height = 3 }),
  stc.hull({ points = { 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 1 } }),
}

local function afresh(body)
  local fresh = stc.body({
    shapes = body:get_shapes(),
    position = { body:get_position() },
    scale = { body:get_scale() },
    orientation = { body:get_orientation() },
  })
  for shape, place in pairs(body:get_data().poses) do
    fresh:set_shape_transform(shape, place)
  end
  return fresh
end

local MOVES = {
  function(body, random) body:set_position(random:vec(-4, 4)) end,
  function(body, random) body:set_position(random:number(-4, 4), random:number(-4, 4), 0) end,
  function(body, random) body:translate(random:number(-1, 1), 0, 0) end,
  function(body, random) body:set_orientation(random:orientation()) end,
  function(body, random) body:set_orientation((table.unpack or unpack)(random:orientation())) end,
  function(body, random) body:rotate(random:number(-2, 2), 0, 1, 0) end,
  function(body, random) body:set_angle_axis(random:number(-2, 2), 1, 0, 0) end,
  function(body) body:set_position(body:get_position()):set_orientation(body:get_orientation()) end,
}

local CHANGES = {
  function(body, random) body:teleport(random:vec(-4, 4)) end,
  function(body, random) body:set_scale(random:pick({ 1, 1, 0.5, -1.5 })) end,
  function(body, random) body:set_scale(1, random:pick({ 1, 2, -1 }), 1) end,
  function(body, random) body:set_enabled(random:chance(0.8)) end,
  function(body, random) body:set_type(random:integer(1, 3)) end,
  function(body, random) body:set_continuous(random:chance(0.2)) end,
  function(body, random) body:set_ignored(stc.body({}), random:chance(0.1)) end,
  function(body) body:get_bounds() end,
  function(body, _, manager) manager:query(body) end,
  function(body, _, manager) manager:remove(body) end,
  function(body, _, manager) manager:add(body) end,
  function(body, _, manager) manager:add(body) end,
  function(body, random, manager) manager:move_by(manager:add(body), random:vec(-1, 1), { filter = "nothing" }) end,
  function(body, random)
    for _, shape in ipairs(body:get_shapes()) do
      body:remove_shape(shape)
    end
    body:add_shape(random:pick(SHAPES)):get_data().poses = {}
  end,
  function(body, random)
    if random:chance(0.1) then body:add_shape(stc.sphere({ radius = 0.3, center = { 0, 0, 2 } })) end
  end,
  function(body, random)
    local shape, place = body:get_shapes()[1], random:vec(-1, 1)
    if random:chance(0.1) then body:set_shape_transform(shape, place):get_data().poses[shape] = place end
  end,
}

-- Either answer may come for two bodies that graze.
local function graze(a, b) return math.abs(a:get_contact(b) or a:get_distance(b)) < 1e-3 end

local function compare_check(manager, found)
  local bodies, fresh, touching = manager:get_bodies(), {}, 0
  for i, body in ipairs(bodies) do
    if body:is_continuous() then body:set_continuous(false):set_continuous(true) end
    fresh[i], found[body] = afresh(body), {}
  end
  manager:check_collisions()
  for i, a in ipairs(bodies) do
    for j = i + 1, #bodies do
      local b = bodies[j]
      local ruled = a:is_enabled() and b:is_enabled() and (a:get_type() == 1 or b:get_type() == 1)
      local expected = ruled and fresh[i]:get_collision(fresh[j])
      assert(expected == (found[a][b] or false) or ruled and graze(fresh[i], fresh[j]), "a pair is wrong")
      touching = touching + (expected and 1 or 0)
    end
  end
  return touching
end

describe("a body with any history acts as one built afresh", function()
  for name, moves_a_frame in pairs({ ["when most move"] = 40, ["when most rest"] = 1 }) do
    it(name, function()
      for seed = 1, 4 do
        local random, manager, bodies, found, touching = new_random(seed), stc.manager(), {}, {}, 0
        for type = 1, 3 do
          manager:on_collision(1, type, function(a, b)
            found[a][b], found[b][a] = true, true
          end)
        end
        for frame = 0, 2000 do
          if frame > 200 and touching > 100 then break end
          -- Some changes leave a body on the general path for good, so new ones keep coming.
          for i = 1, 20 do
            if not bodies[i] or random:chance(0.01) then
              if bodies[i] then manager:remove(bodies[i]) end
              local fields = { type = i % 3 + 1, shapes = { random:pick(SHAPES) }, position = random:vec(-4, 4) }
              bodies[i] = manager:add(stc.body(fields):set_data({ poses = {} }))
            end
          end
          for _ = 1, moves_a_frame do
            local body = random:pick(bodies)
            repeat
              random:pick(random:chance(0.8) and MOVES or CHANGES)(body, random, manager)
            until random:chance(0.6)
          end
          local body = random:pick(bodies)
          if frame % 2 == 0 then expect.numbers({ afresh(body):get_bounds() }, body:get_bounds()) end
          touching = touching + compare_check(manager, found)
        end
        assert.is_true(touching > 100)
      end
    end)
  end
end)
