local core = require("stc.core")
local list_of = require("spec.support.list_of")
local model = require("spec.support.shape_model")
local new_random = require("spec.support.random")
local stc = require("stc")

local function vertices_of(hull) return model.vecs(hull:get_params().points) end

local function count_of(hull) return { vertices = #vertices_of(hull), edges = #core.get_wireframe(hull) / 6 } end

local function sorted_keys(points)
  local keys = list_of(
    #points,
    function(i) return ("%.17g %.17g %.17g"):format(points[i][1], points[i][2], points[i][3]) end
  )
  table.sort(keys)
  return keys
end

-- A hull takes two faces for one if their normals differ by 1e-5 or less. On a convex shape they are neighbours.
local function count_flat_creases(faces)
  local count = 0
  for i = 1, #faces do
    for j = 1, i - 1 do
      if model.length(model.add(faces[i].normal, faces[j].normal, -1)) <= 1e-5 then count = count + 1 end
    end
  end
  return count
end

local function on_circle(random, y)
  local angle = random:number(0, 2 * math.pi)
  return { math.cos(angle), y, math.sin(angle) }
end

local clouds = {
  ["a sphere"] = function(random) return random:direction() end,
  ["a circle"] = function(random) return on_circle(random, 0) end,
  ["a cylinder's rims"] = function(random) return on_circle(random, random:pick({ -1, 1 })) end,
  ["a cylinder's side"] = function(random) return on_circle(random, random:number(-1, 1)) end,
  ["a cone"] = function(random) return random:chance(0.01) and { 0, 1, 0 } or on_circle(random, 0) end,
  ["a line"] = function(random) return { random:number(-1, 1), 0, 0 } end,
  ["a lattice"] = function(random)
    return list_of(3, function() return random:integer(-2, 2) / 2 end)
  end,
  ["nearly a plane"] = function(random) return model.stretch({ 1, 1e-7, 1 }, random:vec(-1, 1)) end,
  ["two crossed arcs"] = function(random)
    local t = random:number(-1, 1)
    return random:chance(0.5) and { t, t * t - 1, 0 } or { 0, 1 - t * t, t }
  end,
}

describe("a hull", function()
  it("has just the vertices that brute force finds", function()
    local random = new_random(1)
    for _ = 1, 40 do
      local points = list_of(random:integer(4, 14), function()
        return list_of(3, function() return random:integer(-2 ^ 20, 2 ^ 20) / 2 ^ 20 end)
      end)
      local is_corner, corners, faces = {}, {}, model.hull_faces(points)
      for _, face in ipairs(faces) do
        for _, index in ipairs(face) do
          if not is_corner[index] then corners[#corners + 1] = points[index] end
          is_corner[index] = true
        end
      end
      local hull = stc.hull({ points = points })
      assert.same(sorted_keys(corners), sorted_keys(vertices_of(hull)))
      assert.equal(3 * #corners - 6 - count_flat_creases(faces), count_of(hull).edges)
    end
  end)

  it("drops repeated points, and those inside its faces and edges", function()
    local random = new_random(2)
    for _ = 1, 10 do
      for dimensions, expected in ipairs({ { 2, 1 }, { 4, 4 }, { 8, 12 } }) do
        local first_corner = random:integer(1, 593)
        local points = list_of(600, function(i)
          local a, b, c = random:integer(0, 3), random:integer(0, 3), random:integer(0, 3)
          local corner = i - first_corner
          if corner >= 0 and corner < 8 then
            a, b, c = corner % 2 * 3, corner % 4 < 2 and 0 or 3, corner < 4 and 0 or 3
          end
          b, c = dimensions > 1 and b or 0, dimensions > 2 and c or 0
          return { a + b, a - b + c, 3 * a + c }
        end)
        assert.same({ vertices = expected[1], edges = expected[2] }, count_of(stc.hull({ points = points })))
      end
    end
    assert.same({ { 1, 2, 3 } }, vertices_of(stc.hull({ points = { 1, 2, 3, 1, 2, 3 } })))
  end)

  it("reads flat numbers and vectors alike", function()
    local flat = stc.hull({ points = { 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3 } })
    local vectors = stc.hull({ points = { { 0, 0, 0 }, { x = 1, y = 0, z = 0 }, { 0, 2, 0 }, { 0, 0, 3 } } })
    assert.same(flat:get_params(), vectors:get_params())
    assert.same({ 0, 0, 0, 1, 2, 3 }, { flat:get_bounds() })
  end)

  for name, cloud in pairs(clouds) do
    it("reaches as far as its points on " .. name, function()
      local random = new_random(#name)
      for round, count in ipairs({ 3, 9, 70, 70, 1500, 1500 }) do
        local turn = round % 2 == 0 and random:orientation() or { 0, 0, 0, 1 }
        local fields = { points = list_of(count, function() return model.rotate(turn, cloud(random)) end) }
        local hull = stc.hull(fields)
        for _ = 1, 12 do
          local view = random:orientation()
          local _, _, _, reach = hull:get_transformed_copy(nil, nil, view):get_bounds()
          assert.near(model.reach("hull", fields, model.unrotate(view, { 1, 0, 0 })), reach, 1e-6)
        end
      end
    end)
  end

  it("keeps every one of 100,000 points on a paraboloid", function()
    local points = {}
    for i = 0, 99999 do
      local x, z = i % 400 - 200, math.floor(i / 400) - 125
      points[3 * i + 1], points[3 * i + 2], points[3 * i + 3] = x, x * x + z * z, z
    end
    local hull = stc.hull({ points = points })
    assert.equal(#points, #hull:get_params().points)
    local _, _, y = hull:raycast(3.5, -10, 4, 3.5, 90, 4)
    assert.near((25 + 32) / 2, y, 1e-5)
  end)

  it("is right when tiny, and far from the origin", function()
    for _, case in ipairs({ { size = 2 ^ -100, offset = 0 }, { size = 0.0625, offset = 999999 } }) do
      local low, high = case.offset, case.offset + case.size
      local hull = stc.hull({ points = { low, low, low, high, low, low, low, high, low, low, low, high } })
      assert.same({ vertices = 4, edges = 6 }, count_of(hull))
      assert.same({ low, low, low, high, high, high }, { hull:get_bounds() })
    end
  end)

  it("refuses more than a million points", function()
    local origin = { 0, 0, 0 }
    local points = list_of(1000001, function() return origin end)
    assert.error_matches(
      function() stc.hull({ points = points }) end,
      "field 'points' must have at most 1000000 points"
    )
  end)
end)
