-- Writes the replays that viewer.test.mjs opens into the folder that it is given.
local studio = require("spec.frontends.viewer.studio")

studio.folder = ...
for _, name in ipairs { "plain", "shapes", "puzzles" } do
  require("spec.frontends.viewer." .. name .. "_scenes")
end
