local expect = require("spec.support.expect")
local garbage_of = require("spec.support.garbage")
local new_random = require("spec.support.random")
local new_stage = require("spec.support.stage")
local shape_model = require("spec.support.shape_model")
local stc = require("stc")

local unpack = table.unpack or unpack

local CONVEX = { "sphere", "aabb", "obb", "capsule", "cylinder", "hull" }
local INSIDE = { from_inside = true }

local function random_convex(random)
  local kind = random:pick(CONVEX)
  return stc[kind](shape_model.random_fields(random, kind))
end

local function square_at(y)
  return stc.mesh({
    vertices = { { -9, y, -9 }, { 9, y, -9 }, { 9, y, 9 }, { -9, y, 9 } },
    indices = { 1, 2, 3, 1, 3, 4 },
  })
end

describe("casts and lists", function()
  local stage, manager, near, far
  local probe = stc.sphere({ radius = 1 })

  before_each(function()
    stage = new_stage()
    manager = stage.manager
    far, near = stage:add("far", "enemy", 10), stage:add("near", "wall", 5)
  end)

  describe("sweep_all", function()
    it("lists each body that is hit, nearest first, and of equals the oldest", function()
      local twin = stage:add("twin", "wall", 5)
      local hits = manager:sweep_all(probe, 16, 0, 0)
      expect.list({ near, twin, far }, { hits[1].body, hits[2].body, hits[3].body, hits[4] })
      local last = hits[3]
      expect.numbers({ 0.5, 9, 0, 0, -1, 0, 0 }, last.fraction, last.x, last.y, last.z, last.nx, last.ny, last.nz)
      assert.equal(far:get_shapes()[1], last.shape)
    end)

    it("takes a filter, and has the limits of a sweep", function()
      assert.equal(far, manager:sweep_all(probe, { 16, 0, 0 }, "enemy")[1].body)
      assert.equal(1, #manager:sweep_all(near, 16, 0, 0))
      assert.same({}, manager:sweep_all(probe, 0, 0, 0))
      expect.error(function() manager:sweep_all(square_at(0), 1, 0, 0) end, "sweep_all", "bounded and convex")
    end)
  end)

  describe("from_inside", function()
    it("lets a ray hit the solid that holds its start, against its way", function()
      local shape = near:get_shapes()[1]
      assert.same({ near, 0, 5.5, 0, 0, -1, 0, 0, shape }, { manager:raycast(5.5, 0, 0, 20, 0, 0, INSIDE) })
      assert.equal(2, #manager:raycast_all(5.5, 0, 0, 20, 0, 0, INSIDE))
      assert.equal(far, (manager:raycast(5.5, 0, 0, 20, 0, 0, { from_inside = false })))
      assert.equal(far, (manager:raycast(5.5, 0, 0, 20, 0, 0, { from_inside = true, types = "enemy" })))
      assert.is_nil(manager:raycast(5.5, 0, 0, 5.5, 0, 0, INSIDE))
    end)

    it("leaves a ray free that heads away from a surface, or starts under what is hollow", function()
      assert.equal(far, (manager:raycast(6, 0, 0, 20, 0, 0, INSIDE)))
      stage:add("sheet", 0, 0, { shapes = { square_at(3), stc.plane({ normal = { 0, 1, 0 } }) } })
      assert.is_nil(manager:raycast(0, -1, 0, 0, -2, 0, INSIDE))
      local ground = stage:add("ground", 0, 0, { shapes = { stc.plane({ normal = { 0, 1, 0 }, solid = true }) } })
      assert.equal(ground, (manager:raycast(0, -1, 0, 0, -2, 0, INSIDE)))
    end)

    it("lets no ray into any solid unnoticed, however near its surface it starts", function()
      local random = new_random(1)
      manager:clear()
      for _ = 1, 200 do
        local body = manager:add(stc.body({ shapes = { random_convex(random) }, orientation = random:orientation() }))
        local way = random:direction()
        local outside = stc.sphere({ radius = 0, center = { 50 * way[1], 50 * way[2], 50 * way[3] } })
        local gap, x, y, z, ox, oy, oz = body:get_distance(outside)
        local function at(depth)
          return x + (x - ox) / gap * depth, y + (y - oy) / gap * depth, z + (z - oz) / gap * depth
        end
        local from = { at(random:pick({ -1, 1 }) * random:log_uniform(1e-8, 1e-3)) }
        local closest = body:get_distance(stc.sphere({ radius = 0, center = { at(2e-3) } }))
        if closest == 0 then assert.equal(body, (manager:raycast(from, { at(2e-3) }, INSIDE))) end
        manager:remove(body)
      end
    end)

    it("lets no ray into a turned box from the points that rounding scatters about its face", function()
      local random, box = new_random(2), stc.obb({ half_extents = { 0.8, 0.6, 0.7 } })
      local body = manager:clear():add(stc.body({ shapes = { box } }))
      for _ = 1, 5000 do
        local x, y = random:number(-0.5, 0.5), random:number(-0.5, 0.5)
        body:set_orientation(random:orientation())
        assert.equal(body, (manager:raycast({ body:to_world(x, y, 0.7) }, { body:to_world(x, y, 0.6) }, INSIDE)))
      end
    end)

    it("lets a sweep hit what it starts deep in, but not what it rests on", function()
      near:add_shape(stc.sphere({ radius = 1, center = { 0, 9, 0 } }))
      local sunk, resting =
        stc.sphere({ radius = 1, center = { 6, 9, 0 } }), stc.sphere({ radius = 1, center = { 6.99999, 0, 0 } })
      for _, dx in ipairs({ -3, 3 }) do
        local body, fraction, x, y, z, nx, ny, nz, shape = manager:sweep(sunk, dx, 4, 0, INSIDE)
        assert.same({ near, 0, near:get_shapes()[2] }, { body, fraction, shape })
        expect.numbers({ -dx / 5, -0.8, 0 }, nx, ny, nz)
        local spot = stc.sphere({ radius = 1e-4, center = { x, y, z } })
        assert.is_true(spot:get_collision(sunk) and spot:get_collision(near))
      end
      assert.equal(far, (manager:sweep(resting, 9, 0, 0, INSIDE)))
    end)

    it("names the triangle that a sweep starts in", function()
      stage:add("sheet", 0, 0, { shapes = { square_at(20) } })
      local hit = manager:sweep_all(stc.sphere({ radius = 1, center = { -5, 20.5, 5 } }), 0, 1, 0, INSIDE)[1]
      assert.same({ 0, 2, -1 }, { hit.fraction, hit.triangle, hit.ny })
    end)

    it("is a boolean, and only for casts", function()
      expect.error(function() manager:sweep(probe, 1, 0, 0, { from_inside = 1 }) end, "sweep", "from_inside")
      expect.error(function() manager:query(probe, INSIDE) end, "query", "from_inside")
    end)
  end)

  describe("fits", function()
    it("tells resting from sinking, and moves nothing", function()
      stage:add("floor", "floor", 0, { shapes = { square_at(-1) } })
      local hero = stc.body({ shapes = { probe }, position = { 9e5, 0, 0 } })
      assert.is_true(manager:fits(hero, 0, 0, 0))
      assert.is_true(manager:fits(hero, { 3, -1e-5, 0 }))
      assert.is_false(manager:fits(hero, 0, -0.01, 0))
      assert.is_false(manager:fits(hero, 3.01, 0, 0))
      assert.equal(9e5, (hero:get_position()))
      assert.is_true(manager:fits(stc.body({}), 5, 0, 0))
    end)

    it("leaves out the body itself, what it ignores and what the filter refuses", function()
      local twin = stage:add("twin", "enemy", 10)
      assert.is_true(manager:fits(near, 5.5, 0, 0))
      assert.is_true(manager:fits(near, 10, 0, 0, "wall"))
      assert.is_false(manager:fits(near, 10, 0, 0, function(body) return body == twin end))
      assert.is_true(manager:fits(near:set_ignored(far, true), 10, 0, 0, function(body) return body == far end))
    end)

    it("answers as a copy that stands there would", function()
      local random, answers = new_random(1), { [true] = 0, [false] = 0 }
      local function new_body()
        local body =
          stc.body({ position = random:vec(-12, 12), orientation = random:orientation(), scale = random:vec(0.5, 1.5) })
        for _ = 1, random:pick({ 1, 1, 2, 12 }) do
          body:add_shape(random_convex(random))
        end
        return body
      end
      for _ = 1, 25 do
        manager:add(new_body())
      end
      for _ = 1, 200 do
        local body, place, deepest = new_body(), random:vec(-12, 12), 0
        local copy = body:clone({ position = place })
        for _, other in ipairs(manager:get_bodies()) do
          deepest = math.max(deepest, copy:get_contact(other) or 0)
        end
        local fits = manager:fits(body, place)
        if deepest == 0 or deepest > 0.01 then assert.equal(deepest == 0, fits) end
        answers[fits] = answers[fits] + 1
      end
      assert.is_true(answers[true] > 5 and answers[false] > 5)
    end)

    it("takes only a body that has a depth", function()
      expect.error(function() manager:fits(probe, 0, 0, 0) end, "fits", "argument 'body'")
      local new_blob = stc.define_shape({
        name = "blob",
        bounds = function() return -1, -1, -1, 1, 1, 1 end,
        transform = function() return {} end,
      })
      local blob = stc.body({ shapes = { new_blob({}) } })
      expect.error(function() manager:fits(blob, 0, 0, 0) end, "fits", "script-defined")
    end)
  end)

  local wide = stc.sphere({ radius = 7 })
  local LISTS = {
    query = function(...) return manager:query(wide, ...) end,
    query_point = function(...) return manager:query_point(5, 0, 0, ...) end,
    raycast_all = function(...) return manager:raycast_all(0, 0, 0, 7, 0, 0, ...) end,
    sweep_all = function(...) return manager:sweep_all(probe, 7, 0, 0, ...) end,
  }

  for name, list in pairs(LISTS) do
    describe(name .. " with `out`", function()
      it("fills it, cuts it and returns it", function()
        local out = { far, far, far, note = "kept" }
        assert.equal(out, list(nil, out))
        assert.same({ 1, near, "kept" }, { #out, type(out[1]) == "table" and out[1].body or out[1], out.note })
        assert.same({ note = "kept" }, list("enemy", out))
        expect.error(function() list(nil, true) end, name, "argument 'out'")
      end)

      it("makes no garbage", function()
        local out = list()
        local function play()
          for _ = 1, 20 do
            list("wall", out)
          end
        end
        assert.equal(0, garbage_of(play))
      end)
    end)
  end

  it("reuse the hit tables of `out`, and leave nothing of their old hits", function()
    local old, object = { triangle = 7 }, setmetatable({}, {})
    stage:add("third", 0, 15)
    local out = manager:raycast_all(0, 0, 0, 20, 0, 0, nil, { far, old, object, {} })
    assert.same(manager:raycast_all(0, 0, 0, 20, 0, 0), out)
    assert.equal(old, out[2])
    assert.same({}, object)
  end)

  it("refuse a second type after the filter", function()
    local calls = {
      raycast = function(...) manager:raycast(0, 0, 0, 1, 0, 0, ...) end,
      sweep = function(...) manager:sweep(probe, 1, 0, 0, ...) end,
      nearest = function(...) manager:nearest(0, 0, 0, nil, ...) end,
      fits = function(...) manager:fits(near, 0, 0, 0, ...) end,
    }
    for _, some in ipairs({ calls, LISTS }) do
      for name, call in pairs(some) do
        for _, types in ipairs({ { "wall", "enemy" }, { 1, 2 } }) do
          expect.error(function() call(unpack(types)) end, name, "several types go in one list")
        end
      end
    end
  end)
end)
