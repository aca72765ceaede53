// FCL, in float. Its solvers are called directly, with no dispatch.
// Variants:
//   indep, ccd   GJKSolver_indep or GJKSolver_libccd
//   tree         a DynamicAABBTreeCollisionManager
//   aabb         a BVHModel of AABBs
#include "driver.hpp"

#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/detail/gjk_solver_indep.h>
#include <fcl/narrowphase/detail/gjk_solver_libccd.h>

using Object = fcl::CollisionObjectf;
using Indep = fcl::detail::GJKSolver_indep<float>;
using Ccd = fcl::detail::GJKSolver_libccd<float>;

static fcl::Vector3f vec(Vec v) { return {v.x, v.y, v.z}; }

static fcl::Transform3f pose(const Body &b) {
    return fcl::Transform3f(fcl::Translation3f(vec(b.at)) * fcl::Quaternionf(b.w, b.q.x, b.q.y, b.q.z));
}

template <class Shape> struct Placed {
    const Shape *shape;
    fcl::Transform3f pose;
};

static std::vector<Placed<fcl::Boxf>> boxes(const Input &in) {
    std::vector<Placed<fcl::Boxf>> placed;
    for (const Body &b : in.bodies) placed.push_back({new fcl::Boxf(vec(b.size * 2)), pose(b)});
    return placed;
}

// With no more than 32 corners, FCL scans them all and has no use for faces.
static std::vector<Placed<fcl::Convexf>> hulls(const Input &in) {
    std::vector<fcl::Convexf *> shapes;
    for (size_t i = 0; i < in.points.size(); i += HULL_POINTS) {
        auto points = std::make_shared<std::vector<fcl::Vector3f>>();
        for (int k = 0; k < HULL_POINTS; k++) points->push_back(vec(in.points[i + k]));
        shapes.push_back(new fcl::Convexf(points, 0, std::make_shared<std::vector<int>>()));
    }
    std::vector<Placed<fcl::Convexf>> placed;
    for (const Body &b : in.bodies) placed.push_back({shapes[b.size.x], pose(b)});
    return placed;
}

static Pass contact_box(Input &in) {
    return each_pair(boxes(in), [solver = Indep(), found = std::vector<fcl::ContactPointf>()](auto &a, auto &b,
                                                                                              Answer &answer) mutable {
        found.clear();
        if (!solver.shapeIntersect(*a.shape, a.pose, *b.shape, b.pose, &found)) return;
        float depth = 0;
        for (auto &point : found) depth = std::max(depth, std::fabs(point.penetration_depth));
        answer.add(depth);
    });
}

// The EPA of the indep solver stops short here, by a sixth of the depth, and libccd's MPR gives no least depth.
static Pass contact_hull(Input &in) {
    Ccd solver;
    solver.distance_tolerance = 1e-4f;
    return each_pair(hulls(in), [solver](auto &a, auto &b, Answer &answer) {
        float gap;
        fcl::Vector3f on_a, on_b;
        solver.shapeSignedDistance(*a.shape, a.pose, *b.shape, b.pose, &gap, &on_a, &on_b);
        if (gap < 0) answer.add(-gap);
    });
}

template <class Solver> Pass distance(const Input &in, Solver solver) {
    return each_pair(hulls(in), [solver](auto &a, auto &b, Answer &answer) {
        float gap;
        fcl::Vector3f on_a, on_b;
        if (solver.shapeDistance(*a.shape, a.pose, *b.shape, b.pose, &gap, &on_a, &on_b)) answer.add(gap);
    });
}

static Pass distance_hull(Input &in) {
    Indep indep;
    Ccd ccd;
    indep.gjk_tolerance = ccd.distance_tolerance = 1e-4f;
    return in.variant == "ccd" ? distance(in, ccd) : distance(in, indep);
}

static fcl::BroadPhaseCollisionManagerf *manager(Input &in) {
    std::vector<Object *> objects;
    for (Body &b : in.bodies) { // a box along the axes stands for each, as FCL's own bounds of a turned shape are loose
        objects.push_back(
            new Object(std::make_shared<fcl::Boxf>(vec(b.reach() * 2)), fcl::Matrix3f::Identity(), vec(b.at)));
        objects.back()->setUserData(&b);
    }
    auto *tree = new fcl::DynamicAABBTreeCollisionManagerf;
    tree->registerObjects(objects);
    tree->setup();
    return tree;
}

struct Probe : Object {
    Vec at;
    float radius;
    std::vector<const Body *> found;
    Probe() : Object(std::make_shared<fcl::Spheref>(0)) {}
    void place(Vec p, float r) {
        at = p, radius = r, aabb.min_ = vec(p - Vec{r, r, r}), aabb.max_ = vec(p + Vec{r, r, r});
    }
    const Body *other(Object *a, Object *b) const { return (Body *)(a == this ? b : a)->getUserData(); }
};

static Pass query(Input &in) {
    return each_ask(in, [tree = manager(in), probe = new Probe](const Ask &ask, Answer &answer) {
        probe->place(ask.from, QUERY_RADIUS), probe->found.clear();
        tree->collide(probe, probe, [](Object *a, Object *b, void *data) {
            Probe &p = *(Probe *)data;
            if (p.other(a, b)->distance(p.at) <= p.radius) p.found.push_back(p.other(a, b));
            return false;
        });
        answer.count += probe->found.size();
    });
}

static Pass nearest(Input &in) {
    return each_ask(in, [tree = manager(in), probe = new Probe](const Ask &ask, Answer &answer) {
        probe->place(ask.from, 0), probe->radius = INFINITY;
        tree->distance(probe, probe, [](Object *a, Object *b, void *data, float &limit) {
            Probe &p = *(Probe *)data;
            limit = p.radius = std::min(p.radius, p.other(a, b)->distance(p.at));
            return limit == 0;
        });
        answer.add(probe->radius);
    });
}

static Pass mesh_build(Input &in) {
    std::vector<fcl::Vector3f> vertices;
    std::vector<fcl::Triangle> triangles;
    for (Vec v : in.vertices) vertices.push_back(vec(v));
    for (size_t i = 0; i < in.indices.size(); i += 3)
        triangles.emplace_back(in.indices[i], in.indices[i + 1], in.indices[i + 2]);
    return {in.triangles(), [=, &in](Answer &answer) {
                fcl::BVHModel<fcl::AABBf> mesh;
                mesh.beginModel(triangles.size(), vertices.size()), mesh.addSubModel(vertices, triangles),
                    mesh.endModel();
                Ccd solver;
                for (const Ask &ask : in.asks) { // it has no rays, so a needle stands for each
                    fcl::Boxf needle(1e-3f, -ask.move.y, 1e-3f);
                    fcl::CollisionResultf result;
                    fcl::detail::MeshShapeCollisionTraversalNode<fcl::AABBf, fcl::Boxf, Ccd> walk;
                    walk.model1 = &mesh, walk.vertices = mesh.vertices, walk.tri_indices = mesh.tri_indices;
                    walk.model2 = &needle, walk.tf2 = fcl::Translation3f(vec(ask.from + ask.move * 0.5f));
                    walk.nsolver = &solver, walk.result = &result;
                    fcl::computeBV(needle, walk.tf2, walk.model2_bv);
                    fcl::detail::collide(&walk);
                    answer.count += result.isCollision();
                }
            }};
}

int main(int argc, char **argv) {
    return drive(argc, argv,
                 {{"contact_box", contact_box},
                  {"contact_hull", contact_hull},
                  {"distance_hull", distance_hull},
                  {"query", query},
                  {"nearest", nearest},
                  {"mesh_build", mesh_build}});
}
