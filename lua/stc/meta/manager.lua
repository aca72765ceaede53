---@meta _
-- luacheck: no unused, no max comment line length

---@class stc.ManagerOptions
---@field types? stc.BodyType[] if given, any other type is an error

---Gets its bodies in the order of the types that it was registered with.
---@alias stc.Callback fun(a: stc.Body, b: stc.Body)

---@class stc.FilterFields
---@field types? stc.BodyType|stc.BodyType[]
---@field ignore? stc.Body|stc.Body[]

---Which bodies a query may find.
---@alias stc.Filter stc.BodyType|stc.BodyType[]|stc.FilterFields|fun(body: stc.Body): any

---@class stc.RayHit
---@field body stc.Body
---@field fraction number 0 at the ray's start and 1 at its end
---@field x number
---@field y number
---@field z number
---@field nx number
---@field ny number
---@field nz number
---@field shape stc.Shape
---@field triangle? integer for a mesh or a heightfield

---@class stc.MoveOptions
---@field filter? stc.Filter what is solid; by default every body
---@field up? stc.Vec +y by default
---@field max_slope? number the steepest ground, in radians; pi / 4 by default
---@field step_height? number the highest ledge that is stepped onto; 0 by default
---@field snap? number how far the body is pulled down to keep to the ground; 0 by default
---@field accept? fun(other: stc.Body, nx: number, ny: number, nz: number): any false lets the body through a surface
---@field on_hit? fun(other: stc.Body, x: number, y: number, z: number, nx: number, ny: number, nz: number)

---Its other fields count the last check's work, and may change.
---@class stc.Stats
---@field bodies integer
---@field touching integer
---@field bytes integer

---@alias stc.DrawLine fun(x1: number, y1: number, z1: number, x2: number, y2: number, z2: number, body: stc.Body, touching: boolean)

---Holds bodies and rules, finds what touches, and answers queries.
---@class stc.Manager
---@operator len: integer
local Manager = {}

---@param body stc.Body
---@param ... stc.Body
---@return stc.Body body
function Manager:add(body, ...) end

---@param body stc.Body
---@return boolean was_there
function Manager:remove(body) end

---@param body stc.Body
---@return boolean
function Manager:has(body) end

---A new list, in the order added.
---@param type? stc.BodyType
---@return stc.Body[]
function Manager:get_bodies(type) end

---Removes every body, with no exits. The callbacks stay.
---@return self
function Manager:clear() end

---Calls back in every check in which two such bodies touch.
---@param type_a stc.BodyType
---@param type_b stc.BodyType
---@param callback stc.Callback|false false removes it
---@return self
function Manager:on_collision(type_a, type_b, callback) end

---Calls back when two such bodies start to touch.
---@param type_a stc.BodyType
---@param type_b stc.BodyType
---@param callback stc.Callback|false false removes it
---@return self
function Manager:on_enter(type_a, type_b, callback) end

---Calls back when two such bodies stop touching.
---@param type_a stc.BodyType
---@param type_b stc.BodyType
---@param callback stc.Callback|false false removes it
---@return self
function Manager:on_exit(type_a, type_b, callback) end

---Removes all three callbacks of a pair of types.
---@param type_a stc.BodyType
---@param type_b stc.BodyType
---@return self
function Manager:off(type_a, type_b) end

---Removes every callback. Pairs that touch are remembered until the next check.
---@return self
function Manager:clear_callbacks() end

---Finds what touches and runs the callbacks. Call it once a frame.
---@return integer touching_pairs
function Manager:check_collisions() end

---The first hit on the segment between two points, or nil.
---@param x1 number
---@param y1 number
---@param z1 number
---@param x2 number
---@param y2 number
---@param z2 number
---@param filter? stc.Filter
---@return stc.Body? body, number fraction
---@return number x, number y, number z
---@return number nx, number ny, number nz
---@return stc.Shape shape, integer? triangle
---@overload fun(self: stc.Manager, from: stc.Vec, to: stc.Vec, filter?: stc.Filter): stc.Body?, number, number, number, number, number, number, number, stc.Shape, integer?
function Manager:raycast(x1, y1, z1, x2, y2, z2, filter) end

---One hit for each body on the segment, nearest first.
---@param x1 number
---@param y1 number
---@param z1 number
---@param x2 number
---@param y2 number
---@param z2 number
---@param filter? stc.Filter
---@return stc.RayHit[]
---@overload fun(self: stc.Manager, from: stc.Vec, to: stc.Vec, filter?: stc.Filter): stc.RayHit[]
function Manager:raycast_all(x1, y1, z1, x2, y2, z2, filter) end

---What `collider` would hit first if it moved so, or nil. Nothing moves.
---@param collider stc.Collider
---@param dx number
---@param dy number
---@param dz number
---@param filter? stc.Filter
---@return stc.Body? body, number fraction
---@return number x, number y, number z
---@return number nx, number ny, number nz
---@return stc.Shape shape, integer? triangle
---@overload fun(self: stc.Manager, collider: stc.Collider, move: stc.Vec, filter?: stc.Filter): stc.Body?, number, number, number, number, number, number, number, stc.Shape, integer?
function Manager:sweep(collider, dx, dy, dz, filter) end

---The bodies that touch a shape or a body, in the order added.
---@param collider stc.Collider
---@param filter? stc.Filter
---@return stc.Body[]
function Manager:query(collider, filter) end

---The bodies that hold the point.
---@param x number
---@param y number
---@param z number
---@param filter? stc.Filter
---@return stc.Body[]
---@overload fun(self: stc.Manager, point: stc.Vec, filter?: stc.Filter): stc.Body[]
function Manager:query_point(x, y, z, filter) end

---The body nearest to the point and its nearest point, or nil.
---@param x number
---@param y number
---@param z number
---@param max_distance? number
---@param filter? stc.Filter
---@return stc.Body? body, number distance
---@return number x, number y, number z
---@overload fun(self: stc.Manager, point: stc.Vec, max_distance?: number, filter?: stc.Filter): stc.Body?, number, number, number, number
function Manager:nearest(x, y, z, max_distance, filter) end

---Moves a body, sliding it along what it meets.
---@param body stc.Body
---@param dx number
---@param dy number
---@param dz number
---@param options? stc.MoveOptions
---@return number dx, number dy, number dz
---@return stc.Body? ground
---@return number nx, number ny, number nz
---@return boolean? stuck
---@overload fun(self: stc.Manager, body: stc.Body, move: stc.Vec, options?: stc.MoveOptions): number, number, number, stc.Body?, number, number, number, boolean?
function Manager:move_by(body, dx, dy, dz, options) end

---A sentence on why two bodies do or don't get a callback.
---@param a stc.Body
---@param b stc.Body
---@return string
function Manager:explain(a, b) end

---@return stc.Stats
function Manager:get_stats() end

---Calls `line` for each line of every body's wireframe.
---@param line stc.DrawLine
function Manager:draw(line) end
