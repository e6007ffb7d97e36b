/* The closest hit. Boxes are tested as in Ize, "Robust BVH Ray Traversal" (2013): they never hide a triangle that the
 * ray crosses, so the answer does not depend on the tree. */
#include "spatial/bvh.h"
#include "spatial/ray_triangle.h"

/* The ray as boxes see it. Entries are rounded towards the origin and exits away from it. */
typedef struct slabs {
    qn_f8 origin[3], entry_rate[3], exit_rate[3]; /* a distance is (origin - plane) * rate */
    const char *entry_planes[3], *exit_planes[3]; /* those of node 0 */
} slabs;

QN_INLINE slabs slabs_of(const qn_bvh *bvh, const qn_ray *ray, double length)
{
    typedef double d4 __attribute__((vector_size(32)));
    qn_f4 rate = __builtin_convertvector(-length / __builtin_convertvector(qn_f4_load(ray->direction), d4), qn_f4);
    qn_f4 finite_rate = qn_f4_max(qn_f4_min(rate, qn_f4_splat(FLT_MAX)), qn_f4_splat(-FLT_MAX));
    qn_f4 entry_rate = finite_rate * (1 - 0x1p-21F), exit_rate = rate * (1 + 0x1p-21F);
    slabs s;
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++) {
        bool backwards = signbit(ray->direction[axis]);
        s.origin[axis] = qn_f8_splat(ray->origin[axis]);
        s.entry_rate[axis] = qn_f8_splat(entry_rate[axis]);
        s.exit_rate[axis] = qn_f8_splat(exit_rate[axis]);
        s.entry_planes[axis] = (const char *)&bvh->boxes->planes[backwards][axis];
        s.exit_planes[axis] = (const char *)&bvh->boxes->planes[!backwards][axis];
    }
    return s;
}

/* A bit for each box of a node that the ray enters within `limit`. */
QN_INLINE uint32_t enter_boxes(const slabs *s, int32_t node, float limit, qn_f8 *entries)
{
    size_t offset = (size_t)node * sizeof(qn_node_boxes);
    qn_f8 entry[3], exit[3];
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++) {
        entry[axis] = (s->origin[axis] - qn_f8_load(s->entry_planes[axis] + offset)) * s->entry_rate[axis];
        exit[axis] = (s->origin[axis] - qn_f8_load(s->exit_planes[axis] + offset)) * s->exit_rate[axis];
    }
    /* An exit is not a number if the ray runs along that plane. Boxes have a margin, so either answer is then right. */
    *entries = qn_f8_max(qn_f8_max(entry[0], entry[1]), qn_f8_max(entry[2], qn_f8_splat(0)));
    qn_f8 exits = qn_f8_min(qn_f8_min(exit[0], exit[1]), qn_f8_min(exit[2], qn_f8_splat(limit)));
    return qn_i8_bits(qn_f8_less_equal(*entries, exits));
}

typedef struct nearest {
    qn_crossing crossing; /* until there is one, its distance is the limit */
    int32_t slot;         /* -1 for none */
} nearest;

QN_INLINE void visit_leaf(const qn_bvh *bvh, const qn_ray_frame *frame, qn_link leaf, nearest *best)
{
    qn_range slots = qn_leaf_slots(leaf);
    const int32_t *items = bvh->hierarchy->items;
    __builtin_prefetch(items + slots.begin);
    uint32_t candidates = qn_ray_may_cross(frame, bvh->positions, bvh->slot_points + 3 * (size_t)slots.begin);
    for (candidates &= (1U << (slots.end - slots.begin)) - 1; candidates; candidates &= candidates - 1) {
        int32_t slot = slots.begin + __builtin_ctz(candidates);
        qn_crossing crossing;
        if (!qn_ray_crosses(frame, bvh->positions, bvh->slot_points + 3 * (size_t)slot, &crossing) ||
            crossing.distance > best->crossing.distance)
            continue;
        if (crossing.distance < best->crossing.distance || best->slot < 0 || items[slot] < items[best->slot])
            *best = (nearest){crossing, slot};
    }
}

