// Bullet, with no margins. Its detectors are called directly, with no manifolds.
// Variants:
//   boxes                    btBoxBoxDetector
//   pair                     btGjkPairDetector, with btGjkEpaPenetrationDepthSolver
//   inline                   the templates of btGjkEpa3.h, compiled here with the support function inlined
//   subsimplex, continuous   btSubsimplexConvexCast or btContinuousConvexCollision on each candidate
//   world                    btCollisionWorld, as it comes
//   tree                     a btDbvt
//   plain, quantized         btBvhTriangleMeshShape
#include "driver.hpp"

#include <btBulletCollisionCommon.h>

#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/NarrowPhaseCollision/btContinuousConvexCollision.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa3.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <BulletCollision/NarrowPhaseCollision/btSubSimplexConvexCast.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>

static btVector3 vec(Vec v) { return {v.x, v.y, v.z}; }
static btTransform upright(Vec at) { return btTransform(btMatrix3x3::getIdentity(), vec(at)); }

static btCapsuleShape capsule(RADIUS, AXIS);
static const btVector3 CAPSULE_REACH(RADIUS, RADIUS + AXIS / 2, RADIUS);

struct Object {
    btTransform pose;
    btConvexShape *shape;

    // What btGjkEpa3.h asks of a hull.
    const btTransform &getWorldTransform() const { return pose; }
    btVector3 getLocalSupportWithMargin(const btVector3 &d) const {
        const btVector3 *points = static_cast<btConvexHullShape *>(shape)->getUnscaledPoints();
        btScalar best;
        return points[d.maxDot(points, HULL_POINTS, best)];
    }
};

static std::vector<Object> objects(const Input &in) {
    std::vector<btConvexShape *> hulls;
    for (size_t i = 0; i < in.points.size(); i += HULL_POINTS)
        hulls.push_back(new btConvexHullShape(&in.points[i].x, HULL_POINTS, sizeof(Vec)));
    std::vector<Object> made;
    for (const Body &b : in.bodies) {
        btConvexShape *shape = b.kind == HULL     ? hulls[b.size.x]
                               : b.kind == BOX    ? (btConvexShape *)new btBoxShape(vec(b.size))
                               : b.kind == SPHERE ? (btConvexShape *)new btSphereShape(b.size.x)
                                                  : new btCapsuleShape(b.size.x, 2 * b.size.y);
        if (b.kind == BOX || b.kind == HULL) shape->setMargin(0);
        made.push_back({btTransform({b.q.x, b.q.y, b.q.z, b.w}, vec(b.at)), shape});
    }
    return made;
}

// Pairs

template <class Detector> btPointCollector closest(Detector &&detector, const Object &a, const Object &b) {
    btDiscreteCollisionDetectorInterface::ClosestPointInput input;
    input.m_transformA = a.pose, input.m_transformB = b.pose;
    btPointCollector point;
    detector.getClosestPoints(input, point, nullptr);
    return point;
}

static Pass contact_box(Input &in) {
    return each_pair(objects(in), [](Object &a, Object &b, Answer &answer) {
        btPointCollector point = closest(btBoxBoxDetector((btBoxShape *)a.shape, (btBoxShape *)b.shape), a, b);
        if (point.m_hasResult) answer.add(-point.m_distance);
    });
}

template <bool PARTED> Pass hulls(Input &in) {
    if (in.variant == "inline")
        return each_pair(objects(in), [](Object &a, Object &b, Answer &answer) {
            btGjkEpaSolver3::sResults result;
            btVector3 guess = a.pose.invXform(b.pose.getOrigin());
            if (PARTED ? btGjkEpaSolver3_Distance(a, b, -guess, result)
                       : btGjkEpaSolver3_Penetration(a, b, guess, result))
                answer.add(std::fabs(result.distance));
        });
    return each_pair(objects(in), [](Object &a, Object &b, Answer &answer) {
        btVoronoiSimplexSolver simplex;
        btGjkEpaPenetrationDepthSolver epa;
        btPointCollector point = closest(btGjkPairDetector(a.shape, b.shape, &simplex, PARTED ? nullptr : &epa), a, b);
        if (point.m_hasResult && (point.m_distance > 0) == PARTED) answer.add(std::fabs(point.m_distance));
    });
}

// Casts

// A moving box, which stops at `limit`, the first hit so far.
struct Cast {
    btVector3 from, inverse, reach;
    unsigned signs[3];
    float limit = 1;

    Cast(const Ask &ask, const btVector3 &reach) : from(vec(ask.from)), reach(reach) {
        for (int k = 0; k < 3; k++)
            inverse[k] = ask.move[k] ? 1 / ask.move[k] : BT_LARGE_FLOAT, signs[k] = inverse[k] < 0;
    }

