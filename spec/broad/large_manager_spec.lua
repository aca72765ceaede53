-- Past 32,768 bodies a manager holds them in further tables, and its quick methods hand over to the usual ones.
local stc = require("stc")

describe("a manager of 45,000 bodies in a row", function()
  local COUNT, SPACING = 45000, 4
  local PLACES = { 1, 32768, 32769, 40960, 40961, COUNT }
  local ball = stc.sphere({ radius = 1 })
  local manager, posts

  before_each(function()
    manager, posts = stc.manager(), {}
    for i = 1, COUNT do
      posts[i] = manager:add(stc.body({ type = "post", shapes = { ball }, position = { SPACING * i, 0, 0 } }))
    end
  end)

  it("names the right body in rays, queries and events", function()
    local probe, log = manager:add(stc.body({ type = "probe", shapes = { ball } })), {}
    manager:on_enter("probe", "post", function(a, b) log[#log + 1] = { a, b } end)
    for i, place in ipairs(PLACES) do
      local body, fraction, _, _, _, _, _, _, shape = manager:raycast(SPACING * place, 5, 0, SPACING * place, -5, 0)
      assert.equal(posts[place], body)
      assert.near(0.4, fraction, 1e-6)
      assert.equal(ball, shape)
      probe:set_position(SPACING * place, 0, 1.5)
      assert.same({ posts[place] }, manager:query(probe))
      assert.equal(1, manager:check_collisions())
      assert.same({ probe, posts[place] }, log[i])
    end
  end)

  it("lets go of removed bodies, and gives their places to new ones", function()
    local removed = setmetatable({}, { __mode = "k" })
    for _, place in ipairs(PLACES) do
      removed[posts[place]] = true
      assert.is_true(manager:remove(posts[place]))
      posts[place] = false
    end
    collectgarbage()
    collectgarbage()
    assert.is_nil(next(removed))
    for _, place in ipairs(PLACES) do
      local body = manager:add(stc.body({ type = "post", shapes = { ball }, position = { SPACING * place, 0, 0 } }))
      assert.equal(body, (manager:raycast(SPACING * place, 5, 0, SPACING * place, -5, 0)))
    end
    assert.equal(COUNT, #manager:get_bodies())
    manager:clear()
    assert.is_nil(posts[COUNT - 1]:get_manager())
  end)
end)
