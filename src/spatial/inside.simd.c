/* Inside or outside, by the signed count of the faces that a ray crosses.
 *
 * A ray that meets an edge or a corner is taken to pass a hair to one side of it, the same side for every triangle, as
 * in Edelsbrunner and Mücke, "Simulation of Simplicity" (1990). So on a closed mesh any ray gives the winding number.
 * One that leaves through a hole does not, which is why rays along the three axes vote. */
#include "spatial/ray_hit.h"
#include "spatial/ray_walk.h"

typedef enum verdict { OUTSIDE, INSIDE, ON_SURFACE } verdict;

QN_INLINE qn_ray ray_along(const float point[3], int32_t axis)
{
    qn_ray ray = {.origin = {point[0], point[1], point[2]}};
    ray.direction[axis] = 1;
    return ray;
}

QN_INLINE bool is_in_bounds(const qn_bvh *bvh, int32_t slot, const float point[3])
{
    qn_box4 box = qn_slot_bounds(bvh, slot);
    qn_f4 place = {point[0], point[1], point[2]};
    return (qn_i4_bits((box.low <= place) & (place <= box.high)) & 7) == 7;
}

/* A triangle with any area is not edge-on to all three axes. */
static bool lies_on(const qn_bvh *bvh, int32_t slot, const float point[3])
{
    for (int32_t axis = 0; axis < 3; axis++) {
        qn_ray ray = ray_along(point, axis);
        qn_ray_frame frame = qn_ray_frame_of(&ray);
        qn_crossing crossing;
        if (qn_ray_crosses(&frame, bvh->positions, qn_slot_points(bvh, slot), &crossing) && crossing.distance == 0)
            return true;
    }
    return false;
}

/* The side of an edge that the ray is on, once it has moved a little along x and far less along y. */
QN_INLINE int32_t side_of(qn_dvec3 from, qn_dvec3 to)
{
    double side = qn_edge_side(from, to);
    if (side == 0)
        side = from.y != to.y ? from.y - to.y : to.x - from.x;
    return (side > 0) - (side < 0);
}

/* 1 or -1, by the way that the triangle faces, or 0 if the ray misses it. */
QN_INLINE int32_t signed_crossing(const qn_bvh *bvh, const qn_ray_frame *frame, int32_t slot)
{
    const int32_t *points = qn_slot_points(bvh, slot);
    qn_dvec3 a = qn_ray_shear(frame, bvh->positions + points[0]), b = qn_ray_shear(frame, bvh->positions + points[1]);
    qn_dvec3 c = qn_ray_shear(frame, bvh->positions + points[2]);
    int32_t sign = (side_of(a, b) + side_of(b, c) + side_of(c, a)) / 3;
    qn_crossing crossing;
    return sign != 0 && qn_ray_crosses(frame, bvh->positions, points, &crossing) ? sign : 0;
}

static verdict look_along(const qn_bvh *bvh, const float point[3], int32_t axis)
{
    const qn_ray ray = ray_along(point, axis);
    const qn_ray_frame frame = qn_ray_frame_of(&ray);
    qn_detour stack[QN_TREE_STACK];
    qn_ray_walk walk = qn_ray_walk_of(bvh, &ray, 1, stack);
    int32_t winding = 0;
    for (qn_link leaf; (leaf = qn_next_leaf(&walk, INFINITY));) {
        qn_range slots = qn_leaf_slots(leaf);
        for (uint32_t left = qn_leaf_suspects(bvh, &frame, slots); left; left &= left - 1) {
            int32_t slot = slots.begin + __builtin_ctz(left);
            if (is_in_bounds(bvh, slot, point) && lies_on(bvh, slot, point))
                return ON_SURFACE;
            winding += signed_crossing(bvh, &frame, slot);
        }
    }
    return winding != 0 ? INSIDE : OUTSIDE;
}

static bool is_in_a_box(const qn_bvh *bvh, const float point[3])
{
    const qn_ray ray = ray_along(point, 0);
    qn_detour stack[QN_TREE_STACK];
    qn_ray_walk walk = qn_ray_walk_of(bvh, &ray, 1, stack);
    for (qn_link leaf; (leaf = qn_next_leaf(&walk, 0));) {
        qn_range slots = qn_leaf_slots(leaf);
        for (int32_t slot = slots.begin; slot < slots.end; slot++)
            if (is_in_bounds(bvh, slot, point))
                return true;
    }
    return false;
}

bool QN_KERNEL(qn_is_inside)(const qn_bvh *bvh, const float point[3])
{
    if (bvh->holds_boxes)
        return is_in_a_box(bvh, point);
    verdict first = look_along(bvh, point, 0);
    if (first == ON_SURFACE)
        return true;
    return (look_along(bvh, point, 1) == first ? first : look_along(bvh, point, 2)) != OUTSIDE;
}
