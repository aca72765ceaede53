-- Paths many times a body's size are found by casts, not by boxes. With balls, a formula tells which pairs meet.
local expect = require("spec.support.expect")
local new_random = require("spec.support.random")
local stc = require("stc")

local RADIUS, GRAZE = 0.5, 0.01

-- How near two centres come while both travel their paths.
local function closest_approach(a, b)
  local square, along, speed = 0, 0, 0
  for k = 1, 3 do
    local start = a.from[k] - b.from[k]
    local move = a.to[k] - b.to[k] - start
    square, along, speed = square + start * start, along + start * move, speed + move * move
  end
  local t = speed > 0 and math.max(0, math.min(1, -along / speed)) or 0
  return math.sqrt(math.max(0, square + 2 * t * along + t * t * speed))
end

local function distance(p, q) return math.sqrt((p[1] - q[1]) ^ 2 + (p[2] - q[2]) ^ 2 + (p[3] - q[3]) ^ 2) end

-- `yes` and `no` are each true if the question is well clear of a graze.
local function verdict(gap) return { yes = gap < -GRAZE, no = gap > GRAZE } end

local function touches_standing(path, place)
  return verdict(closest_approach(path, { from = place, to = place }) - 2 * RADIUS)
end

-- True, false, or nil where either answer is right: at a graze, and for balls that start out touching and then part.
local function must_meet(a, b, touched)
  local at_end = verdict(distance(a.to, b.to) - 2 * RADIUS)
  if at_end.yes then return true end
  if not a.fast then
    a, b = b, a
  end
  local on_way = verdict(closest_approach(a, b) - 2 * RADIUS)
  local yes, no = on_way.yes and distance(a.from, b.from) > 2 * RADIUS + GRAZE, on_way.no
  if not b.fast then
    local is, was = touches_standing(a, b.to), touches_standing(a, b.from)
    yes = yes and distance(a.from, a.to) > 0 and (is.yes or (was.yes and not touched))
    no = no or (is.no and (was.no or touched))
  end
  if yes then return true end
  if no and at_end.no then return false end
end

describe("continuous bodies on long slanting paths", function()
  local ball = stc.sphere({ radius = RADIUS })
  local RULES = { { "shot", "shot" }, { "shot", "wall" }, { "arrow", "shot" }, { "arrow", "goblin" } }

  local function step(member, random, wind)
    local choice, from = random:number(0, 1), member.to
    local to = from
    if member.fast and choice < 0.6 then
      to = { wind + random:number(-40, 40), random:number(-1, 1), wind + random:number(-40, 40) }
    elseif member.type ~= "wall" and choice < 0.85 then
      to = { from[1] + random:number(-3, 3), from[2], from[3] + random:number(-3, 3) }
    end
    if to ~= from then member.body:set_position(to) end
    member.from, member.to = from, to
  end

  for seed = 1, 3 do
    it("meet each other, short movers and resting bodies once each, seed " .. seed, function()
      local random, manager, members, ruled, met = new_random(seed), stc.manager(), {}, {}, {}
      for i = 1, 200 do
        local type = ({ "shot", "arrow", "wall", "goblin" })[i % 4 + 1]
        local member = { type = type, fast = i % 4 < 2, to = { random:number(-40, 40), 0, random:number(-40, 40) } }
        local fields = { type = type, shapes = { ball }, position = member.to, continuous = member.fast, data = i }
        members[i], member.body = member, manager:add(stc.body(fields))
      end
      local function key(i, j) return math.min(i, j) .. "-" .. math.max(i, j) end
      for _, rule in ipairs(RULES) do
        ruled[rule[1] .. rule[2]], ruled[rule[2] .. rule[1]] = true, true
        manager:on_collision(rule[1], rule[2], function(a, b)
          assert.is_nil(met[key(a:get_data(), b:get_data())])
          met[key(a:get_data(), b:get_data())] = true
        end)
      end
      manager:check_collisions()
      local meetings = 0
      for frame = 1, 120 do
        if frame > 12 and meetings > 300 then break end
        for _, member in ipairs(members) do
          step(member, random, frame % 4 == 0 and 60 or 0)
        end
        if frame % 3 == 0 then manager:query_point(0, 0, 0) end
        local before = met
        met = {}
        meetings = meetings + manager:check_collisions()
        for i, a in ipairs(members) do
          for j = i + 1, #members do
            local expected = ruled[a.type .. members[j].type] ~= nil and must_meet(a, members[j], before[key(i, j)])
            if expected ~= nil and expected ~= (met[key(i, j)] or false) then
              error(("frame %d, pair %s: expected %s"):format(frame, key(i, j), tostring(expected)))
            end
          end
        end
      end
      assert.is_true(meetings > 300)
    end)
  end

  it("are seen by queries only where they end", function()
    local manager = stc.manager()
    local shot = manager:add(stc.body({ shapes = { ball }, continuous = true })):set_position(500, 0, 500)
    expect.list({}, manager:query_point(250, 0, 250))
    expect.list({ shot }, manager:query_point(500, 0, 500))
  end)
end)
