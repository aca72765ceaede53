local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local stc = require("stc")

-- The fraction and the normal, or nil.
local function cast(shape, from, to)
  local fraction, x, y, z, nx, ny, nz = shape:raycast(from[1], from[2], from[3], to[1], to[2], to[3])
  if fraction then return { fraction, nx, ny, nz }, { x, y, z } end
end

local function prism(half_height)
  local points = {}
  for i = 0, 7 do
    points[i + 1] = { i % 2 * 2 - 1, (i % 4 < 2 and -1 or 1) * half_height, i < 4 and -1 or 1 }
  end
  return stc.hull({ points = points })
end

-- Steps as far as is known to be free. Returns the first fraction at which the height drops to `level`.
local function step_to(height, level, from, delta)
  local fraction, length = 0, model.length(delta)
  while fraction <= 1 do
    local free = height(model.add(from, delta, fraction)) - level
    if free <= 0 then return fraction end
    fraction = fraction + math.max(free, 2e-5) / length
  end
end

describe("a ray", function()
  for _, kind in ipairs({ "sphere", "aabb", "plane", "obb", "capsule", "cylinder", "hull", "cone" }) do
    it("hits a " .. kind .. " where stepping along it does", function()
      local random, hits = new_random(#kind), 0
      for round = 1, 250 do
        if round > 25 and hits > 30 then break end
        local shape = stc[kind](model.random_fields(random, kind))
        shape = shape:get_transformed_copy(nil, { -1, random:number(0.5, 2), 1 }, random:orientation())
        local height = model.height_above(kind, shape:get_params())
        for _ = 1, 30 do
          local from, to = random:vec(-3, 3), random:vec(-1.5, 1.5)
          local delta = model.add(to, from, -1)
          local hit, point = cast(shape, from, to)
          local earliest, latest = step_to(height, 1e-4, from, delta), step_to(height, -1e-4, from, delta)
          if not earliest or latest == 0 then
            assert.is_nil(hit)
          elseif latest and earliest > 0 then
            hits = hits + 1
            assert.is_true(earliest <= hit[1] and hit[1] <= latest)
            assert.near(0, model.length(model.add(model.add(from, delta, hit[1]), point, -1)), 1e-5)
            local normal = { hit[2], hit[3], hit[4] }
            assert.is_true(model.dot(normal, delta) < 0)
            assert.near(0.5, height(model.add(point, normal, 0.5)), 1e-4)
          end
        end
      end
      assert.is_true(hits > 30)
    end)
  end

  -- Each reaches 1 from the origin along every axis.
  local solids = {
    sphere = stc.sphere({ radius = 1 }),
    aabb = stc.aabb({ half_extents = { 1, 1, 1 } }),
    obb = stc.obb({ half_extents = { 1, 1, 1 }, orientation = { 0, 1, 0, 1 } }),
    capsule = stc.capsule({ radius = 1, height = 2 }),
    cylinder = stc.cylinder({ radius = 1, height = 2 }),
    hull = prism(1),
  }
  for _, kind in ipairs({ "sphere", "aabb", "obb", "capsule", "cylinder", "hull" }) do
    local shape = solids[kind]

    it("that starts on a " .. kind .. " hits it only heading inward", function()
      assert.same({ 0, 1, 0, 0 }, (cast(shape, { 1, 0, 0 }, { -3, 0.5, 0 })))
      assert.same({ 0, 0, 1, 0 }, (cast(shape, { 0, 1, 0 }, { 0, 0.5, 0 })))
      assert.is_nil(cast(shape, { 1, 0, 0 }, { 3, 0.5, 0 }))
      assert.is_nil(cast(shape, { 1, 0, 0 }, { 1, 3, 0 }))
      assert.is_nil(cast(shape, { 0, 1, 0 }, { 3, 1, 0 }))
    end)

    it("misses a " .. kind .. " from inside, or with no length", function()
      assert.is_nil(cast(shape, { 0.5, 0, 0 }, { -5, 0, 0 }))
      assert.is_nil(cast(shape, { 0, 0, 0 }, { 0, 5, 0 }))
      assert.is_nil(cast(shape, { 1, 0, 0 }, { 1, 0, 0 }))
    end)

    it("that just reaches or grazes a " .. kind .. " hits it", function()
      assert.same({ 1, -1, 0, 0 }, (cast(shape, { -50, 0, 0 }, { -1, 0, 0 })))
      assert.is_nil(cast(shape, { -50, 0, 0 }, { -1.125, 0, 0 }))
      assert.is_table(cast(shape, { -4, 1, 0 }, { 4, 1, 0 }))
      assert.is_nil(cast(shape, { -4, 1.001, 0 }, { 4, 1.001, 0 }))
    end)

    it("from far away lands on a small " .. kind, function()
      local small = shape:get_transformed_copy(nil, 1 / 64)
      local _, point = cast(small, { -1e6, 0, 0.01 }, { 1e6, 0, 0.01 })
      local round = kind == "sphere" or kind == "capsule" or kind == "cylinder"
      assert.near(round and -math.sqrt(1 / 64 ^ 2 - 0.01 ^ 2) or -1 / 64, point[1], 1e-7)
    end)
  end

  it("follows the same rules on a capsule's side and along its axis", function()
    local capsule = stc.capsule({ radius = 1, height = 6 })
    assert.same({ 0.25, 0, -1, 0 }, (cast(capsule, { 0, -4, 0 }, { 0, 0, 0 })))
    assert.same({ 0, 1, 0, 0 }, (cast(capsule, { 1, 1, 0 }, { 0, 1, 0 })))
    assert.is_nil(cast(capsule, { 1, 1, 0 }, { 2, 1, 0 }))
    assert.is_nil(cast(capsule, { 1, 0, 0 }, { 1, 9, 0 }))
    assert.is_nil(cast(capsule, { 0, -2.5, 0 }, { 0, 9, 0 }))
    assert.is_nil(cast(capsule, { 0, 0, 0 }, { 0, 9, 0 }))
  end)

  it("hits shapes of no thickness from either side", function()
    for _, sheet in ipairs({
      stc.plane({ normal = { 0, 1, 0 } }),
      stc.aabb({ half_extents = { 1, 0, 1 } }),
      stc.obb({ half_extents = { 1, 0, 1 } }),
      stc.cylinder({ radius = 1, height = 0 }),
      prism(0),
    }) do
      assert.same({ 0.25, 0, 1, 0 }, (cast(sheet, { 0.5, 1, 0 }, { 0, -3, 0 })))
      assert.same({ 0.75, 0, -1, 0 }, (cast(sheet, { 0, -3, 0 }, { 0.5, 1, 0 })))
      assert.same({ 0, 0, 1, 0 }, (cast(sheet, { 0, 0, 0 }, { 0, -1, 0 })))
      assert.is_nil(cast(sheet, { 0, 0, 0 }, { 5, 0, 0 }))
    end
  end)

  it("hits a tilted flat hull all over, and nowhere beside it", function()
    local random = new_random(4)
    for _ = 1, 200 do
      local turn, corners = random:orientation(), {}
      for i, corner in ipairs({ { -1, 0, -1 }, { 1, 0, -1 }, { 1, 0, 1 }, { -1, 0, 1 } }) do
        corners[i] = model.rotate(turn, corner)
      end
      local x, z = random:number(-1.5, 1.5), random:number(-1.5, 1.5)
      local hit =
        cast(stc.hull({ points = corners }), model.rotate(turn, { x, 2, z }), model.rotate(turn, { x, -2, z }))
      assert.equal(math.max(math.abs(x), math.abs(z)) < 1, hit ~= nil)
      if hit then assert.near(1, model.dot({ hit[2], hit[3], hit[4] }, model.rotate(turn, { 0, 1, 0 })), 1e-5) end
    end
  end)

  it("hits a point or a line that it passes through", function()
    for _, thin in ipairs({
      stc.sphere({ radius = 0 }),
      stc.aabb({ half_extents = { 0, 0, 0 } }),
      stc.capsule({ radius = 0, height = 2 }),
      stc.cylinder({ radius = 0, height = 2 }),
      stc.hull({ points = { 0, 0, 0 } }),
      stc.hull({ points = { 0, -1, 0, 0, 1, 0 } }),
    }) do
      assert.same({ 0.25, -1, 0, 0 }, (cast(thin, { -1, 0, 0 }, { 3, 0, 0 })))
      assert.is_nil(cast(thin, { -1, 0, 0.001 }, { 3, 0, 0.001 }))
    end
  end)

  it("meets a solid plane only from the front, however far off it lies", function()
    local ground = stc.plane({ normal = { 0, 1, 0 }, distance = 999999, solid = true })
    assert.same({ 0.5, 0, 1, 0 }, (cast(ground, { 0, 1e6, 0 }, { 7, 999998, 0 })))
    assert.is_nil(cast(ground, { 0, 0, 0 }, { 0, 1e6, 0 }))
    assert.is_nil(cast(ground, { 0, 0, 0 }, { 0, -1, 0 }))
    assert.is_nil(cast(ground, { 0, 999999, 0 }, { 0, 1e6, 0 }))
  end)
end)
