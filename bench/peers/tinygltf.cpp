// Loads a file of bench/parts/gltf.lua with tinygltf, and then makes the Lua tables of triangles that stc.load_gltf
// returns: the scene's and each node's. It checks nothing, and knows that the nodes are only translated.
//   usage: tinygltf FILE      prints the triangles, the milliseconds for the file, and those for the file and the
//   tables
#include <cstdio>
#include <cstring>
#include <ctime>
#include <lua.hpp>
#include <tiny_gltf.h>

namespace {

template <typename Item> void append_list(lua_State *L, int list, lua_Integer &count, size_t more, Item push) {
    for (size_t i = 0; i < more; i++) {
        push(i);
        lua_rawseti(L, list, ++count);
    }
}

template <typename Number> Number number_at(const unsigned char *bytes, size_t i) {
    Number number;
    std::memcpy(&number, bytes + i * sizeof number, sizeof number);
    return number;
}

struct Part {
    const unsigned char *positions, *indices;
    size_t coordinate_count, index_count;
    bool has_shorts;
    double translation[3];
};

Part part_of(const tinygltf::Model &model, const tinygltf::Node &node) {
    const tinygltf::Primitive &primitive = model.meshes[node.mesh].primitives[0];
    const tinygltf::Accessor &positions = model.accessors[primitive.attributes.at("POSITION")];
    const tinygltf::Accessor &indices = model.accessors[primitive.indices];
    const unsigned char *data = model.buffers[0].data.data();
    return {data + model.bufferViews[positions.bufferView].byteOffset,
            data + model.bufferViews[indices.bufferView].byteOffset,
            3 * positions.count,
            indices.count,
            indices.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT,
            {node.translation[0], node.translation[1], node.translation[2]}};
}

// The material's name is at the bottom of the stack. Returns the number of triangles.
lua_Integer push_mesh(lua_State *L, const std::vector<Part> &parts) {
    size_t coordinate_total = 0, index_total = 0;
    for (const Part &part : parts) coordinate_total += part.coordinate_count, index_total += part.index_count;
    lua_createtable(L, 0, 3);
    int mesh = lua_gettop(L);
    for (size_t size : {coordinate_total, index_total, index_total / 3}) lua_createtable(L, size, 0);
    lua_Integer coordinates = 0, indices = 0, triangles = 0;
    for (const Part &part : parts) {
        lua_Integer first = coordinates / 3 + 1;
        append_list(L, mesh + 1, coordinates, part.coordinate_count, [&](size_t i) {
            lua_pushnumber(L, number_at<float>(part.positions, i) + part.translation[i % 3]);
        });
        append_list(L, mesh + 2, indices, part.index_count, [&](size_t i) {
            uint32_t index =
                part.has_shorts ? number_at<uint16_t>(part.indices, i) : number_at<uint32_t>(part.indices, i);
            lua_pushinteger(L, first + index);
        });
        append_list(L, mesh + 3, triangles, part.index_count / 3, [&](size_t) { lua_pushvalue(L, 1); });
    }
    for (const char *key : {"materials", "indices", "vertices"}) lua_setfield(L, mesh, key);
    return triangles;
}

double milliseconds_since(std::clock_t start) { return 1000.0 * (std::clock() - start) / CLOCKS_PER_SEC; }

} // namespace

int main(int argc, char **argv) {
    lua_State *L = luaL_newstate();
    tinygltf::Model model;
    std::string error, warning;
    std::clock_t start = std::clock();
    if (argc != 2 || !tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, &warning, argv[1])) {
        std::fprintf(stderr, "tinygltf: cannot load the file. %s\n", error.c_str());
        return 1;
    }
    double file_ms = milliseconds_since(start);

    lua_pushstring(L, model.materials[0].name.c_str());
    lua_createtable(L, model.nodes.size(), 0);
    std::vector<Part> parts;
    for (const tinygltf::Node &node : model.nodes) {
        Part own = parts.emplace_back(part_of(model, node));
        for (double &coordinate : own.translation) coordinate = 0;
        push_mesh(L, {own});
        lua_rawseti(L, -2, parts.size());
    }
    lua_Integer triangles = push_mesh(L, parts);
    std::printf("%lld %.3f %.3f\n", triangles, file_ms, milliseconds_since(start));
}
