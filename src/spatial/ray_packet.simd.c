/* Rays that keep together walk the tree once, as in Wald, Boulos and Shirley, "Ray Tracing Deformable Scenes Using
 * Dynamic Bounding Volume Hierarchies" (2007). Their hull picks a node's boxes, each of those picks its rays, and the
 * rays in a leaf share the gathering of its triangles. */
#include "spatial/ray_four.h"
#include "spatial/ray_hit.h"
#include "spatial/ray_walk.h"

enum {
    GROUPS = QN_PACKET_RAYS / QN_LANES,
    WIDEST = 64, /* in triangles; the hull of a wider packet is mostly empty */
};

typedef union per_ray {
    qn_f8 groups[GROUPS];
    float rays[QN_PACKET_RAYS];
} per_ray;

/* A leaf's triangles that a ray may cross. */
typedef struct suspects {
    int32_t first_slot;
    uint16_t ray, bits;
} suspects;

typedef struct packet {
    per_ray origin[3], direction[3], entry_rate[3], exit_rate[3], slope[2];
    per_ray limit; /* negative once a ray needs no more */
    qn_slabs hull;
    float apart, splay; /* the most that two origins differ on an axis, and two slopes */
    int32_t axes[3];    /* of every ray's frame */
    int32_t waiting;
    suspects pending[2 * QN_PACKET_RAYS];
    qn_nearest_hit best[QN_PACKET_RAYS];
} packet;

QN_INLINE void load_columns(const qn_ray *rays, size_t offset, qn_f8 columns[4])
{
#pragma GCC unroll 4
    for (int32_t i = 0; i < 4; i++)
        columns[i] =
            qn_f8_join(qn_f4_load((const char *)&rays[i] + offset), qn_f4_load((const char *)&rays[i + 4] + offset));
    qn_f8_transpose_halves(columns);
}

/* Returns whether eight rays are sound, of ordinary length, and have the octant and the axes of `leader`. */
QN_INLINE bool load_group(packet *p, int32_t group, const qn_ray *rays, const qn_ray *leader)
{
    qn_f8 origin[4], d[4];
    load_columns(rays, offsetof(qn_ray, origin), origin);
    load_columns(rays, offsetof(qn_ray, direction), d);
    qn_f8 squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2], length = qn_f8_sqrt(squared), zero = qn_f8_splat(0);
    qn_i8 fit = qn_f8_less(qn_f8_splat(0x1p-80F), squared) & qn_f8_less(squared, qn_f8_splat(0x1p80F)) &
                qn_f8_less_equal(zero, d[3]) & qn_f8_equal(origin[0] * 0 + origin[1] * 0 + origin[2] * 0, zero);
    p->limit.groups[group] =
        qn_f8_select(qn_f8_less(zero, d[3]), qn_f8_min(d[3], qn_f8_splat(FLT_MAX)), qn_f8_splat(FLT_MAX));
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++) {
        qn_f8 rate = -length / d[axis];
        p->origin[axis].groups[group] = origin[axis];
        p->direction[axis].groups[group] = d[axis];
        p->entry_rate[axis].groups[group] =
            qn_f8_max(qn_f8_min(rate, qn_f8_splat(FLT_MAX)), qn_f8_splat(-FLT_MAX)) * (1 - 0x1p-20F);
        p->exit_rate[axis].groups[group] = rate * (1 + 0x1p-20F);
        fit &= ~((qn_i8)d[axis] ^ (qn_i8)qn_f8_splat(leader->direction[axis]));
    }
    qn_f8 along = p->direction[p->axes[2]].groups[group];
#pragma GCC unroll 2
    for (int32_t i = 0; i < 2; i++) {
        qn_f8 across = p->direction[p->axes[i]].groups[group];
        p->slope[i].groups[group] = across / along;
        fit &= p->axes[i] < p->axes[2] ? qn_f8_less(qn_f8_abs(across), qn_f8_abs(along))
                                       : qn_f8_less_equal(qn_f8_abs(across), qn_f8_abs(along));
    }
    return qn_i8_bits(fit) == 0xff;
}

/* The largest of the values times `sign`, times `sign` again: so the smallest, if that is -1. */
QN_INLINE float extreme(const per_ray *values, float sign)
{
    qn_f8 eight = values->groups[0] * sign;
#pragma GCC unroll 8
    for (int32_t group = 1; group < GROUPS; group++)
        eight = qn_f8_max(eight, values->groups[group] * sign);
    return qn_f8_least(-eight)[0] * -sign;
}

QN_INLINE float range_of(const per_ray *values)
{
    return extreme(values, 1) - extreme(values, -1);
}

