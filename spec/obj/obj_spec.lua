local stc = require("stc")
local new_random = require("spec.support.random")

local CORNERS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

local function parse(text) return assert(stc.parse_obj(text)) end

local function refusal(text)
  local model, message = stc.parse_obj(text)
  assert.is_nil(model)
  return message
end

local function utf16(text, pattern)
  return (text:gsub(".", function(c) return (pattern:gsub("c", { c = c })) end))
end

describe("parse_obj", function()
  it("gives flat lists that stc.mesh takes", function()
    local model, groups = parse("o floor\n" .. CORNERS .. "f 1 2 3\n")
    assert.same({ vertices = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }, indices = { 1, 2, 3 } }, model)
    assert.same({ 0, 0, 0, 1, 1, 0 }, { stc.mesh(model):get_bounds() })
    assert.equal("floor", stc.mesh(groups[1]):get_name())
  end)

  it("reads every form of corner", function()
    for _, face in ipairs { "1/4 2/5 3/6", "1//7 2//8 3//9", "1/1/1 2/2/2 3/3/3", "1/ 2// +3/-1/", "-3/-3 -2 -1" } do
      assert.same({ 1, 2, 3 }, parse(CORNERS .. "f " .. face).indices)
    end
  end)

  it("counts negative indices back from their own line, and lets positive ones look ahead", function()
    local model = parse(CORNERS .. "f -3 -2 -1\nf 4 5 6\n" .. CORNERS .. "f -1 -2 -6\n")
    assert.same({ 1, 2, 3, 4, 5, 6, 6, 5, 1 }, model.indices)
  end)

  it("drops weights and colours", function()
    local model = parse("v 1 2 3 0.5\nv 4 5 6 1 0 0\nv 7 8 9 1 0 0 1\n")
    assert.same({ 1, 2, 3, 4, 5, 6, 7, 8, 9 }, model.vertices)
  end)

  it("skips what is not the surface", function()
    local others = "mtllib a b.mtl\nusemtl red\nvt 0 1\nvn nan nan nan\ns off\nl 1 2\np 3\nvp 0.5\n"
    assert.same({ 1, 2, 3 }, parse(CORNERS .. others .. "f 1 2 3").indices)
  end)

  it("skips a face of two corners, as it does a line", function()
    local model, groups = parse(CORNERS .. "o edge\nf 1 2\no face\nf 1/1 3/1\nf 3 2 1\nf -1 -2\n")
    assert.same({ { 3, 2, 1 }, 1, "face" }, { model.indices, #groups, groups[1].name })
  end)

  it("skips curves, and statements that an exporter made up", function()
    local curve = "cstype rat bspline\ndeg 3\ncurv 0 1 1 2 3\ncurv2 1 2\nparm u 0 1\nend\n"
    local others = "shadow_obj a.obj\nusemap off\nunits mm\nMAX_ext 1 2 3\n"
    assert.same({ 1, 2, 3 }, parse(CORNERS .. curve .. others .. "f 1 2 3").indices)
  end)

  it("takes points without faces, but not the empty file of a failed export", function()
    assert.same({ { vertices = { 1, 2, 3 }, indices = {} }, {} }, { stc.parse_obj("v 1 2 3") })
    assert.equal("<text>:1: the file is empty, or has no vertices", refusal(""))
    assert.equal("<text>:1: the file is empty, or has no vertices", refusal("# exported\nmtllib a.mtl\n"))
  end)

  it("rounds numbers as Lua does", function()
    local words = { "-.5", "+5.", "1E3", ".8e-001", "1e-400", "0.1234567890123456789", "0." .. ("0"):rep(60) .. "1e61" }
    words[#words + 1] = ("9"):rep(70) .. "e-68"
    local random = new_random(1)
    for i = 1, 500 do
      local format = "%." .. random:integer(0, 20) .. random:pick { "f", "e", "g" }
      words[#words + 1] = format:format((-1) ^ i * random:log_uniform(1e-30, 1e30))
    end
    for _, word in ipairs(words) do
      assert.equal(tonumber(word) + 0.0, parse("v 0 0 " .. word).vertices[3])
    end
  end)

  it("reads numbers alike in a locale with a decimal comma, where one is installed", function()
    local before = os.setlocale(nil, "numeric")
    local _ = os.setlocale("de_DE.UTF-8", "numeric") or os.setlocale("fr_FR.UTF-8", "numeric")
    local model = stc.parse_obj("v 0.25 1.5e-30 0.12345678901234567")
    os.setlocale(before, "numeric")
    assert.same({ 0.25, 1.5e-30, 0.12345678901234567 }, model.vertices)
  end)

  describe("gives the same mesh for a file saved with", function()
    local text = "# a ramp\no ramp\nv 0 0 0\nv 2.5 0 0\nv 2.5 1 -3\nv 0 1 -3\nf 1 2 3 4\n"
    local continued = text:gsub("f 1 2 3 4", "f 1 \\\n2\\  \n3 4")
    local vertices, indices = { 0, 0, 0, 2.5, 0, 0, 2.5, 1, -3, 0, 1, -3 }, { 1, 2, 3, 1, 3, 4 }
    for name, variant in pairs {
      ["CRLF"] = continued:gsub("\n", "\r\n"),
      ["CR"] = continued:gsub("\n", "\r"),
      ["continued lines"] = continued,
      ["no final newline"] = text:sub(1, -2),
      ["a DOS end-of-file mark"] = text .. "\26",
      ["the zero byte of a C string"] = text .. "\0",
      ["a zero byte tight against the last index"] = text:sub(1, -2) .. "\0",
      ["UTF-16 and its two zero bytes"] = "\255\254" .. utf16(text .. "\0", "c\0"),
      ["a library's path that ends in a backslash"] = text:gsub("\nv", "\nmtllib C:\\models\\\nv"),
      ["tabs and indents"] = text:gsub(" ", " \t"):gsub("\n", "\t\n\n  "),
      ["no-break spaces"] = text:gsub(" ", "\194\160"),
      ["comments after statements"] = text:gsub("\n", " # note\n"),
      ["comments tight against numbers"] = text:gsub("(%d)\n", "%1#note\n"),
      ["a comment that ends in a backslash"] = text:gsub("\nv", "\n# C:\\models\\\nv"),
      ["a UTF-8 byte order mark"] = "\239\187\191" .. text,
      ["UTF-16LE"] = "\255\254" .. utf16(text, "c\0"),
      ["UTF-16BE"] = "\254\255" .. utf16(text, "\0c"),
      ["UTF-16LE and no mark"] = utf16(text, "c\0"),
      ["UTF-16BE and no mark"] = utf16(text, "\0c"),
    } do
      it(name, function()
        local model, groups = parse(variant)
        assert.same({ vertices = vertices, indices = indices }, model)
        assert.same({ { name = "ramp", vertices = vertices, indices = indices } }, groups)
      end)
    end
  end)

  it("keeps a name that ends in the byte 0x5C, and the line after it", function()
    for _, name in ipairs { "\146\110\149\092", "\179\092", "floor\\" } do -- Shift-JIS, Big5, a stray key
      for _, line_end in ipairs { "\n", "\r\n", " \n" } do
        local text = CORNERS .. "mtllib N\no N\nusemtl N\nf 1 2 3\ng N\nv 5 5 5\nf 1 2 4\n"
        local model, groups = parse((text:gsub("N\n", name .. line_end)))
        assert.same({ 1, 2, 3, 1, 2, 4 }, model.indices)
        assert.same(
          { name, name, name, name },
          { groups[1].name, groups[2].name, model.materials[1], model.materials[2] }
        )
      end
    end
  end)

  describe("materials", function()
    it("are one for each triangle, and last across groups", function()
      local faces =
        "v 1 1 0\nf 1 2 3\nusemtl old  stone\nf 1 2 4 3\no lid\nf 2 4 3\nusemtl unused\nusemtl ice\nf 3 2 1\n"
      local model, groups = parse(CORNERS .. faces .. "usemtl\nf 1 2 4\n")
      assert.same({ false, "old stone", "old stone", "old stone", "ice", false }, model.materials)
      assert.same({ false, "old stone", "old stone" }, groups[1].materials)
      assert.same({ "old stone", "ice", false }, groups[2].materials)
      assert.equal("ice", stc.mesh(groups[2]):get_material(2))
    end)

    it("are there just if the file has usemtl", function()
      local model, groups = parse("mtllib a.mtl\n" .. CORNERS .. "f 1 2 3\n")
      assert.same({}, { model.materials, groups[1].materials })
      model, groups = parse(CORNERS .. "f 1 2 3\nusemtl late\n")
      assert.same({ { false }, { false } }, { model.materials, groups[1].materials })
    end)

    it("may be named as colours or with numbers, before a comment", function()
      local model = parse(CORNERS .. "usemtl #ff8800\nf 1 2 3\nusemtl Material #25 # red\nf 3 2 1\n")
      assert.same({ "#ff8800", "Material #25" }, model.materials)
    end)
  end)

  describe("groups", function()
    it("are one for each o or g that has faces, with their own vertices", function()
      local faces = "v 5 5 5\nf 1 2 3\no empty\ng left  wall\nf 4 3 2\ng\nf 1 2 3\no Box#2\nf 1 2 3\ng last\n"
      local model, groups = parse(CORNERS .. faces)
      assert.equal(12, #model.indices)
      assert.same({ name = "left wall", vertices = { 5, 5, 5, 0, 1, 0, 1, 0, 0 }, indices = { 1, 2, 3 } }, groups[2])
      assert.same({ 4, "default", "Box#2" }, { #groups, groups[3].name, groups[4].name })
    end)

    it("begin with one named default, for the faces above the first o or g", function()
      local first = { name = "default", vertices = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }, indices = { 1, 2, 3 } }
      assert.same({ first }, select(2, parse(CORNERS .. "f 1 2 3\n")))
      local _, groups = parse(CORNERS .. "f 1 2 3\no lid\nf 3 2 1\n")
      assert.same({ first, 2, "lid" }, { groups[1], #groups, groups[2].name })
      assert.same({}, select(2, parse(CORNERS)))
    end)

    it("keep a number after # in their names, but no comment", function()
      local _, groups = parse(CORNERS .. "o Door #1 # red\nf 1 2 3 #1\ng #2\nf 1 2 3\no Lid #note\nf 1 2 3\n")
      assert.same({ "Door #1", "#2", "Lid" }, { groups[1].name, groups[2].name, groups[3].name })
    end)

    it("get UTF-8 names from UTF-16", function()
      local name = "\252\0\172\32\61\216\0\222" -- U+00FC, U+20AC, U+1F600
      local _, groups = parse(utf16("o ", "c\0") .. name .. utf16("\n" .. CORNERS .. "f 1 2 3", "c\0"))
      assert.equal("\195\188\226\130\172\240\159\152\128", groups[1].name)
    end)

    it("stay small when there are very many", function()
      local _, groups = parse(("g part\n" .. CORNERS .. "f -3 -2 -1\n"):rep(20000))
      assert.equal(20000, #groups)
      assert.same({ name = "part", vertices = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }, indices = { 1, 2, 3 } }, groups[20000])
    end)
  end)

  describe("names the line and the cause for", function()
    for line, cause in pairs {
      ["v 1,5 0 0"] = "'1,5' has a comma",
      ["v nan 0 0"] = "'nan' is not a finite number",
      ["v 0 -inf 0"] = "'-inf' is not a finite number",
      ["v 0 0 1.#QNAN"] = "'1.#QNAN' is not a finite number",
      ["v 0x10 0 0"] = "'0x10' is not a finite number",
      ["v 1.2.3 0 0"] = "'1.2.3' is not a finite number",
      ["v 1e 0 0"] = "'1e' is not a finite number",
      ["v - 0 0"] = "'-' is not a finite number",
      ["v \226\136\1461 0 0"] = "'\\xE2\\x88\\x921' is not a finite number",
      ["v 1e999 0 0"] = "'1e999' is too large",
      ["v 1 2"] = "a vertex needs 3 numbers (4 with a weight, 6 or 7 with a colour), got 2",
      ["v 1 2 3 4 5"] = "a vertex needs 3 numbers",
      ["f 1"] = "a face needs at least 3 corners",
      ["f 0 1 2"] = "'0' is an index out of range",
      ["f 1 2 4"] = "'4' is an index out of range: the file has 3 vertices",
      ["f 1 2 -4"] = "'-4' is an index out of range",
      ["f 1 2 4294967297"] = "'4294967297' is an index out of range",
      ["f 1 2 " .. ("9"):rep(50)] = "'" .. ("9"):rep(24) .. "...' is an index out of range",
      ["f 1 2 3.0"] = "'3.0' is not an index",
      ["f 1 2 3/a"] = "'3/a' is not an index",
      ["f 1 2 3/1/1/1"] = "'3/1/1/1' is not an index",
      ["V 0 0 0"] = "'V' is not an OBJ statement",
      ["vertex 0 0 0"] = "'vertex' is not an OBJ statement",
      ["f1 2 3"] = "'f1' is not an OBJ statement",
      ["b 0 0 0"] = "'b' is not an OBJ statement",
      ["0.25 0 0"] = "'0.25' is not an OBJ statement",
      ["<<<<<<< HEAD"] = "'<<<<<<<' is not an OBJ statement",
      ["surf 0 1 0 1 1 2 3"] = "a free-form surface cannot be read",
      ["call other.obj"] = "'call' is not supported",
      ["glTF\2\0\0\0"] = "not a text file",
    } do
      it(("%q"):format(line):gsub("[\128-\255]", "?") .. "", function()
        local expected = "<text>:4: " .. cause
        for _, line_end in ipairs { "\n", "\r\n", "\r" } do
          assert.equal(expected, refusal(CORNERS:gsub("\n", line_end) .. line .. line_end):sub(1, #expected))
        end
      end)
    end

    it(
      "a file whose end a crash has left as zeros",
      function() assert.matches("^<text>:4: not a text file", refusal(CORNERS .. "f 1 2 3" .. ("\0"):rep(64))) end
    )

    it("an encoding that it cannot read", function()
      assert.matches("^<text>:1: the text is UTF%-32", refusal("\255\254\0\0v\0\0\0"))
      assert.matches("UTF%-16 that was cut short", refusal("\255\254v\0 "))
    end)
  end)

  it("raises for what is not a string", function()
    assert.error_matches(function() stc.parse_obj(4) end, "parse_obj: argument 'text' must be a string, got 4")
    assert.error_matches(function() stc.load_obj() end, "load_obj: argument 'path' must be a string, got nil")
    assert.error_matches(function() stc.load_obj("a\0b") end, "load_obj: argument 'path' must be a path with no zero")
  end)
end)

describe("load_obj", function()
  local path

  local function load(text, offset)
    local file = assert(io.open(path, "wb"))
    file:seek("set", offset or 0)
    file:write(text)
    file:close()
    return stc.load_obj(path)
  end

  before_each(function() path = os.tmpname() end)
  after_each(function() os.remove(path) end)

  it("reads a file of several pieces", function()
    local model = assert(load(CORNERS:rep(50000) .. "f -3 -2 -1"))
    assert.same({ 149998, 149999, 150000 }, model.indices)
  end)

  it(
    "starts a message with the path and the line",
    function() assert.same({ nil, path .. ":2: a face needs at least 3 corners" }, { load("\nf\n") }) end
  )

  it("returns a message for a missing file or a directory", function()
    assert.same({ nil, path .. ".obj: No such file or directory" }, { stc.load_obj(path .. ".obj") })
    local cause = package.config:sub(1, 1) == "/" and "Is a directory" or "Permission denied"
    assert.same({ nil, "spec: " .. cause }, { stc.load_obj("spec") })
  end)

  it(
    "refuses an endless device #unix",
    function() assert.matches("^/dev/zero:1: not a text file", select(2, stc.load_obj("/dev/zero"))) end
  )

  it(
    "refuses a file over the limit",
    function() assert.same({ nil, path .. ": larger than the limit of 512 MiB" }, { load("\n", 512 * 1024 * 1024) }) end
  )
end)
