// FCL, instantiated for float. The narrow phase calls its yes/no tests directly, and bounds are
// tight (its own computeAABB falls back to a bounding sphere for anything rotated). It has no rays.
// Variants are MANAGER or MANAGER-query, with MANAGER one of tree, array, sap, ssap:
//   MANAGER        a manager per group, crossed manager against manager
//   MANAGER-query  a manager per target group only; the other side queries it body by body
// Trees are refitted each frame. A suffix also rebuilds the moving ones: -rebuild top-down every
// 16th frame, -morton in Morton order every 8th.
#include "driver.hpp"

#include <fcl/broadphase/broadphase_SSaP.h>
#include <fcl/broadphase/broadphase_SaP.h>
#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/broadphase/broadphase_dynamic_AABB_tree_array.h>
#include <fcl/math/bv/OBB.h>
#include <fcl/narrowphase/detail/primitive_shape_algorithm/sphere_box.h>
#include <fcl/narrowphase/detail/primitive_shape_algorithm/sphere_sphere.h>

using Manager = fcl::BroadPhaseCollisionManager<float>;

struct Object : fcl::CollisionObjectf {
    const fcl::Spheref *sphere;
    const fcl::Boxf *box;
    fcl::Vector3f reach; // half extents of aabb

    explicit Object(const std::shared_ptr<fcl::CollisionGeometryf> &shape)
        : CollisionObject(shape), sphere(dynamic_cast<fcl::Spheref *>(shape.get())),
          box(dynamic_cast<fcl::Boxf *>(shape.get())) {}

    void move(Vec p) {
        t.translation() = fcl::Vector3f(p.x, p.y, p.z);
        aabb.min_ = t.translation() - reach;
        aabb.max_ = t.translation() + reach;
    }
    void turn(const Pose &to) {
        setQuatRotation(fcl::Quaternionf(to.w, to.x, to.y, to.z));
        if (box)
            reach = t.linear().cwiseAbs() * box->side / 2;
        else if (sphere)
            reach.setConstant(sphere->radius);
        move(to.p);
    }
};

static bool narrow(fcl::CollisionObjectf *first, fcl::CollisionObjectf *second, void *) {
    auto *a = static_cast<Object *>(first), *b = static_cast<Object *>(second);
    if (a->box) std::swap(a, b);
    const fcl::Transform3f &ta = a->getTransform(), &tb = b->getTransform();
    bool hit;
    if (!b->box)
        hit = fcl::detail::sphereSphereIntersect<float>(*a->sphere, ta, *b->sphere, tb, nullptr);
    else if (!a->box)
        hit = fcl::detail::sphereBoxIntersect<float>(*a->sphere, ta, *b->box, tb, nullptr);
    else
        hit = !fcl::obbDisjoint<float>(ta.linear().transpose() * tb.linear(),
                                       ta.linear().transpose() * (tb.translation() - ta.translation()),
                                       a->box->side / 2, b->box->side / 2);
    if (hit) touch();
    return false;
}

template <class Tree> static Manager *make_tree(bool morton) {
    auto *tree = new Tree;
    tree->tree_init_level = morton ? 2 : 0;
    return tree;
}

static Manager *make_manager(const std::string &variant, bool morton) {
    if (variant.find("sap") == 0) return new fcl::SaPCollisionManager<float>;
    if (variant.find("ssap") == 0) return new fcl::SSaPCollisionManager<float>;
    if (variant.find("array") == 0) return make_tree<fcl::DynamicAABBTreeCollisionManager_Array<float>>(morton);
    return make_tree<fcl::DynamicAABBTreeCollisionManager<float>>(morton);
}

struct Fcl {
    const Scene &scene;
    std::vector<Object> objects;
    std::vector<Manager *> managers; // by group; null where the group only asks
    std::vector<Roster> rosters;
    bool query, rebuilds, morton;
    u32 frame = 0;

    Fcl(Scene &s, const std::string &variant)
        : scene(s), managers(s.groups.size()), rosters(s.groups.size()), query(variant.find("query") != variant.npos),
          rebuilds(variant.find("rebuild") != variant.npos), morton(variant.find("morton") != variant.npos) {
        std::vector<std::shared_ptr<fcl::CollisionGeometryf>> shapes;
        for (auto [kind, size] : s.shapes) {
            if (kind == SPHERE)
                shapes.push_back(std::make_shared<fcl::Spheref>(size.x));
            else
                shapes.push_back(std::make_shared<fcl::Boxf>(2 * size.x, 2 * size.y, 2 * size.z));
        }
        objects.reserve(s.bodies.size());
        for (const Body &body : s.bodies) objects.emplace_back(shapes[body.shape]).turn(body.pose);
        for (u32 g = 0; g < s.groups.size(); g++) {
            for (u32 id : s.groups[g].members) rosters[g].add(id);
            if (!query || s.groups[g].target) {
                managers[g] = make_manager(variant, morton && s.groups[g].changes);
                build(g);
            }
        }
    }

    void build(u32 g) {
        std::vector<fcl::CollisionObjectf *> members;
        for (u32 id : rosters[g].ids) members.push_back(&objects[id]);
        managers[g]->clear();
        managers[g]->registerObjects(members);
        managers[g]->setup();
    }

    void add(u32 id, Vec p) {
        move(id, p);
        rosters[scene.group_of[id]].add(id);
        if (Manager *m = managers[scene.group_of[id]]) m->registerObject(&objects[id]);
    }

    void remove(u32 id) {
        rosters[scene.group_of[id]].remove(id);
        if (Manager *m = managers[scene.group_of[id]]) m->unregisterObject(&objects[id]);
    }

    void move(u32 id, Vec p) { objects[id].move(p); }
    void turn(u32 id, const Pose &t) { objects[id].turn(t); }

    void check() {
        bool rebuild = morton ? ++frame % 8 == 0 : rebuilds && ++frame % 16 == 0;
        for (u32 g = 0; g < managers.size(); g++)
            if (managers[g] && scene.groups[g].changes) rebuild ? build(g) : managers[g]->update();
        for (auto [a, b] : scene.crossings) {
            if (a == b)
                managers[b]->collide(nullptr, narrow);
            else if (!query)
                managers[b]->collide(managers[a], nullptr, narrow);
            else
                for (u32 id : rosters[a].ids) managers[b]->collide(&objects[id], nullptr, narrow);
        }
    }

    float cast(const Ray &) { fail("FCL has no ray query"); }
};

int main(int argc, char **argv) { drive<Fcl>(argc, argv); }
