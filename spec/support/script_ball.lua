-- A ball as a script-defined shape, so that the built-in sphere is its reference.
local function overlap(a, b)
  local p, q = a:get_params(), b:get_params()
  local square = 0
  for k = 1, 3 do
    square = square + (p.center[k] - q.center[k]) ^ 2
  end
  return square <= (p.radius + q.radius) ^ 2
end

-- Returns its constructor and its type. `spy`, if given, is called first in each function, with that one's name.
-- The centre must be the body's, unless that neither turns nor scales.
return function(stc, name, spy)
  spy = spy or function() end
  local constructor, type = stc.define_shape({
    name = name,
    transform = function(params, position, scale)
      spy("transform")
      local c = params.center
      return {
        center = { c[1] + position[1], c[2] + position[2], c[3] + position[3] },
        radius = params.radius * scale[1],
      }
    end,
    bounds = function(params)
      spy("bounds")
      local c, r = params.center, params.radius
      return c[1] - r, c[2] - r, c[3] - r, c[1] + r, c[2] + r, c[3] + r
    end,
  })
  local function test(a, b)
    spy("test")
    return overlap(a, b)
  end
  stc.add_collision_test(type, stc.SPHERE, test)
  stc.add_collision_test(type, type, test)
  return constructor, type
end
