// Bullet. The narrow phase calls its detectors directly: no manifolds, no margins, no GJK.
// Variants:
//   dbvt, sap      btDbvtBroadphase or bt32BitAxisSweep3, with groups and masks
//   trees          a btDbvt per group, crossed tree against tree; leaves have slack
//   query          a btDbvt per target group only; the other side queries it body by body
//   trees-refit, query-refit   the same, but moving trees are refitted in place
//   world          btCollisionWorld::rayTest
//   mesh, mesh-quantized       btBvhTriangleMeshShape::performRaycast
#include "driver.hpp"

#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionDispatch/btSphereBoxCollisionAlgorithm.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <btBulletCollisionCommon.h>

static btVector3 vec(Vec v) { return {v.x, v.y, v.z}; }
static btTransform transform(const Pose &t) { return btTransform({t.x, t.y, t.z, t.w}, vec(t.p)); }

struct Object {
    btTransform pose;
    btDbvtVolume box;
    btVector3 reach; // half extents of box
    btCollisionShape *shape;
    btDbvtNode *leaf = nullptr;
    btBroadphaseProxy *proxy = nullptr;
    float radius; // 0 for a box
    u32 group;

    const btBoxShape *box_shape() const { return static_cast<btBoxShape *>(shape); }
    void place(const btVector3 &p) {
        pose.setOrigin(p);
        box = btDbvtVolume::FromCE(p, reach);
    }
    void measure() {
        reach = radius ? btVector3(radius, radius, radius)
                       : pose.getBasis().absolute() * box_shape()->getHalfExtentsWithoutMargin();
    }
};

static void narrow(const Object *a, const Object *b) {
    if (!Intersect(a->box, b->box)) return;
    if (!a->radius) std::swap(a, b);
    if (b->radius) {
        float r = a->radius + b->radius;
        if (a->pose.getOrigin().distance2(b->pose.getOrigin()) <= r * r) touch();
    } else if (a->radius) {
        static btPersistentManifold unused;
        static btSphereBoxCollisionAlgorithm detector(&unused, {}, nullptr, nullptr, false);
        btCollisionObjectWrapper box(nullptr, b->shape, nullptr, b->pose, -1, -1);
        btVector3 point, normal;
        btScalar depth;
        if (detector.getSphereDistance(&box, point, normal, depth, a->pose.getOrigin(), a->radius, 0)) touch();
    } else {
        struct : btDiscreteCollisionDetectorInterface::Result {
            bool hit = false;
            void setShapeIdentifiersA(int, int) override {}
            void setShapeIdentifiersB(int, int) override {}
            void addContactPoint(const btVector3 &, const btVector3 &, btScalar) override { hit = true; }
        } result;
        btDiscreteCollisionDetectorInterface::ClosestPointInput input;
        input.m_transformA = a->pose;
        input.m_transformB = b->pose;
        btBoxBoxDetector(a->box_shape(), b->box_shape()).getClosestPoints(input, result, nullptr);
        if (result.hit) touch();
    }
}

struct PairTest final : btDbvt::ICollide {
    const Object *asking;
    void Process(const btDbvtNode *a, const btDbvtNode *b) override { narrow((Object *)a->data, (Object *)b->data); }
    void Process(const btDbvtNode *b) override { narrow(asking, (Object *)b->data); }
};

struct RayTest final : btDbvt::ICollide {
    btVector3 from, to;
    float best = MISS;
    void Process(const btDbvtNode *leaf) override {
        const Object &o = *(Object *)leaf->data;
        if (o.radius) {
            btVector3 d = to - from, m = from - o.pose.getOrigin();
            float dd = d.length2(), mid = -m.dot(d) / dd, gap = o.radius * o.radius - (m + mid * d).length2();
            if (gap >= 0 && mid > 0) best = std::min(best, mid - std::sqrt(gap / dd));
        } else {
            btVector3 half = o.box_shape()->getHalfExtentsWithoutMargin(), normal;
            btScalar t = std::min(best, 1.f);
            if (btRayAabb(o.pose.invXform(from), o.pose.invXform(to), -half, half, t, normal)) best = t;
        }
    }
};

static void refit(btDbvtNode *node) {
    if (node->isleaf()) return;
    refit(node->childs[0]);
    refit(node->childs[1]);
    Merge(node->childs[0]->volume, node->childs[1]->volume, node->volume);
}

struct Bullet {
    const Scene &scene;
    std::vector<Object> objects;
    std::vector<btDbvt> trees;
    std::vector<Roster> rosters;
    btAlignedObjectArray<const btDbvtNode *> stack;
    btDefaultCollisionConfiguration config;
    btCollisionDispatcher dispatcher{&config};
    btBroadphaseInterface *broadphase = nullptr;
    btCollisionWorld *world = nullptr;
    btBvhTriangleMeshShape *mesh = nullptr;
    bool query, refits;

