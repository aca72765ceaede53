---@meta _
-- luacheck: no unused, no max comment line length

---@class stc.BodyFields
---@field type? stc.BodyType 0 by default
---@field tags? string[] for selectors
---@field shapes? stc.Shape[] in the body's own space; other bodies may share them
---@field position? stc.Vec
---@field scale? stc.Scale
---@field orientation? stc.Quat
---@field velocity? stc.Vec units a second, for `manager:advance`
---@field angular_velocity? stc.Vec a world axis, as long as the radians a second
---@field data? any yours to use
---@field name? string shown in messages and replays
---@field enabled? boolean true by default
---@field continuous? boolean whether it also touches what lies on its path between checks

---Shapes with a pose and a type. One vector may stand for any `x, y, z`.
---@class stc.Body: stc.Collider
local Body = {}

---@return number x, number y, number z
function Body:get_position() end

---@param x number|stc.Vec
---@param y? number
---@param z? number
---@return self
function Body:set_position(x, y, z) end

---@param dx number|stc.Vec
---@param dy? number
---@param dz? number
---@return self
function Body:translate(dx, dy, dz) end

---Moves with no path between, and breaks the pairs that the body is in.
---@param x number|stc.Vec
---@param y? number
---@param z? number
---@return self
function Body:teleport(x, y, z) end

---@return number x, number y, number z
function Body:get_scale() end

---Takes one factor, or one for each axis.
---@param x stc.Scale
---@param y? number
---@param z? number
---@return self
function Body:set_scale(x, y, z) end

---@return number x, number y, number z, number w
function Body:get_orientation() end

---@param x number|stc.Quat
---@param y? number
---@param z? number
---@param w? number
---@return self
function Body:set_orientation(x, y, z, w) end

---Sets the orientation to a turn about a world axis.
---@param angle number in radians
---@param ax number|stc.Vec
---@param ay? number
---@param az? number
---@return self
function Body:set_angle_axis(angle, ax, ay, az) end

---Turns further about a world axis.
---@param angle number in radians
---@param ax number|stc.Vec
---@param ay? number
---@param az? number
---@return self
function Body:rotate(angle, ax, ay, az) end

---Turns so that its -z points there, with its +y as near `up` as can be.
---@param x number
---@param y number
---@param z number
---@param up? stc.Vec +y by default
---@return self
---@overload fun(self: stc.Body, point: stc.Vec, up?: stc.Vec): stc.Body
function Body:look_at(x, y, z, up) end

---@alias stc.MatrixOrder
---| "column" # the default: the translation is items 13 to 15
---| "row" # the translation is items 4, 8 and 12

---Sets the whole pose from 16 numbers.
---@param matrix number[]|userdata
---@param order? stc.MatrixOrder
---@return self
function Body:set_matrix(matrix, order) end

---@param order? stc.MatrixOrder
---@param out? table filled and returned in place of a new table
---@return number[]
function Body:get_matrix(order, out) end

---@return number x, number y, number z
function Body:get_velocity() end

---In units a second, for `manager:advance`.
---@param x number|stc.Vec
---@param y? number
---@param z? number
---@return self
function Body:set_velocity(x, y, z) end

---@return number x, number y, number z
function Body:get_angular_velocity() end

---About that world axis, by its length in radians a second, for `manager:advance`.
---@param x number|stc.Vec
---@param y? number
---@param z? number
---@return self
function Body:set_angular_velocity(x, y, z) end

---Takes a point from the body's space to the world's.
---@param x number|stc.Vec
---@param y? number
---@param z? number
---@return number x, number y, number z
function Body:to_world(x, y, z) end

---Takes a point from the world's space to the body's.
---@param x number|stc.Vec
---@param y? number
---@param z? number
---@return number x, number y, number z
function Body:to_local(x, y, z) end

---@return stc.BodyType
function Body:get_type() end

---@param type stc.BodyType
---@return self
function Body:set_type(type) end

---@param tag string
---@param on boolean
---@return self
function Body:set_tag(tag, on) end

---@param tag string
---@return boolean
function Body:has_tag(tag) end

---@return string[] tags a new list, sorted
function Body:get_tags() end

---@return any
function Body:get_data() end

---@param data any
---@return self
function Body:set_data(data) end

---@return string?
function Body:get_name() end

---@param name string?
---@return self
function Body:set_name(name) end

---@return boolean
function Body:is_enabled() end

---Checks and queries pass over a disabled body.
---@param enabled boolean
---@return self
function Body:set_enabled(enabled) end

---@return boolean
function Body:is_continuous() end

---A continuous body also touches what lies on its path between checks.
---@param continuous boolean
---@return self
function Body:set_continuous(continuous) end

---@param other stc.Body
---@return boolean
function Body:is_ignored(other) end

---Makes this body and `other` pass through each other unnoticed, or undoes that.
---@param other stc.Body
---@param ignored boolean
---@return self
function Body:set_ignored(other, ignored) end

---@param shape stc.Shape
---@return self
function Body:add_shape(shape) end

---@param shape stc.Shape|string the shape or its name
---@return boolean was_there
function Body:remove_shape(shape) end

---Poses one shape inside this body, in place of its last pose. Other bodies that share it are not affected.
---@param shape stc.Shape|string the shape or its name
---@param position? stc.Vec
---@param scale? stc.Scale
---@param orientation? stc.Quat
---@return self
function Body:set_shape_transform(shape, position, scale, orientation) end

---The pose that `set_shape_transform` gave that shape.
---@param shape stc.Shape|string the shape or its name
---@return number x, number y, number z
---@return number sx, number sy, number sz
---@return number qx, number qy, number qz, number qw
function Body:get_shape_transform(shape) end

---A new list of the shapes that the body was given.
---@return stc.Shape[]
function Body:get_shapes() end

---New copies of the shapes, where they are in the world.
---@return stc.Shape[]
function Body:get_world_shapes() end

---The world-space box round all the shapes, or nil if there are none.
---@return number? min_x, number min_y, number min_z
---@return number max_x, number max_y, number max_z
function Body:get_bounds() end

---A like body in no manager. It shares the shapes, and gets a shallow copy of a plain `data` table.
---@param overrides? stc.BodyFields
---@return stc.Body
function Body:clone(overrides) end

---@return stc.Manager?
function Body:get_manager() end

---In the callbacks of a pair met on a path: how far along, and where this body was then. Otherwise nil.
---@param other stc.Body
---@return number? fraction
---@return number x, number y, number z
function Body:get_impact(other) end

---Makes this body follow `parent`, from where it is now. It joins the parent's manager.
---@param parent stc.Body
---@return self
function Body:attach(parent) end

---Leaves its parent, and stays where it is.
---@return self
function Body:detach() end

---@return stc.Body?
function Body:get_parent() end

---@return stc.Body[] children a new list, in the order attached
function Body:get_children() end

---Its pose within its parent. A part left out is the identity.
---@param position? stc.Vec
---@param scale? stc.Scale
---@param orientation? stc.Quat
---@return self
function Body:set_local_transform(position, scale, orientation) end

---Its pose within its parent; without one, its pose.
---@return number x, number y, number z
---@return number sx, number sy, number sz
---@return number qx, number qy, number qz, number qw
function Body:get_local_transform() end
