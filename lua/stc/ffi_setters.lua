-- The hot setters for LuaJIT. A call through Lua's C API ends a compiled trace, and one through the FFI does not. Each
-- hands all that is unusual to the plain method, in a tail call, so that errors and their lines stay the same.
local type = type

local ffi_setters = {}

-- As in csrc/binding/api/ffi_setters.c.
local FUNCTIONS = [[const struct {
  bool (*set_position)(void *, void *, double, double, double);
  bool (*translate)(void *, void *, double, double, double);
  bool (*set_orientation)(void *, void *, double, double, double, double);
  bool (*set_velocity)(void *, void *, double, double, double);
} *]]

---Puts the setters in place of the plain ones, once for each Lua state. A sandbox may lack what they need.
---@param core table the C module
---@return boolean installed
function ffi_setters.install(core)
  if core.plain_setters then return true end
  -- The plain `getmetatable` can be made to lie, by a `__metatable` field.
  local metatable_of = type(debug) == "table" and debug.getmetatable
  local has_ffi, ffi = pcall(require, "ffi")
  if not (metatable_of and has_ffi and type(ffi) == "table" and ffi.cast) then return false end

  local Body, runtime_address, functions_address = core.get_ffi_setters()
  local runtime, functions = ffi.cast("void *", runtime_address), ffi.cast(FUNCTIONS, functions_address)
  local methods = Body.__index
  local plain = {
    set_position = methods.set_position,
    translate = methods.translate,
    set_orientation = methods.set_orientation,
    set_velocity = methods.set_velocity,
  }

  local function is_usual(body, x, y, z)
    return type(body) == "userdata"
      and metatable_of(body) == Body
      and type(x) == "number"
      and type(y) == "number"
      and type(z) == "number"
  end

  local set_position, translate, set_orientation, set_velocity =
    functions.set_position, functions.translate, functions.set_orientation, functions.set_velocity

  -- Four functions rather than four closures of one, so that the compiler takes their upvalues for constants.
  function methods.set_position(body, x, y, z)
    if is_usual(body, x, y, z) and set_position(runtime, body, x, y, z) then return body end
    return plain.set_position(body, x, y, z)
  end

  function methods.translate(body, x, y, z)
    if is_usual(body, x, y, z) and translate(runtime, body, x, y, z) then return body end
    return plain.translate(body, x, y, z)
  end

  function methods.set_orientation(body, x, y, z, w)
    if is_usual(body, x, y, z) and type(w) == "number" and set_orientation(runtime, body, x, y, z, w) then
      return body
    end
    return plain.set_orientation(body, x, y, z, w)
  end

  function methods.set_velocity(body, x, y, z)
    if is_usual(body, x, y, z) and set_velocity(runtime, body, x, y, z) then return body end
    return plain.set_velocity(body, x, y, z)
  end

  core.plain_setters = plain
  return true
end

---The same if LuaJIT's compiler is on. Interpreted, a call through the FFI is the slower of the two.
---@param core table
---@return boolean installed
function ffi_setters.install_if_quicker(core)
  local jit = rawget(_G, "jit")
  return type(jit) == "table" and jit.status ~= nil and jit.status() and ffi_setters.install(core)
end

return ffi_setters
