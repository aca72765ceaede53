-- What a feature costs beside the plain way to do the same; docs/performance.md describes them. Each builds its world,
-- with the feature or without, and returns a function that plays a frame and counts what it found.
local crowd = require "bench.crowd"
local scenes = require "bench.scenes.definitions"
local stc = require "stc"

local features = {}

features.names =
  { "sword", "spinning_shots", "selectors", "hit_boxes", "character", "crowds", "one_crowd", "crowd_apart" }

-- These must count the same either way.
features.agree = { spinning_shots = true, selectors = true, hit_boxes = true, character = true }

local function nothing() end

local function among_boxes(s, type, volume_each)
  local manager = crowd.manager(type, "box")
  crowd.scatter(s, s:fill_cube(10000, volume_each), "box", crowd.boxes(s), manager)
  return manager
end

-- Without: the blade's middle goes the same way in eight straight moves, each with a check.
function features.sword(s, with)
  local SWING, STEPS, SWINGS = math.rad(150), 8, 50
  local manager, places = among_boxes(s, "sword", 40), {}
  local blade = stc.capsule { radius = 0.05, from = { 0.2, 0, 0 }, to = { 2, 0, 0 } }
  local sword = manager:add(stc.body { type = "sword", shapes = { blade }, continuous = true })
  for i = 1, SWINGS do
    places[i] = s:point()
  end
  return function()
    local found = 0
    for _, place in ipairs(places) do
      sword:teleport(place):set_orientation(0, 0, 0, 1)
      manager:check_collisions()
      for step = with and STEPS or 1, STEPS do
        local angle = SWING * step / STEPS
        if with then
          sword:set_angle_axis(angle, 0, 1, 0)
        else
          sword:set_position(place[1] + 1.1 * (math.cos(angle) - 1), place[2], place[3] - 1.1 * math.sin(angle))
        end
        found = found + manager:check_collisions()
      end
    end
    return found
  end
end

-- Either way each shot is given an orientation, but without, it is the one that it has.
function features.spinning_shots(s, with)
  local manager = among_boxes(s, "shot", 100)
  local shots = crowd.scatter(s, s:count(2000), "shot", { { stc.sphere { radius = 0.05 } } }, manager)
  local fly = crowd.flight(s, shots, 1)
  for _, shot in ipairs(shots) do
    shot:set_continuous(true)
  end
  return function(frame)
    local sine = with and frame % 2 == 0 and -0.6 or 0.6
    for i = 1, #shots do
      shots[i]:set_orientation(0, sine, 0, 0.8)
    end
    fly(frame)
    return manager:check_collisions()
  end
end

function features.selectors(s, with)
  local tower = scenes.build("tower", s.seed, s.scale)
  local manager, movers, TAGS = stc.manager(), {}, { { "solid" }, { "solid", "alive" }, { "harmful" } }
  for _, body in ipairs(tower.bodies) do
    local size = body.shape.size
    body.shape.list = body.shape.list
      or { body.type == 3 and stc.sphere { radius = size[1] } or stc.obb { half_extents = size } }
    local fields =
      { type = body.type, shapes = body.shape.list, position = body.position, orientation = body.orientation }
    fields.tags = with and TAGS[body.type] or nil
    local made = manager:add(stc.body(fields))
    if body.direction then table.insert(movers, made) end
  end
  if with then
    manager:on_collision({ tags = "harmful" }, { tags = "solid" }, nothing)
    manager:on_collision({ tags = "alive" }, { tags = "solid", except = { tags = "alive" } }, nothing)
  else
    for _, rule in ipairs(tower.rules) do
      manager:on_collision(rule[1], rule[2], nothing)
    end
  end
  local fly = crowd.flight(s, movers, 0.05)
  return function(frame)
    fly(frame)
    return manager:check_collisions()
  end
end

