-- The uses of stc that the scenes leave out; docs/performance.md describes them. Each builds its world, and returns a
-- function that plays a frame and counts what it found, and the number of items (bodies or calls) in a frame.
local crowd = require "bench.crowd"
local player = require "bench.scenes.player"
local stc = require "stc"

local cases = {}

cases.names = {
  "compound",
  "capsules",
  "hulls",
  "strollers",
  "contact_box",
  "contact_hull",
  "sweep",
  "query",
  "nearest",
  "move_and_ray",
  "continuous",
  "walkers",
  "spawn",
}

local function hull_lists(s)
  local lists = {}
  for i = 1, 32 do
    local points, radius = {}, s.random:number(0.5, 1)
    for j = 1, 24 do
      local x, y, z = table.unpack(s.random:direction())
      points[j] = { radius * x, radius * y, radius * z }
    end
    lists[i] = { stc.hull { points = points } }
  end
  return lists
end

local function fly_and_check(s, manager, bodies, speed)
  local fly = crowd.flight(s, bodies, speed)
  local function play(frame)
    fly(frame)
    return manager:check_collisions()
  end
  return play, #bodies
end

local function flying(s, count, volume_each, shape_lists)
  local manager = crowd.manager("flyer", "flyer")
  local bodies = crowd.scatter(s, s:fill_cube(count, volume_each), "flyer", shape_lists, manager)
  return fly_and_check(s, manager, bodies, 0.1)
end

function cases.compound(s)
  local figure = {
    stc.obb { half_extents = { 0.3, 0.4, 0.2 } },
    stc.sphere { radius = 0.2, center = { 0, 0.6, 0 } },
    stc.capsule { radius = 0.1, from = { -0.8, 0.3, 0 }, to = { 0.8, 0.3, 0 } },
    stc.capsule { radius = 0.12, from = { -0.15, -0.4, 0 }, to = { -0.2, -1, 0 } },
    stc.capsule { radius = 0.12, from = { 0.15, -0.4, 0 }, to = { 0.2, -1, 0 } },
  }
  return flying(s, 2000, 12, { figure })
end

function cases.capsules(s) return flying(s, 10000, 10, { { stc.capsule { radius = 0.4, height = 1.8 } } }) end

function cases.hulls(s) return flying(s, 2000, 12, hull_lists(s)) end

function cases.strollers(s)
  local manager = crowd.manager("stroller", "box")
  crowd.scatter(s, s:fill_cube(100000, 100), "box", crowd.boxes(s), manager)
  local bodies = crowd.scatter(s, s:count(5000), "stroller", { { stc.sphere { radius = 0.5 } } }, manager)
  return fly_and_check(s, manager, bodies, 0.03)
end

local function contacts(s, shape_lists)
  s.size = { 1, 1, 1 } -- so small that most pairs overlap
  local a, b = crowd.scatter(s, s:count(2000), "a", shape_lists), crowd.scatter(s, s:count(2000), "b", shape_lists)
  local function play()
    local found = 0
    for i = 1, #a do
      if a[i]:get_contact(b[i]) then found = found + 1 end
    end
    return found
  end
  return play, #a
end

function cases.contact_box(s) return contacts(s, crowd.boxes(s)) end

function cases.contact_hull(s) return contacts(s, hull_lists(s)) end

-- Calls `ask(manager, x, y, z, direction)` from new places each frame, among 10,000 resting boxes.
local function questions(s, ask)
  local manager, count, places = stc.manager(), s:count(2000), {}
  crowd.scatter(s, s:fill_cube(10000, 40), "box", crowd.boxes(s), manager)
  for i = 0, 8 * count - 1 do
    places[i] = { point = s:point(), direction = s.random:direction() }
  end
  local function play(frame)
    local found = 0
    for i = frame % 8 * count, (frame % 8 + 1) * count - 1 do
      local p = places[i].point
      if ask(manager, p[1], p[2], p[3], places[i].direction) then found = found + 1 end
    end
    return found
  end
  return play, count, manager
