-- Layouts and histories that between them call for each strategy of the broad phase, and each hand-over.
local new_crowd = require("spec.support.crowd")
local new_random = require("spec.support.random")

describe("a crowd gives the events and answers of brute force", function()
  local random, crowd

  local function any_size() return random:chance(0.5) and random:number(0.25, 0.75) or random:vec(0.125, 0.75) end

  -- Adds members within `extent` of a point, and returns them.
  local function scatter(count, type, extent, center, size)
    local added = {}
    center = center or { 0, 0, 0 }
    for i = 1, count do
      local at = random:vec(-1, 1)
      for k = 1, 3 do
        at[k] = center[k] + at[k] * extent * crowd.axes[k]
      end
      added[i] = crowd:add(type, (size or any_size)(), at[1], at[2], at[3])
    end
    return added
  end

  local function nudge(members, share, step)
    for _, member in ipairs(members) do
      if share == 1 or random:chance(share) then crowd:nudge(member, step or 0.5) end
    end
  end

  -- Searches come in some runs of frames only, since they keep structures up to date that a check may leave stale.
  local function run(frames, each_frame)
    for frame = 1, frames do
      if each_frame then each_frame(frame) end
      if frame % 16 == 5 then crowd:search() end
      crowd:check()
      if frame % 16 == 6 then crowd:search() end
    end
  end

  local function start(axes)
    crowd = new_crowd(random, axes)
    crowd:set_rule("a", "a", true)
    crowd:set_rule("a", "b", true)
  end

  before_each(function()
    random = new_random(1)
    start()
  end)

  after_each(function() assert(crowd.enters > 50, "too few events to prove anything") end)

  it("when all move, densely", function()
    scatter(500, "a", 7)
    run(20, function() nudge(crowd.members, 1) end)
  end)

  it("when a different share moves in each frame", function()
    scatter(300, "a", 7)
    scatter(200, "b", 7)
    run(40, function() nudge(crowd.members, random:pick({ 0, 0.01, 0.1, 0.5, 1 })) end)
  end)

  it("when all jump anywhere", function()
    scatter(400, "a", 8)
    run(12, function(frame)
      for _, member in ipairs(crowd.members) do
        local at = random:vec(-frame * 2, frame * 2)
        crowd:move(member, at[1], at[2], at[3])
      end
    end)
  end)

  for _, few in ipairs({ 1, 12, 150 }) do
    it("when many fly among " .. few, function()
      crowd:set_rule("a", "a", false)
      local targets, shots =
        scatter(few, "a", 10, nil, function() return few == 1 and 6 or 1.5 end), scatter(900, "b", 12)
      run(10, function(frame)
        nudge(shots, 1, 2)
        nudge(targets, frame % 3 / 2)
      end)
    end)
  end

  for name, axes in pairs({
    ["on a floor"] = { 1, 0, 1 },
    ["on a wall"] = { 0, 1, 1 },
    ["in a line along x"] = { 8, 0, 0 },
    ["in a line along y"] = { 0, 8, 0 },
    ["in a line along z"] = { 0, 0, 8 },
  }) do
    it(name, function()
      start(axes)
      scatter(300, "a", 20)
      scatter(100, "b", 20)
      run(10, function() nudge(crowd.members, 1) end)
    end)
  end

  it("at one point, some of no size", function()
    scatter(70, "a", 0)
    scatter(70, "b", 0, nil, function() return 0 end)
    run(6, function(frame) nudge(crowd.members, 1, frame < 3 and 0 or 0.5) end)
  end)

  it("while a far outlier comes and goes", function()
    local outlier = scatter(350, "a", 7)[1]
    run(40, function(frame)
      nudge(crowd.members, 1)
      crowd:move(outlier, frame > 3 and frame < 12 and 9e5 or 0, frame > 6 and frame < 12 and -9e5 or 0, 0)
    end)
  end)

  it("in clusters far apart", function()
    for _, center in ipairs({ { 0, 0, 0 }, { 1000, 0, 0 }, { -1000, 900, 1000 } }) do
      scatter(120, "a", 4, center)
      scatter(50, "b", 4, center)
    end
    run(12, function() nudge(crowd.members, 1) end)
  end)

  it("with sizes from a point to the whole scene, and long thin ones", function()
    local function size()
      if random:chance(0.9) then return any_size() end
      return { random:log_uniform(0.01, 60), random:log_uniform(0.01, 60), random:log_uniform(0.01, 60) }
    end
    scatter(300, "a", 20, nil, size)
    scatter(200, "b", 20, nil, size)
    crowd:add("a", { 1e4, 1e4, 1e4 }, 0, 0, 0)
    run(10, function() nudge(crowd.members, 0.9) end)
  end)

  it("among planes that rest, move and leave", function()
    local floors =
      { crowd:add_floor("a", 0), crowd:add_floor("b", 3), crowd:add_floor("a", 3), crowd:add_floor("c", 1) }
    scatter(150, "a", 8)
    scatter(150, "b", 8)
    run(170, function(frame)
      if frame < 5 or frame > 150 then nudge(crowd.members, 0.3) end
      if frame % 35 == 0 then nudge(floors, 1, 2) end
      if frame == 160 then crowd:remove(1) end
    end)
  end)

  it("when a few walk through thousands at rest", function()
    start({ 1, 0.1, 1 })
    local level, walkers = scatter(2000, "b", 40), scatter(12, "a", 40, nil, function() return 1.5 end)
    run(150, function(frame)
      nudge(walkers, 1, 1)
      if frame > 120 then nudge(level, 0.002, 5) end
    end)
  end)

  it("when slow walkers cross a level that changes under them", function()
    start({ 1, 0, 1 })
    crowd:set_rule("a", "c", true)
    local walkers = scatter(24, "a", 12, nil, function() return 1.5 end)
    scatter(160, "b", 14)
    scatter(60, "c", 14)
    run(260, function(frame)
      for i, walker in ipairs(walkers) do
        local step = (frame + 7 * i) % 120 < 60 and 0.125 or -0.125
        if i <= 12 or frame % 100 < 70 then crowd:move(walker, walker.x + step, 0, walker.z + step * (i % 3 - 1)) end
      end
      local index, choice = random:integer(#walkers + 1, #crowd.members), random:integer(1, 16)
      if choice == 1 then crowd:remove(index) end
      if choice == 2 then scatter(1, "b", 14) end
      if choice == 3 then crowd:nudge(crowd.members[index], 3) end
      if choice == 4 then crowd:retype(crowd.members[index], random:pick({ "b", "c", "ruleless" })) end
      if frame % 70 == 0 then crowd:set_rule("c", "c", frame ~= 140) end
    end)
  end)

  it("when all rest, wake at once and rest again", function()
    scatter(250, "a", 8)
    scatter(250, "b", 8)
    run(300, function(frame)
      if frame > 140 and frame < 145 or frame > 290 then nudge(crowd.members, frame == 141 and 1 or 0.2) end
    end)
  end)

  it("when each moves at a pace of its own", function()
    scatter(200, "a", 7)
    scatter(200, "b", 7)
    run(260, function(frame)
      for i, member in ipairs(crowd.members) do
        if (frame + i) % (2 + i % 131) == 0 then crowd:nudge(member, 1) end
      end
    end)
  end)

  it("when a level streams in ahead and out behind", function()
    start({ 1, 0.2, 1 })
    local walkers = scatter(8, "a", 4)
    run(260, function(frame)
      scatter(frame % 90 == 0 and 300 or 4, "b", 4, { frame / 2 + 10, 0, 0 })
      for _, walker in ipairs(walkers) do
        crowd:move(walker, frame / 2 - random:number(0, 60), 0, walker.z)
      end
      while #crowd.members > 700 do
        crowd:remove(#walkers + 1)
      end
    end)
  end)

  it("when all leave and others come", function()
    for _ = 1, 2 do
      scatter(300, "a", 8)
      run(130)
      while #crowd.members > 1 do
        crowd:remove(random:integer(1, #crowd.members))
        if #crowd.members % 60 == 0 then run(6) end
      end
    end
  end)

  it("when rules and types change among movers and sleepers", function()
    local types = { "a", "b", "c", "d", "e", "f" }
    for _, type in ipairs(types) do
      scatter(50, type, 6)
    end
    local movers = scatter(20, "c", 6)
    run(320, function(frame)
      nudge(movers, 1)
      if frame % 160 < 125 then return end
      if frame % 2 == 0 then crowd:set_rule(random:pick(types), random:pick(types), random:chance(0.6)) end
      if frame % 3 == 0 then crowd:search() end
      crowd:retype(random:pick(crowd.members), random:pick(types))
    end)
  end)

  it("when types with the same rules come to differ", function()
    local types = { "a", "b", "c", "d" }
    for i, type in ipairs(types) do
      scatter(80, type, 6)
      for j = 1, i do
        crowd:set_rule(type, types[j], true)
      end
    end
    run(24, function(frame)
      nudge(crowd.members, 0.7)
      if frame % 3 == 0 then crowd:set_rule("c", random:pick(types), frame % 2 == 0) end
    end)
  end)

  it("when searches alternate with single moves", function()
    scatter(200, "a", 6)
    scatter(200, "ruleless", 9)
    for _, frames in ipairs({ 0, 2, 130 }) do
      run(frames)
      for step = 1, 150 do
        crowd:nudge(random:pick(crowd.members), 6)
        if step % 7 == 0 then crowd:remove(random:integer(1, #crowd.members)) end
        if step % 5 == 0 then scatter(1, "a", 9) end
        crowd:search()
      end
    end
    run(1)
  end)
end)