-- Places and steps are multiples of 1/64, so that both ways round alike.
function features.hit_boxes(s, with)
  local manager, figures, BOXES = crowd.manager("hit box", "shot"), {}, 15
  local function rounded(v) return { v[1] * 64 // 1 / 64, v[2] * 64 // 1 / 64, v[3] * 64 // 1 / 64 } end
  local trunk, limb = { stc.capsule { radius = 0.4, height = 1.8 } }, { stc.obb { half_extents = { 0.1, 0.2, 0.1 } } }
  for i = 1, s:fill_cube(500, 100) do
    local at = rounded(s:point())
    local figure = { at = at, way = rounded(s.random:vec(-0.1, 0.1)), offsets = {} }
    figure.root = manager:add(stc.body { type = "figure", shapes = trunk, position = at })
    for k = 1, BOXES do
      local offset = rounded(s.random:vec(-0.8, 0.8))
      local position = { at[1] + offset[1], at[2] + offset[2], at[3] + offset[3] }
      figure[k], figure.offsets[k] =
        manager:add(stc.body { type = "hit box", shapes = limb, position = position }), offset
      if with then figure[k]:attach(figure.root) end
    end
    figures[i] = figure
  end
  crowd.scatter(s, s:count(200), "shot", { { stc.sphere { radius = 0.5 } } }, manager)
  return function(frame)
    for i = 1, #figures do
      local figure = figures[i]
      local at, way, offsets = figure.at, figure.way, figure.offsets
      local x, y, z = at[1] + frame * way[1], at[2] + frame * way[2], at[3] + frame * way[3]
      figure.root:set_position(x, y, z)
      for k = 1, with and 0 or BOXES do
        local offset = offsets[k]
        figure[k]:set_position(x + offset[1], y + offset[2], z + offset[3])
      end
    end
    return manager:check_collisions()
  end
end

-- Capsules on a floor, with this spacing, in squares of `count` that lie apart.
local function standing(count, spacing, squares)
  local manager, bodies, side = stc.manager(), {}, math.ceil(math.sqrt(count))
  local shapes = { stc.capsule { radius = 0.4, height = 1.8, center = { 0, 0.9, 0 } } }
  manager:add(stc.body { type = "level", shapes = { stc.aabb { min = { -2e3, -1, -2e3 }, max = { 2e3, 0, 2e3 } } } })
  for square = 0, (squares or 1) - 1 do
    for i = 0, count - 1 do
      local position = { i % side * spacing, 0.002, i // side * spacing - square * (side * spacing + 5) }
      table.insert(bodies, manager:add(stc.body { type = "walker", shapes = shapes, position = position }))
    end
  end
  return manager, bodies
end

function features.character(s, with)
  local manager, bodies = standing(s:count(200), 3)
  local options, characters = { step_height = 0.3, snap = 0.3 }, {}
  for i, body in ipairs(bodies) do
    characters[i] = stc.character { body = body, step_height = 0.3, snap = 0.3 }
  end
  return function()
    local grounded = 0
    for i = 1, #bodies do
      local _, ground
      if with then
        ground = characters[i]:update(1 / 60, 3, 0, 1)
      else
        _, _, _, ground = manager:move_by(bodies[i], 3 / 60, -20 / 3600, 1 / 60, options)
      end
      if ground then grounded = grounded + 1 end
    end
    return grounded
  end
end

-- Each frame puts the crowd back where it stood, and parts it.
local function separating(count, spacing, squares)
  local manager, bodies = standing(count, spacing, squares)
  local places = {}
  for i, body in ipairs(bodies) do
    places[i] = { body:get_position() }
  end
  return function()
    for i = 1, #bodies do
      local place = places[i]
      bodies[i]:set_position(place[1] + i % 3 * 0.02, place[2], place[3])
    end
    return manager:separate("walker")
  end
end

function features.crowds(s, with) return separating(s:count(1000), 0.75, with and 10 or 1) end

function features.one_crowd(s, with) return separating(s:count(with and 10000 or 1000), 0.75) end

function features.crowd_apart(s, with) return separating(s:count(1000), with and 1.5 or 0.75) end

-- Frames of these are long.
features.frames = { crowds = 5, one_crowd = 5, crowd_apart = 20 }

return features