/* A branch to come back to: its entry distance, whose bits sort as the number does, above its link. */
typedef uint64_t detour;

QN_INLINE uint32_t bits_of(float distance)
{
    uint32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return bits;
}

QN_INLINE void prefetch(const qn_bvh *bvh, qn_link link)
{
    const void *const either[2] = {bvh->boxes + QN_MAX(link, 0),
                                   bvh->slot_points + 3 * (size_t)qn_leaf_slots(QN_MIN(link, -1)).begin};
    qn_prefetch(either[link < 0], 3);
    qn_prefetch(bvh->hierarchy->links + QN_MAX(link, 0), 1);
}

/* Returns the nearest of the `entered` branches, and stacks the others with the farthest at the bottom. */
QN_INLINE qn_link choose_branch(const qn_bvh *bvh, const qn_link *links, qn_f8 entries, uint32_t entered, detour **top)
{
    int32_t lane = __builtin_ctz(entered);
    entered &= entered - 1;
    if (!entered)
        return links[lane];

    uint32_t distances[QN_BRANCHES];
    qn_f8_store(distances, entries);
    detour first = (detour)distances[lane] << 32 | (uint32_t)links[lane], *bottom = *top;
    for (; entered; entered &= entered - 1) {
        lane = __builtin_ctz(entered);
        detour other = (detour)distances[lane] << 32 | (uint32_t)links[lane], later = QN_MAX(first, other);
        first = QN_MIN(first, other);
        prefetch(bvh, (qn_link)later);
        detour *at = (*top)++;
        for (; at > bottom && at[-1] < later; at--)
            at[0] = at[-1];
        *at = later;
    }
    return (qn_link)first;
}

QN_INLINE void describe(const qn_bvh *bvh, const nearest *best, qn_hit *hit)
{
    if (best->slot < 0) {
        *hit = (qn_hit){.prim = -1, .vertices = {-1, -1, -1}};
        return;
    }
    qn_dvec3 position = {0};
    int32_t item = bvh->hierarchy->items[best->slot];
    hit->prim = qn_bvh_prim(bvh, item);
    hit->distance = best->crossing.distance;
#pragma GCC unroll 3
    for (int32_t i = 0; i < 3; i++) {
        qn_vec3 corner = bvh->positions[bvh->slot_points[3 * (size_t)best->slot + (size_t)i]];
        double weight = best->crossing.weights[i];
        position = qn_dvec3_add(position, (qn_dvec3){weight * corner.x, weight * corner.y, weight * corner.z});
        hit->vertices[i] = qn_bvh_vertex(bvh, item, i);
        hit->weights[i] = (float)weight;
    }
    hit->position[0] = (float)position.x;
    hit->position[1] = (float)position.y;
    hit->position[2] = (float)position.z;
}

void QN_KERNEL(qn_bvh_closest_hit)(const qn_bvh *bvh, const qn_ray *ray, qn_hit *hit)
{
    const qn_ray_frame frame = qn_ray_frame_of(ray);
    const slabs s = slabs_of(bvh, ray, frame.length);
    const qn_links *links = bvh->hierarchy->links;
    nearest best = {.crossing.distance = ray->max_distance > 0 ? QN_MIN(ray->max_distance, FLT_MAX) : FLT_MAX,
                    .slot = -1};
    detour stack[QN_TREE_STACK], *top = stack;

    for (qn_link link = 0;;) {
        if (link >= 0) {
            qn_f8 entries;
            uint32_t entered = enter_boxes(&s, link, best.crossing.distance, &entries);
            qn_prefetch_leaves(bvh, link);
            if (entered) {
                link = choose_branch(bvh, links[link].to, entries, entered, &top);
                continue;
            }
        } else {
            visit_leaf(bvh, &frame, link, &best);
        }
        while (top > stack && top[-1] >> 32 > bits_of(best.crossing.distance))
            top--;
        if (top == stack)
            break;
        link = (qn_link) * --top;
    }
    describe(bvh, &best, hit);
}