/* Returns whether the hull is narrow where it meets the tree. */
QN_INLINE bool make_hull(packet *p, const qn_bvh *bvh, const qn_ray *leader)
{
    qn_slabs *hull = &p->hull;
    float size = 0, reach = 0, apart = 0, spread = 0;
    qn_slabs_face(hull, bvh, leader->direction);
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++) {
        float sign = copysignf(1, leader->direction[axis]), low = bvh->bounds.min[axis], high = bvh->bounds.max[axis];
        float front = hull->entry_origin[axis] = extreme(&p->origin[axis], sign);
        float back = hull->exit_origin[axis] = extreme(&p->origin[axis], -sign);
        float fastest = hull->entry_rate[axis] = extreme(&p->entry_rate[axis], sign);
        float slowest = hull->exit_rate[axis] = extreme(&p->exit_rate[axis], -sign);
        size = QN_MAX(size, high - low);
        reach = QN_MAX(reach, QN_MAX(high - front, front - low));
        apart = QN_MAX(apart, fabsf(front - back));
        spread = QN_MAX(spread, fabsf(1 / fastest - 1 / slowest));
    }
    p->apart = apart;
    p->splay = QN_MAX(range_of(&p->slope[0]), range_of(&p->slope[1]));
    float width = apart + spread * QN_MIN(reach, extreme(&p->limit, 1));
    return width * QN_MAX(sqrtf((float)bvh->hierarchy->item_count) / WIDEST, 4) <= size;
}

QN_INLINE bool make_packet(packet *p, const qn_bvh *bvh, const qn_ray *rays)
{
    const qn_ray_frame frame = qn_ray_frame_of(rays);
    memcpy(p->axes, frame.axes, sizeof p->axes);
    for (int32_t group = 0; group < GROUPS; group++)
        if (!load_group(p, group, rays + (ptrdiff_t)group * QN_LANES, rays))
            return false;
    p->waiting = 0;
    for (int32_t ray = 0; ray < QN_PACKET_RAYS; ray++) {
        p->best[ray].crossing.distance = p->limit.rays[ray];
        p->best[ray].slot = -1;
    }
    return make_hull(p, bvh, rays);
}

/* A bit for each ray that enters one box of a node. */
QN_INLINE uint32_t rays_in_box(const packet *p, uint32_t node, uint32_t lane)
{
    size_t offset = node * sizeof(qn_node_boxes) + lane * sizeof(float);
    uint32_t rays = 0;
#pragma GCC unroll 8
    for (int32_t group = 0; group < GROUPS; group++) {
        qn_f8 entry[3], exit[3], entries;
#pragma GCC unroll 3
        for (int32_t axis = 0; axis < 3; axis++) {
            qn_f8 origin = p->origin[axis].groups[group];
            entry[axis] =
                (origin - *(const float *)(p->hull.entry_planes[axis] + offset)) * p->entry_rate[axis].groups[group];
            exit[axis] =
                (origin - *(const float *)(p->hull.exit_planes[axis] + offset)) * p->exit_rate[axis].groups[group];
        }
        rays |= qn_i8_bits(qn_slabs_overlap(entry, exit, p->limit.groups[group], &entries)) << group * QN_LANES;
    }
    return rays;
}

QN_INLINE qn_leaf_corners shear_for(const packet *p, int32_t ray, const qn_leaf_corners *corners)
{
    qn_rough_ray rough = {
        {p->origin[p->axes[0]].rays[ray], p->origin[p->axes[1]].rays[ray], p->origin[p->axes[2]].rays[ray]},
        {p->slope[0].rays[ray], p->slope[1].rays[ray]}};
    return qn_ray_shear_corners(&rough, corners);
}

/* Enough for every ray, from how one sees the triangles and how far the others can be from it. */
QN_INLINE qn_f8 shared_doubt(const packet *p, const qn_leaf_corners *corners)
{
    qn_leaf_corners sheared = shear_for(p, 0, corners);
    qn_extent extent = qn_extent_of(&sheared);
    extent.depth += p->apart;
    extent.width += 2 * p->apart + (p->splay + 0x1p-21F) * extent.depth;
    return qn_doubt_of(extent);
}

QN_INLINE void find_suspects(packet *p, const qn_bvh *bvh, qn_range slots, uint32_t rays)
{
    const qn_leaf_corners corners = qn_leaf_corners_of(p->axes, bvh->positions, qn_slot_points(bvh, slots.begin));
    const qn_f8 doubt = shared_doubt(p, &corners);
    int32_t waiting = p->waiting;
    __builtin_prefetch(bvh->hierarchy->items + slots.begin);
    for (; rays; rays &= rays - 1) {
        int32_t ray = __builtin_ctz(rays);
        qn_leaf_corners sheared = shear_for(p, ray, &corners);
        uint32_t bits = qn_ray_may_cross(&sheared, doubt) & qn_slot_bits(slots);
        p->pending[waiting] = (suspects){slots.begin, (uint16_t)ray, (uint16_t)bits};
        waiting += bits != 0;
    }
    p->waiting = waiting;
}

