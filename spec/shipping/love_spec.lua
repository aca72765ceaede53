-- The drop-in folder inside a LÖVE game. Each command starts in a folder with game/ and game.love.
local child = require("spec.support.child")
local lfs = require("lfs")
local shipped = require("spec.support.shipped")

local CONF = [[
  function love.conf(t)
    t.identity = "game"
    for name in pairs(t.modules) do t.modules[name] = name == "timer" end
  end
]]

-- A game with an argument notes that it has loaded stc, and uses it again once there is a file "go".
local ENDING = [[
  if arg[2] then
    io.open("waiting", "w"):close()
    while not io.open("go") do love.timer.sleep(0.01) end
    print(#stc.manager():get_bodies())
  end
  os.exit(0)
]]

local START = [[
  export XDG_DATA_HOME="$PWD/säve 日本" XDG_RUNTIME_DIR="$PWD"
  copies="$XDG_DATA_HOME/love/game/stc-cores"
  play() { timeout 60 love "$@"; }
  (cd game && zip -q -0 -r ../game.love . -x '*macos*' '*windows*' '*arm64*' '*lua54*')
]]

local function play(commands)
  return shipped.run("", START .. commands, function(folder)
    assert(lfs.mkdir(folder .. "/game"))
    shipped.drop_into(folder .. "/game/lib")
    shipped.write(folder .. "/game/conf.lua", CONF)
    local main = "function love.errorhandler(message) print(message) os.exit(1) end\n"
    shipped.write(folder .. "/game/main.lua", main .. shipped.program("lib.stc") .. ENDING)
  end)
end

describe("a LÖVE game", function()
  it(
    "in a folder loads the core where it is",
    function() assert.equal("works\n", play('play game && [ ! -e "$copies" ]')) end
  )

  it("in an archive copies the core once", function()
    local commands =
      'play game.love && first=$(ls -i "$copies") && play game.love && [ "$first" = "$(ls -i "$copies")" ]'
    assert.equal("works\nworks\n1\n", play(commands .. ' && ls "$copies" | wc -l'))
  end)

  it(
    "works when fused with LÖVE",
    function()
      assert.equal(
        "works\n",
        play('cat "$(command -v love)" game.love > fused && chmod +x fused && rm -r game* && ./fused')
      )
    end
  )

  it(
    "replaces a copy that was cut short",
    function()
      assert.equal(
        "works\nworks\n1\n",
        play('play game.love && truncate -s 5000 "$copies"/* && play game.love && ls "$copies" | wc -l')
      )
    end
  )

  it("runs on while a newer version starts", function()
    local commands = [[
      play game.love wait > old.txt &
      while [ ! -e waiting ] && kill -0 $!; do sleep 0.05; done
      core=lib/stc/cores/luajit-linux-x64.so
      (cd game && echo newer >> $core && zip -q -0 -r ../newer.love .)
      play newer.love && cmp "$copies"/* game/$core; same=$?
      touch go && wait $! && cat old.txt && [ $same = 0 ] ]]
    assert.equal("works\nworks\n0\n", play(commands))
  end)

  it(
    "starts six times at once",
    function() assert.equal(("works\n"):rep(6), play("for _ in 1 2 3 4 5 6; do play game.love & done; wait")) end
  )

  it(
    "says why if it cannot write the core",
    function()
      assert.matches("cannot copy it to the save directory", play('touch "$XDG_DATA_HOME" && ! play game.love'))
    end
  )

  -- There is no LÖVE for wine here, so a table stands in for love.filesystem, and the copy is there already.
  it("on Windows loads the copy from a save directory of any name", function()
    local program = [[
      local CORE = "stc/cores/luajit-windows-x64.dll"
      local bytes = assert(io.open(CORE, "rb")):read("*a")
      love = { filesystem = {
        getRealDirectory = function(path) return path == CORE and "Z:/game.love" or nil end,
        getSaveDirectory = function() return "Z:" .. require("lfs").currentdir():sub(3) .. "/säve 日本" end,
        getDirectoryItems = function() return { "copy.dll" } end,
        read = function(path) return path:find("%.dll$") and bytes or nil end,
      } }
      package.path = "./?.lua"
      setmetatable(love.filesystem, { __index = function(_, name) error(name) end })
    ]]
    local output = shipped.run(
      program .. shipped.program("stc"),
      shipped.LUAS.luajit_windows .. " main.lua",
      function(folder)
        shipped.drop_into(folder)
        assert(lfs.mkdir(folder .. "/säve 日本") and lfs.mkdir(folder .. "/säve 日本/stc-cores"))
        child.copy_all(shipped.path("stc/cores/luajit-windows-x64.dll"), folder .. "/säve 日本/stc-cores/copy.dll")
      end
    )
    assert.equal("works\n", output)
  end)
end)
