-- The configurations of each peer, which the top of its driver describes.
local variants = { peers = { "bullet", "ode", "fcl" } }
variants.titles = { bullet = "Bullet", ode = "ODE", fcl = "FCL", embree = "Embree", tinygltf = "tinygltf" }

local FOR_PAIRS = {
  bullet = "dbvt sap trees query trees-refit query-refit",
  ode = "hash sap quad nested",
  fcl = "tree array sap ssap tree-query array-query ssap-query tree-rebuild array-rebuild tree-query-rebuild "
    .. "tree-morton array-morton tree-query-morton",
}
local FOR_RAYS = {
  rays = { bullet = "trees world", ode = "quad nested" },
  meshrays = { bullet = "mesh mesh-quantized", ode = "mesh" },
}

-- As found with --variants at scale 1.
local FASTEST = {
  swarm = { bullet = "trees", ode = "sap", fcl = "tree-query-morton" },
  tumble = { bullet = "query", ode = "sap", fcl = "tree-query-morton" },
  tower = { bullet = "trees-refit", ode = "nested", fcl = "tree-morton" },
  bullets = { bullet = "query-refit", ode = "quad", fcl = "tree" },
  idle = { bullet = "query", ode = "nested", fcl = "tree" },
  churn = { bullet = "trees-refit", ode = "nested", fcl = "tree" },
  small = { bullet = "query", ode = "nested", fcl = "ssap" },
  rays = { bullet = "trees", ode = "nested" },
  meshrays = { bullet = "mesh-quantized", ode = "mesh" },
}

---Iterates over the names of a peer's variants for a scene: all of them, or the fastest alone.
---@param peer string
---@param scene string
---@param all boolean
---@return fun(): string?
function variants.each(peer, scene, all)
  local by_peer = all and (FOR_RAYS[scene] or FOR_PAIRS) or FASTEST[scene]
  return (by_peer[peer] or ""):gmatch("%S+")
end

return variants
