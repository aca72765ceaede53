-- Keep this file beside the folder `stc`. Not every Lua looks for `init.lua` in a folder, and all look for this.
local stc = require((...) .. ".init") ---@type stc
return stc
