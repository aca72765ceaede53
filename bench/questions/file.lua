-- The input of a question, which every contestant reads. It is five arrays in the machine's byte order, each a uint32
-- length and then that many 4-byte numbers:
--
--   points    float x, y, z; 32 of them for each hull
--   bodies    float kind (0 sphere, 1 box, 2 capsule, 3 hull), size[3], position[3], orientation[4]
--   vertices  float x, y, z of the terrain
--   indices   int, three for each triangle, from 0
--   asks      float position[3], move[3]
--
-- A size is a sphere's radius, a box's half extents, a capsule's radius and half its axis, or a hull's number.
local input_file = { SPHERE = 0, BOX = 1, CAPSULE = 2, HULL = 3, HULL_POINTS = 32 }

---@alias bench.Input table<string, number[]>

local ARRAYS = { "points", "bodies", "vertices", "indices", "asks" }

local function format_of(array) return array == "indices" and "i4" or "f" end

---Writes a temporary file, which closing the result removes.
---@param input bench.Input an array that is left out is empty
---@return { path: string }
function input_file.write(input)
  local path = os.tmpname()
  local file = assert(io.open(path, "wb"))
  for _, array in ipairs(ARRAYS) do
    local numbers, format = input[array] or {}, format_of(array)
    file:write(("I4"):pack(#numbers))
    for _, number in ipairs(numbers) do
      file:write(format:pack(number))
    end
  end
  assert(file:close())
  return setmetatable({ path = path }, { __close = function() os.remove(path) end })
end

---@param path string
---@return bench.Input
function input_file.read(path)
  local file <close> = assert(io.open(path, "rb"))
  local input = {}
  for _, array in ipairs(ARRAYS) do
    local count, format, numbers = ("I4"):unpack(file:read(4)), format_of(array), {}
    local data = file:read(4 * count)
    for i = 1, count do
      numbers[i] = format:unpack(data, 4 * i - 3)
    end
    input[array] = numbers
  end
  return input
end

return input_file
