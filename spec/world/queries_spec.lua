local expect = require("spec.support.expect")
local new_stage = require("spec.support.stage")
local stc = require("stc")

local unpack = table.unpack or unpack

describe("the manager's queries", function()
  local stage, manager, near, far

  before_each(function()
    stage = new_stage()
    manager = stage.manager
    far, near = stage:add("far", "enemy", 10), stage:add("near", "wall", 5)
  end)

  local probe = stc.sphere({ radius = 1 })
  local QUERIES = {
    raycast = function(filter) return (manager:raycast(0, 0, 0, 20, 0, 0, filter)) end,
    raycast_all = function(filter) return (manager:raycast_all(0, 0, 0, 20, 0, 0, filter)[1] or {}).body end,
    sweep = function(filter) return (manager:sweep(probe, 20, 0, 0, filter)) end,
    query = function(filter) return manager:query(stc.sphere({ radius = 5 }), filter)[1] end,
    query_point = function(filter) return manager:query_point(5, 0, 0, filter)[1] end,
    nearest = function(filter) return (manager:nearest(0, 0, 0, 20, filter)) end,
  }

  it("give the place, the normal and the local shape of a hit", function()
    local shape = near:get_shapes()[1]
    assert.same({ near, 0.25, 4, 0, 0, -1, 0, 0, shape }, { manager:raycast(0, 0, 0, 16, 0, 0) })
    assert.same({ near, 0.25, 4, 0, 0, -1, 0, 0, shape }, { manager:raycast({ 0, 0, 0 }, { x = 16, y = 0, z = 0 }) })
    assert.same({ near, 0.25, 4, 0, 0, -1, 0, 0, shape }, { manager:sweep(probe, 12, 0, 0) })
    assert.same({ near, 4, 4, 0, 0 }, { manager:nearest(0, 0, 0, 4) })
    assert.is_nil(manager:nearest(0, 0, 0, 3.9))
    local hits = manager:raycast_all(0, 0, 0, 16, 0, 0)
    assert.same({ body = near, fraction = 0.25, x = 4, y = 0, z = 0, nx = -1, ny = 0, nz = 0, shape = shape }, hits[1])
    assert.same({ 2, far }, { #hits, hits[2].body })
  end)

  it("take an object in place of three numbers, with the filter after it", function()
    assert.equal(far, (manager:raycast({ 0, 0, 0 }, 20, 0, 0, "enemy")))
    assert.equal(far, manager:raycast_all(0, 0, 0, { 20, 0, 0 }, { "enemy" })[1].body)
    assert.equal(far, (manager:sweep(probe, { 20, 0, 0 }, "enemy")))
    assert.equal(far, (manager:nearest({ 0, 0, 0 }, 20, "enemy")))
    assert.same({}, manager:query_point({ 5, 0, 0 }, "enemy"))
  end)

  it("give equal fractions to the earlier-added body", function()
    local twins = { near }
    for i = 2, 40 do
      twins[i] = stage:add("twin", i, 5)
    end
    for _, twin in ipairs(twins) do
      for name, query in pairs(QUERIES) do
        assert.equal(twin, query(), name)
      end
      manager:remove(twin)
    end
  end)

  it("do not hit a solid that holds the ray's start, nor anything with a ray of no length", function()
    assert.equal(far, (manager:raycast(5, 0, 0, 20, 0, 0)))
    assert.is_nil(manager:raycast(4, 0, 0, 4, 0, 0))
    assert.same({}, manager:raycast_all(4, 0, 0, 4, 0, 0))
  end)

  it("hit what a sweep starts on only if it goes deeper", function()
    local overlapping = stc.sphere({ radius = 1, center = { 6, 0, 0 } })
    assert.equal(far, (manager:sweep(overlapping, 9, 0, 0)))
    local body, fraction = manager:sweep(overlapping, -9, 0, 0)
    assert.same({ near, 0 }, { body, fraction })
    assert.is_nil(manager:sweep(overlapping, 0, 0, 0))
  end)

  it("never find the body that asks, nor one it ignores, in the manager or out of it", function()
    far:set_position(6, 0, 0)
    for _ = 1, 2 do
      expect.list({ far }, manager:query(near))
      near:set_ignored(far, true)
      assert.same({}, manager:query(near))
      assert.is_nil(manager:sweep(near, 5, 0, 0))
      far:set_ignored(near, false)
      assert.equal(far, (manager:sweep(near, 5, 0, 0)))
      manager:remove(near)
    end
  end)

  it("find nothing with a body that has no shapes, or in an empty manager", function()
    assert.same({}, manager:query(stc.body({})))
    assert.is_nil(manager:sweep(stc.body({}), 20, 0, 0))
    manager = stc.manager()
    for name, query in pairs(QUERIES) do
      assert.is_nil(query(), name)
    end
  end)

  it("name a bad argument", function()
    for _, surface in ipairs({
      stc.plane({ normal = { 0, 1, 0 } }),
      stc.mesh({ vertices = { 0, 0, 0, 1, 0, 0, 0, 1, 0 } }),
      stc.heightfield({ heights = { { 0, 0 }, { 0, 0 } } }),
    }) do
      expect.error(function() manager:sweep(surface, 1, 0, 0) end, "sweep")
      expect.error(function() manager:sweep(stc.body({ shapes = { probe, surface } }), 1, 0, 0) end, "sweep")
    end
    expect.error(function() manager:raycast(0, 0, 0, 1, 0 / 0, 0) end, "raycast", "'y2'")
    expect.error(function() manager:sweep(probe, 1, 0) end, "sweep", "'dz'")
    expect.error(function() manager:query("enemy") end, "query", "shape")
    expect.error(function() manager:nearest(0, 0, 0, -1) end, "nearest", "'max_distance'")
  end)

  for name, query in pairs(QUERIES) do
    describe(name, function()
      it("names a bad filter", function()
        for _, filter in ipairs({
          true,
          1.5,
          { "wall", {} },
          { types = true },
          { ignore = "wall" },
          { ignore = { near, 1 } },
          probe,
        }) do
          expect.error(function() query(filter) end, name, "filter")
        end
        expect.error(function() query({ ignor = near }) end, name, "did you mean 'ignore'")
      end)

      it("passes on an error or a yield in its filter, and then works", function()
        local failure = {}
        assert.equal(failure, select(2, pcall(query, function() error(failure) end)))
        expect.error(coroutine.wrap(function() query(coroutine.yield) end), "yield")
        assert.equal(near, query())
        assert.is_true(manager:remove(near))
      end)

      it("ends a filter that queries without end", function()
        local depth = 0
        local function filter()
          depth = depth + 1
          return query(filter)
        end
        assert.is_false((pcall(query, filter)))
        assert.is_true(depth > 10)
        assert.is_true(manager:remove(query()))
      end)
    end)
  end

  it("let no filter change a body or a manager", function()
    local other, loose, shape = stc.manager(), stc.body({}), near:get_shapes()[1]
    local calls = {
      { near, "set_position", 1, 2, 3 },
      { near, "translate", 1, 2, 3 },
      { near, "teleport", 1, 2, 3 },
      { near, "set_scale", 2 },
      { near, "set_orientation", 1, 0, 0, 0 },
      { near, "set_angle_axis", 1, 1, 0, 0 },
      { near, "rotate", 1, 1, 0, 0 },
      { near, "set_type", 1 },
      { near, "set_enabled", false },
      { near, "set_continuous", true },
      { near, "set_ignored", far, true },
      { near, "add_shape", probe },
      { near, "remove_shape", shape },
      { near, "set_shape_transform", shape, { 1, 2, 3 } },
      { manager, "add", loose },
      { manager, "remove", near },
      { manager, "clear" },
      { manager, "clear_callbacks" },
      { manager, "on_enter", 1, 2, print },
      { manager, "on_exit", 1, 2, print },
      { manager, "on_collision", 1, 2, print },
      { manager, "off", 1, 2 },
      { manager, "check_collisions" },
      { manager, "move_by", near, 1, 0, 0 },
      { other, "add", loose },
    }
    for _, call in ipairs(calls) do
      local function change() return call[1][call[2]](call[1], unpack(call, 3)) end
      expect.error(function() QUERIES.query(change) end, call[2], "filter")
      expect.error(function() QUERIES.raycast(coroutine.wrap(change)) end, call[2], "filter")
    end
    expect.list({ far, near }, manager:get_bodies())
    assert.same({ 4, -1, -1, 6, 1, 1 }, { near:get_bounds() })
  end)
end)
