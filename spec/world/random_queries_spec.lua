local expect = require("spec.support.expect")
local new_random = require("spec.support.random")
local shape_model = require("spec.support.shape_model")
local stc = require("stc")

local unpack = table.unpack or unpack

describe("each query, with each form of filter, equals a loop over the bodies", function()
  local CONVEX, TYPES = { "sphere", "aabb", "obb", "capsule", "cylinder", "hull" }, { "a", "b", "c", 1, "ruleless" }
  local random, manager, bodies, ignored, hits

  local function convex_shape()
    local kind = random:pick(CONVEX)
    return stc[kind](shape_model.random_fields(random, kind))
  end

  local function any_shape()
    if random:chance(0.85) then return convex_shape() end
    if random:chance(0.15) then return stc.plane({ normal = random:direction(), solid = random:chance(0.3) }) end
    if random:chance(0.5) then return stc.heightfield({ heights = { random:vec(-1, 1), random:vec(-1, 1) } }) end
    return stc.mesh({
      vertices = { random:vec(-2, 2), random:vec(-2, 2), random:vec(-2, 2), random:vec(-2, 2) },
      indices = { 1, 2, 3, 2, 3, 4 },
    })
  end

  local function new_body(make_shape)
    local body =
      stc.body({ type = random:pick(TYPES), position = random:vec(-9, 9), orientation = random:orientation() })
    for _ = 1, random:pick({ 0, 1, 1, 1, 1, 1, 1, 2, 2, 6 }) do
      body:add_shape(make_shape())
    end
    return body:set_continuous(random:chance(0.1))
  end

  -- Returns a filter, and a function that says what it means.
  local function new_filter()
    local t, u, p, q = random:pick(TYPES), random:pick(TYPES), random:pick(bodies), random:pick(bodies)
    local many, among = {}, {}
    for i = 1, 40 do
      many[i] = random:pick(bodies)
      among[many[i]] = true
    end
    local function of_type(body) return body:get_type() == t end
    local function of_types(body) return body:get_type() == t or body:get_type() == u end
    local function all() return true end
    local function none() return false end
    local function crowded(body) return #manager:query(body, { ignore = p }) > 1 end
    return unpack(
      random:pick({
        { nil, all },
        { t, of_type },
        { "unknown", none },
        { { t, u, "unknown" }, of_types },
        { { types = t }, of_type },
        { { types = {} }, none },
        { { ignore = p }, function(body) return body ~= p end },
        { { ignore = many }, function(body) return not among[body] end },
        {
          { types = { t, u }, ignore = { p, q, stc.body({}) } },
          function(body) return of_types(body) and body ~= p and body ~= q end,
        },
        { of_types, of_types },
        random:chance(0.2) and { crowded, crowded } or { nil, all },
      }),
      1,
      2
    )
  end

  -- For each body that may be found and that `measure` answers for: its answers, with `body` and `place`.
  local function loop(accepts, subject, measure)
    local found = {}
    for _, body in ipairs(bodies) do
      if body:is_enabled() and body ~= subject and not (ignored[body] or {})[subject] then
        local answer = { measure(body) }
        if answer[1] and accepts(body) then
          answer.body, answer.place = body, #found + 1
          found[#found + 1] = answer
        end
      end
    end
    hits = hits + #found
    return found
  end

  local function nearest_first(found)
    table.sort(found, function(a, b) return a[1] < b[1] or a[1] == b[1] and a.place < b.place end)
    return found
  end

  local function bodies_of(found)
    local list = {}
    for i, answer in ipairs(found) do
      list[i] = answer.body
    end
    return list
  end

  local function expect_first(found, count, body, ...)
    local best = nearest_first(found)[1] or {}
    assert.equal(best.body, body)
    if body then expect.numbers({ unpack(best, 1, count) }, ...) end
  end

  local function new_subject(make_shape)
    if random:chance(0.5) then return new_body(make_shape) end
    return make_shape():get_transformed_copy(random:vec(-9, 9), random:number(0.5, 3))
  end

  local function is_convex(body)
    for _, shape in ipairs(body:get_shapes()) do
      if shape:get_type() == stc.PLANE or shape:get_type() >= stc.MESH then return false end
    end
    return true
  end

  local CHECKS = {}

  function CHECKS.raycast(filter, accepts)
    local from, to = random:vec(-12, 12), random:vec(-12, 12)
    if random:chance(0.3) then
      to[1], to[3] = from[1], from[3]
    end
    local found = loop(accepts, nil, function(body) return body:raycast(from, to) end)
    expect_first(found, 7, manager:raycast(from, to, filter))
    local all = manager:raycast_all(from, to, filter)
    expect.list(bodies_of(found), bodies_of(all))
    for i, hit in ipairs(all) do
      expect.numbers({ unpack(found[i], 1, 7) }, hit.fraction, hit.x, hit.y, hit.z, hit.nx, hit.ny, hit.nz)
      assert.same({ found[i][8], found[i][9] }, { hit.shape, hit.triangle })
    end
  end

  function CHECKS.query(filter, accepts)
    local subject = random:chance(0.5) and random:pick(bodies) or new_subject(any_shape)
    local found = loop(accepts, subject, function(body) return subject:get_collision(body) end)
    expect.list(bodies_of(found), manager:query(subject, filter))
  end

  function CHECKS.query_point(filter, accepts)
    -- Few points lie in a body that the filter accepts.
    for _ = 1, 8 do
      local x, y, z = random:pick(bodies):to_world(random:vec(-1, 1))
      local point = stc.sphere({ radius = 0, center = { x, y, z } })
      local found = loop(accepts, nil, function(body) return point:get_collision(body) end)
      expect.list(bodies_of(found), manager:query_point(x, y, z, filter))
    end
  end

  function CHECKS.nearest(filter, accepts)
    local center, reach = random:vec(-14, 14), random:log_uniform(0.5, 50)
    local point = stc.sphere({ radius = 0, center = center })
    local found = loop(accepts, nil, function(body)
      local distance, x, y, z = nil, nil, nil, nil
      if body:get_bounds() then
        distance, x, y, z = body:get_distance(point)
      end
      return distance and distance <= reach and distance, x, y, z
    end)
    expect_first(
      found,
      #found > 0 and nearest_first(found)[1][1] > 0 and 4 or 1,
      manager:nearest(center, reach, filter)
    )
  end

  -- Only a manager sweeps, so each body's clone is swept in one of its own.
  function CHECKS.sweep(filter, accepts)
    local subject, move, alone = random:pick(bodies), random:vec(-15, 15), stc.manager()
    if random:chance(0.5) or not is_convex(subject) then subject = new_subject(convex_shape) end
    local found = loop(accepts, subject, function(body)
      alone:clear()
      alone:add(body:clone())
      return select(2, alone:sweep(subject, move))
    end)
    expect_first(found, 1, manager:sweep(subject, move, filter))
  end

  local function change_one()
    local index, choice = random:integer(1, #bodies), random:integer(1, 10)
    local body, other = bodies[index], random:pick(bodies)
    if choice == 1 then
      manager:remove(table.remove(bodies, index))
      bodies[#bodies + 1] = manager:add(new_body(any_shape))
    elseif choice == 2 then
      body:set_enabled(random:chance(0.7))
    elseif choice == 3 then
      body:set_type(random:pick(TYPES))
    elseif choice == 4 then
      body:set_scale(random:vec(0.5, 2)):rotate(1, random:direction())
    elseif choice == 5 and other ~= body then
      body:set_position(other:to_world(0.3, 0, 0)):set_ignored(other, true)
      ignored[body], ignored[other] = ignored[body] or {}, ignored[other] or {}
      ignored[body][other], ignored[other][body] = true, true
    else
      body:set_position(random:vec(-9, 9))
    end
  end

  before_each(function()
    random, manager, bodies, ignored, hits = new_random(1), stc.manager(), {}, {}, 0
    for i = 1, 120 do
      bodies[i] = manager:add(new_body(any_shape))
    end
  end)

  for _, name in ipairs({ "raycast", "query", "query_point", "nearest", "sweep" }) do
    local function change_and_ask()
      change_one()
      CHECKS[name](new_filter())
    end

    it(name .. ", after single changes with no check", function()
      for trial = 1, 1500 do
        if trial > 150 and hits > 50 then break end
        change_and_ask()
      end
      assert.is_true(hits > 50)
    end)

    it(name .. ", inside callbacks and among bodies at rest", function()
      local budget = 0
      local function callback()
        budget = budget - 1
        if budget >= 0 then change_and_ask() end
      end
      manager:on_collision("a", "b", callback)
      manager:on_collision("c", "c", callback)
      manager:on_collision("a", 1, callback)
      for frame = 1, 3000 do
        if frame > 300 and hits > 50 then break end
        budget = frame > 130 and 1 or 0
        manager:check_collisions()
      end
      assert.is_true(hits > 50)
    end)
  end
end)
