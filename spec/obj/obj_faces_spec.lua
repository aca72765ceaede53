local stc = require("stc")
local new_random = require("spec.support.random")

-- An outline is a list of { x, y }. `place` puts it in space; the triangles come back as points of the outline.
local function cut(outline, place)
  local lines, face = {}, {}
  for i, point in ipairs(outline) do
    local x, y, z = point[1], point[2], 0
    if place then
      x, y, z = place(x, y)
    end
    lines[i], face[i] = ("v %.17g %.17g %.17g\n"):format(x, y, z), i
  end
  local model, message = stc.parse_obj(table.concat(lines) .. "f " .. table.concat(face, " "))
  if not model then return nil, message end
  local triangles, indices = {}, model.indices
  for i = 1, #indices, 3 do
    triangles[#triangles + 1] = { outline[indices[i]], outline[indices[i + 1]], outline[indices[i + 2]] }
  end
  return triangles
end

local function points(numbers)
  local outline = {}
  for i = 1, #numbers, 2 do
    outline[#outline + 1] = { numbers[i], numbers[i + 1] }
  end
  return outline
end

local function turn(a, b, c) return (b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1]) end

local function winding_number(outline, point)
  local count = 0
  for i, a in ipairs(outline) do
    local b = outline[i % #outline + 1]
    if a[2] <= point[2] and b[2] > point[2] and turn(a, b, point) > 0 then count = count + 1 end
    if a[2] > point[2] and b[2] <= point[2] and turn(a, b, point) < 0 then count = count - 1 end
  end
  return count
end

-- A triangle that strayed outside the outline would need a flipped one to make up for it, and add to the unsigned area.
local function assert_covers(outline, place)
  local triangles = assert(cut(outline, place))
  local expected, signed, unsigned = 0, 0, 0
  for i = 3, #outline do
    expected = expected + turn(outline[1], outline[i - 1], outline[i])
  end
  for _, triangle in ipairs(triangles) do
    local area = turn(triangle[1], triangle[2], triangle[3])
    signed, unsigned = signed + area, unsigned + math.abs(area)
  end
  assert.near(expected, signed, 1e-7 * math.abs(expected))
  assert.near(math.abs(expected), unsigned, 1e-7 * math.abs(expected))
  return triangles
end

local function star(random, count)
  local outline = {}
  for i = 1, count do
    local radius, angle = random:number(1, 10), 2 * math.pi * i / count
    outline[i] = { radius * math.cos(angle), radius * math.sin(angle) }
  end
  return outline
end

local PLACES = {
  function(x, y) return x, y, 0 end,
  function(x, y) return y, 3, x end,
  function(x, y) return -7, -x, y end,
  function(x, y) return 8000 + 0.6 * x + 0.1 * y, 0.7 * y - 0.3 * x, 0.5 * x + 0.4 * y end,
  function(x, y) return x * 1e-6, y * 1e-6, 0 end,
}

describe("an OBJ face", function()
  for name, numbers in pairs {
    ["four corners, one concave"] = { 0, 0, 4, 2, 0, 4, 1, 2 },
    ["a notch"] = { 0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2 },
    ["corners in a line"] = { 0, 0, 1, 0, 2, 0, 3, 0, 3, 1, 3, 2, 2, 2, 2, 1, 1, 1, 0, 1 },
    ["repeated corners"] = { 0, 0, 0, 0, 2, 0, 2, 1, 1, 1, 1, 1, 1, 1, 1, 2, 0, 2, 0, 0 },
    ["a keyhole"] = { 0, 0, 6, 0, 6, 6, 0, 6, 0, 0, 2, 2, 2, 4, 4, 4, 4, 2, 2, 2 },
    ["a hole that touches a side"] = { 0, 0, 3, 0, 2, 2, 4, 2, 3, 0, 6, 0, 6, 6, 0, 6 },
    ["a corner on another side"] = { 0, 0, 6, 0, 6, 4, 3, 0, 0, 4 },
    ["a spike of no width"] = { 0, 0, 2, 0, 2, 1, 5, 1, 2, 1, 2, 2, 0, 2 },
  } do
    it("keeps an outline with " .. name .. ", from any corner, either way round and in any plane", function()
      local corners = points(numbers)
      for start = 1, #corners do
        for direction = -1, 1, 2 do
          local outline = {}
          for i = 1, #corners do
            outline[i] = corners[(start + direction * i) % #corners + 1]
          end
          for _, place in ipairs(PLACES) do
            assert_covers(outline, place)
          end
        end
      end
    end)
  end

  it("covers just what a random outline on a small grid encloses, or is refused", function()
    local random, accepted = new_random(2), 0
    for _ = 1, 4000 do
      local outline = {}
      for i = 1, random:integer(5, 8) do
        outline[i] = { random:integer(0, 3), random:integer(0, 3) }
      end
      local triangles = cut(outline)
      accepted = accepted + (triangles and 1 or 0)
      for _ = 1, triangles and 10 or 0 do
        local point, layers = { random:number(0, 3), random:number(0, 3) }, 0
        for _, triangle in ipairs(triangles) do
          layers = layers + math.abs(winding_number(triangle, point))
        end
        assert.equal(math.abs(winding_number(outline, point)), layers)
      end
    end
    assert.is_true(accepted > 400)
  end)

  it("uses every corner of a bent outline", function()
    local random = new_random(3)
    for _ = 1, 50 do
      local outline = star(random, random:integer(8, 60))
      local triangles = assert(cut(outline, function(x, y) return x, y, 0.03 * x * y end))
      assert.equal(#outline - 2, #triangles)
    end
  end)

  it("may have tens of thousands of corners", function()
    local comb, spiral, count = { { 0, -1 } }, {}, 20000
    for i = 0, count / 2 do
      comb[#comb + 1], comb[#comb + 2] = { 0, i }, { 1000, i + 0.5 }
    end
    comb[#comb + 1], comb[#comb + 2], comb[#comb + 3] = { 0, count }, { -1, count }, { -1, -1 }
    for i = 1, count / 2 do
      local radius, cos, sin = 1 + i / 20, math.cos(i * math.pi / 12), math.sin(i * math.pi / 12)
      spiral[i], spiral[count + 1 - i] = { (radius + 0.5) * cos, (radius + 0.5) * sin }, { radius * cos, radius * sin }
    end
    for _, outline in ipairs { comb, spiral, star(new_random(4), count) } do
      assert.equal(#outline - 2, #assert_covers(outline))
    end
  end)

  it(
    "gives triangles of no area if all its corners are in a line",
    function() assert.equal(3, #assert_covers(points { 0, 0, 1, 1, 2, 2, 5, 5, 3, 3 })) end
  )

  it("may cross itself by a rounding error", function()
    local triangles = assert(cut(points { 0, 0, 6, 0, 6, 4, 3, -1e-6, 0, 4 }))
    local area = 0
    for _, triangle in ipairs(triangles) do
      area = area + math.abs(turn(triangle[1], triangle[2], triangle[3])) / 2
    end
    assert.near(12, area, 1e-4)
  end)

  it("is refused if it plainly crosses itself", function()
    local pentagram = points { 0, 10, -6, -8, 10, 3, -10, 3, 6, -8 }
    assert.same({ nil, "<text>:6: the face's outline crosses itself; export it as triangles" }, { cut(pentagram) })
    local tangle = star(new_random(5), 1000)
    tangle[1], tangle[500] = tangle[500], tangle[1]
    assert.matches("crosses itself", select(2, cut(tangle)))
  end)
end)
