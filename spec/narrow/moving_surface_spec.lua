-- The reference is a body that has each triangle as a hull of its own.
local model = require("spec.support.surface_model")
local new_random = require("spec.support.random")
local random_shapes = require("spec.support.random_shapes")
local shape_model = require("spec.support.shape_model")
local stc = require("stc")

local add = shape_model.add

-- The point at which a continuous body of these shapes strikes the obstacle, or nil.
local function strike(shapes, obstacle, start, move)
  local manager, point = stc.manager(), nil
  local shot = manager:add(stc.body({ type = "shot", shapes = shapes, position = start, continuous = true }))
  manager:add(stc.body({ type = "wall", shapes = { obstacle } }))
  manager:on_enter("shot", "wall", function(a, b)
    local depth, x, y, z = a:get_contact(b)
    point = { x, y, z, depth = depth }
  end)
  shot:translate(move)
  manager:check_collisions()
  return point
end

for _, kind in ipairs({ "mesh", "heightfield" }) do
  describe("a continuous " .. kind, function()
    for seed, other in ipairs(random_shapes.ALL) do
      it("strikes a " .. other .. " where its first triangle does", function()
        local random, hits, rounds = new_random(seed), 0, 0
        while hits < 12 do
          rounds = rounds + 1
          assert.is_true(rounds < 1000)
          local surface, triangles = model.random_surface(random, kind, 60)
          -- Turned, so that no two edges strike at once.
          local turn = random:orientation()
          surface = surface:get_transformed_copy(nil, 1, turn)
          local obstacle = random_shapes.shape(random, other)
          if other == kind then obstacle = model.random_surface(random, other, 200) end
          local start = add({ 0, 0, 0 }, random:direction(), random:number(5, 12))
          local move = add(random:vec(-5, 5), start, -random:number(1, 4))
          if not surface:get_transformed_copy(start):get_collision(obstacle) then
            local hulls = {}
            for i, corners in ipairs(triangles) do
              hulls[i] = stc.hull({ points = corners }):get_transformed_copy(nil, 1, turn)
            end
            local expected, actual = strike(hulls, obstacle, start, move), strike({ surface }, obstacle, start, move)
            assert.equal(expected == nil, actual == nil)
            if expected then
              hits = hits + 1
              assert.equal(0, actual.depth)
              assert.near(0, shape_model.length(add(expected, actual, -1)), 2e-3)
            end
          end
        end
      end)
    end
  end)
end

describe("a continuous plane", function()
  it("strikes a mesh or a parallel plane that it passes", function()
    local plane = stc.plane({ normal = { 0, 1, 0 } })
    local spike = stc.mesh({ vertices = { 1, 3, 2, 0, 4, 0, 2, 4, 0 } })
    local point = strike({ plane }, spike, { 0, 0, 0 }, { 1, 9, 0 })
    assert.near(0, shape_model.length(add(point, { 1, 3, 2 }, -1)), 1e-5)
    local level = stc.plane({ normal = { 0, -1, 0 }, point = { 0, 3, 0 } })
    assert.near(3, strike({ plane }, level, { 0, 0, 0 }, { 1, 9, 0 })[2], 1e-5)
    assert.is_nil(strike({ plane }, level, { 0, 0, 0 }, { 1, 2.9, 0 }))
  end)
end)