static void try_one_by_one(packet *p, const qn_bvh *bvh, const qn_ray *rays, suspects s)
{
    const qn_ray_frame frame = qn_ray_frame_of(&rays[s.ray]);
    for (uint32_t left = s.bits; left; left &= left - 1)
        qn_try_triangle(bvh, &frame, s.first_slot + __builtin_ctz(left), &p->best[s.ray]);
}

/* Most rays have one suspect in a leaf, and plainly cross it. */
QN_INLINE void try_four(packet *p, const qn_ray_batch *batch, const qn_ray *rays, const suspects *four, int32_t count)
{
    const qn_bvh *bvh = batch->bvh;
    const qn_ray *chosen[4];
    const int32_t *points[4];
    int32_t slots[4];
#pragma GCC unroll 4
    for (int32_t i = 0; i < 4; i++) {
        suspects s = four[QN_MIN(i, count - 1)];
        chosen[i] = &rays[s.ray];
        slots[i] = s.first_slot + __builtin_ctz(s.bits);
        points[i] = qn_slot_points(bvh, slots[i]);
    }
    qn_four_crossings c = qn_four_rays_cross(chosen, p->axes, bvh->positions, points);
    for (int32_t i = 0; i < count; i++) {
        suspects s = four[i];
        qn_nearest_hit *best = &p->best[s.ray];
        if (c.crossed >> i & 1) {
            s.bits &= s.bits - 1;
            if (qn_is_nearer(bvh, c.distance[i], slots[i], best))
                *best =
                    (qn_nearest_hit){{{c.weights[0][i], c.weights[1][i], c.weights[2][i]}, c.distance[i]}, slots[i]};
        }
        if (s.bits)
            try_one_by_one(p, bvh, rays, s);
        p->limit.rays[s.ray] = batch->answers.flags && best->slot >= 0 ? -1 : best->crossing.distance;
    }
}

static void try_suspects(packet *p, const qn_ray_batch *batch, const qn_ray *rays)
{
    for (int32_t i = 0; i < p->waiting; i += 4)
        try_four(p, batch, rays, p->pending + i, QN_MIN(p->waiting - i, 4));
    p->waiting = 0;
}

/* Stacks the boxes that the hull enters, each as its node's number above its lane. */
QN_INLINE uint32_t *open_node(const packet *p, const qn_bvh *bvh, int32_t node, uint32_t *top)
{
    qn_f8 keys;
    int32_t entered = qn_entry_keys(&p->hull, node, FLT_MAX, &keys);
    qn_prefetch_leaves(bvh, node);
    qn_i8_store(top, ((qn_i8)qn_sort_descending(keys) & (QN_BRANCHES - 1)) | node * QN_BRANCHES);
    return top + entered;
}

bool QN_KERNEL(qn_cast_packet)(const qn_ray_batch *batch, int32_t first)
{
    const qn_bvh *bvh = batch->bvh;
    const qn_ray *rays = batch->rays + first;
    packet p;
    if (!make_packet(&p, bvh, rays))
        return false;

    if (batch->answers.hits)
        qn_prefetch(batch->answers.hits + first, QN_PACKET_RAYS * sizeof(qn_hit) / 64);
    qn_prefetch(rays + QN_PACKET_RAYS, QN_PACKET_RAYS * sizeof *rays / 64);

    uint32_t stack[QN_TREE_STACK + QN_BRANCHES];
    for (uint32_t *top = open_node(&p, bvh, 0, stack); top > stack;) {
        uint32_t box = *--top, node = box / QN_BRANCHES, lane = box % QN_BRANCHES;
        qn_link link = bvh->hierarchy->links[node].to[lane];
        /* Exact tests wait, to be run together, until their hits might spare a node. */
        if (p.waiting > (link > 0 ? 0 : QN_PACKET_RAYS))
            try_suspects(&p, batch, rays);
        uint32_t entering = rays_in_box(&p, node, lane);
        if (entering && link < 0)
            find_suspects(&p, bvh, qn_leaf_slots(link), entering);
        else if (entering && link > 0)
            top = open_node(&p, bvh, link, top);
    }
    try_suspects(&p, batch, rays);
    for (int32_t ray = 0; ray < QN_PACKET_RAYS; ray++)
        qn_answer_ray(bvh, &p.best[ray], batch->answers, first + ray);
    return true;
}
