-- Park and Miller's generator: unlike math.random, one seed gives one sequence on Lua 5.4 and LuaJIT.
local Random = {}
Random.__index = Random

local MODULUS = 2147483647

-- Another STC_SEED gives every spec other sequences.
local SHIFT = ((tonumber(os.getenv("STC_SEED")) or 1) - 1) * 100003

function Random:number(low, high)
  self.state = self.state * 48271 % MODULUS
  return low + (high - low) * self.state / MODULUS
end

function Random:integer(low, high) return math.floor(self:number(low, high + 1)) end

function Random:chance(probability) return self:number(0, 1) < probability end

function Random:pick(list) return list[self:integer(1, #list)] end

function Random:log_uniform(low, high) return low * (high / low) ^ self:number(0, 1) end

function Random:vec(low, high) return { self:number(low, high), self:number(low, high), self:number(low, high) } end

local function on_unit_sphere(random, dimensions)
  while true do
    local point, square = {}, 0
    for i = 1, dimensions do
      point[i] = random:number(-1, 1)
      square = square + point[i] ^ 2
    end
    if square > 0.01 and square <= 1 then
      for i = 1, dimensions do
        point[i] = point[i] / math.sqrt(square)
      end
      return point
    end
  end
end

function Random:direction() return on_unit_sphere(self, 3) end

function Random:orientation() return on_unit_sphere(self, 4) end

return function(seed)
  local random = setmetatable({ state = ((seed + SHIFT) * 7919 + 104729) % (MODULUS - 1) + 1 }, Random)
  -- Neighbouring seeds give neighbouring first numbers.
  for _ = 1, 3 do
    random:number(0, 1)
  end
  return random
end
