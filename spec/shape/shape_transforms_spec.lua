local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local stc = require("stc")

local QUARTER_ABOUT_Z = { 0, 0, 1, 1 }
local EIGHTH_ABOUT_Z = { 0, 0, math.sin(math.pi / 8), math.cos(math.pi / 8) }
local UNIT = { 1, 1, 1 }

local function random_transform(random, even)
  local scale, size = {}, random:log_uniform(0.3, 3)
  for k = 1, 3 do
    scale[k] = random:pick({ -1, 1, 1 }) * (even and size or random:log_uniform(0.3, 3))
  end
  return { position = random:vec(-5, 5), scale = scale, orientation = random:orientation() }
end

local function copy(shape, t) return shape:get_transformed_copy(t.position, t.scale, t.orientation) end

-- The shape posed within a body, and then moved with it.
local function posed(shape, pose, t)
  local body = stc.body({ shapes = { shape }, position = t.position, scale = t.scale, orientation = t.orientation })
  body:set_shape_transform(shape, pose.position, pose.scale, pose.orientation)
  return body:get_world_shapes()[1]
end

-- How far the exact image under the transforms, first to last, reaches along a direction.
local function exact_reach(kind, fields, transforms, direction)
  local reach = 0
  for i = #transforms, 1, -1 do
    local t = transforms[i]
    reach = reach + model.dot(t.position, direction)
    direction = model.stretch(t.scale, model.unrotate(t.orientation, direction))
  end
  return reach + model.reach(kind, fields, direction)
end

