// The timing loop of the peers' drivers. bench/scenes/driver.lua is its twin for stc, and describes the output.
//
//   driver SCENE_FILE CAP_SECONDS VARIANT
//
// A peer is a class with a constructor (scene, variant) and these members:
//   add(id, p)  remove(id)  move(id, p)  turn(id, pose)
//   check()     calls touch() once for each touching pair
//   cast(ray)   returns the fraction of the nearest hit, or MISS
#pragma once

#include "scene.hpp"

#include <cmath>
#include <ctime>
#include <string>

constexpr float MISS = 2;

// A set of body ids with constant-time add and remove.
struct Roster {
    std::vector<u32> ids, slot;

    void add(u32 id) {
        if (slot.size() <= id) slot.resize(id + 1);
        slot[id] = ids.size();
        ids.push_back(id);
    }

    void remove(u32 id) {
        ids[slot[id]] = ids.back();
        slot[ids.back()] = slot[id];
        ids.pop_back();
    }
};

// The bodies that move by velocity, side by side. Frames are of one length, so each one's turn is worked out once.
class Fleet {
    struct Mover {
        u32 id;
        Vec p, velocity;
    };
    struct Turner : Mover {
        float q[4], turn[4];
    };
    std::vector<Mover> movers;
    std::vector<Turner> turners;
    std::vector<Mover *> by_id;

    static Vec fly(Mover &m) { return m.p = {m.p.x + m.velocity.x, m.p.y + m.velocity.y, m.p.z + m.velocity.z}; }

  public:
    explicit Fleet(const Scene &scene) : by_id(scene.bodies.size()) {
        for (auto [id, velocity, spin] : scene.flights) {
            const Pose &at = scene.bodies[id].pose;
            float angle = std::hypot(spin.x, spin.y, spin.z);
            if (angle == 0) {
                movers.push_back({id, at.p, velocity});
            } else {
                float k = std::sin(angle / 2) / angle;
                turners.push_back({{id, at.p, velocity},
                                   {at.x, at.y, at.z, at.w},
                                   {k * spin.x, k * spin.y, k * spin.z, std::cos(angle / 2)}});
            }
        }
        for (Mover &mover : movers) by_id[mover.id] = &mover;
        for (Turner &turner : turners) by_id[turner.id] = &turner;
    }

    void steer(u32 id, Vec velocity) { by_id[id]->velocity = velocity; }

    template <class Peer> void advance(Peer &peer) {
        for (Mover &mover : movers) peer.move(mover.id, fly(mover));
        for (Turner &turner : turners) {
            auto [a, b, c, d] = turner.turn;
            auto [x, y, z, w] = turner.q;
            float q[4] = {d * x + a * w + b * z - c * y, d * y - a * z + b * w + c * x, d * z + a * y - b * x + c * w,
                          d * w - a * x - b * y - c * z};
            float k = 1 / std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
            for (int i = 0; i < 4; i++) turner.q[i] = k * q[i];
            peer.turn(turner.id, {fly(turner), turner.q[0], turner.q[1], turner.q[2], turner.q[3]});
        }
    }
};

inline unsigned long long count;
inline double fractions;
__attribute__((noinline)) inline void touch() { count++; }

// The clock behind Lua's os.clock.
inline double cpu_ms() { return double(clock()) * 1000 / CLOCKS_PER_SEC; }

template <class Peer> void play(Peer &peer, Fleet &fleet, const Frame &frame) {
    for (u32 id : frame.removes) peer.remove(id);
    for (size_t i = 0; i < frame.adds.size(); i++) peer.add(frame.adds[i], frame.add_to[i]);
    for (size_t i = 0; i < frame.moves.size(); i++) peer.move(frame.moves[i], frame.move_to[i]);
    for (size_t i = 0; i < frame.turns.size(); i++) peer.turn(frame.turns[i], frame.turn_to[i]);
    for (size_t i = 0; i < frame.steers.size(); i++) fleet.steer(frame.steers[i], frame.steer_to[i]);
    fleet.advance(peer);
    if (frame.rays.empty()) peer.check();
    for (const Ray &ray : frame.rays) {
        if (float fraction = peer.cast(ray); fraction <= 1) {
            count++;
            fractions += fraction;
        }
    }
}

template <class Peer> [[noreturn]] void drive(int argc, char **argv) {
    if (argc != 4) fail("usage: driver SCENE_FILE CAP_SECONDS VARIANT");
    Scene scene(argv[1]);
    double deadline = cpu_ms() + 1000 * strtod(argv[2], nullptr);
    Peer peer(scene, argv[3]);
    Fleet fleet(scene);

    size_t next = 0;
    while (next < scene.warmup && (next == 0 || cpu_ms() < deadline)) play(peer, fleet, scene.frames[next++]);
    count = 0;
    fractions = 0;
    std::vector<double> samples;
    do {
        double before = cpu_ms();
        for (u32 i = 0; i < scene.batch; i++) play(peer, fleet, scene.frames[next++]);
        samples.push_back((cpu_ms() - before) / scene.batch);
    } while (next < scene.frames.size() && cpu_ms() < deadline);

    printf("count=%llu fractions=%.4f frames_left=%zu\n", count, fractions, scene.frames.size() - next);
    for (double ms : samples) printf("sample %.6f\n", ms);
    exit(EXIT_SUCCESS); // without destroying the peer, which takes some of them seconds
}
