-- The limits of docs/limits.md that take gigabytes to reach, or that spoil a Lua state. `make test-limits` runs these
-- under a cap on memory and time.
local audit = require("spec.support.audit")
local expect = require("spec.support.expect")
local list_of = require("spec.support.list_of")
local stc = require("stc")

describe("past a large limit comes an error", function()
  local ball = stc.sphere({ radius = 1 })

  after_each(function()
    collectgarbage()
    collectgarbage()
  end)

  local crowds = {
    ["balls at one point"] = function() return { shapes = { ball } } end,
    ["two types at one point"] = function(i) return { shapes = { ball }, type = i % 2 } end,
    ["planes"] = function(i) return { shapes = { stc.plane({ normal = { i, 1000, 1 } }) } } end,
    ["continuous bodies"] = function() return { shapes = { ball }, continuous = true } end,
  }
  for name, fields in pairs(crowds) do
    it("10,000,000 pairs, of 100,000 " .. name, function()
      local manager, entered = stc.manager(), 0
      local bodies = list_of(100000, function(i) return manager:add(stc.body(fields(i))) end)
      manager:on_enter(0, bodies[1]:get_type(), function() entered = entered + 1 end)
      for _ = 1, 2 do
        expect.error(function() manager:check_collisions() end, "check_collisions", "limit of 10000000 pairs")
      end
      assert.equal(0, entered)
      assert.is_true(manager:get_stats().bytes < 300e6)
      for i = 3, #bodies do
        manager:remove(bodies[i])
      end
      assert.equal(1, manager:check_collisions())
      assert.equal(1, entered)
      audit(manager)
    end)
  end

  it("10,000,000 pairs that gather over several checks", function()
    local manager = stc.manager()
    manager:on_exit(0, 0, function() end)
    local function add(count)
      return list_of(count, function() return manager:add(stc.body({ shapes = { ball } })) end)
    end
    add(4472)
    assert.equal(4472 * 4471 / 2, manager:check_collisions())
    local last = add(1)[1]
    expect.error(function() manager:check_collisions() end, "limit of 10000000 pairs")
    manager:remove(last)
    assert.equal(4472 * 4471 / 2, manager:check_collisions())
  end)

  it("10,000,000 pairs of shapes in a list", function()
    local body = stc.body({ shapes = list_of(10000, function() return stc.sphere({ radius = 1 }) end) })
    expect.error(function() body:get_touching_shapes(body:clone()) end, "limit of 10000000 pairs of shapes")
  end)

  it("8,000,000 triangles or 24,000,000 vertices in a mesh", function()
    local indices = list_of(3 * 8000001, function(i) return i % 3 + 1 end)
    local corners = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }
    expect.error(function() stc.mesh({ vertices = corners, indices = indices }) end, "'indices'", "24000000")
    for i = 1, #indices do
      indices[i] = corners
    end
    expect.error(function() stc.mesh({ vertices = indices }) end, "'vertices'", "at most 24000000 points")
  end)

  it("512 MiB or 32,000,000 triangles of OBJ text", function()
    assert.matches("limit of 512 MiB", select(2, stc.parse_obj(("#"):rep(1024):rep(512 * 1024 + 1))), 1, true)
    local text = "v 0 0 0\nv 1 0 0\nv 0 1 0\n" .. ("f 1 2 3\n"):rep(32000001)
    assert.matches("<text>:32000004: .*32000000 triangles", (select(2, stc.parse_obj(text))))
  end)

  it("1,024 MiB, 32,000,000 JSON values or 1,000,000 nodes of glTF", function()
    local function refusal(rest) return (select(2, stc.parse_gltf('{"asset":{"version":"2.0"},' .. rest .. "}"))) end
    assert.matches("limit of 1024 MiB", select(2, stc.parse_gltf((" "):rep(1024):rep(1024 * 1024 + 1))), 1, true)
    assert.matches("limit of 32000000 keys and values", refusal('"extras":[' .. ("0,"):rep(32000000) .. "0]"), 1, true)
    local roots = {}
    for i = 0, 1000000 do
      roots[i + 1] = i
    end
    local scene = '"scenes":[{"nodes":[' .. table.concat(roots, ",") .. "]}]"
    assert.matches("limit of 1000000 nodes", refusal(scene .. ',"nodes":[' .. ("{},"):rep(1000000) .. "{}]"), 1, true)
  end)

  it("10,000 script-defined shape types", function()
    local function define(name) return stc.define_shape({ name = name, transform = error, bounds = error }) end
    for i = 1, 10000 do
      define("shape" .. i)
    end
    expect.error(function() define("one more") end, "define_shape", "limit of 10000 shape types")
    assert.equal(stc.GRID + 1, (select(2, define("shape1"))))
  end)

  it("16,000,000 bodies in a manager #bodies", function()
    local manager, fields = stc.manager(), {}
    collectgarbage("stop")
    finally(function() collectgarbage("restart") end)
    local first = manager:add(stc.body({ shapes = { ball } }), stc.body({ shapes = { ball } }))
    for _ = 3, 16000000 do
      manager:add(stc.body(fields))
    end
    local last = first:clone()
    expect.error(function() manager:add(last) end, "add", "limit of 16000000 bodies")
    manager:remove(first)
    manager:add(last)
    manager:on_enter(0, 0, function() end)
    assert.equal(1, manager:check_collisions())
  end)
end)

describe("a constructor that fails again and again", function()
  it("does not leave its working memory to the collector", function()
    local heights = { {} }
    for i = 1, 8192 do
      heights[1][i], heights[i + 1] = 0, "not a row"
    end
    finally(function() collectgarbage("restart") end)
    collectgarbage("stop")
    -- Each reserves 270 MB before it comes to the second row.
    for _ = 1, 200 do
      assert.error_matches(function() stc.heightfield { heights = heights } end, "heights%[2%]' must be a row")
    end
  end)
end)
