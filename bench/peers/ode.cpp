// ODE. The narrow phase asks for one contact. (CONTACTS_UNIMPORTANT makes box-box miss real hits.)
// Its quadtree takes z as up, so the axes are rotated: (x, y, z) becomes (z, x, y).
// Variants:
//   hash, sap      one space of that class, with category and collide bits
//   quad           a quadtree per target group; the other side queries it geom by geom
//   nested         as quad, but an unmoving group is a hierarchy of simple spaces
//   mesh           a ray against a trimesh, closest hit only
// A long ray is cast through a space piece by piece, because spaces see only its bounding box.
#include "driver.hpp"

#include <ode/ode.h>

static void near(void *, dGeomID a, dGeomID b) {
    dContactGeom contact;
    if (dGeomIsSpace(a) || dGeomIsSpace(b))
        dSpaceCollide2(a, b, nullptr, near);
    else if (dCollide(a, b, 1, &contact, sizeof contact))
        touch();
}

static void near_ray(void *closest, dGeomID a, dGeomID b) {
    dContactGeom contact;
    if (dGeomIsSpace(a) || dGeomIsSpace(b))
        dSpaceCollide2(a, b, closest, near_ray);
    else if (dCollide(a, b, 1, &contact, sizeof contact))
        *(dReal *)closest = std::min(*(dReal *)closest, contact.depth);
}

// Fills `space` with up to four child spaces, split at the median of the longest axis.
static void nest(dSpaceID space, dGeomID *first, dGeomID *last, bool halved = false) {
    if (last - first <= 4) {
        while (first != last) dSpaceAdd(space, *first++);
        return;
    }
    auto along = [](int k) {
        return [k](dGeomID a, dGeomID b) { return dGeomGetPosition(a)[k] < dGeomGetPosition(b)[k]; };
    };
    auto spread = [&](int k) {
        auto [low, high] = std::minmax_element(first, last, along(k));
        return dGeomGetPosition(*high)[k] - dGeomGetPosition(*low)[k];
    };
    int axis = std::max({0, 1, 2}, [&](int j, int k) { return spread(j) < spread(k); });
    dGeomID *middle = first + (last - first) / 2;
    std::nth_element(first, middle, last, along(axis));
    nest(halved ? dSimpleSpaceCreate(space) : space, first, middle, !halved);
    nest(halved ? dSimpleSpaceCreate(space) : space, middle, last, !halved);
}

struct Ode {
    const Scene &scene;
    std::vector<dGeomID> geoms;
    std::vector<dSpaceID> spaces; // by group; null where the group only asks
    std::vector<Roster> rosters;
    dSpaceID shared = nullptr;
    dGeomID ray, mesh = nullptr;

    Ode(Scene &s, const std::string &variant) : scene(s), spaces(s.groups.size()), rosters(s.groups.size()) {
        dInitODE2(0);
        dAllocateODEDataForThread(dAllocateMaskAll);
        ray = dCreateRay(nullptr, 1);
        dGeomRaySetClosestHit(ray, 1);
        if (!s.vertices.empty()) {
            for (Vec &v : s.vertices) v = {v.z, v.x, v.y};
            dTriMeshDataID data = dGeomTriMeshDataCreate();
            dGeomTriMeshDataBuildSingle(data, s.vertices.data(), 12, s.vertices.size(), s.indices.data(),
                                        s.indices.size(), 12);
            mesh = dCreateTriMesh(nullptr, data, nullptr, nullptr, nullptr);
            return;
        }
        for (u32 id = 0; id < s.bodies.size(); id++) {
            auto [kind, size] = s.shapes[s.bodies[id].shape];
            geoms.push_back(kind == SPHERE ? dCreateSphere(nullptr, size.x)
                                           : dCreateBox(nullptr, 2 * size.z, 2 * size.x, 2 * size.y));
            turn(id, s.bodies[id].pose);
            dGeomSetCategoryBits(geoms[id], 1ul << s.group_of[id]);
            dGeomSetCollideBits(geoms[id], s.groups[s.group_of[id]].mask);
        }
        if (variant == "sap") shared = dSweepAndPruneSpaceCreate(nullptr, dSAP_AXES_XYZ);
        if (variant == "hash") {
            shared = dHashSpaceCreate(nullptr);
            dHashSpaceSetLevels(shared, 1, 5);
        }
        for (u32 g = 0; g < s.groups.size(); g++) {
            const Group &group = s.groups[g];
            if (variant == "nested" && !group.changes) {
                std::vector<dGeomID> members;
                for (u32 id : group.members) members.push_back(geoms[id]);
                nest(spaces[g] = dSimpleSpaceCreate(nullptr), members.data(), members.data() + members.size());
                continue;
            }
            spaces[g] = shared ? shared : group.target ? quadtree(group.members.size()) : nullptr;
            for (u32 id : group.members) add(id, s.bodies[id].pose.p);
        }
    }

    dSpaceID quadtree(size_t members) {
        Vec low = scene.low, high = scene.high;
        dVector3 center = {(low.z + high.z) / 2, (low.x + high.x) / 2, (low.y + high.y) / 2};
        dVector3 half = {(high.z - low.z) / 2 + 4, (high.x - low.x) / 2 + 4, (high.y - low.y) / 2 + 4};
        return dQuadTreeSpaceCreate(nullptr, center, half,
                                    std::clamp(int(std::lround(std::log2(members + 1) / 2)), 1, 8));
    }

    void add(u32 id, Vec p) {
        move(id, p);
        rosters[scene.group_of[id]].add(id);
        if (dSpaceID space = spaces[scene.group_of[id]]) dSpaceAdd(space, geoms[id]);
    }

    void remove(u32 id) {
        rosters[scene.group_of[id]].remove(id);
        if (dSpaceID space = spaces[scene.group_of[id]]) dSpaceRemove(space, geoms[id]);
    }

    void move(u32 id, Vec p) { dGeomSetPosition(geoms[id], p.z, p.x, p.y); }

    void turn(u32 id, const Pose &t) {
        dQuaternion q = {t.w, t.z, t.x, t.y};
        dGeomSetQuaternion(geoms[id], q);
        move(id, t.p);
    }

    void check() {
        if (shared) return dSpaceCollide(shared, nullptr, near);
        for (auto [a, b] : scene.crossings) {
            if (a == b)
                dSpaceCollide(spaces[b], nullptr, near);
            else
                for (u32 id : rosters[a].ids) dSpaceCollide2(geoms[id], (dGeomID)spaces[b], nullptr, near);
        }
    }

    float cast(const Ray &r) {
        dReal x = r.to.z - r.from.z, y = r.to.x - r.from.x, z = r.to.y - r.from.y,
              length = std::sqrt(x * x + y * y + z * z);
        int pieces = mesh ? 1 : 1 + int(length / 12);
        dGeomRaySetLength(ray, length / pieces);
        for (int i = 0; i < pieces; i++) {
            dReal t = dReal(i) / pieces, closest = dInfinity;
            dGeomRaySet(ray, r.from.z + t * x, r.from.x + t * y, r.from.y + t * z, x, y, z);
            if (mesh)
                near_ray(&closest, mesh, ray);
            else
                for (dSpaceID space : spaces) dSpaceCollide2(ray, (dGeomID)space, &closest, near_ray);
            if (closest < dInfinity) return t + closest / length;
        }
        return MISS;
    }
};

int main(int argc, char **argv) { drive<Ode>(argc, argv); }
