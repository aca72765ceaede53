-- What is recorded of rays, sweeps, queries and moves.
local read_replay = require("spec.support.replay_reader")
local stc = require("stc")

describe("a recorded query", function()
  local manager, recorder, walker

  local function block(name, x)
    local shape = stc.aabb { half_extents = { 1, 1, 1 } }
    return manager:add(stc.body { type = "crate", name = name, position = { x, 0, 0 }, shapes = { shape } })
  end

  local function captured(which)
    local frames = read_replay((which or recorder):capture())
    return frames[#frames].queries, frames[#frames]
  end

  local function outline(query)
    local words = { query.name, type(query.subject) == "string" and query.subject or nil }
    for _, hit in ipairs(query.hits) do
      words[#words + 1] = ">" .. hit.body
    end
    return table.concat(words, " ")
  end

  before_each(function()
    manager = stc.manager()
    recorder = stc.recorder(manager)
    block("near", 0)
    block("far", 4)
    walker = stc.body { name = "walker", position = { -4, 0, 0 }, shapes = { stc.sphere { radius = 0.5 } } }
  end)

  it("is there for each call, with what it hit", function()
    manager:raycast(-4, 0, 0, 4, 0, 0)
    manager:raycast({ -4, 2, 0 }, { 4, 2, 0 })
    manager:raycast_all(-4, 0, 0, 9, 0, 0, nil, {})
    manager:sweep(walker, 8, 0, 0)
    manager:sweep_all(walker, 8, 0, 0)
    manager:query(walker)
    manager:query_point(4, 0, 0)
    manager:nearest(7, 0, 0)
    manager:fits(walker, 0, 0, 0)
    manager:move_by(manager:add(walker), 8, 0, 0)
    local queries, outlines = captured(), {}
    for i, query in ipairs(queries) do
      outlines[i] = outline(query)
    end
    assert.same({
      "raycast >near",
      "raycast",
      "raycast_all >near >far",
      "sweep walker >near",
      "sweep_all walker >near >far",
      "query walker",
      "query_point >far",
      "nearest >far",
      "fits walker",
      "move_by walker >near",
    }, outlines)
    assert.same({ { -4, 0, 0 }, { 8, 0, 0 } }, { queries[1].from, queries[1].move })
    assert.same({ body = "near", point = { -1, 0, 0 }, normal = { -1, 0, 0 }, fraction = 3 / 8 }, queries[1].hits[1])
    assert.same({ { 4, 0, 0 }, 2 }, { queries[7].from, queries[8].hits[1].fraction })
    assert.same({ { 0, 0, 0 }, 0 }, { queries[9].from, queries[9].figure })
    assert.same({ -4, 0, 0 }, queries[10].from)
    assert.near(-1.5, queries[10].stop[1], 0.01)
  end)

  it("has its filter and its lone shape as they were at the call", function()
    local filter, probe = { types = { "crate", 4 }, ignore = walker, from_inside = true }, stc.sphere { radius = 2 }
    manager:raycast(-4, 0, 0, 4, 0, 0, filter)
    manager:query(probe, function() return true end)
    manager:sweep(probe, 1, 0, 0)
    manager:nearest(0, 0, 0, nil, { except = stc.ANY })
    filter.types = "other"
    probe:apply_transform(stc.sphere { radius = 9 }, { 1, 1, 1 })
    local queries = captured()
    assert.same({
      '{ from_inside = true, ignore = <walker>, types = { "crate", 4 } }',
      "<a function>",
      "",
      "{ except = stc.ANY }",
    }, { queries[1].filter, queries[2].filter, queries[3].filter, queries[4].filter })
    assert.same({ center = { 0, 0, 0 }, radius = 2 }, queries[2].subject.params)
  end)

  it("shows a body that was asked about, though it is in no manager, for that frame", function()
    manager:query(walker)
    assert.equal("outside", select(2, captured()).bodies.walker.state)
    assert.is_nil(select(2, captured()).bodies.walker)
  end)

  it("is one of the first 1,000, and the rest are counted", function()
    for i = 1, 1234 do
      manager:raycast(i, 5, 0, i, 4, 0)
    end
    local queries, frame = captured()
    assert.same({ 1000, 1000, 234 }, { #queries, queries[1000].from[1], frame.lostQueries })
  end)

  it("goes to each recorder that wants it, since its own last capture", function()
    local other, deaf = stc.recorder(manager), stc.recorder(manager, { queries = false })
    manager:query_point(0, 0, 0)
    assert.equal(1, #captured())
    manager:query_point(0, 0, 0)
    assert.same({ 1, 2, 0 }, { #captured(), #captured(other), #captured(deaf) })
  end)

  it("is made by a character, and within a callback or a filter", function()
    manager:on_enter("crate", "crate", function()
      manager:raycast(
        -4,
        0,
        0,
        4,
        0,
        0,
        function(body) return #manager:query_point(0, 0, 0) > 0 and body:get_name() == "far" end
      )
    end)
    block("twin", 4.5)
    manager:check_collisions()
    stc.character({ body = manager:add(walker) }):update(0.1, 1, 0, 0)
    local seen = {}
    for _, query in ipairs((captured())) do
      seen[outline(query)] = true
    end
    assert.same({ ["query_point >near"] = true, ["raycast >far"] = true, ["move_by walker"] = true }, seen)
  end)

  it("makes no garbage once the recorder is gone", function()
    recorder = nil
    local function cast()
      for _ = 1, 20 do
        manager:raycast(-4, 0, 0, 4, 0, 0)
      end
      return collectgarbage("count")
    end
    for _ = 1, 3 do
      collectgarbage()
    end
    collectgarbage("stop")
    finally(function() collectgarbage("restart") end)
    cast()
    local before = cast()
    assert.is_true(cast() - before < 2)
  end)
end)
