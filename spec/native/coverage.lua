-- Sums up the output of `gcov --stdout`: coverage.lua GOAL_PERCENT FILE_FOR_UNRUN_LINES
-- A line of a header counts once, and as run if any file that includes it ran it.
local goal, unrun_path = tonumber(arg[1]), arg[2]

local files, paths = {}, {}
local current
for text in io.lines() do
  local path = text:match("^%s*%-:%s*0:Source:(.*)")
  local count, number, code = text:match("^%s*([%d#=]+)%*?:%s*(%d+):(.*)")
  if path then
    if path:find("^csrc/") and not files[path] then
      files[path], paths[#paths + 1] = { last = 0 }, path
    end
    current = files[path]
  elseif count and current then
    number = tonumber(number)
    local line = current[number] or { code = code }
    line.ran = line.ran or tonumber(count) ~= nil
    current[number], current.last = line, math.max(current.last, number)
  end
end
table.sort(paths)

local unrun = assert(io.open(unrun_path, "w"))
local all_ran, all_lines = 0, 0
for _, path in ipairs(paths) do
  local ran, lines = 0, 0
  for number = 1, files[path].last do
    local line = files[path][number]
    if line then
      ran, lines = ran + (line.ran and 1 or 0), lines + 1
      if not line.ran then unrun:write(("%s:%d:%s\n"):format(path, number, line.code)) end
    end
  end
  if ran < lines then print(("%-44s %4d of %4d"):format(path, ran, lines)) end
  all_ran, all_lines = all_ran + ran, all_lines + lines
end
unrun:close()

local percent = all_lines > 0 and 100 * all_ran / all_lines or 0
print(
  ("%d of %d lines of csrc/ ran: %.2f%%, for a goal of %d%%. The rest are in %s."):format(
    all_ran,
    all_lines,
    percent,
    goal,
    unrun_path
  )
)
os.exit(percent >= goal and 0 or 1)
