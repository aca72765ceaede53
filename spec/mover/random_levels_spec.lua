-- Characters on random, rough levels of every kind of shape.
local course = require "spec.support.course"
local new_random = require "spec.support.random"
local stc = require "stc"
local yard = require "spec.support.yard"

local TRIALS = 36
local WALKERS = { "capsule", "sphere", "box", "cylinder", "hull", "snowman" }

local function rubble(random, make)
  local shapes = { yard.floor() }
  for _ = 1, 150 do
    shapes[#shapes + 1] = make({ random:number(-7, 7), random:number(-0.3, 0.4), random:number(-7, 7) })
  end
  return shapes
end

local function points_round(random, centre, count)
  local points = {}
  for i = 1, count do
    points[i] =
      { centre[1] + random:number(-1, 1), centre[2] + random:number(-0.6, 0.6), centre[3] + random:number(-1, 1) }
  end
  return points
end

local levels = {}

function levels.boxes(random)
  return rubble(
    random,
    function(centre)
      return stc.obb {
        center = centre,
        half_extents = random:vec(0.01, 0.6),
        orientation = random:chance(0.6) and random:orientation() or nil,
      }
    end
  )
end

function levels.hulls(random)
  return rubble(random, function(centre) return stc.hull { points = points_round(random, centre, 7) } end)
end

function levels.meshes(random)
  return rubble(random, function(centre) return stc.mesh { vertices = points_round(random, centre, 3) } end)
end

function levels.terrain(random)
  return { yard.terrain(60, 1, function() return random:number(-0.9, 0.9) end) }
end

local function each_character(kind, try)
  local manager, level
  for seed = 1, TRIALS do
    local random = new_random(seed)
    if seed % 20 == 1 then
      manager = stc.manager()
      level = yard.add(manager, "solid", levels[kind](random))
    end
    local name, hz = WALKERS[seed % #WALKERS + 1], random:pick { 30, 60, 144, 240 }
    local body = yard.add(manager, "hero", course.walkers[name](), random:number(-3, 3), 3, random:number(-3, 3))
    manager:move_by(body, 0, -5, 0)
    local step = random:pick { 0, 0.3, 0.3 }
    local character = stc.character { body = body, step_height = step, snap = random:pick { 0, 0.3, 0.3 } }
    local ok, problem = pcall(try, { random = random, level = level, body = body, character = character, dt = 1 / hz })
    if not ok then
      local text = ("seed %d, %s at %d Hz, step %g: %s"):format(seed, name, hz, step, problem)
      error(text, 0)
    end
    manager:remove(body)
  end
end

local function random_velocity(random)
  local angle, speed = random:number(0, 7), random:log_uniform(1, 6)
  return speed * math.cos(angle), 0, speed * math.sin(angle)
end

local function play(trial, seconds, vx, vy, vz, watch)
  for frame = 1, math.ceil(seconds / trial.dt) do
    local x, y, z = trial.body:get_position()
    local ground = trial.character:update(trial.dt, vx, vy, vz)
    local new_x, new_y, new_z = trial.body:get_position()
    local fault = watch and watch(ground, new_x - x, new_y - y, new_z - z)
    if fault then error(("%s in frame %d"):format(fault, frame), 0) end
  end
end

for _, kind in ipairs { "boxes", "hulls", "meshes", "terrain" } do
  describe("a character among random " .. kind, function()
    it("never passes through a surface, touches one or is stuck", function()
      each_character(kind, function(trial)
        local function watch(_, dx, dy, dz)
          if trial.character:is_stuck() then return "stuck" end
          if trial.body:get_collision(trial.level) then return "touches the level" end
          -- Every walker holds a ball of 0.25 round this point, so a short move keeps the line inside it.
          local x, y, z = trial.body:get_position()
          local is_short = dx * dx + dy * dy + dz * dz < 0.25
          return is_short and trial.level:raycast(x - dx, y + 0.4 - dy, z - dz, x, y + 0.4, z) and "passed through"
        end
        for _ = 1, 4 do
          if trial.random:chance(0.4) then trial.character:jump(trial.random:number(1, 7)) end
          local vx, vy, vz = random_velocity(trial.random)
          play(trial, 0.3, vx, vy, vz, watch)
        end
      end)
    end)

    it("comes to rest, and then has ground in every frame and stays where it is", function()
      each_character(kind, function(trial)
        play(trial, 0.4, random_velocity(trial.random))
        play(trial, 1.5, 0, 0, 0)
        play(
          trial,
          0.2,
          0,
          0,
          0,
          function(ground, dx, dy, dz)
            return not ground and "no ground" or math.abs(dx) + math.abs(dy) + math.abs(dz) > 1e-5 and "moved"
          end
        )
      end)
    end)

    it("does not rock to and fro where it can get no further", function()
      each_character(kind, function(trial)
        local vx, vy, vz = random_velocity(trial.random)
        play(trial, 1.5, vx, vy, vz)
        local turns, last_x, last_y, last_z = 0, 0, 0, 0
        play(trial, 40 * trial.dt, vx, vy, vz, function(_, dx, dy, dz)
          local length = math.sqrt(dx * dx + dy * dy + dz * dz)
          if length < 0.003 then return end
          if (dx * last_x + dy * last_y + dz * last_z) / length < -0.7 then turns = turns + 1 end
          last_x, last_y, last_z = dx / length, dy / length, dz / length
          return turns > 5 and ("rocks by %.3f"):format(length)
        end)
      end)
    end)
  end)
end
