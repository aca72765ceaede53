---@meta _
-- luacheck: no unused, no max comment line length

---@alias stc.Material string|number

---@class stc.ShapeFields
---@field name? string
---@field material? stc.Material

---@class stc.SphereFields: stc.ShapeFields
---@field radius number
---@field center? stc.Vec

---Give `min` and `max`, or `half_extents` and perhaps `center`.
---@class stc.AabbFields: stc.ShapeFields
---@field min? stc.Vec
---@field max? stc.Vec
---@field half_extents? stc.Vec
---@field center? stc.Vec

---Give `point`, `distance`, or neither for a plane through the origin.
---@class stc.PlaneFields: stc.ShapeFields
---@field normal stc.Vec
---@field point? stc.Vec
---@field distance? number from the origin, along the normal
---@field solid? boolean whether what lies behind the plane is inside it

---@class stc.ObbFields: stc.ShapeFields
---@field half_extents stc.Vec
---@field center? stc.Vec
---@field orientation? stc.Quat

---Give `height` for a capsule along local y, or `from` and `to`. A scale applies to the numbers given.
---@class stc.CapsuleFields: stc.ShapeFields
---@field radius number
---@field height? number from tip to tip
---@field center? stc.Vec
---@field orientation? stc.Quat
---@field from? stc.Vec the centre of one cap
---@field to? stc.Vec the centre of the other

---@class stc.CylinderFields: stc.ShapeFields
---@field radius number
---@field height number along local y
---@field center? stc.Vec
---@field orientation? stc.Quat

---Give `height` for a cone along local y with its tip up, or `from` and `to`.
---@class stc.ConeFields: stc.ShapeFields
---@field radius number of its base
---@field height? number
---@field center? stc.Vec halfway up
---@field orientation? stc.Quat
---@field from? stc.Vec the centre of its base
---@field to? stc.Vec its tip

---@class stc.HullFields: stc.ShapeFields
---@field points number[]|stc.Vec[]

---@class stc.MeshFields: stc.ShapeFields
---@field vertices number[]|stc.Vec[]
---@field indices? integer[] three a triangle, counted from 1; without them, every three vertices are a triangle
---@field materials? (stc.Material|false)[] one a triangle; false for the shape's own
---@field solid? boolean whether what the mesh encloses is inside it; it must be closed

---@class stc.HeightfieldFields: stc.ShapeFields
---@field heights number[][] `heights[row][column]`; columns run along +x and rows along +z
---@field spacing? number|number[]|{ x: number, z: number } 1 by default
---@field origin? stc.Vec
---@field basis? stc.Vec[] three axes, as `get_params` gives for a turned heightfield
---@field solid? boolean whether all below the surface is inside it
---@field holes? [integer, integer][] the row and column of each cell that is not there

---@class stc.GridFields: stc.ShapeFields
---@field size stc.Vec three counts of cells
---@field cell_size? number|stc.Vec 1 by default
---@field origin? stc.Vec the low corner of the first cell
---@field cells? integer[]|string a value from 0 (empty) to 255 for each cell, x fastest and z slowest
---@field palette? table<integer, stc.Shape> for a value that is no full block, an `stc.aabb` within the unit cube
---@field basis? stc.Vec[] three axes, as `get_params` gives for a turned grid

---@class stc.ShapeDefinition
---@field name string
---@field transform fun(params: table, position: number[], scale: number[], orientation: number[]): table
---@field bounds fun(params: table): number, number, number, number, number, number

---A shape or a body.
---@class stc.Collider
local Collider = {}

---Whether the two touch or overlap.
---@param other stc.Collider
---@return boolean
function Collider:get_collision(other) end

---The deepest overlap, or nil. The normal points from `other` to this one.
---@param other stc.Collider
---@return number? depth
---@return number x, number y, number z
---@return number nx, number ny, number nz
---@return stc.Shape own_shape, stc.Shape other_shape
---@return integer? own_triangle, integer? other_triangle
function Collider:get_contact(other) end

---The move that takes this one out of `other`; zeros if they are apart.
---@param other stc.Collider
---@return number dx, number dy, number dz
function Collider:get_separation(other) end

---@param other stc.Collider
---@return [stc.Shape, stc.Shape][] pairs each with this one's shape first
function Collider:get_touching_shapes(other) end

---The gap, 0 if they touch, then the nearest point on each. A body with no shapes, or an empty grid, gives nil.
---@param other stc.Collider
---@return number distance
---@return number ax, number ay, number az
---@return number bx, number by, number bz
function Collider:get_distance(other) end

---Where the segment between two points first hits this one, or nil.
---@param x1 number
---@param y1 number
---@param z1 number
---@param x2 number
---@param y2 number
---@param z2 number
---@return number? fraction
---@return number x, number y, number z
---@return number nx, number ny, number nz
---@return stc.Shape shape, integer? triangle
---@overload fun(self: stc.Collider, from: stc.Vec, to: stc.Vec): number?, number, number, number, number, number, number, stc.Shape, integer?
function Collider:raycast(x1, y1, z1, x2, y2, z2) end

---@class stc.Shape: stc.Collider
local Shape = {}

---@return integer shape_type such as `stc.SPHERE`
function Shape:get_type() end

---@return string?
function Shape:get_name() end

---That triangle's material, else the shape's, else nil. A cell's is its value.
---@param triangle? integer as a hit, a contact or a ground gives it
---@return stc.Material?
function Shape:get_material(triangle) end

---@return number min_x, number min_y, number min_z
---@return number max_x, number max_y, number max_z
function Shape:get_bounds() end

---A new table, from which the shape's constructor would make it again.
---@return table
function Shape:get_params() end

---@param position? stc.Vec
---@param scale? stc.Scale
---@param orientation? stc.Quat
---@return stc.Shape
function Shape:get_transformed_copy(position, scale, orientation) end

---Turns this shape into `local_shape`, transformed. Both have one type, and no body has used this one.
---@param local_shape stc.Shape
---@param position? stc.Vec
---@param scale? stc.Scale
---@param orientation? stc.Quat
---@return self
function Shape:apply_transform(local_shape, position, scale, orientation) end

---For a grid: a cell's value, and 0 outside it.
---@param i integer
---@param j integer
---@param k integer
---@return integer value
function Shape:get_cell(i, j, k) end

---For a grid. The edit shows in every body and copy that shares it.
---@param i integer
---@param j integer
---@param k integer
---@param value integer 0 (empty) to 255
---@return self
function Shape:set_cell(i, j, k, value) end

---For a grid: sets the box of cells between two corners, both included.
---@param i1 integer
---@param j1 integer
---@param k1 integer
---@param i2 integer
---@param j2 integer
---@param k2 integer
---@param value integer 0 (empty) to 255
---@return self
function Shape:fill(i1, j1, k1, i2, j2, k2, value) end

---For a grid: the cell with that index.
---@param index integer the `triangle` of a hit, a contact or a ground
---@return integer i, integer j, integer k
function Shape:locate(index) end

---For a heightfield: one sample, before any transform.
---@param row integer
---@param column integer
---@return number y
function Shape:get_height(row, column) end

---For a heightfield. The edit shows in every body and copy that shares it.
---@param row integer
---@param column integer
---@param y number
---@return self
function Shape:set_height(row, column, y) end

---For a heightfield: whether the cell on the +x, +z side of that sample is not there.
---@param row integer
---@param column integer
---@return boolean
function Shape:is_hole(row, column) end

---For a heightfield. The edit shows in every body and copy that shares it.
---@param row integer
---@param column integer
---@param on boolean
---@return self
function Shape:set_hole(row, column, on) end
