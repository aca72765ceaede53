-- The README and the pages of docs/, taken apart for the specs that check them.
local lfs = require("lfs")

local manual = {}

function manual.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

function manual.files_in(folder, extension)
  local paths = {}
  for name in lfs.dir(folder) do
    if name:sub(-#extension) == extension then paths[#paths + 1] = folder .. "/" .. name end
  end
  table.sort(paths)
  return paths
end

function manual.pages()
  local paths = manual.files_in("docs", ".md")
  table.insert(paths, 1, "README.md")
  table.insert(paths, "CHANGELOG.md")
  return paths
end

-- Returns the fenced blocks, each { language, line, code, output }, and the lines outside them.
-- A `text` block at most one line of prose after another block is that one's `output`.
function manual.parse(path)
  local blocks, prose, open, number, lines_between = {}, {}, nil, 0, 0
  for line in io.lines(path) do
    number = number + 1
    local language = line:match("^%s*```(%w*)")
    if open and language then
      local previous = blocks[#blocks]
      if open.language == "text" and previous and lines_between <= 1 then previous.output = open.code end
      blocks[#blocks + 1], open, lines_between = open, nil, 0
    elseif open then
      open.code = open.code .. line .. "\n"
    elseif language then
      open = { language = language, line = number, code = "" }
    elseif line:find("%S") then
      prose[#prose + 1], lines_between = line, lines_between + 1
    end
  end
  assert(not open, path .. " has a block that is never closed")
  return blocks, prose
end

return manual
