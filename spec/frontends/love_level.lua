-- Models the level of the LÖVE example, and writes it as glTF.
--   usage: lua5.4 spec/frontends/love_level.lua FILE
local Builder = require "spec.support.gltf_builder"
local palette = require "examples.love.palette"

local b, materials = Builder.new(), {}
b.json.asset.generator = "stc: spec/frontends/love_level.lua"

local function round(number) return math.floor(number * 1000 + 0.5) / 1000 end

local function material_named(name)
  local red, green, blue = (table.unpack or unpack)(palette[name])
  local look = { baseColorFactor = { round(red ^ 2.2), round(green ^ 2.2), round(blue ^ 2.2), 1 }, metallicFactor = 0 }
  materials[name] = materials[name] or b:add("materials", { name = name, pbrMetallicRoughness = look })
  return materials[name]
end

-- A part is turned on a lathe about y. Its items are rings from the bottom up: a radius, a height and, where it
-- changes, the material above. `dent` pulls every other side in, `size` stretches the part and `at` moves it.
local function add_part(mesh, part)
  local sides, size, at, material = part.sides, part.size or { 1, 1, 1 }, part.at or { 0, 0, 0 }, nil
  local function vertex(ring, side)
    local angle, radius = 2 * math.pi * (side % sides + 0.5) / sides, ring[1] * (1 - side % 2 * (part.dent or 0))
    local point = { radius * math.cos(angle), ring[2], -radius * math.sin(angle) }
    for k = 1, 3 do
      point[k] = round(point[k] * size[k] + at[k])
    end
    local key = table.concat(point, " ")
    if not mesh.numbers[key] then
      mesh.numbers[key] = #mesh.vertices / 3
      for k = 1, 3 do
        table.insert(mesh.vertices, point[k])
        mesh.min[k], mesh.max[k] =
          math.min(mesh.min[k] or point[k], point[k]), math.max(mesh.max[k] or point[k], point[k])
      end
    end
    return mesh.numbers[key]
  end
  local function triangle(first, second, third)
    if first == second or second == third or third == first then return end
    if not mesh.indices[material] then table.insert(mesh.order, material) end
    local list = mesh.indices[material] or {}
    mesh.indices[material], list[#list + 1], list[#list + 2], list[#list + 3] = list, first, second, third
  end
  for i = 1, #part - 1 do
    local low, high = part[i], part[i + 1]
    material = low[3] or material
    for side = 1, sides do
      triangle(vertex(low, side), vertex(low, side + 1), vertex(high, side + 1))
      triangle(vertex(low, side), vertex(high, side + 1), vertex(high, side))
    end
  end
end

local function model(name, parts)
  local mesh, primitives = { numbers = {}, vertices = {}, indices = {}, order = {}, min = {}, max = {} }, {}
  for _, part in ipairs(parts) do
    add_part(mesh, part)
  end
  assert(#mesh.vertices / 3 < 255, name)
  local positions = b:accessor(mesh.vertices, "VEC3", b.FLOAT)
  b.json.accessors[positions + 1].min, b.json.accessors[positions + 1].max = mesh.min, mesh.max
  for i, material in ipairs(mesh.order) do
    local indices = b:accessor(mesh.indices[material], "SCALAR", b.UINT8)
    primitives[i] = { attributes = { POSITION = positions }, indices = indices, material = material_named(material) }
  end
  return b:add("meshes", { name = name, primitives = primitives })
end

local function drum(material, sides, radius, height, at)
  return { sides = sides, at = at, { 0, 0, material }, { radius, 0 }, { radius, height }, { 0, height } }
end

-- `at` is the middle of its underside.
local function box(material, size, at)
  local part = drum(material, 4, math.sqrt(0.5), 1, at)
  part.size = size
  return part
end

local function spire(material, sides, radius, height, at)
  return { sides = sides, at = at, { 0, 0, material }, { radius, 0 }, { 0, height } }
end

local function ball(material, radius, height, at)
  local size = { radius, height, radius }
  return { sides = 7, size = size, at = at, { 0, 0, material }, { 0.8, 0 }, { 1, 0.35 }, { 0.7, 0.8 }, { 0, 1 } }
end

local function row_of(count, part_at)
  local parts = {}
  for i = 1, count do
    parts[i] = part_at(i - (count + 1) / 2)
  end
  return parts
end

-- stylua: ignore start
local island = model("Island", {
  { sides = 14, dent = 0.05, { 0, -7, "rock" }, { 0.45, -4.8 }, { 0.85, -2, "earth" }, { 0.97, -0.45, "grass" },
    { 1.01, -0.4 }, { 1, 0 }, { 0, 0 } },
})
local tree = model("Tree", {
  drum("bark", 6, 0.22, 1.1), spire("leaves", 7, 1.2, 1.7, { 0, 1, 0 }), spire("leaves", 7, 0.85, 1.5, { 0, 2, 0 }),
})
local knight = model("Knight", {
  { sides = 8, { 0, 0.2, "tunic" }, { 0.42, 0.2 }, { 0.3, 0.85, "steel" }, { 0.36, 0.9 }, { 0.36, 1.25 },
    { 0.22, 1.42 }, { 0, 1.45 } },
  box("ink", { 0.42, 0.1, 0.2 }, { 0, 1.08, -0.27 }), box("red", { 0.1, 0.26, 0.45 }, { 0, 1.38, 0.08 }),
  box("bark", { 0.2, 0.2, 0.34 }, { -0.16, 0, -0.04 }), box("bark", { 0.2, 0.2, 0.34 }, { 0.16, 0, -0.04 }),
  box("red", { 0.1, 0.55, 0.5 }, { -0.47, 0.3, 0 }),
})
local sword = model("Sword", {
  box("bark", { 0.08, 0.08, 0.3 }), box("gold", { 0.42, 0.1, 0.08 }, { 0, -0.01, -0.18 }),
  box("white", { 0.16, 0.05, 1.25 }, { 0, 0.015, -0.84 }),
})
local slime = model("Slime", {
  ball("slime", 0.6, 0.85), box("ink", { 0.11, 0.2, 0.14 }, { -0.18, 0.4, -0.46 }),
  box("ink", { 0.11, 0.2, 0.14 }, { 0.18, 0.4, -0.46 }),
})
local crate = model("Crate", {
  box("wood", { 1, 1, 1 }), box("bark", { 1.06, 0.14, 1.06 }), box("bark", { 1.06, 0.14, 1.06 }, { 0, 0.84, 0 }),
})
local key = model("Key", {
  box("gold", { 0.5, 0.13, 0.14 }, { 0, 0.2, 0 }), box("gold", { 0.5, 0.13, 0.14 }, { 0, 0.6, 0 }),
  box("gold", { 0.13, 0.37, 0.13 }, { -0.24, 0.28, 0 }), box("gold", { 0.13, 0.37, 0.13 }, { 0.24, 0.28, 0 }),
  box("gold", { 0.13, 0.75, 0.13 }, { 0, -0.55, 0 }),
  box("gold", { 0.3, 0.24, 0.12 }, { 0.16, -0.5, 0 }),
})
local tower = model("Tower", { drum("stone", 8, 1.05, 3.4), spire("red", 8, 1.35, 1.7, { 0, 3.4, 0 }) })
local wall = model("Wall", {
  box("stone", { 2, 2.2, 0.8 }), box("stone", { 0.55, 0.4, 0.8 }, { -0.5, 2.2, 0 }),
  box("stone", { 0.55, 0.4, 0.8 }, { 0.5, 2.2, 0 }),
})
local bars = row_of(5, function(i) return box("iron", { 0.14, 2.4, 0.14 }, { 0.4 * i, 0, 0 }) end)
table.insert(bars, box("iron", { 2, 0.16, 0.2 }, { 0, 1.7, 0 }))
table.insert(bars, box("gold", { 0.45, 0.5, 0.3 }, { 0, 0.8, 0 }))
local gate = model("Gate", bars)
local planks = model("Planks", row_of(4, function(i) return box("wood", { 2.6, 0.2, 0.6 }, { 0, -0.2, 0.66 * i }) end))
local flag = model("Flag", { drum("white", 5, 0.06, 2.4), box("red", { 0.9, 0.55, 0.05 }, { 0.5, 1.8, 0 }) })
local sign = model("Sign", { drum("bark", 4, 0.09, 0.7), box("wood", { 0.95, 0.55, 0.12 }, { 0, 0.65, 0 }) })
local spring = model("Spring", { drum("iron", 10, 0.6, 0.15), drum("red", 10, 0.85, 0.15, { 0, 0.15, 0 }) })
local blade = model("Blade", { box("steel", { 6, 0.12, 0.35 }), drum("iron", 6, 0.25, 0.65, { 0, -0.4, 0 }) })
local gem = model("Gem", { { sides = 6, { 0, -0.7, "gem" }, { 0.65, 0.1 }, { 0.4, 0.45 }, { 0, 0.45 } } })
local cloud = model("Cloud", {
  ball("white", 3, 2.2), ball("white", 2.2, 1.4, { 3, 0, 0.6 }), ball("white", 2, 1.2, { -3, 0, 0 }),
})
-- stylua: ignore end
local coin = model("Coin", { drum("gold", 10, 0.36, 0.1, { 0, -0.05, 0 }) })
local bush = model("Bush", { ball("leaves", 0.6, 0.8), ball("leaves", 0.4, 0.55, { 0.5, 0, 0.2 }) })
local block, zone = model("Block", { box("stone", { 1, 1, 1 }) }), model("Zone", { box("white", { 1, 1, 1 }) })

local function puddle(material)
  local part = drum(material, 12, 1, 0.06)
  part.dent = 0.22
  return model(material, { part })
end

local function put(name, mesh, position, extras, scale, turn)
  local rotation = turn and { 0, math.sin(turn / 2), 0, math.cos(turn / 2) }
  local node = { name = name, mesh = mesh, translation = position, extras = extras, scale = scale, rotation = rotation }
  return b:node(node)
end

-- Each place is x, y, z and an optional scale.
local function scatter(name, mesh, extras, places)
  for i, at in ipairs(places) do
    put(name .. " " .. i, mesh, { at[1], at[2], at[3] }, extras, at[4] and { at[4], at[4], at[4] })
  end
end

local function trigger(name, position, size, extras)
  extras.collider, extras.tags = "box", "hidden"
  put(name, zone, position, extras, size)
end

local function hint(text, x, y, z)
  put("Sign", sign, { x, y, z }, { collider = "box" })
  trigger("Hint", { x, y, z }, { 5, 3, 4 }, { type = "hint", text = text })
end

local function checkpoint(x, y, z)
  put("Flag", flag, { x - 1.5, y, z }, { collider = "none" })
  trigger("Checkpoint", { x, y, z }, { 4, 3, 4 }, { type = "checkpoint" })
end

local function coins(places)
  for _, at in ipairs(places) do
    local node = put("Coin", coin, at, { type = "coin", tags = "pickup", collider = "hull", spin = 3 })
    b.json.nodes[node + 1].rotation = { math.sqrt(0.5), 0, 0, math.sqrt(0.5) }
  end
end

local SLIME = { type = "slime", tags = "harmful, cuttable", collider = "hull" }
local BUSH = { type = "bush", tags = "cuttable", collider = "hull" }
local CRATE = { type = "crate", tags = "solid, cuttable", collider = "box", coins = 2 }

put("Spawn", nil, { 0, 0, 4 })
put("Knight", knight, { 0, 0, 4 }, { type = "player", tags = "", collider = "none" })
put("Sword", sword, { 0.5, 0.5, 4 }, { type = "sword", tags = "", collider = "box" })
trigger("Pit", { 0, -30, -15 }, { 200, 22, 200 }, { type = "pit" })
scatter("Cloud", cloud, { collider = "none" }, {
  { -15, -9, -5, 1.1 },
  { 14, -10, -6, 1.3 },
  { -21, -8, -34, 1.4 },
  { 18, -9, -36, 1.2 },
  { 36, -10, -30 },
})

put("Meadow", island, { 0, 0, 0 }, nil, { 8.5, 1, 7.5 })
put("Mud", puddle("mud"), { 4, 0, 2.5 }, nil, { 2.3, 1, 1.9 })
hint("Find the key to the keep. X swings your sword at crates, bushes and slimes.", -2, 0, 3)
coins { { 0, 0.8, 1.5 }, { 0, 0.8, -1 }, { 4, 0.8, 2.5 }, { 0, 0.9, -8.5 } }
scatter("Tree", tree, nil, { { -6, 0, -2, 1.2 }, { -4.2, 0, -4.6 }, { 6.2, 0, -2.6, 1.1 } })
scatter("Bush", bush, BUSH, { { -5, 0, 2 }, { -5.8, 0, 3.4, 0.8 }, { 2.4, 0, -5.2 } })
scatter("Crate", crate, CRATE, { { 3, 0, -2 }, { -2.8, 0, -2.6 } })
scatter("Bridge", planks, { collider = "box" }, { { 0, 0.08, -7.6 }, { 0, 0.08, -10.24 } })

put("Courtyard", island, { 0, 0, -22 }, nil, { 11.5, 1.3, 11.5 })
checkpoint(0, 0, -12.5)
scatter("Slime", slime, SLIME, { { -3, 0, -17 }, { 3.5, 0, -18.5 }, { 6.5, 0, -21, 1.3 } })
scatter("Tree", tree, nil, { { 8, 0, -26, 1.3 }, { -7.8, 0, -26.5, 1.2 }, { 5.5, 0, -13.6, 0.9 } })
scatter("Bush", bush, BUSH, { { -5, 0, -14 }, { 6, 0, -24 } })
scatter("Tower", tower, nil, { { -3.5, 0, -23 }, { 3.5, 0, -23 }, { -3.5, 0, -30.5 }, { 3.5, 0, -30.5 } })
scatter("Wall", wall, nil, { { -2, 0, -23 }, { 2, 0, -23 }, { -2, 0, -30.5 }, { 0, 0, -30.5 }, { 2, 0, -30.5 } })
for i = 0, 5 do
  put("Side wall", wall, { i < 3 and -3.5 or 3.5, 0, -24.75 - 2 * (i % 3) }, nil, nil, math.pi / 2)
end
put("Gate", gate, { 0, 0, -23 }, { type = "gate", collider = "box" })
put("Step", block, { 0, 0, -28 }, nil, { 3.6, 0.25, 3.6 })
put("Dais", block, { 0, 0.25, -28 }, nil, { 2.2, 0.25, 2.2 })
put("Gem", gem, { 0, 1.6, -28 }, { type = "gem", tags = "pickup", collider = "hull", spin = 1.5 })

put("Spring", spring, { -8.5, 0, -18 }, { type = "spring", tags = "", collider = "hull", speed = 17 })
put("Crag", island, { -15, 3, -18 }, nil, { 3.6, 0.7, 3.6 })
scatter("Tree", tree, nil, { { -16, 3, -20.2, 0.9 } })
coins { { -8.5, 4, -18 }, { -14, 3.8, -18 }, { -16, 3.8, -17 } }

hint("Ride the raft. Space jumps over the blade.", 8.3, 0, -17.2)
put("Raft", planks, { 12.9, 0.08, -20 }, { type = "raft", collider = "box", travel = { 5, 0, 0 }, seconds = 6 })
put("Forge", island, { 26, 0, -20 }, nil, { 7, 1, 6 })
checkpoint(21.7, 0, -19)
put("Blade", blade, { 26, 0.4, -18.5 }, { type = "blade", tags = "harmful", collider = "box", spin = 1.3 })
put("Lava", puddle("lava"), { 26, 0, -23.2 }, { type = "lava", tags = "harmful", collider = "solid" }, { 3, 2, 1.7 })
put("Anvil", block, { 30.8, 0, -20 }, nil, { 1.6, 0.9, 1.6 })
put("Key", key, { 30.8, 1.9, -20 }, { type = "key", tags = "pickup", collider = "box", spin = 2 })
coins { { 15.4, 0.9, -20 }, { 26, 1.6, -23.2 }, { 26, 1.8, -18.5 } }

-- A line for each item of the lists.
local file = assert(io.open(arg[1], "wb"))
assert(file:write((b:text():gsub("%[{", "[\n{"):gsub("},{", "},\n{")), "\n"))
file:close()