    Bullet(Scene &s, const std::string &variant)
        : scene(s), objects(s.bodies.size()), trees(s.groups.size()), rosters(s.groups.size()),
          query(variant.find("query") == 0), refits(variant.find("refit") != variant.npos) {
        if (!s.vertices.empty()) {
            auto *triangles = new btTriangleIndexVertexArray(s.indices.size() / 3, s.indices.data(), 12,
                                                             s.vertices.size(), &s.vertices[0].x, 12);
            mesh = new btBvhTriangleMeshShape(triangles, variant == "mesh-quantized");
            return;
        }
        std::vector<btCollisionShape *> shapes;
        for (const Shape &shape : s.shapes) {
            if (shape.kind == SPHERE) {
                shapes.push_back(new btSphereShape(shape.size.x));
            } else {
                shapes.push_back(new btBoxShape(vec(shape.size)));
                shapes.back()->setMargin(0);
            }
        }
        btDbvtBroadphase *dbvt = nullptr;
        btVector3 border(20, 20, 20);
        if (variant == "dbvt" || variant == "world") broadphase = dbvt = new btDbvtBroadphase;
        if (variant == "dbvt") {
            gDbvtMargin = 0.2f;
            dbvt->m_deferedcollide = true;
        }
        if (variant == "sap")
            broadphase =
                new bt32BitAxisSweep3(vec(s.low) - border, vec(s.high) + border, objects.size() + 2, nullptr, true);
        if (variant == "world") world = new btCollisionWorld(&dispatcher, broadphase, &config);

        for (u32 id = 0; id < objects.size(); id++) {
            const Body &body = s.bodies[id];
            Object &o = objects[id];
            o.pose = transform(body.pose);
            o.shape = shapes[body.shape];
            o.group = s.group_of[id];
            o.radius = s.shapes[body.shape].kind == SPHERE ? s.shapes[body.shape].size.x : 0;
            o.measure();
            if (world) {
                auto *object = new btCollisionObject;
                object->setCollisionShape(o.shape);
                object->setWorldTransform(o.pose);
                world->addCollisionObject(object, btBroadphaseProxy::StaticFilter, btBroadphaseProxy::DefaultFilter);
            } else if (body.present) {
                add(id, body.pose.p);
            }
        }
        if (dbvt) {
            dbvt->optimize();
            dbvt->m_fupdates = 0;
        }
        for (btDbvt &tree : trees) tree.optimizeTopDown(16);
    }

    void add(u32 id, Vec p) {
        Object &o = objects[id];
        const Group &group = scene.groups[o.group];
        o.place(vec(p));
        if (broadphase) {
            o.proxy = broadphase->createProxy(o.box.Mins(), o.box.Maxs(), o.shape->getShapeType(), &o, 1 << o.group,
                                              group.mask, &dispatcher);
            return;
        }
        rosters[o.group].add(id);
        if (!query || group.target) o.leaf = trees[o.group].insert(o.box, &o);
    }

    void remove(u32 id) {
        Object &o = objects[id];
        if (broadphase) return broadphase->destroyProxy(o.proxy, &dispatcher);
        rosters[o.group].remove(id);
        if (o.leaf) trees[o.group].remove(o.leaf);
    }

    void move(u32 id, Vec p) {
        Object &o = objects[id];
        btVector3 step = vec(p) - o.pose.getOrigin();
        o.place(vec(p));
        if (broadphase) {
            broadphase->setAabb(o.proxy, o.box.Mins(), o.box.Maxs(), &dispatcher);
        } else if (o.leaf && refits) {
            o.leaf->volume = o.box;
        } else if (o.leaf) {
            btDbvtVolume slack = o.box;
            trees[o.group].update(o.leaf, slack, 4 * step, 0.05f);
        }
    }

    void turn(u32 id, const Pose &t) {
        objects[id].pose.setRotation({t.x, t.y, t.z, t.w});
        objects[id].measure();
        move(id, t.p);
    }

    void check() {
        if (broadphase) {
            broadphase->calculateOverlappingPairs(&dispatcher);
            auto &pairs = broadphase->getOverlappingPairCache()->getOverlappingPairArray();
            for (int i = 0; i < pairs.size(); i++)
                narrow((Object *)pairs[i].m_pProxy0->m_clientObject, (Object *)pairs[i].m_pProxy1->m_clientObject);
            return;
        }
        for (u32 g = 0; g < trees.size(); g++) {
            if (!refits || !scene.groups[g].changes || trees[g].empty()) continue;
            refit(trees[g].m_root);
            trees[g].optimizeIncremental(1 + trees[g].m_leaves / 10);
        }
        PairTest test;
        for (auto [a, b] : scene.crossings) {
            if (!query || a == b) {
                trees[b].collideTTpersistentStack(trees[a].m_root, trees[b].m_root, test);
                continue;
            }
            for (u32 id : rosters[a].ids) {
                test.asking = &objects[id];
                trees[b].collideTVNoStackAlloc(trees[b].m_root, objects[id].box, stack, test);
            }
        }
    }

    float cast(const Ray &ray) {
        btVector3 from = vec(ray.from), to = vec(ray.to);
        if (mesh) {
            struct Closest : btTriangleRaycastCallback {
                using btTriangleRaycastCallback::btTriangleRaycastCallback;
                btScalar reportHit(const btVector3 &, btScalar t, int, int) override { return t; }
            } hit(from, to);
            mesh->performRaycast(&hit, from, to);
            return hit.m_hitFraction < 1 ? hit.m_hitFraction : MISS;
        }
        if (world) {
            btCollisionWorld::ClosestRayResultCallback hit(from, to);
            world->rayTest(from, to, hit);
            return hit.hasHit() ? hit.m_closestHitFraction : MISS;
        }
        RayTest test;
        test.from = from;
        test.to = to;
        btVector3 d = to - from, inverse, zero(0, 0, 0);
        unsigned signs[3];
        for (int k = 0; k < 3; k++) {
            inverse[k] = d[k] ? 1 / d[k] : BT_LARGE_FLOAT;
            signs[k] = inverse[k] < 0;
        }
        for (btDbvt &tree : trees)
            tree.rayTestInternal(tree.m_root, from, to, inverse, signs, 1, zero, zero, stack, test);
        return test.best;
    }
};

int main(int argc, char **argv) { drive<Bullet>(argc, argv); }
