-- Writes a file in place, as any program does, so that its mode, its owner and its links stay, a read-only one is
-- refused, and a pipe is fed. To leave the old one whole all the same, the new text is finished in a temporary file
-- first, and the old is kept in another until it has been replaced.
local root = (...):match("^(.*)%.replay%.")
local open_file = require(root .. ".open_file") ---@module "stc.open_file"

local CHUNK_SIZE = 65536
local NO_SUCH_FILE = 2

-- Tells a failure to read or write from any other error, such as Ctrl-C.
local Failure = {}

local function must(result, message)
  if not result then error(setmetatable({ message = message }, Failure)) end
  return result
end

local function copy(file, write)
  must(file:seek("set"))
  while true do
    local chunk, message = file:read(CHUNK_SIZE)
    if not chunk then return must(not message, message) end
    write(chunk)
  end
end

-- Takes the text that `produce` writes, and gives a function that writes it again. Windows may refuse a temporary
-- file, and then it waits in memory.
local function spool(open_files, produce)
  local file, chunks = io.tmpfile and io.tmpfile(), {}
  if not file then
    produce(function(text) chunks[#chunks + 1] = text end)
    return function(write)
      for _, text in ipairs(chunks) do
        write(text)
      end
    end
  end
  open_files[#open_files + 1] = file
  produce(function(text) must(file:write(text)) end)
  must(file:flush())
  return function(write) copy(file, write) end
end

-- A job has at most one `target` open for writing.
local function close_target(job)
  local file = job.target
  job.target = nil
  if not file then return true end
  return file:close()
end

local function open_target(job, path, mode)
  close_target(job)
  job.target = must(open_file(path, mode))
end

local function pour(job, produce)
  produce(function(text) must(job.target:write(text)) end)
  must(close_target(job))
end

local function nothing() end

-- `job.undo` is set just before the file is harmed.
local function replace(job, path, produce)
  local new_text = spool(job.spools, produce)
  local is_new = os and os.rename and select(3, os.rename(path, path)) == NO_SUCH_FILE
  job.undo = is_new and function() os.remove(path) end
  -- Appending asks for the same rights, and harms nothing yet.
  open_target(job, path, "ab")
  local size = job.target:seek("end")
  if size and (size > 0 or not is_new) then
    local old = size > 0 and open_file(path, "rb")
    job.spools[#job.spools + 1] = old or nil
    local old_text = old and spool(job.spools, function(write) copy(old, write) end) or nothing
    job.undo = function()
      open_target(job, path, "wb")
      pour(job, old_text)
    end
    open_target(job, path, "wb")
  end
  pour(job, new_text)
  job.undo = nil
end

---@param path string
---@param produce fun(write: fun(text: string))
---@return true? ok
---@return string? message
local function write_file(path, produce)
  if not (io and io.open) then return nil, "cannot write " .. path .. ": there is no io library here; use to_html" end
  local job = { spools = {} }
  local ok, problem = pcall(replace, job, path, produce) ---@type boolean, any
  close_target(job)
  if job.undo then pcall(job.undo) end
  close_target(job)
  for _, file in ipairs(job.spools) do
    file:close()
  end
  if ok then return true end
  if getmetatable(problem) ~= Failure then error(problem, 0) end
  return nil, "cannot write " .. path .. ": " .. tostring(problem.message):gsub("^.*: ", "")
end

return write_file
