---@meta _
-- luacheck: no unused, no max comment line length

---@class stc.ManagerOptions
---@field types? stc.BodyType[] if given, any other type is an error
---@field tags? string[] if given, any other tag is an error

---Gets its bodies in the order of the selectors that it was registered with.
---@alias stc.Callback fun(a: stc.Body, b: stc.Body)

---@class stc.Any

---A body must satisfy each part that is given.
---@class stc.SelectorFields
---@field types? stc.BodyType|stc.BodyType[] it has one of these
---@field tags? string|string[] it has one of these
---@field all_tags? string|string[] it has all of these
---@field except? stc.Selector it does not match this

---@alias stc.Selector stc.BodyType|stc.BodyType[]|stc.Any|stc.SelectorFields

---@class stc.ListenerCallbacks
---@field enter? stc.Callback
---@field collision? stc.Callback
---@field exit? stc.Callback

---A rule that `listen` added. The rule stays if this is collected.
---@class stc.Listener
local Listener = {}

---@return boolean was_there
function Listener:remove() end

---@class stc.FilterFields: stc.SelectorFields
---@field ignore? stc.Body|stc.Body[]
---@field from_inside? boolean for a ray or a sweep: what it starts in is hit at its start

---Which bodies a query may find.
---@alias stc.Filter stc.Selector|stc.FilterFields|fun(body: stc.Body): any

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
---@field triangle? integer for a mesh or a heightfield; for a grid, the cell's index

---@class stc.MoveOptions
---@field filter? stc.Filter what is solid; by default every body
---@field up? stc.Vec +y by default
---@field max_slope? number the steepest ground, in radians; pi / 4 by default
---@field step_height? number the highest ledge that is stepped onto; 0 by default
---@field snap? number how far the body is pulled down to keep to the ground; 0 by default
---@field accept? fun(other: stc.Body, nx: number, ny: number, nz: number, shape: stc.Shape, triangle: integer?): any false lets the body through a surface
---@field on_hit? fun(other: stc.Body, x: number, y: number, z: number, nx: number, ny: number, nz: number, shape: stc.Shape, triangle: integer?)
---@field one_way? stc.Filter bodies that block only as ground, from above
---@field lock? stc.Vec a direction along which the body never moves
---@field dry_run? boolean the same results, but the body stays and meets nothing

---Its other fields count the last check's work, and may change.
---@class stc.Stats
---@field bodies integer
---@field touching integer
---@field bytes integer

---@alias stc.DrawLine fun(x1: number, y1: number, z1: number, x2: number, y2: number, z2: number, body: stc.Body, touching: boolean)

---A manager as it was at one moment. It keeps its bodies alive.
---@class stc.State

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
---@param selector? stc.Selector
---@param out? table filled and returned in place of a new list
---@return stc.Body[]
function Manager:get_bodies(selector, out) end

---Removes every body, with no exits. The callbacks stay.
---@return self
function Manager:clear() end

---Calls back in every check in which two such bodies touch.
---@param a stc.Selector
---@param b stc.Selector
---@param callback stc.Callback|false false removes it
---@return self
function Manager:on_collision(a, b, callback) end

---Calls back when two such bodies start to touch.
---@param a stc.Selector
---@param b stc.Selector
---@param callback stc.Callback|false false removes it
---@return self
function Manager:on_enter(a, b, callback) end

---Calls back when two such bodies stop touching.
---@param a stc.Selector
---@param b stc.Selector
---@param callback stc.Callback|false false removes it
---@return self
function Manager:on_exit(a, b, callback) end

---Removes all three callbacks that were set for these two selectors. Listeners stay.
---@param a stc.Selector
---@param b stc.Selector
---@return self
function Manager:off(a, b) end

---Adds a rule that replaces no other. Even without callbacks, it makes checks track such pairs.
---@param a stc.Selector
---@param b stc.Selector
---@param callbacks? stc.ListenerCallbacks
---@return stc.Listener
function Manager:listen(a, b, callbacks) end

---Replaces all rules with those that `define` sets. If it raises an error, the old ones stay.
---@param define fun(manager: stc.Manager)
---@return self
function Manager:set_rules(define) end

