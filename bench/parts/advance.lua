-- The scenes with moving bodies in their second form, where every contestant integrates velocities.
local posed = require "bench.parts.scenes"
local race = require "bench.scenes.race"
local scenes = require "bench.scenes.definitions"

local part = { names = scenes.moving }

function part.run(names, options) return posed.run(names, race.with(options, { by_velocity = true })) end

return part
