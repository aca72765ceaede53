-- A small tower defence that plays itself, tells what hit what, and saves a replay.
--   lua5.4 examples/demo/main.lua [REPLAY.html]
local stc = require("stc")

local FPS = 60
local DT = 1 / FPS
local TOWER_RANGE, BOLT_SPEED, BLAST_RADIUS = 7, 22, 2

-- The level -----------------------------------------------------------------------------------------------------------

local gem = { 0, 0, 0, 0.8, 1.3, 0, 0, 1.3, 0.8, -0.8, 1.3, 0, 0, 1.3, -0.8, 0, 2.6, 0 }

local catalog = stc.catalog {
  ground = { type = "scenery", shapes = { stc.plane { normal = { 0, 1, 0 }, solid = true } } },
  wall = { type = "scenery", shapes = { stc.obb { half_extents = { 0.5, 0.6, 0.3 }, center = { 0, 0.6, 0 } } } },
  tower = {
    type = "tower",
    shapes = {
      stc.cylinder { radius = 0.8, height = 3, center = { 0, 1.5, 0 } },
      stc.cone { radius = 1.2, from = { 0, 3, 0 }, to = { 0, 4.4, 0 } },
    },
  },
  frost = { type = "frost", shapes = { stc.cylinder { radius = 2.1, height = 2.4, center = { 0, 1.2, 0 } } } },
  crystal = { type = "crystal", data = { hp = 5 }, shapes = { stc.hull { points = gem } } },
  goblin = {
    type = "enemy",
    data = { hp = 4, speed = 4.2 },
    shapes = { stc.capsule { radius = 0.4, height = 1.5, center = { 0, 0.75, 0 }, name = "body" } },
  },
  ogre = {
    type = "enemy",
    tags = { "shielded" },
    data = { hp = 13, speed = 3 },
    shapes = {
      stc.obb { half_extents = { 0.6, 0.8, 0.45 }, center = { 0, 0.8, 0 }, name = "body" },
      stc.sphere { radius = 0.4, center = { 0, 1.9, 0 }, name = "head" },
      stc.obb { half_extents = { 0.55, 0.7, 0.06 }, center = { 0, 1.1, -0.75 }, name = "shield" },
    },
  },
  bolt = { type = "spell", continuous = true, data = { damage = 2 }, shapes = { stc.sphere { radius = 0.16 } } },
  fireball = { type = "spell", data = { damage = 2, explodes = true }, shapes = { stc.sphere { radius = 0.35 } } },
}

-- x, z, length, and whether it runs along z
local WALLS = {
  { 0, -7, 24.6 },
  { 0, 7, 24.6 },
  { 12, 0, 13.4, true },
  { -12, -1.7, 10, true },
  { -5, 2.35, 8.7, true },
  { 3, -2.35, 8.7, true },
}
local ROAD = { { -14, 5 }, { -8.5, 5 }, { -7, -4.4 }, { -2.5, -4.4 }, { 0.5, 4.4 }, { 6, 4.4 }, { 9, -4 } }
local WAVE = { "goblin", "goblin", "ogre", "goblin", "goblin", "goblin", "ogre", "goblin" }

local manager = stc.manager { types = { "scenery", "tower", "frost", "crystal", "enemy", "spell" } }
local actors, counts, frame, enemies_left = {}, {}, 0, #WAVE
local recorder = stc.recorder(manager, { title = "Tower defence", fps = FPS })

local function say(format, ...) print(("%6.2f s  " .. format):format(frame * DT, ...)) end

local function create(kind, position)
  counts[kind] = (counts[kind] or 0) + 1
  return catalog:create(kind, { name = kind .. " " .. counts[kind], position = position })
end

manager:add(catalog:create("ground", { name = "the ground" }))
local crystal = manager:add(catalog:create("crystal", { name = "the crystal", position = { 9, 0, -4 } }))
local frost = manager:add(catalog:create("frost", { name = "the frost", position = { -1, 0, 0 } }))
for _, wall in ipairs(WALLS) do
  local body = create("wall", { wall[1], 0, wall[2] }):set_scale(wall[3], 1, 1)
  manager:add(body:rotate(wall[4] and math.pi / 2 or 0, 0, 1, 0))
end

-- The actors ----------------------------------------------------------------------------------------------------------

local Actor = stc.GameObject:extend("Actor")