---The bodies whose pairs with `body` have entered and not ended, oldest first.
---@param body stc.Body
---@param filter? stc.Filter
---@param out? table filled and returned in place of a new list
---@return stc.Body[]
function Manager:get_touching(body, filter, out) end

---Whether the pair has entered and not ended.
---@param a stc.Body
---@param b stc.Body
---@return boolean
function Manager:is_touching(a, b) end

---Removes every callback and listener. Pairs that touch are remembered until the next check.
---@return self
function Manager:clear_callbacks() end

---Moves and turns each enabled body by its velocities. Nothing blocks it, and it does not check.
---@param dt number seconds
---@return self
function Manager:advance(dt) end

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
---@param out? table filled and returned in place of a new list
---@return stc.RayHit[]
---@overload fun(self: stc.Manager, from: stc.Vec, to: stc.Vec, filter?: stc.Filter, out?: table): stc.RayHit[]
function Manager:raycast_all(x1, y1, z1, x2, y2, z2, filter, out) end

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

---One hit for each body that `collider` would meet if it moved so, nearest first.
---@param collider stc.Collider
---@param dx number
---@param dy number
---@param dz number
---@param filter? stc.Filter
---@param out? table filled and returned in place of a new list
---@return stc.RayHit[]
---@overload fun(self: stc.Manager, collider: stc.Collider, move: stc.Vec, filter?: stc.Filter, out?: table): stc.RayHit[]
function Manager:sweep_all(collider, dx, dy, dz, filter, out) end

---Whether the body, if it stood there, would overlap no other. Resting on a floor fits.
---@param body stc.Body
---@param x number
---@param y number
---@param z number
---@param filter? stc.Filter
---@return boolean
---@overload fun(self: stc.Manager, body: stc.Body, position: stc.Vec, filter?: stc.Filter): boolean
function Manager:fits(body, x, y, z, filter) end

---The bodies that touch a shape or a body, in the order added.
---@param collider stc.Collider
---@param filter? stc.Filter
---@param out? table filled and returned in place of a new list
---@return stc.Body[]
function Manager:query(collider, filter, out) end

---The bodies that hold the point.
---@param x number
---@param y number
---@param z number
---@param filter? stc.Filter
---@param out? table filled and returned in place of a new list
---@return stc.Body[]
---@overload fun(self: stc.Manager, point: stc.Vec, filter?: stc.Filter, out?: table): stc.Body[]
function Manager:query_point(x, y, z, filter, out) end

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
---@return stc.Shape? shape, integer? triangle
---@overload fun(self: stc.Manager, body: stc.Body, move: stc.Vec, options?: stc.MoveOptions): number, number, number, stc.Body?, number, number, number, boolean?, stc.Shape?, integer?
function Manager:move_by(body, dx, dy, dz, options) end

---Pushes the bodies that match apart from each other, each as `move_by` would. Call it once a frame.
---@param selector stc.Selector
---@param options? stc.MoveOptions
---@return integer moved
function Manager:separate(selector, options) end

---All that later events and answers depend on, but for rules, data, names, cells and heights.
---@param state? stc.State an old one of this manager, to use again
---@return stc.State
function Manager:save_state(state) end

---Goes back, or forward, to a saved state. It calls nothing.
---@param state stc.State
---@return self
function Manager:restore_state(state) end

---A check that calls nothing: what touches now has entered, and no exit is owed.
---@return integer touching_pairs
function Manager:settle() end

---Moves every body, with its path and meetings. For re-centring a large world.
---@param dx number|stc.Vec
---@param dy? number
---@param dz? number
---@return self
function Manager:shift(dx, dy, dz) end

---A sentence on why two bodies do or don't get a callback.
---@param a stc.Body
---@param b stc.Body
---@return string
function Manager:explain(a, b) end

---@return stc.Stats
function Manager:get_stats() end

---Calls `line` for each line of the wireframe of every enabled body that the filter accepts.
---@param line stc.DrawLine
---@param filter? stc.Filter
function Manager:draw(line, filter) end
