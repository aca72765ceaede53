-- Loading a .glb of a million triangles, beside tinygltf. A load of a tenth of them shows whether the cost is linear.
local Sheet = require "bench.report.sheet"
local measure = require "bench.measure"
local race = require "bench.scenes.race"
local stc = require "stc"

local TRIANGLES = 1e6
local IN_A_MESH = { one_mesh = math.huge, rooms = 5000, props = 100 }

local part = { names = { "one_mesh", "rooms", "props" } }

-- A bumpy square, with the normals and texture coordinates that an export has. Returns its four lists of bytes.
local function pack_square(side)
  local positions, indices = {}, {}
  local triangle = (side + 1) ^ 2 < 65536 and "<I2I2I2" or "<I4I4I4"
  for row = 0, side do
    for column = 0, side do
      local at = #positions
      positions[at + 1] = ("<fff"):pack(column, math.sin(row * column), row)
      if row < side and column < side then
        local next_row = at + side + 1
        indices[#indices + 1] = triangle:pack(at, next_row, at + 1) .. triangle:pack(at + 1, next_row, next_row + 1)
      end
    end
  end
  local normals, uvs = ("<fff"):pack(0, 1, 0):rep(#positions), ("<ff"):pack(0, 0):rep(#positions)
  return { table.concat(positions), normals, uvs, table.concat(indices) }
end

local NODE = '{"name":"part %d","mesh":%d,"translation":[%d,0,0]}'
local MESH = '{"primitives":[{"attributes":{"POSITION":%d,"NORMAL":%d,"TEXCOORD_0":%d},"indices":%d,"material":0}]}'
local ACCESSOR = '{"bufferView":%d,"componentType":%d,"type":"%s","count":%d%s}'
local VIEW = '{"buffer":0,"byteOffset":%d,"byteLength":%d}'
local MODEL = '{"asset":{"version":"2.0"},"scenes":[{"nodes":[%s]}],"nodes":[%s],"meshes":[%s],"accessors":[%s],'
  .. '"bufferViews":[%s],"materials":[{"name":"stone"}],"buffers":[{"byteLength":%d}]}'

---Each node has a mesh of its own. Returns how many triangles there are in all.
local function write_glb(path, about, in_a_mesh)
  local side = math.max(1, math.floor(math.sqrt(math.min(about, in_a_mesh) / 2)))
  local lists, vertices, triangles = pack_square(side), (side + 1) * (side + 1), 2 * side * side
  local count, offset = math.max(1, math.floor(about / triangles)), 0
  local kinds = {
    { 5126, "VEC3", vertices, (',"min":[0,-1,0],"max":[%d,1,%d]'):format(side, side) },
    { 5126, "VEC3", vertices, "" },
    { 5126, "VEC2", vertices, "" },
    { vertices < 65536 and 5123 or 5125, "SCALAR", 3 * triangles, "" },
  }
  local roots, nodes, meshes, accessors, views = {}, {}, {}, {}, {}
  for i = 0, count - 1 do
    roots[i + 1], nodes[i + 1] = i, NODE:format(i, i, i * side)
    meshes[i + 1] = MESH:format(4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3)
    for k, bytes in ipairs(lists) do
      accessors[4 * i + k] = ACCESSOR:format(#views, table.unpack(kinds[k]))
      views[4 * i + k], offset = VIEW:format(offset, #bytes), offset + #bytes
    end
  end
  local function list(items) return table.concat(items, ",") end
  local json = MODEL:format(list(roots), list(nodes), list(meshes), list(accessors), list(views), offset)
  json = json .. (" "):rep(-#json % 4)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(("<c4I4I4I4c4"):pack("glTF", 2, 28 + #json + offset, #json, "JSON"), json))
  assert(file:write(("<I4c4"):pack(offset, "BIN"), table.concat(lists):rep(count)))
  return count * triangles
end

local function time_stc(path, triangles)
  measure.heap()
  local before = os.clock()
  local model = assert(stc.load_gltf(path))
  local ms = (os.clock() - before) * 1000
  assert(#model.materials == triangles, "stc read another number of triangles")
  return ms
end

local function time_tinygltf(path, triangles, options)
  local pipe <close> = assert(io.popen(("'%s/tinygltf' '%s'"):format(options.drivers, path)))
  local found, file_ms, tables_ms = pipe:read("n", "n", "n")
  assert(found == triangles, "tinygltf read another number of triangles")
  return file_ms, tables_ms
end

-- Returns the triangles, and the best times: stc's, and tinygltf's without and with the tables.
local function run_one(name, about, options, with_peer)
  local path, best = os.tmpname(), {}
  local triangles = write_glb(path, about, IN_A_MESH[name])
  for _ = 1, options.rounds or 3 do
    local times = { time_stc(path, triangles) }
    if with_peer then
      times[2], times[3] = time_tinygltf(path, triangles, options)
    end
    for k, ms in ipairs(times) do
      best[k] = math.min(best[k] or ms, ms)
    end
  end
  os.remove(path)
  return triangles, table.unpack(best)
end

function part.run(names, options)
  local with_peer = options.peers and race.has_driver(options, "tinygltf")
  local sheet =
    Sheet.new { "file", "triangles", "stc ms", "tinygltf ms", "with tables ms", "ns a triangle", "ns at a tenth" }
  local results = {}
  for i, name in ipairs(names) do
    local few, few_ms = run_one(name, TRIANGLES * options.scale / 10, options, false)
    local triangles, ms, file_ms, tables_ms = run_one(name, TRIANGLES * options.scale, options, with_peer)
    sheet:add(name, triangles, ms, file_ms, tables_ms, 1e6 * ms / triangles, 1e6 * few_ms / few)
    results[i] = { scene = name, lead = tables_ms and tables_ms / ms, bare_lead = file_ms and file_ms / ms }
  end
  return sheet, results
end

return part