    bool meets(const btDbvtVolume &box, btScalar &entry) const {
        btVector3 bounds[2] = {box.Mins() - reach, box.Maxs() + reach};
        return btRayAabb2(from, inverse, signs, bounds, entry, 0, limit);
    }

    // btDbvt's own ray test can neither stop nor shorten. This one goes near child first, until visit returns true.
    template <class F> bool walk(const btDbvtNode *node, const F &visit) {
        if (node->isleaf()) return visit(node->dataAsInt);
        btScalar entry[2];
        bool met[2] = {meets(node->childs[0]->volume, entry[0]), meets(node->childs[1]->volume, entry[1])};
        if (!(met[0] && met[1])) return (met[0] || met[1]) && walk(node->childs[met[1]], visit);
        int near = entry[1] < entry[0];
        return walk(node->childs[near], visit) || (entry[!near] < limit && walk(node->childs[!near], visit));
    }
};

struct Sweep : Cast {
    btTransform start, end;
    bool continuous;

    Sweep(const Ask &ask, bool continuous)
        : Cast(ask, CAPSULE_REACH), start(upright(ask.from)), end(upright(ask.from + ask.move)),
          continuous(continuous) {}

    void against(const btConvexShape *shape, const btTransform &pose) {
        btVoronoiSimplexSolver simplex;
        btGjkEpaPenetrationDepthSolver epa;
        btConvexCast::CastResult hit;
        if (continuous
                ? btContinuousConvexCollision(&capsule, shape, &simplex, &epa)
                      .calcTimeOfImpact(start, end, pose, pose, hit)
                : btSubsimplexConvexCast(&capsule, shape, &simplex).calcTimeOfImpact(start, end, pose, pose, hit))
            limit = std::min(limit, hit.m_fraction);
    }
};

static btDbvt *tree(const Input &in) {
    auto *tree = new btDbvt;
    for (size_t i = 0; i < in.bodies.size(); i++) {
        btDbvtVolume volume = btDbvtVolume::FromCE(vec(in.bodies[i].at), vec(in.bodies[i].reach()));
        tree->insert(volume, nullptr)->dataAsInt = (int)i;
    }
    tree->optimizeTopDown(16);
    return tree;
}

static btBvhTriangleMeshShape *mesh(Input &in, bool quantized) {
    auto *triangles = new btTriangleIndexVertexArray(in.triangles(), in.indices.data(), 12, in.vertices.size(),
                                                     &in.vertices[0].x, 12);
    return new btBvhTriangleMeshShape(triangles, quantized);
}

static btCollisionWorld *world(Input &in) {
    auto *config = new btDefaultCollisionConfiguration;
    auto *broadphase = new btDbvtBroadphase;
    auto *world = new btCollisionWorld(new btCollisionDispatcher(config), broadphase, config);
    auto add = [&](btCollisionShape *shape, const btTransform &pose) {
        auto *object = new btCollisionObject;
        object->setCollisionShape(shape), object->setWorldTransform(pose);
        world->addCollisionObject(object, btBroadphaseProxy::StaticFilter, ~btBroadphaseProxy::StaticFilter);
    };
    for (Object &o : objects(in)) add(o.shape, o.pose);
    if (in.triangles()) add(mesh(in, true), btTransform::getIdentity());
    broadphase->optimize();
    return world;
}

static Pass sweep_world(Input &in) {
    return each_ask(in, [world = world(in)](const Ask &ask, Answer &answer) {
        btCollisionWorld::ClosestConvexResultCallback hit(vec(ask.from), vec(ask.from + ask.move));
        world->convexSweepTest(&capsule, upright(ask.from), upright(ask.from + ask.move), hit);
        if (hit.hasHit()) answer.add(hit.m_closestHitFraction);
    });
}

static Pass sweep(Input &in) {
    if (in.variant == "world") return sweep_world(in);
    return each_ask(in, [tree = tree(in), all = objects(in), continuous = in.variant == "continuous"](const Ask &ask,
                                                                                                      Answer &answer) {
        Sweep sweep(ask, continuous);
        sweep.walk(tree->m_root, [&](int i) { return sweep.against(all[i].shape, all[i].pose), false; });
        if (sweep.limit < 1) answer.add(sweep.limit);
    });
}

// The mesh hands over its triangles in no order, so they are sorted by where the sweep meets their boxes.
struct Candidates final : btTriangleCallback {
    struct Triangle {
        btScalar entry;
        btVector3 a, b, c;
    };
    std::vector<Triangle> list;
    const Cast *cast;
    void processTriangle(btVector3 *corners, int, int) override {
        btScalar entry;
        if (cast->meets(btDbvtVolume::FromPoints(corners, 3), entry))
            list.push_back({entry, corners[0], corners[1], corners[2]});
    }
};

