---@meta stc.core
-- luacheck: no unused, no max comment line length
-- The files of this folder describe the C module to the Lua language server. They are never loaded.

---`{ 1, 2, 3 }`, `{ x = 1, y = 2, z = 3 }`, or a vector library's object.
---@alias stc.Vec number[]|{ x: number, y: number, z: number }|userdata

---`{ x, y, z, w }`, the same by name, or a vector library's object. It need not be of unit length.
---@alias stc.Quat number[]|{ x: number, y: number, z: number, w: number }|userdata

---One factor for all axes, or one for each. A negative factor mirrors.
---@alias stc.Scale number|stc.Vec

---What rules and filters know a body by.
---@alias stc.BodyType string|integer

---What `require "stc"` takes from the C module.
---@class stc.Api
---@field SPHERE integer
---@field AABB integer
---@field PLANE integer
---@field OBB integer
---@field CAPSULE integer
---@field CYLINDER integer
---@field HULL integer
---@field MESH integer
---@field HEIGHTFIELD integer
---@field CONE integer
---@field GRID integer
---@field ANY stc.Any the selector that matches every body
---@field default_manager stc.Manager one manager for all the scripts of a Lua state
---@field _VERSION string
local api = {}

---@param fields stc.SphereFields
---@return stc.Shape
function api.sphere(fields) end

---A box that stays along the world's axes.
---@param fields stc.AabbFields
---@return stc.Shape
function api.aabb(fields) end

---An endless plane, or with `solid`, all that lies behind one.
---@param fields stc.PlaneFields
---@return stc.Shape
function api.plane(fields) end

---A box that turns with its body.
---@param fields stc.ObbFields
---@return stc.Shape
function api.obb(fields) end

---@param fields stc.CapsuleFields
---@return stc.Shape
function api.capsule(fields) end

---@param fields stc.CylinderFields
---@return stc.Shape
function api.cylinder(fields) end

---The smallest convex solid that holds the points.
---@param fields stc.HullFields
---@return stc.Shape
function api.hull(fields) end

---A surface of triangles, with two sides and no inside.
---@param fields stc.MeshFields
---@return stc.Shape
function api.mesh(fields) end

---Terrain: a surface over a grid.
---@param fields stc.HeightfieldFields
---@return stc.Shape
function api.heightfield(fields) end

---@param fields stc.ConeFields
---@return stc.Shape
function api.cone(fields) end

---A block world or a tile map: a solid made of cells.
---@param fields stc.GridFields
---@return stc.Shape
function api.grid(fields) end

---@param fields? stc.BodyFields
---@return stc.Body
function api.body(fields) end

---@param options? stc.ManagerOptions
---@return stc.Manager
function api.manager(options) end

---Whether the two touch or overlap.
---@param a stc.Collider
---@param b stc.Collider
---@return boolean
function api.get_collision(a, b) end

---Adds a type of shape, or gives an existing name new functions.
---@param definition stc.ShapeDefinition
---@return fun(params: table): stc.Shape constructor
---@return integer shape_type
function api.define_shape(definition) end

---Says how two types of shape, one of them from `define_shape`, are tested. `test` gets world-space shapes.
---@param type_a integer
---@param type_b integer
---@param test fun(a: stc.Shape, b: stc.Shape): boolean
function api.add_collision_test(type_a, type_b, test) end

---A selector with every part as a list. Without any part, it is `stc.ANY`.
---@class stc.core.Selector
---@field types? stc.BodyType[]
---@field tags? string[]
---@field all_tags? string[]
---@field except? stc.core.Selector

---@class stc.core.Rule
---@field a stc.core.Selector
---@field b stc.core.Selector
---@field kind? "enter"|"collision"|"exit" each listener also has an entry without one
---@field is_listener boolean
---@field serial number orders the callbacks of an event

---The types and tags by which rules match a pair that has entered.
---@class stc.core.EnteredPair
---@field is_broken boolean
---@field type_a stc.BodyType
---@field type_b stc.BodyType
---@field tags_a string[]
---@field tags_b string[]

---The C module. What it adds to the public API is for stc's own Lua files, and may change.
---@class stc.Core: stc.Api
---@field manager_methods table<string, function>
---@field kind_of fun(value: any): "shape"|"body"|"manager"|nil
---@field shape_types string[] the names of the built-in types, by number
---@field describe fun(value: any): string what a message says it got
---@field suggestion fun(word: any, candidates: string[], heading: string): string " (did you mean 'x'?)" or the like
---@field read_vector fun(function_name: string, what: string, value: any): number, number, number
---@field read_quaternion fun(function_name: string, what: string, value: any): number, number, number, number
---@field guard_methods fun(methods: table) reading a name that is nearly one of them becomes an error
---@field suggest fun(word: string, candidates: string[]): string?
---@field new_body fun(function_name: string, template: stc.Body?, fields: stc.BodyFields?, trial: boolean?): stc.Body
---@field get_rules fun(manager: stc.Manager): stc.core.Rule[]
---@field get_pair fun(manager: stc.Manager, a: stc.Body, b: stc.Body): stc.core.EnteredPair?
---@field get_ignored fun(body: stc.Body): stc.Body[]
---@field get_outlook fun(manager: stc.Manager, a: stc.Body, b: stc.Body): boolean, boolean, boolean
---@field get_shift fun(manager: stc.Manager): number, number, number
---@field open_journal fun(manager: stc.Manager, takes_queries: boolean): userdata, table, table
---@field note fun(manager: stc.Manager, journal: userdata, text: string, x: any, y: any, z: any)
---@field take_pages fun(manager: stc.Manager, journal: userdata, list: table[])
---@field get_entered fun(manager: stc.Manager): stc.Body[]
---@field get_rules_version fun(manager: stc.Manager): number
---@field get_terrain fun(shape: stc.Shape): userdata?, number?
---@field get_terrain_params fun(shape: stc.Shape): table
---@field read_terrain fun(shape: stc.Shape, runs: string[]): table<integer, string>
---@field pack_numbers fun(list: number[]): string
---@field unpack_numbers fun(text: string): number[]
---@field pack_bytes fun(bytes: string): string
---@field begin_update fun(body: stc.Body, ground: stc.Body|false, seat: userdata, ...: any): ...
---@field take_seat fun(body: stc.Body, ground: stc.Body, seat: userdata)
---@field new_seat fun(height: number, up: stc.Vec): userdata
---@field is_ridden fun(other: stc.Body, ground: stc.Body|false, seat: userdata): boolean
---@field copy_seat fun(from: userdata, to: userdata)
---@field get_height fun(body: stc.Body, up: stc.Vec): number
---@field get_ffi_setters fun(): table, lightuserdata, lightuserdata
---@field plain_setters? table<string, function> those that the FFI's have replaced
---@field get_wireframe fun(shape: stc.Shape): number[]
---@field is_solid fun(shape: stc.Shape): boolean
---@field get_shape_poses fun(body: stc.Body): table
---@field get_look fun(body: stc.Body): string?, stc.BodyType, boolean, stc.Body?, boolean, boolean, any
---@field get_motion fun(body: stc.Body): ...
---@field parse_gltf fun(bytes: string, files: string[]?): stc.GltfMesh|false|nil, any
---@field copy_deeply fun(value: any): any
---@field parse_obj fun(text: string, file_name: string): stc.ObjModel?, any
local core = {}

return core
