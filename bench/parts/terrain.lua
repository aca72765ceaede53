-- Grids and edited terrain: what a cell costs in memory, what an edit adds to a ray, and a grid beside the blocks of
-- its surface as bodies.
local Sheet = require "bench.report.sheet"
local measure = require "bench.measure"
local new_random = require "spec.support.random"
local stc = require "stc"

local part = {}

part.names = { "cell_bytes", "set_cell", "set_cell_512", "set_height", "set_height_2k", "grid_rays", "grid_walk" }

local RAYS, WALKERS, FRAMES, HEIGHT = 2000, 200, 20, 64

local function hills(x, z) return 28 + 10 * math.sin(x / 17) * math.cos(z / 13) + 4 * math.sin(x / 5 + z / 7) end
local function column_top(i, k) return math.floor(hills(i, k)) end

local function new_grid(side)
  local grid = stc.grid { size = { side, HEIGHT, side } }
  for k = 1, side do
    for i = 1, side do
      grid:fill(i, 1, k, i, column_top(i, k), k, 1)
    end
  end
  return grid
end

local function new_field(side)
  local heights = {}
  for row = 1, side do
    heights[row] = {}
    for column = 1, side do
      heights[row][column] = hills(column, row)
    end
  end
  return stc.heightfield { heights = heights }
end

local function level_of(shape)
  local manager = stc.manager()
  manager:add(stc.body { type = "level", shapes = { shape } })
  return manager
end

-- The blocks that can be seen from above.
local function level_of_bodies(side)
  local manager, shapes = stc.manager(), { stc.aabb { half_extents = { 0.5, 0.5, 0.5 } } }
  for k = 1, side do
    for i = 1, side do
      local top = column_top(i, k)
      local lowest = math.min(column_top(i - 1, k), column_top(i + 1, k), column_top(i, k - 1), column_top(i, k + 1))
      for j = math.min(lowest + 1, top), top do
        manager:add(stc.body { type = "level", shapes = shapes, position = { i - 0.5, j - 0.5, k - 0.5 } })
      end
    end
  end
  return manager
end

-- From eye height, up to 30 units in any direction but up, and never out of the level. Each has a cell to edit.
local function new_rays(seed, side)
  local random, rays = new_random(seed), {}
  for n = 1, RAYS do
    local x, z, way = random:number(1, side - 1), random:number(1, side - 1), random:direction()
    local i, k = math.ceil(x), math.ceil(z)
    local y = column_top(i, k) + 2.6
    local function ahead(at, step) return math.min(math.max(at + 30 * step, 1), side - 1) end
    rays[n] = { x, y, z, ahead(x, way[1]), y - 30 * math.abs(way[2]), ahead(z, way[3]), i, column_top(i, k), k }
  end
  return rays
end

local function casting(manager, rays, edit)
  return function(frame)
    local hits = 0
    for n = 1, #rays do
      local ray = rays[n]
      if edit then edit(ray, frame % 2) end
      if manager:raycast(ray[1], ray[2], ray[3], ray[4], ray[5], ray[6]) then hits = hits + 1 end
    end
    return hits
  end
end

local function walking(manager, seed, side)
  local random, walkers = new_random(seed), {}
  local shapes = { stc.capsule { radius = 0.3, height = 1.8, center = { 0, 0.9, 0 } } }
  local options = { filter = "level", step_height = 1.05, snap = 0.3 }
  for n = 1, WALKERS do
    local x, z, angle = random:number(16, side - 16), random:number(16, side - 16), random:number(0, 2 * math.pi)
    local body = manager:add(stc.body { type = "walker", shapes = shapes, position = { x, HEIGHT, z } })
    manager:move_by(body, 0, -HEIGHT, 0, options)
    walkers[n] = { body, 0.07 * math.cos(angle), 0.07 * math.sin(angle) }
  end
  return function(frame)
    local grounded, way = 0, frame // 100 % 2 * 2 - 1
    for n = 1, #walkers do
      local walker = walkers[n]
      local _, _, _, ground = manager:move_by(walker[1], way * walker[2], -0.1, way * walker[3], options)
      if ground then grounded = grounded + 1 end
    end
    return grounded
  end
end

-- The nanoseconds of a call in each of two frame functions, which take turns.
local function race(calls, frames, options, first, second)
  local best, counts = { math.huge, math.huge }, {}
  for _ = 1, options.rounds or 3 do
    for i, play in ipairs { first, second } do
      local run = measure.steady(play, frames // 5, frames // 5 + frames, 1)
      best[i], counts[i] = math.min(best[i], measure.figure(run.samples) * 1e6 / calls), run.count
    end
  end
  return best[1], best[2], counts
end

local rows = {}

function rows.cell_bytes()
  local before = measure.heap()
  local manager = level_of(new_grid(128))
  manager:check_collisions()
  return "B a cell", (measure.heap() - before + manager:get_stats().bytes) / (128 * HEIGHT * 128)
end

local function editing(options, shape, side, edit)
  local manager, rays = level_of(shape), new_rays(options.seed, side)
  return "ns with the edit, ns without",
    race(RAYS, FRAMES, options, casting(manager, rays, edit), casting(manager, rays))
end

local function digging(side, options)
  local grid = new_grid(side)
  return editing(options, grid, side, function(ray, value) grid:set_cell(ray[7], ray[8], ray[9], value) end)
end

local function raising(side, options)
  local field = new_field(side)
  return editing(options, field, side, function(ray, rise) field:set_height(ray[9], ray[7], ray[8] + rise) end)
end

function rows.set_cell(options) return digging(128, options) end
function rows.set_cell_512(options) return digging(options.scale < 1 and 32 or 512, options) end
function rows.set_height(options) return raising(128, options) end
function rows.set_height_2k(options) return raising(options.scale < 1 and 32 or 2048, options) end

function rows.grid_rays(options)
  local rays = new_rays(options.seed, 128)
  local in_grid, among_bodies, counts =
    race(RAYS, FRAMES, options, casting(level_of(new_grid(128)), rays), casting(level_of_bodies(128), rays))
  if counts[1] ~= counts[2] then error(("%d rays hit the grid, and %d the bodies"):format(counts[1], counts[2]), 0) end
  return "ns in the grid, ns among bodies", in_grid, among_bodies
end

function rows.grid_walk(options)
  local in_grid = walking(level_of(new_grid(128)), options.seed, 128)
  local among_bodies = walking(level_of_bodies(128), options.seed, 128)
  return "ns in the grid, ns among bodies",
    race(WALKERS, options.scale < 1 and 10 or 166, options, in_grid, among_bodies)
end

function part.run(names, options)
  local sheet = Sheet.new { "case", "first", "second", "first / second", "figures" }
  for _, name in ipairs(names) do
    local figures, first, second = rows[name](options)
    sheet:add(name, first, second, second and first / second, figures)
  end
  return sheet
end

return part