-- Calls check(exact, actual) with the reaches of random shapes under one or two random transforms.
local function compare_reaches(kind, even, check)
  local random = new_random(#kind)
  for i = 1, 60 do
    local fields = model.random_fields(random, kind)
    local transforms = { random_transform(random, even), i % 2 == 0 and random_transform(random, even) or nil }
    local place = transforms[2] and posed or copy
    local params = place(stc[kind](fields), transforms[1], transforms[2]):get_params()
    for _ = 1, 8 do
      local direction = random:direction()
      check(exact_reach(kind, fields, transforms, direction), model.reach(kind, params, direction))
    end
  end
end

local function is_exact(exact, actual) assert.near(exact, actual, 3e-5) end

local function assert_all_near(expected, actual)
  for i, number in ipairs(expected) do
    assert.near(number, actual[i], 1e-5)
  end
end

describe("a transformed shape", function()
  for _, kind in ipairs({ "sphere", "obb", "capsule", "cylinder" }) do
    it(
      "is exact for a " .. kind .. " under even scales and mirrors",
      function() compare_reaches(kind, true, is_exact) end
    )
  end

  it("is exact for a hull under any scale", function() compare_reaches("hull", false, is_exact) end)

  for _, kind in ipairs({ "sphere", "aabb", "obb" }) do
    it("encloses the exact image of a " .. kind, function()
      compare_reaches(kind, false, function(exact, actual) assert.is_true(actual >= exact - 3e-5) end)
    end)
  end

  it("is exact for a plane, and keeps its solid side in a mirror", function()
    local random = new_random(5)
    for _ = 1, 100 do
      local fields, pose, t = model.random_fields(random, "plane"), random_transform(random), random_transform(random)
      local height = model.height_above("plane", posed(stc.plane(fields), pose, t):get_params())
      local function placed(point)
        point = model.transform(point, pose.position, pose.scale, pose.orientation)
        return model.transform(point, t.position, t.scale, t.orientation)
      end
      assert.near(0, height(placed(model.add(fields.point, model.cross(fields.normal, random:direction()), 3))), 3e-5)
      assert.is_true(height(placed(model.add(fields.point, fields.normal, -1))) < 0)
    end
  end)

  it("gives a sphere the largest factor, and moves its offset", function()
    local ball = stc.sphere({ radius = 2, center = { 1, 1, 0 } })
    local params = ball:get_transformed_copy({ 10, 0, 0 }, { 2, -3, 1 }, QUARTER_ABOUT_Z):get_params()
    assert.same({ radius = 6, center = { 13, 2, 0 } }, params)
  end)

  it("lets a body's scale undo a pose's", function()
    local ball = posed(stc.sphere({ radius = 1 }), { scale = { 0.25, 1, 2 } }, { scale = { 4, 1, 0.5 } })
    assert.near(1, ball:get_params().radius, 1e-6)
  end)

  it("refits an AABB once, round its turned local box", function()
    local box, eighth, root = stc.aabb({ half_extents = UNIT }), { orientation = EIGHTH_ABOUT_Z }, math.sqrt(2)
    assert_all_near({ -root, -root, -1, root, root, 1 }, { copy(box, eighth):get_bounds() })
    assert_all_near({ -1, -1, -1, 1, 1, 1 }, { posed(box, eighth, eighth):get_bounds() })
  end)

  it("keeps boxes exact under quarter turns and mirrors", function()
    for _, make in ipairs({ stc.aabb, stc.obb }) do
      local box = make({ half_extents = { 1, 2, 0 }, center = { 4, 0, 0.125 } })
      local moved = box:get_transformed_copy({ 0, 1, 0 }, { -2, 1, 1 }, QUARTER_ABOUT_Z)
      assert.same({ -2, -9, 0.125, 2, -5, 0.125 }, { moved:get_bounds() })
    end
  end)

  it("stretches an OBB exactly along its own axes", function()
    local box = stc.obb({ half_extents = { 1, 2, 3 }, orientation = QUARTER_ABOUT_Z })
    assert.same({ 10, 4, 3 }, box:get_transformed_copy(nil, { 2, 10, 1 }):get_params().half_extents)
  end)

  it("keeps the axes of an OBB that would shear", function()
    local box = stc.obb({ half_extents = UNIT, orientation = EIGHTH_ABOUT_Z })
    local params = box:get_transformed_copy(nil, { 3, 1, 1 }):get_params()
    assert_all_near(EIGHTH_ABOUT_Z, params.orientation)
    assert_all_near({ 3, 3, 1 }, params.half_extents)
  end)

  it("keeps a flat OBB flat while it stays a rectangle", function()
    local ramp = stc.obb({ half_extents = { 1, 0, 1 }, orientation = EIGHTH_ABOUT_Z })
    assert_all_near({ math.sqrt(5), 0, 1 }, ramp:get_transformed_copy(nil, { 3, 1, 1 }):get_params().half_extents)
  end)

  it("moves the ends of a rod's axis exactly, and widens it by the largest stretch across", function()
    local random = new_random(6)
    for i = 1, 100 do
      local kind = i % 2 == 0 and "capsule" or "cylinder"
      local fields, t = model.random_fields(random, kind), random_transform(random)
      local half = model.rotate(fields.orientation, { 0, fields.height / 2 - fields.radius, 0 })
      local ends =
        { radius = fields.radius, from = model.add(fields.center, half, -1), to = model.add(fields.center, half, 1) }
      local params = copy(stc[kind](kind == "capsule" and ends or fields), t):get_params()
      local function axis_of(rod)
        local height = rod.height - (kind == "capsule" and 2 * rod.radius or 0)
        return { radius = 0, height = height, center = rod.center, orientation = rod.orientation }
      end
      local direction, widest = random:direction(), 0
      is_exact(exact_reach(kind, axis_of(fields), { t }, direction), model.reach(kind, axis_of(params), direction))
      for degrees = 0, 179 do
        local spoke = { math.cos(math.rad(degrees)), 0, math.sin(math.rad(degrees)) }
        widest = math.max(widest, model.length(model.stretch(t.scale, model.rotate(fields.orientation, spoke))))
      end
      assert.near(fields.radius * widest, params.radius, 2e-4)
    end
  end)

  it("moves the tips of a capsule given by its height, whose radius shrinks to fit", function()
    local random = new_random(12)
    for _ = 1, 100 do
      local fields, t = model.random_fields(random, "capsule"), random_transform(random)
      local tips = { radius = 0, height = fields.height, center = fields.center, orientation = fields.orientation }
      local params, direction = copy(stc.capsule(fields), t):get_params(), random:direction()
      local radius = params.radius
      params.radius = 0
      is_exact(exact_reach("capsule", tips, { t }, direction), model.reach("capsule", params, direction))
      assert.near(math.min(copy(stc.cylinder(fields), t):get_params().radius, params.height / 2), radius, 1e-5)
    end
  end)

  it("keeps a capsule's form in its copies", function()
    local tall, beam =
      stc.capsule({ radius = 1, height = 4 }), stc.capsule({ radius = 1, from = { 0, -1, 0 }, to = { 0, 1, 0 } })
    for capsule, height in pairs({ [tall] = 12, [beam] = 8 }) do
      local overwritten = (capsule == tall and beam or tall):get_transformed_copy()
      overwritten:apply_transform(capsule)
      local in_world = stc.body({ shapes = { capsule } }):get_world_shapes()[1]
      for _, same in ipairs({ capsule, capsule:get_transformed_copy({ 5, 0, 0 }), overwritten, in_world }) do
        assert.equal(height, same:get_transformed_copy(nil, { 1, 3, 1 }):get_params().height)
      end
    end
  end)

  it("lands exactly on the position if it is centred", function()
    local random = new_random(7)
    local fields = { sphere = { radius = 1 }, obb = { half_extents = UNIT }, capsule = { radius = 1, height = 3 } }
    for kind in pairs(fields) do
      local moved = stc[kind](fields[kind]):get_transformed_copy({ 0.375, -9, 1e6 }, 0.3, random:orientation())
      assert.same({ 0.375, -9, 1e6 }, moved:get_params().center)
    end
  end)

  it("keeps its numbers in a copy with no transform", function()
    local random = new_random(11)
    for _ = 1, 100 do
      local box = stc.obb(model.random_fields(random, "obb"))
      assert.same(box:get_params(), box:get_transformed_copy():get_params())
    end
  end)

  it("has the same numbers in a body, as a copy, and overwritten in place", function()
    local random = new_random(8)
    for _, kind in ipairs(model.BOUNDED) do
      local shape, t = stc[kind](model.random_fields(random, kind)), random_transform(random)
      local expected, target = copy(shape, t):get_params(), shape:get_transformed_copy()
      target:apply_transform(target, t.position, t.scale, t.orientation)
      assert.same(expected, target:get_params())
      t.shapes = { shape }
      assert.same(expected, stc.body(t):get_world_shapes()[1]:get_params())
    end
  end)

  it("stays finite however often it is blown up or shrunk", function()
    local random = new_random(9)
    for _, kind in ipairs(model.BOUNDED) do
      for _, scale in ipairs({ { 1e6, 1e6, 1e6 }, { 1e-30, 1e-30, 1e-30 }, { 1e6, -1e-30, 1 } }) do
        local shape = stc[kind](model.random_fields(random, kind))
        for _ = 1, 6 do
          local function extreme() return { scale = scale, orientation = random:orientation() } end
          shape = posed(shape, extreme(), extreme())
          for _, bound in ipairs({ shape:get_bounds() }) do
            assert.is_true(math.abs(bound) < 1e26)
          end
          local fraction, _, _, _, nx, ny, nz = shape:raycast(-9, 0, 0, 9, 0, 0)
          if fraction then assert.near(1, model.length({ nx, ny, nz }), 1e-5) end
        end
      end
    end
  end)
end)

describe("shape:apply_transform", function()
  it("refuses another type, and a shape that a body has used", function()
    local ball = stc.sphere({ radius = 1 })
    assert.error_matches(
      function() ball:apply_transform(stc.obb({ half_extents = UNIT })) end,
      "apply_transform.*sphere"
    )
    stc.body({ shapes = { ball } })
    assert.error_matches(function() ball:apply_transform(ball, UNIT) end, "apply_transform.*body")
    assert.same({ 0, 0, 0 }, ball:get_params().center)
  end)

  it("keeps a hull's geometry alive", function()
    local target = stc.hull({ points = { 0, 0, 0 } })
    target:apply_transform(stc.hull({ points = { 0, 0, 0, 1, 2, 3 } }), UNIT, 2)
    collectgarbage()
    assert.same({ 1, 1, 1, 3, 5, 7 }, { target:get_bounds() })
  end)
end)

describe("shape:get_bounds", function()
  it("is tight", function()
    local random = new_random(10)
    for _, kind in ipairs(model.BOUNDED) do
      for _ = 1, 30 do
        local shape = copy(stc[kind](model.random_fields(random, kind)), random_transform(random))
        local bounds, params = { shape:get_bounds() }, shape:get_params()
        for k = 1, 3 do
          local axis = { 0, 0, 0 }
          axis[k] = -1
          is_exact(-model.reach(kind, params, axis), bounds[k])
          axis[k] = 1
          is_exact(model.reach(kind, params, axis), bounds[k + 3])
        end
      end
    end
  end)

  it("is infinite where a plane is unbounded", function()
    local inf = math.huge
    local floor = stc.plane({ normal = { 0, 1, 0 }, distance = 1e6 })
    assert.same({ -inf, 1e6, -inf, inf, 1e6, inf }, { floor:get_bounds() })
    local ground = stc.plane({ normal = { 0, 1, 0 }, distance = 2, solid = true })
    assert.same({ -inf, -inf, -inf, inf, 2, inf }, { ground:get_bounds() })
    assert.same({ -2, -inf, -inf, inf, inf, inf }, { copy(ground, { orientation = QUARTER_ABOUT_Z }):get_bounds() })
    assert.same({ -inf, -inf, -inf, inf, inf, inf }, { stc.plane({ normal = { 1e-6, 1, 0 } }):get_bounds() })
  end)
end)
