-- Random ledges, walkers, paces, angles, frame rates and places. A ledge begins at x = 0 and the walker comes from -x.
local course = require "spec.support.course"
local new_random = require "spec.support.random"
local stc = require "stc"
local yard = require "spec.support.yard"

local TRIALS = 50
local WALKERS = { "capsule", "sphere", "box", "cylinder", "hull", "snowman" }
local HALF_WIDTH = 0.4

local function solid_or_strip(random, outline)
  return random:chance(0.5) and yard.prism(outline, 30) or yard.strip(outline, 30)
end

-- Each makes a ledge of that height at z = 0, and says how high the ground is from x = 1.2 on.
local ledges = {}

function ledges.kerb(random, height)
  return random:chance(0.5) and yard.box(0, 0, -30, 9, height, 30) or solid_or_strip(
    random,
    { 0, 0, 0, height, 9, height, 9, 0 }
  ),
    height
end

function ledges.bank(random, height)
  local run = height / math.tan(math.rad(random:number(50, 89)))
  return solid_or_strip(random, { 0, 0, run, height, 9, height, 9, 0 }), height
end

function ledges.undercut(random, height)
  return solid_or_strip(random, { random:number(0.01, 0.3), 0, 0, height, 9, height, 9, 0 }), height
end

function ledges.slab(random, height)
  local underside = height * random:number(0.5, 0.99)
  return yard.box(0, underside, -30, 9, height, 30), height
end

function ledges.ridge(random, height)
  local run = height / math.tan(math.rad(random:number(60, 89)))
  return solid_or_strip(random, { 0, 0, run, height, 2 * run, 0 }), 0
end

function ledges.rail(random, height)
  local radius = random:number(0.001, height / 8)
  return stc.capsule { radius = radius, from = { radius, height - radius, -30 }, to = { radius, height - radius, 30 } },
    0
end

local function new_trial(seed, kind, too_high)
  local random, manager = new_random(seed), stc.manager()
  local self =
    { random = random, manager = manager, walker = random:pick(WALKERS), step = random:pick { 0.15, 0.3, 0.3, 0.6 } }
  self.far = random:pick { 0, 0, 200, 3000 }
  self.height = self.step
    * (too_high and random:number(1.05, 1.5) or random:chance(0.2) and 0.995 or random:number(0.1, 0.99))
  local shape
  shape, self.top = ledges[kind](random, self.height)
  yard.add(manager, "solid", { yard.floor(), shape }, self.far, 0, self.far)
  self.body = yard.add(manager, "hero", course.walkers[self.walker](), self.far - HALF_WIDTH - 0.02, 0.01, self.far)
  manager:move_by(self.body, 0, -1, 0)

  self.hz = random:pick { 30, 60, 144, 240 }
  -- Far out, float32 holds no shorter move.
  self.dx = math.max(random:log_uniform(0.05, 8) / self.hz, self.far * 3e-7)
  self.dz = random:chance(0.5) and 0 or math.min(self.dx * random:log_uniform(0.1, 30), 0.2)
  self.hugs = self.dz > 0 and random:chance(0.4)
  if self.hugs then yard.add(manager, "solid", yard.box(-9, 0, HALF_WIDTH + 0.005, 9, 4, 1), self.far, 0, self.far) end
  self.options = { step_height = self.step, snap = self.step }
  return self
end

-- Walks until it should have gone `way` along x. After a while at a slow pace, it hurries through the rest.
local function walk(trial, way)
  local fall, frame, dx, dz = 0, 0, trial.dx, trial.dz
  while way > 0 do
    frame = frame + 1
    local x, _, z = trial.body:get_position()
    if frame > 400 then dx = math.max(dx, 0.02) end
    if math.abs(z - trial.far) > 20 then dz = z > trial.far and -trial.dz or trial.dz end
    fall = fall + 25 / trial.hz ^ 2
    local gone, _, _, ground = trial.manager:move_by(trial.body, dx, -fall, dz, trial.options)
    fall, way = ground and 0 or fall, way - dx
    trial.on_frame(frame, x - trial.far, gone, dx, ground)
  end
end

local function each_trial(kind, too_high, try)
  for seed = 1, TRIALS do
    local trial = new_trial(seed, kind, too_high)
    local ok, problem = pcall(try, trial)
    if not ok then
      local text = "seed %d, %s, ledge %.3f, step %g, moves of %.5f and %.5f%s, %g out: %s"
      text = text:format(
        seed,
        trial.walker,
        trial.height,
        trial.step,
        trial.dx,
        trial.dz,
        trial.hugs and " by a wall" or "",
        trial.far,
        problem
      )
      error(text, 0)
    end
  end
end

describe("a walker, at any pace, angle and frame rate", function()
  for _, kind in ipairs { "kerb", "bank", "undercut", "slab", "ridge", "rail" } do
    it("crosses a " .. kind .. " under step_height, on the ground and at its pace", function()
      each_trial(kind, false, function(trial)
        local skin, lead = 0.002 + 1e-6 * trial.far, 0
        function trial.on_frame(frame, x, gone, asked, ground)
          if not ground then error(("no ground in frame %d, at x = %.4f"):format(frame, x), 0) end
          -- Down the far side of a ridge, a body may slide ahead.
          lead = lead + gone - asked
          if
            gone < asked - skin
            or lead < -2 * skin - frame * 5e-8 * trial.far
            or gone > asked + skin and trial.top > 0
          then
            error(("went %.5f in frame %d, at x = %.4f"):format(gone, frame, x), 0)
          end
        end
        walk(trial, 1.7)
        yard.near("height", trial.top + skin, yard.height(trial.body), 1.5 * skin)
      end)
    end)

    it("is stopped by a " .. kind .. " above step_height", function()
      each_trial(kind, true, function(trial)
        trial.options.max_slope = math.rad(trial.step < 0.2 and 25 or 45) -- a round bottom rolls over a lower edge
        function trial.on_frame(frame)
          if yard.height(trial.body) > 0.01 then error("rose in frame " .. frame, 0) end
        end
        walk(trial, 0.7)
      end)
    end)
  end

  it("steps onto the side of a ramp wherever all that it must cross is low enough", function()
    for seed = 1, TRIALS do
      local random = new_random(seed)
      local grade, name = random:number(0.02, 0.3), random:pick(WALKERS)
      local x = random:number(0.3, 1) * (0.29 / grade - HALF_WIDTH)
      local outline = { 0, 0, 20, 20 * grade, 20, 0 }
      local manager = yard.of(yard.floor(), random:chance(0.5) and yard.prism(outline, 2) or yard.strip(outline, 2))
      local body, pace =
        yard.add(manager, "hero", course.walkers[name](), x, 0.002, 2.45), random:log_uniform(0.004, 0.3)
      local frames = math.ceil(1 / pace)
      for _ = 1, frames do
        manager:move_by(body, 0, -0.007, -pace, { step_height = 0.3 })
      end
      local what = ("seed %d, %s: "):format(seed, name)
      yard.near(what .. "z", 2.45 - frames * pace, select(3, body:get_position()), 0.005)
      yard.near(what .. "height", grade * (x + HALF_WIDTH / 2), yard.height(body), grade * HALF_WIDTH / 2 + 0.005)
    end
  end)
end)
