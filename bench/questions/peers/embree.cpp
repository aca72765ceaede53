// Embree 3, on one thread, asked one question at a time.
// Variants:
//   user          each body is a user primitive, tested in closed form
//   native        its own spheres, round curves and quads
//   sah, morton   a mesh built at medium quality (the default) or at low
#include "driver.hpp"

#include <embree3/rtcore.h>

static RTCDevice device = rtcNewDevice("threads=1");

static void attach(RTCScene scene, RTCGeometry geometry) {
    rtcCommitGeometry(geometry), rtcAttachGeometry(scene, geometry), rtcReleaseGeometry(geometry);
}

template <class T>
void fill(RTCGeometry geometry, RTCBufferType type, RTCFormat format, const std::vector<T> &from, int each = 1) {
    std::copy(from.begin(), from.end(),
              (T *)rtcSetNewGeometryBuffer(geometry, type, 0, format, each * sizeof(T), from.size() / each));
}

static bool blocked(RTCScene scene, const Ask &a) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    RTCRay ray{a.from.x, a.from.y, a.from.z, 0, a.move.x, a.move.y, a.move.z, 0, 1, ~0u, 0, 0};
    rtcOccluded1(scene, &context, &ray);
    return ray.tfar < 0;
}

static RTCScene user_scene(Input &in) {
    RTCScene scene = rtcNewScene(device);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, in.bodies.size());
    rtcSetGeometryUserData(geometry, in.bodies.data());
    rtcSetGeometryBoundsFunction(
        geometry,
        [](const RTCBoundsFunctionArguments *args) {
            const Body &b = ((Body *)args->geometryUserPtr)[args->primID];
            Vec low = b.at - b.reach(), high = b.at + b.reach();
            *args->bounds_o = {low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
        },
        nullptr);
    rtcSetGeometryOccludedFunction(geometry, [](const RTCOccludedFunctionNArguments *args) {
        RTCRay &r = *(RTCRay *)args->ray;
        if (((Body *)args->geometryUserPtr)[args->primID].blocks(
                {{r.org_x, r.org_y, r.org_z}, {r.dir_x, r.dir_y, r.dir_z}}))
            r.tfar = -INFINITY;
    });
    attach(scene, geometry);
    rtcCommitScene(scene);
    return scene;
}

static RTCScene native_scene(Input &in) {
    struct Ball {
        Vec at;
        float radius;
    };
    std::vector<Ball> balls, ends;
    std::vector<Vec> corners;
    std::vector<int> segments, quads;
    for (const Body &b : in.bodies) {
        if (b.kind == SPHERE) {
            balls.push_back({b.at, b.size.x});
        } else if (b.kind == CAPSULE) {
            segments.push_back(ends.size());
            ends.push_back({b.at - b.axis(), b.size.x}), ends.push_back({b.at + b.axis(), b.size.x});
        } else {
            for (int k : {0, 1, 3, 2, 4, 6, 7, 5, 0, 4, 5, 1, 2, 3, 7, 6, 0, 2, 6, 4, 1, 5, 7, 3})
                quads.push_back(corners.size() + k);
            for (float x : {-1, 1})
                for (float y : {-1, 1})
                    for (float z : {-1, 1})
                        corners.push_back(b.at + b.turned({x * b.size.x, y * b.size.y, z * b.size.z}));
        }
    }
    RTCScene scene = rtcNewScene(device);
    RTCGeometry spheres = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
    RTCGeometry capsules = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE);
    RTCGeometry boxes = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_QUAD);
    fill(spheres, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, balls);
    fill(capsules, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, ends);
    fill(capsules, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT, segments);
    fill(boxes, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, corners);
    fill(boxes, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT4, quads, 4);
    for (RTCGeometry geometry : {spheres, capsules, boxes}) attach(scene, geometry);
    rtcCommitScene(scene);
    return scene;
}

static Pass sight(Input &in) {
    return each_ask(in, [scene = in.variant == "user" ? user_scene(in) : native_scene(in)](
                            const Ask &ask, Answer &answer) { answer.count += !blocked(scene, ask); });
}

// Calls visit(body, query) for the bodies near a point. It returns whether it shrank the query's radius.
template <class F> float around(RTCScene scene, Vec p, float radius, F visit) {
    RTCPointQuery query{p.x, p.y, p.z, 0, radius};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(
        scene, &query, &context,
        [](RTCPointQueryFunctionArguments *args) { return (*(F *)args->userPtr)(args->primID, *args->query); }, &visit);
    return query.radius;
}

static Pass query(Input &in) {
    return each_ask(in,
                    [&in, scene = user_scene(in), found = std::vector<int>()](const Ask &ask, Answer &answer) mutable {
                        found.clear();
                        around(scene, ask.from, QUERY_RADIUS, [&](int i, RTCPointQuery &query) {
                            if (in.bodies[i].distance(ask.from) <= query.radius) found.push_back(i);
                            return false;
                        });
                        answer.count += found.size();
                    });
}

static Pass nearest(Input &in) {
    return each_ask(in, [&in, scene = user_scene(in)](const Ask &ask, Answer &answer) {
        answer.add(around(scene, ask.from, INFINITY, [&](int i, RTCPointQuery &query) {
            float distance = in.bodies[i].distance(ask.from);
            return distance < query.radius && (query.radius = distance, true);
        }));
    });
}

static Pass mesh_build(Input &in) {
    return {in.triangles(), [&in](Answer &answer) {
                RTCBuildQuality quality = in.variant == "morton" ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM;
                RTCScene scene = rtcNewScene(device);
                RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
                rtcSetSceneBuildQuality(scene, quality), rtcSetGeometryBuildQuality(geometry, quality);
                fill(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, in.vertices);
                fill(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, in.indices, 3);
                attach(scene, geometry);
                rtcCommitScene(scene);
                for (const Ask &ask : in.asks) answer.count += blocked(scene, ask);
                rtcReleaseScene(scene);
            }};
}

int main(int argc, char **argv) {
    return drive(argc, argv, {{"query", query}, {"nearest", nearest}, {"sight", sight}, {"mesh_build", mesh_build}});
}