end

function cases.sweep(s)
  local probe = stc.body { shapes = { stc.capsule { radius = 0.4, height = 1.8 } } }
  return questions(s, function(manager, x, y, z, d)
    probe:set_position(x, y, z)
    return manager:sweep(probe, 5 * d[1], 5 * d[2], 5 * d[3])
  end)
end

function cases.query(s)
  local blast = stc.body { shapes = { stc.sphere { radius = 3 } } }
  local found = {}
  return questions(s, function(manager, x, y, z)
    blast:set_position(x, y, z)
    return manager:query(blast, nil, found)[1]
  end)
end

function cases.nearest(s)
  return questions(s, function(manager, x, y, z) return manager:nearest(x, y, z, 10) end)
end

function cases.move_and_ray(s)
  local boxes, turn = nil, 0
  local play, count, manager = questions(s, function(manager, x, y, z, d)
    turn = turn % #boxes + 1
    boxes[turn]:translate(0.1 * d[1], 0.1 * d[2], 0.1 * d[3])
    return manager:raycast(x, y, z, x + 10 * d[1], y + 10 * d[2], z + 10 * d[3])
  end)
  boxes = manager:get_bodies()
  return play, count
end

function cases.continuous(s)
  local manager = crowd.manager("shot", "box")
  crowd.scatter(s, s:fill_cube(10000, 100), "box", crowd.boxes(s), manager)
  local shots = crowd.scatter(s, s:count(2000), "shot", { { stc.sphere { radius = 0.05 } } }, manager)
  local paths = {}
  for i, shot in ipairs(shots) do
    shot:set_continuous(true)
    paths[i] = { position = { shot:get_position() }, direction = s.random:direction(), step = 5 }
  end
  local function play(frame)
    for i = 1, #shots do
      shots[i]:set_position(s:position_at(paths[i], frame))
    end
    return manager:check_collisions()
  end
  return play, #shots
end

function cases.walkers(s)
  local side, top = s:terrain(100000)
  local manager, capsule, walkers = stc.manager(), { stc.capsule { radius = 0.4, height = 1.8 } }, {}
  manager:add(stc.body { type = "level", shapes = { player.mesh(s) } })
  for i = 1, s:count(200) do
    local x, z = s.random:number(0.2 * side, 0.8 * side), s.random:number(0.2 * side, 0.8 * side)
    local body = manager:add(stc.body { type = "walker", shapes = capsule, position = { x, top(x, z) + 1.2, z } })
    walkers[i] = { body = body, heading = s:heading(), fall = 0 }
  end
  local options = { step_height = 0.3, snap = 0.3 }
  local function play()
    local standing = 0
    for i = 1, #walkers do
      local walker = walkers[i]
      local heading, fall = walker.heading, walker.fall + 0.01
      local _, _, _, ground = manager:move_by(walker.body, 0.08 * heading[1], -fall, 0.08 * heading[3], options)
      walker.fall = ground and 0 or fall
      if ground then standing = standing + 1 end
    end
    return standing
  end
  return play, #walkers
end

-- The collector is stopped while a case is timed, so this one steps it by what it has made.
function cases.spawn(s)
  local manager, count, live = crowd.manager("spark", "box"), s:count(1000), {}
  crowd.scatter(s, s:fill_cube(10000, 40), "box", crowd.boxes(s), manager)
  local fields, points = { type = "spark", shapes = { stc.sphere { radius = 0.25 } } }, {}
  for i = 0, 8 * count - 1 do
    points[i] = s:point()
  end
  local function play(frame)
    local heap = collectgarbage("count")
    for i = 1, count do
      if live[i] then manager:remove(live[i]) end
      fields.position = points[frame % 8 * count + i - 1]
      live[i] = manager:add(stc.body(fields))
    end
    collectgarbage("step", math.max(1, math.ceil(collectgarbage("count") - heap)))
    return manager:check_collisions()
  end
  return play, count
end

cases.collects = { spawn = true }

return cases
