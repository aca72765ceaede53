-- Draws the bodies in 3D, each with the mesh of its glTF node. The camera and the sun are bodies without shapes.
local palette = require("palette")
local stc = require("stc")

local SKY = { 0.6, 0.8, 0.96 }
local CAMERA_UP, CAMERA_BACK, ZOOM = 11, 12.5, 2
local BURST_SECONDS, SPARKS = 0.5, 10
local FORMAT = { { "VertexPosition", "float", 3 }, { "VertexNormal", "float", 3 }, { "VertexColor", "float", 3 } }

local graphics, unpack = love.graphics, table.unpack or rawget(_G, "unpack")
local shader = graphics.newShader("view.glsl")
local shadows = graphics.newCanvas(2048, 2048, { format = "depth16", readable = true, dpiscale = 1 })
shadows:setDepthSampleMode("gequal")
shadows:setFilter("linear", "linear")
local blank = graphics.newCanvas(1, 1, { format = "depth16", readable = true })
blank:setDepthSampleMode("gequal")

local camera = stc.body { position = { 0, CAMERA_UP, CAMERA_BACK } }:look_at(0, 0, -1.5)
local sun = stc.body {}:look_at(-0.45, -1, -0.6)
local models, matrix, shows_shapes = {}, {}, false

local view = {}

---@param mesh stc.GltfMesh
local function make_model(mesh)
  local function corner(i) return unpack(mesh.vertices, 3 * mesh.indices[i] - 2, 3 * mesh.indices[i]) end
  local vertices = {}
  for triangle, material in ipairs(mesh.materials) do
    local ax, ay, az = corner(3 * triangle - 2)
    local bx, by, bz = corner(3 * triangle - 1)
    local cx, cy, cz = corner(3 * triangle)
    bx, by, bz, cx, cy, cz = bx - ax, by - ay, bz - az, cx - ax, cy - ay, cz - az
    local nx, ny, nz = by * cz - bz * cy, bz * cx - bx * cz, bx * cy - by * cx
    for i = 3 * triangle - 2, 3 * triangle do
      local x, y, z = corner(i)
      vertices[i] = { x, y, z, nx, ny, nz, unpack(palette[material] or palette.stone) }
    end
  end
  return graphics.newMesh(FORMAT, vertices, "triangles", "static")
end

local function send_pose(name, body) shader:send(name, "column", body:get_matrix("column", matrix)) end

local function draw_bodies(bodies)
  for _, body in ipairs(bodies) do
    local mesh = body:get_data().mesh
    models[mesh] = models[mesh] or make_model(mesh)
    send_pose("model", body)
    graphics.draw(models[mesh])
  end
end

local function draw_world(manager)
  local bodies = manager:get_bodies { except = { tags = "hidden" } }
  graphics.push("all")
  graphics.setColor(palette.white)
  graphics.setShader(shader)
  graphics.setDepthMode("less", true)
  send_pose("camera", camera)
  send_pose("sun", sun)
  shader:send("sky", SKY)

  shader:send("lens", { 0, 0 })
  shader:send("shadows", blank) -- a canvas cannot be read while it is drawn to
  graphics.setCanvas { depthstencil = shadows }
  graphics.clear()
  draw_bodies(bodies)

  graphics.setCanvas()
  graphics.clear(SKY)
  shader:send("lens", { ZOOM * graphics.getHeight() / graphics.getWidth(), ZOOM })
  shader:send("shadows", shadows)
  draw_bodies(bodies)
  graphics.pop()
end

-- A point's place on the screen, or nil behind the camera.
local function project(x, y, z)
  x, y, z = camera:to_local(x, y, z)
  if z > -1 then return nil end
  local width, height = graphics.getDimensions()
  return width / 2 - x / z * ZOOM * height / 2, height / 2 + y / z * ZOOM * height / 2
end

local function draw_line(x1, y1, z1, x2, y2, z2, _, is_touching)
  local from_x, from_y = project(x1, y1, z1)
  local to_x, to_y = project(x2, y2, z2)
  graphics.setColor(is_touching and palette.red or palette.ink)
  if from_x and from_y and to_x and to_y then graphics.line(from_x, from_y, to_x, to_y) end
end

local function draw_burst(burst, age)
  local x, y = project(burst[1], burst[2] + 0.4, burst[3])
  if age >= 1 or not (x and y) then return end
  graphics.setColor(palette[burst.material] or palette.stone)
  for i = 1, SPARKS do
    local reach = (40 + 15 * (i % 3)) * math.sqrt(age)
    graphics.circle("fill", x + reach * math.cos(i * 2.4), y + reach * math.sin(i * 2.4), 8 * (1 - age))
  end
end

function view.toggle_shapes() shows_shapes = not shows_shapes end

---@param body stc.Body
---@param dt number
function view.follow(body, dt)
  local x, y, z = body:get_position()
  local own_x, own_y, own_z = camera:get_position()
  local part = 1 - math.exp(-6 * dt)
  camera:translate(part * (x - own_x), part * (math.max(y, 0) + CAMERA_UP - own_y), part * (z + CAMERA_BACK - own_z))
  sun:set_position(math.floor(x / 8) * 8, 0, math.floor(z / 8) * 8 - 4) -- in steps, so that shadows do not shimmer
end

function view.draw(game)
  draw_world(game.manager)
  for _, burst in ipairs(game.bursts) do
    draw_burst(burst, (game.time - burst.time) / BURST_SECONDS)
  end
  if shows_shapes then game.manager:draw(draw_line, { except = { "scenery", "pit" } }) end
end

return view
