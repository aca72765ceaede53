local assert_refused = require("spec.support.script").assert_refused
local stc = require("stc")

describe("a catalog", function()
  local ball = stc.sphere { radius = 1 }
  local catalog, goblin_fields

  before_each(function()
    goblin_fields = { type = "enemy", shapes = { ball }, scale = 2, data = { hp = 10 } }
    catalog = stc.catalog { wall = { type = "scene" }, goblin = goblin_fields }
  end)

  it("creates bodies that share the entry's shapes, with overrides", function()
    local goblin = catalog:create("goblin", { position = { 5, 0, 0 }, name = "Grub" })
    assert.same({ "enemy", "Grub" }, { goblin:get_type(), goblin:get_name() })
    assert.equal(ball, goblin:get_shapes()[1])
    assert.same({ 3, -2, -2, 7, 2, 2 }, { goblin:get_bounds() })
    assert.same({ 0, 0, 0 }, { catalog:create("goblin"):get_position() })
  end)

  it("gives each body the entry's tags as its own, unless they are overridden", function()
    catalog:define("crate", { tags = { "wooden", "flammable" } })
    catalog:create("crate"):set_tag("wooden", false)
    assert.same({ "flammable", "wooden" }, catalog:create("crate"):get_tags())
    assert.same({ "iron" }, catalog:create("crate", { tags = { "iron" } }):get_tags())
  end)

  it("gives each body its own data, as it was defined", function()
    catalog:create("goblin"):get_data().hp = 1
    goblin_fields.data.hp = 2
    assert.same({ hp = 10 }, catalog:create("goblin"):get_data())
  end)

  it("defines and replaces entries, and sorts their names", function()
    local old_wall = catalog:create("wall")
    assert.equal(catalog, catalog:define("wall", { type = 7 }):define("altar", {}))
    assert.same({ "altar", "goblin", "wall" }, catalog:get_names())
    assert.same({ "scene", 7 }, { old_wall:get_type(), catalog:create("wall"):get_type() })
    assert.equal("stc.Catalog (3 entries)", tostring(catalog))
    assert.same({}, stc.catalog():get_names())
  end)

  it("leaves the shapes of a call that fails free to be changed", function()
    local first, second = stc.sphere { radius = 1 }, stc.sphere { radius = 1 }
    local entries = { a = { shapes = { first } }, b = { shapes = { second, "no shape" } } }
    assert.error_matches(function() stc.catalog(entries) end, "entry 'b'")
    assert.error_matches(function() catalog:define("b", entries.b) end, "entry 'b'")
    for _, shape in ipairs { first, second } do
      shape:apply_transform(ball, { 5, 0, 0 })
      assert.same({ 4, -1, -1, 6, 1, 1 }, { shape:get_bounds() })
    end
  end)

  it("offers the method for a misspelt name", function()
    assert.error_matches(function() return catalog.getNames end, "did you mean 'get_names'")
    assert.is_nil(catalog.anything_else)
  end)

  it("refuses bad input at the caller's line, and changes nothing", function()
    for statement, text in pairs {
      ["c:create('gobiln')"] = "create: unknown name 'gobiln' (did you mean 'goblin'?)",
      ["c:create()"] = "create: argument 'name' must be a string, got nil",
      ["c:create('wall', 3)"] = "create: argument 'overrides' must be a table, got 3",
      ["c:create('orc')"] = "create: unknown name 'orc' (the names are 'goblin', 'wall')",
      ["c:create('wall', { postion = {} })"] = "create: unknown field 'postion' (did you mean 'position'?)",
      ["c.create('wall')"] = "did you write '.create' for ':create'?",
      ["c:define('wall', { shaps = {} })"] = "define: entry 'wall': unknown field 'shaps'",
      ["c:define('door')"] = "define: argument 'fields' must be a table, got nil",
      ["stc.catalog(false)"] = "catalog: argument 'entries' must be a table, got false",
      ["stc.catalog{ {} }"] = "catalog: the name of an entry must be a string, got 1",
      ["stc.catalog{ door = stc.body{} }"] = "catalog: entry 'door' must be a table, got a body",
      ["stc.catalog{ door = { scale = true } }"] = "catalog: entry 'door': field 'scale'",
    } do
      assert_refused({ stc = stc, c = catalog }, statement, text)
    end
    assert.same({ "goblin", "wall" }, catalog:get_names())
    assert.equal("scene", catalog:create("wall"):get_type())
  end)
end)
