// A scene as the peers see it: the contents of its file (layout: bench/scenes/file.lua), and what an expert would
// tell a library about it beforehand.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <set>
#include <vector>

using u32 = uint32_t;
enum Kind : u32 { SPHERE, BOX, MESH };

struct Vec {
    float x, y, z;
};

struct Pose {
    Vec p;
    float x, y, z, w;
};

struct Ray {
    Vec from, to;
};

struct Shape {
    Kind kind;
    Vec size;
};

struct Body {
    u32 shape, type, present;
    Pose pose;
};

struct Rule {
    u32 a, b;
};

struct Flight {
    u32 id;
    Vec velocity, spin;
};

struct Frame {
    std::vector<u32> removes, adds, moves, turns, steers;
    std::vector<Vec> add_to, move_to, steer_to;
    std::vector<Pose> turn_to;
    std::vector<Ray> rays;
};

// Types that obey the same rules form one group, so that a peer need not keep them apart.
struct Group {
    std::vector<u32> members; // the bodies present at the start
    u32 mask = 0;             // bit g: tested against group g
    bool changes = false;     // a member is moved, added or removed at some time
    bool target = false;      // side b of a crossing, or the scene has rays
};

[[noreturn]] inline void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(EXIT_FAILURE);
}

class Scene {
  public:
    std::vector<Shape> shapes;
    std::vector<Body> bodies;
    std::vector<Vec> vertices;
    std::vector<int> indices;
    std::vector<Flight> flights;
    std::vector<Frame> frames;
    u32 warmup, batch;

    std::vector<Group> groups;
    std::vector<u32> group_of;   // by body
    std::vector<Rule> crossings; // pairs of groups; b is the side cheaper to index (unmoving, else smaller)
    Vec low{}, high{};           // bounds of the starting positions

    explicit Scene(const char *path) : file(path, std::ios::binary) {
        auto head = read<u32>(10);
        if (memcmp(head.data(), "STC2", 4) != 0) fail("not a scene file");
        shapes = read<Shape>(head[1]);
        bodies = read<Body>(head[2]);
        auto rules = read<Rule>(head[3]);
        vertices = read<Vec>(head[4]);
        indices = read<int>(3 * head[5]);
        flights = read<Flight>(head[6]);
        for (u32 i = 0; i < head[7]; i++) frames.push_back(read_frame());
        warmup = head[8];
        batch = head[9];

        find_bounds();
        find_crossings(find_groups(rules));
    }

  private:
    std::ifstream file;

    template <class T> std::vector<T> read(size_t n) {
        std::vector<T> items(n);
        if (!file.read(reinterpret_cast<char *>(items.data()), std::streamsize(n * sizeof(T))))
            fail("the scene file is missing or cut short");
        return items;
    }

    Frame read_frame() {
        auto counts = read<u32>(6);
        Frame frame;
        frame.removes = read<u32>(counts[0]);
        frame.adds = read<u32>(counts[1]);
        frame.add_to = read<Vec>(counts[1]);
        frame.moves = read<u32>(counts[2]);
        frame.move_to = read<Vec>(counts[2]);
        frame.turns = read<u32>(counts[3]);
        frame.turn_to = read<Pose>(counts[3]);
        frame.steers = read<u32>(counts[4]);
        frame.steer_to = read<Vec>(counts[4]);
        frame.rays = read<Ray>(counts[5]);
        return frame;
    }

    void find_bounds() {
        for (const Body &body : bodies) {
            Vec p = body.pose.p;
            low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
            high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
        }
    }

    // Returns the rules with groups in place of types.
    std::vector<Rule> find_groups(std::vector<Rule> rules) {
        std::map<u32, std::set<u32>> partners;
        for (Rule rule : rules) {
            partners[rule.a].insert(rule.b);
            partners[rule.b].insert(rule.a);
        }
        std::map<std::set<u32>, u32> ids;
        auto group = [&](u32 type) { return ids.emplace(partners[type], ids.size()).first->second; };
        for (const Body &body : bodies) group_of.push_back(group(body.type));
        for (Rule &rule : rules) rule = {group(rule.a), group(rule.b)};

        groups.resize(ids.size());
        for (u32 id = 0; id < bodies.size(); id++)
            if (bodies[id].present) groups[group_of[id]].members.push_back(id);
        for (const Frame &frame : frames)
            for (auto *list : {&frame.removes, &frame.adds, &frame.moves, &frame.turns})
                for (u32 id : *list) groups[group_of[id]].changes = true;
        for (const Flight &flight : flights) groups[group_of[flight.id]].changes = true;
        return rules;
    }

    void find_crossings(const std::vector<Rule> &group_rules) {
        auto cost = [&](u32 g) { return groups[g].changes ? groups[g].members.size() : 0; };
        for (auto [a, b] : group_rules) {
            if (groups[a].mask >> b & 1) continue;
            groups[a].mask |= 1u << b;
            groups[b].mask |= 1u << a;
            if (cost(a) < cost(b)) std::swap(a, b);
            groups[b].target = true;
            crossings.push_back({a, b});
        }
        if (!frames[0].rays.empty())
            for (Group &group : groups) group.target = true;
    }
};
