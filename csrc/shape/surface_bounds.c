/* The box of a turned surface: six searches for its farthest vertices. */
#include "shape/surface_parts.h"

static double box_reach(const StcBox *box, StcDvec direction) {
    double reach = 0;
    for (int k = 0; k < 3; k++)
        reach += stc_max(direction.raw[k] * box->min.raw[k], direction.raw[k] * box->max.raw[k]);
    return reach;
}

/* The most of direction . p over the geometry. Parts and vertices round alike, so ties are skipped safely. */
static double geometry_reach(const StcSurface *surface, StcSurfaceNode whole, StcDvec direction) {
    struct {
        uint64_t id;
        double reach;
    } stack[(STC_MAX_SUBPARTS - 1) * STC_MAX_PART_DEPTH + 1];
    stack[0].id = whole.id;
    stack[0].reach = INFINITY;
    double farthest = -INFINITY;
    for (uint32_t size = 1; size-- > 0;) {
        if (stack[size].reach <= farthest) continue;
        vec3s room[4];
        StcVertexList list = surface->kind->vertices(surface->geometry, stack[size].id, room);
        for (uint32_t i = 0; i < list.count; i++)
            farthest = stc_max(farthest, stc_dot(direction, stc_widen(list.items[i])));
        if (list.count > 0) continue;
        StcSurfaceNode parts[STC_MAX_SUBPARTS];
        uint32_t count = surface->kind->split(surface->geometry, stack[size].id, parts), bottom = size;
        for (uint32_t i = 0; i < count; i++) {
            double reach = box_reach(&parts[i].box, direction);
            if (reach <= farthest) continue;
            uint32_t slot = size++;
            for (; slot > bottom && stack[slot - 1].reach > reach; slot--) stack[slot] = stack[slot - 1];
            stack[slot].id = parts[i].id;
            stack[slot].reach = reach;
        }
    }
    return farthest;
}

/* The most of a world coordinate times `sign`, rounded up. */
static float farthest_coordinate(const StcSurface *surface, const StcSurfaceNode *whole, int axis, double sign) {
    StcDvec direction;
    int terms = 0;
    for (int k = 0; k < 3; k++) {
        direction.raw[k] = sign * surface->basis.columns[k].raw[axis];
        terms += direction.raw[k] != 0;
    }
    double reach = terms <= 1 || !surface->kind->vertices ? box_reach(&whole->box, direction)
                                                          : geometry_reach(surface, *whole, direction);
    reach += sign * surface->origin.raw[axis];
    float rounded = (float)reach;
    return rounded < reach ? nextafterf(rounded, INFINITY) : rounded;
}

StcBox stc_surface_bounds(const StcShape *shape) {
    StcSurface surface = stc_open_surface(shape);
    StcSurfaceNode whole = surface.kind->whole(surface.geometry);
    StcBox bounds;
    for (int k = 0; k < 3; k++) {
        bounds.min.raw[k] = 0 - farthest_coordinate(&surface, &whole, k, -1);
        bounds.max.raw[k] = farthest_coordinate(&surface, &whole, k, 1);
    }
    return bounds;
}