static Pass sweep_mesh(Input &in) {
    if (in.variant == "world") return sweep_world(in);
    return each_ask(in, [mesh = mesh(in, true), found = Candidates(),
                         continuous = in.variant == "continuous"](const Ask &ask, Answer &answer) mutable {
        Sweep sweep(ask, continuous);
        found.cast = &sweep, found.list.clear();
        mesh->performConvexcast(&found, sweep.from, sweep.end.getOrigin(), -CAPSULE_REACH, CAPSULE_REACH);
        std::sort(found.list.begin(), found.list.end(), [](auto &a, auto &b) { return a.entry < b.entry; });
        for (auto &t : found.list) {
            if (t.entry >= sweep.limit) break;
            btTriangleShape triangle(t.a, t.b, t.c);
            triangle.setMargin(0);
            sweep.against(&triangle, btTransform::getIdentity());
        }
        if (sweep.limit < 1) answer.add(sweep.limit);
    });
}

static Pass sight(Input &in) {
    return each_ask(in, [&in, tree = tree(in)](const Ask &ask, Answer &answer) {
        answer.count += !Cast(ask, {0, 0, 0}).walk(tree->m_root, [&](int i) { return in.bodies[i].blocks(ask); });
    });
}

// The rest

struct Overlaps final : btDbvt::ICollide {
    const Body *bodies;
    const Ask *ask;
    std::vector<int> list;
    void Process(const btDbvtNode *leaf) override {
        if (bodies[leaf->dataAsInt].distance(ask->from) <= QUERY_RADIUS) list.push_back(leaf->dataAsInt);
    }
};

static Pass query(Input &in) {
    return each_ask(
        in, [&in, tree = tree(in), found = Overlaps(), stack = btNodeStack()](const Ask &ask, Answer &answer) mutable {
            found.bodies = in.bodies.data(), found.ask = &ask, found.list.clear();
            tree->collideTVNoStackAlloc(tree->m_root, btDbvtVolume::FromCR(vec(ask.from), QUERY_RADIUS), stack, found);
            answer.count += found.list.size();
        });
}

static Pass mesh_build(Input &in) {
    struct Hit : btTriangleRaycastCallback {
        using btTriangleRaycastCallback::btTriangleRaycastCallback;
        btScalar reportHit(const btVector3 &, btScalar t, int, int) override { return t; }
    };
    return {in.triangles(), [&in](Answer &answer) {
                std::unique_ptr<btBvhTriangleMeshShape> built(mesh(in, in.variant == "quantized"));
                for (const Ask &ask : in.asks) {
                    Hit hit(vec(ask.from), vec(ask.from + ask.move));
                    built->performRaycast(&hit, hit.m_from, hit.m_to);
                    answer.count += hit.m_hitFraction < 1;
                }
            }};
}

static Pass walker(Input &in) {
    btCollisionWorld *level = world(in);
    level->getPairCache()->setInternalGhostPairCallback(new btGhostPairCallback);
    std::vector<btKinematicCharacterController *> walkers;
    for (const Ask &ask : in.asks) {
        auto *ghost = new btPairCachingGhostObject;
        ghost->setCollisionShape(&capsule), ghost->setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
        walkers.push_back(new btKinematicCharacterController(ghost, &capsule, 0.3f, {0, 1, 0}));
        ghost->setWorldTransform(upright(ask.from));
        level->addCollisionObject(ghost, btBroadphaseProxy::CharacterFilter, btBroadphaseProxy::StaticFilter);
    }
    return {walkers.size() * WALK_STEPS, [&in, level, walkers](Answer &answer) {
                for (size_t i = 0; i < walkers.size(); i++) {
                    walkers[i]->reset(level), walkers[i]->warp(vec(in.asks[i].from)),
                        walkers[i]->setWalkDirection(vec(in.asks[i].move));
                    level->updateSingleAabb(walkers[i]->getGhostObject());
                }
                for (int step = 0; step < WALK_STEPS; step++) {
                    level->computeOverlappingPairs();
                    for (auto *walker : walkers) walker->updateAction(level, 1 / 60.f);
                }
                for (size_t i = 0; i < walkers.size(); i++) {
                    btVector3 at = walkers[i]->getGhostObject()->getWorldTransform().getOrigin(),
                              below = at - btVector3(0, 1.5f, 0);
                    btCollisionWorld::ClosestRayResultCallback ground(at, below);
                    level->rayTest(at, below, ground);
                    if (ground.hasHit()) answer.add(std::hypot(at.x() - in.asks[i].from.x, at.z() - in.asks[i].from.z));
                }
            }};
}

int main(int argc, char **argv) {
    return drive(argc, argv,
                 {{"contact_box", contact_box},
                  {"contact_hull", hulls<false>},
                  {"distance_hull", hulls<true>},
                  {"sweep", sweep},
                  {"sweep_mesh", sweep_mesh},
                  {"query", query},
                  {"sight", sight},
                  {"mesh_build", mesh_build},
                  {"walker", walker}});
}