function Actor:init(_) actors[#actors + 1] = self end

function Actor:die()
  self.is_dead = true
  self:destroy()
end

local Enemy = Actor:extend("Enemy")

function Enemy:update(dt)
  self.waypoint = self.waypoint or 2
  local x, _, z = self:get_position()
  local dx, dz = ROAD[self.waypoint][1] - x, ROAD[self.waypoint][2] - z
  local distance = math.sqrt(dx * dx + dz * dz)
  if distance < 0.2 then self.waypoint = self.waypoint + 1 end
  local step = self.speed * (manager:is_touching(assert(self:get_body()), frost) and 0.45 or 1) * dt / distance
  self:translate(dx * step, 0, dz * step)
  self:look_at(x + dx, 0, z + dz)
end

function Enemy:die()
  enemies_left = enemies_left - 1
  Actor.die(self)
end

function Enemy:hurt(damage)
  self.hp = self.hp - damage
  recorder:note(("-%d hp"):format(damage), self:get_body():to_world(0, 2, 0))
  if self.hp > 0 then return self.hp .. " hp left" end
  self:die()
  return "it falls"
end

local Tower = Actor:extend("Tower")

function Tower:init(fields)
  Actor.init(self, fields)
  self.spell, self.reload, self.wait = fields.spell, fields.reload, 0
end

function Tower:update(dt)
  self.wait = self.wait - dt
  local x, _, z = self:get_position()
  local target = manager:nearest(x, 0, z, TOWER_RANGE, "enemy")
  if not target then return end
  -- Aim a little ahead of the target, which walks along its own -z axis.
  local tx, ty, tz = target:to_world(0, 1, -0.9)
  local is_behind_wall = manager:raycast(x, 3, z, tx, ty, tz, "scenery")
  if self.wait > 0 or is_behind_wall then return end
  self.wait = self.reload
  local dx, dy, dz = tx - x, ty - 3, tz - z
  local speed = BOLT_SPEED / math.sqrt(dx * dx + dy * dy + dz * dz)
  manager:add(create(self.spell, { x, 3, z })):set_velocity(dx * speed, dy * speed, dz * speed)
end

Tower:new { body = create("tower", { -10.2, 0, -5.2 }), manager = manager, spell = "bolt", reload = 1.5 }
Tower:new { body = create("tower", { -3, 0, 5.2 }), manager = manager, spell = "fireball", reload = 2.1 }
Tower:new { body = create("tower", { 5, 0, -5.2 }), manager = manager, spell = "bolt", reload = 1.5 }

-- The rules -----------------------------------------------------------------------------------------------------------

local function land(spell)
  manager:remove(spell)
  if not spell:get_data().explodes then return end
  local blast = stc.sphere { radius = BLAST_RADIUS, center = { spell:get_position() } }
  for _, enemy in ipairs(manager:query(blast, "enemy")) do
    say("  its blast burns %s: %s", enemy:get_name(), enemy:get_data():hurt(1))
  end
end

manager:on_enter("spell", "enemy", function(spell, enemy)
  local part = select(9, spell:get_contact(enemy)):get_name()
  if part == "shield" then
    say("%s glances off the shield of %s", spell:get_name(), enemy:get_name())
  else
    local outcome = enemy:get_data():hurt(spell:get_data().damage * (part == "head" and 2 or 1))
    say("%s hits %s in the %s: %s", spell:get_name(), enemy:get_name(), part, outcome)
  end
  land(spell)
end)

manager:on_enter("spell", "scenery", function(spell, scenery)
  say("%s misses and hits %s", spell:get_name(), scenery:get_name())
  land(spell)
end)

manager:on_enter("enemy", "frost", function(enemy) say("%s wades into the frost", enemy:get_name()) end)

manager:on_enter("enemy", "crystal", function(enemy)
  crystal:get_data().hp = crystal:get_data().hp - 1
  say("%s strikes the crystal: %d hp left", enemy:get_name(), crystal:get_data().hp)
  enemy:get_data():die()
end)

-- The game ------------------------------------------------------------------------------------------------------------

print(("%d enemies march on a crystal that three towers guard.\n"):format(#WAVE))

while enemies_left > 0 and crystal:get_data().hp > 0 do
  local kind = frame % 45 == 0 and WAVE[frame / 45 + 1]
  if kind then Enemy:new { body = create(kind, { ROAD[1][1], 0, ROAD[1][2] }), manager = manager } end
  for _, actor in ipairs(actors) do
    if not actor.is_dead then actor:update(DT) end
  end
  manager:advance(DT)
  manager:check_collisions()
  recorder:capture()
  frame = frame + 1
end

local hp = crystal:get_data().hp
print(hp > 0 and ("\nThe crystal stands, with %d hp."):format(hp) or "\nThe crystal has fallen.")

local path = arg[1] or "build/demo.html"
assert(recorder:save(path))
print("Open the replay in a browser: " .. path)
