-- Ground for move_by to walk on, drawn as a side view and built in several ways. A course may be turned and shifted in
-- the world; the specs see only its own coordinates, in which +y is up and a walker's position is that of its foot.
local stc = require "stc"

local course = {}

local HALF_WIDTH, BOTTOM = 6, -30

course.walkers = {
  capsule = function() return { stc.capsule { radius = 0.4, height = 1.8, center = { 0, 0.9, 0 } } } end,
  sphere = function() return { stc.sphere { radius = 0.4, center = { 0, 0.4, 0 } } } end,
  box = function() return { stc.obb { half_extents = { 0.4, 0.9, 0.4 }, center = { 0, 0.9, 0 } } } end,
  cylinder = function() return { stc.cylinder { radius = 0.4, height = 1.8, center = { 0, 0.9, 0 } } } end,
  hull = function()
    local points = {}
    for _, corner in ipairs { { 0.4, 0 }, { 0, 0.4 }, { -0.4, 0 }, { 0, -0.4 } } do
      points[#points + 1] = { corner[1], 0, corner[2] }
      points[#points + 1] = { corner[1], 1.8, corner[2] }
    end
    return { stc.hull { points = points } }
  end,
  snowman = function()
    return { stc.sphere { radius = 0.3, center = { 0, 1, 0 } }, stc.sphere { radius = 0.4, center = { 0, 0.4, 0 } } }
  end,
}

local builders = {}

-- One body for each stretch and each side of z = 0, so that there are seams both ways.
function builders.hulls(profile)
  local bodies = {}
  for i = 2, #profile do
    local a, b = profile[i - 1], profile[i]
    for side = -1, b[1] > a[1] and 1 or -2, 2 do
      local points = {}
      for _, corner in ipairs { a, b, { a[1], BOTTOM }, { b[1], BOTTOM } } do
        points[#points + 1] = { corner[1], corner[2], 0 }
        points[#points + 1] = { corner[1], corner[2], side * HALF_WIDTH }
      end
      bodies[#bodies + 1] = { stc.hull { points = points } }
    end
  end
  return bodies
end

local function mesh_of(profile, cell)
  local vertices, columns = {}, math.ceil(2 * HALF_WIDTH / cell)
  for i = 2, #profile do
    local a, b = profile[i - 1], profile[i]
    local rows = math.ceil(math.sqrt((b[1] - a[1]) ^ 2 + (b[2] - a[2]) ^ 2) / cell)
    for row = 0, rows - 1 do
      for column = 0, columns - 1 do
        for _, corner in ipairs { { 0, 0 }, { 0, 1 }, { 1, 1 }, { 0, 0 }, { 1, 1 }, { 1, 0 } } do
          local along, across = (row + corner[1]) / rows, (column + corner[2]) / columns
          vertices[#vertices + 1] =
            { a[1] + (b[1] - a[1]) * along, a[2] + (b[2] - a[2]) * along, HALF_WIDTH * (2 * across - 1) }
        end
      end
    end
  end
  return { { stc.mesh { vertices = vertices } } }
end

function builders.mesh(profile) return mesh_of(profile, 100) end
builders["fine mesh"] = function(profile) return mesh_of(profile, 0.5) end

local Course = {}
Course.__index = Course

function Course:turn(x, y, z) return self.axes:to_world(x, y, z) end

function Course:add(shapes, fields)
  local body = stc.body { shapes = shapes, position = self.origin, orientation = self.orientation }
  return self.manager:add(fields and body:clone(fields) or body)
end

function Course:put(x, y, z) self.walker:set_position(self.frame:to_world(x, y, z or 0)) end

function Course:position() return self.frame:to_local(self.walker:get_position()) end

-- As move_by, with the way gone and the normal in the course's coordinates.
function Course:move(dx, dy, dz, options)
  options = options or {}
  options.up = self.up
  dx, dy, dz = self:turn(dx, dy, dz)
  local x, y, z, ground, nx, ny, nz, stuck = self.manager:move_by(self.walker, dx, dy, dz, options)
  x, y, z = self.axes:to_local(x, y, z)
  if ground then
    nx, ny, nz = self.axes:to_local(nx, ny, nz)
  end
  return x, y, z, ground, nx, ny, nz, stuck
end

local variants = {
  { build = "hulls" },
  { build = "mesh" },
  { build = "fine mesh" },
  { build = "hulls", orientation = { 0.3, -0.5, 0.7, 0.4 }, origin = { 5, 6, 7 } },
  { build = "fine mesh", orientation = { -0.8, 0.1, 0.2, 0.5 }, origin = { 400, -300, 200 } },
}

local function sorted_keys(set)
  local keys = {}
  for key in pairs(set) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

-- Calls `try(course, walker_name)` for every walker on every variant of the profile, a list of { x, y } with rising x.
function course.each(profile, try)
  for _, variant in ipairs(variants) do
    local bodies = builders[variant.build](profile)
    for _, name in ipairs(sorted_keys(course.walkers)) do
      local self = setmetatable({ origin = variant.origin, orientation = variant.orientation }, Course)
      self.manager = stc.manager()
      self.axes = stc.body { orientation = variant.orientation }
      self.frame = self.axes:clone { position = variant.origin }
      self.up = { self:turn(0, 1, 0) }
      for _, shapes in ipairs(bodies) do
        self:add(shapes)
      end
      self.walker = self:add(course.walkers[name]())
      local ok, problem = pcall(try, self, name)
      if not ok then
        local turned = variant.orientation and "turned " or ""
        error(("%s on %s%s: %s"):format(name, turned, variant.build, tostring(problem)), 0)
      end
    end
  end
end

function course.slope(degrees, height)
  local top = 2 + height / math.tan(math.rad(degrees))
  return { { -8, 0 }, { 2, 0 }, { top, height }, { top + 12, height } }
end

function course.stairs(count, rise, tread)
  local profile = { { -8, 0 } }
  for i = 0, count - 1 do
    profile[#profile + 1] = { 2 + i * tread, i * rise }
    profile[#profile + 1] = { 2 + i * tread, (i + 1) * rise }
  end
  profile[#profile + 1] = { 14 + count * tread, count * rise }
  return profile
end

function course.block(min_x, min_y, min_z, max_x, max_y, max_z)
  return stc.obb {
    center = { (min_x + max_x) / 2, (min_y + max_y) / 2, (min_z + max_z) / 2 },
    half_extents = { (max_x - min_x) / 2, (max_y - min_y) / 2, (max_z - min_z) / 2 },
  }
end

return course
