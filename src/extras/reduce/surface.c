#include "extras/reduce/surface.h"

#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "geo/triangles.h"

/* Round an inner point, each neighbour comes once before it and once after it, and they cancel. */
static qn_status find_borders(qn_context *ctx, const qn_topology *t, uint64_t **balances)
{
    QN_SCRATCH_ZEROS(ctx, *balances, t->point_count);
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        qn_range face = qn_prim_vertices(t, prim);
        for (int32_t v = face.begin; v < face.end && !qn_prim_is_open(t, prim); v++) {
            int32_t from = t->vertex_points[v], to = t->vertex_points[qn_next_vertex(t, prim, v)];
            (*balances)[from] += qn_mix64((uint64_t)to + 1);
            (*balances)[to] -= qn_mix64((uint64_t)from + 1);
        }
    }
    return qn_check_budget(ctx);
}

/* meshoptimizer takes equal positions for one, and would not move two solids where they touch. */
static qn_vec3 nudged(qn_vec3 place, int32_t steps)
{
    int32_t order = qn_float_order(place.x);
    place.x = qn_float_of_order(order > 0 ? order - steps : order + steps);
    return place;
}

typedef struct position_slot {
    int32_t first, border; /* points, plus one */
    int32_t nudges;
} position_slot;

static qn_status find_nodes(qn_context *ctx, qn_surface *s, int32_t *nodes)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_vec3 *positions = qn_positions(s->geo);
    size_t count = (size_t)s->geo->topology->point_count, size = count + count / 2 + 1;
    uint64_t *on_border;
    position_slot *slots;
    QN_TRY(find_borders(ctx, s->geo->topology, &on_border));
    QN_SCRATCH_ZEROS(ctx, slots, size);
    for (int32_t point = 0; point < (int32_t)count; point++) {
        qn_vec3 place = qn_vec3_add(positions[point], (qn_vec3){0}); /* makes every zero positive */
        size_t at = (size_t)((qn_hash_bytes(&place, sizeof place, 0) >> 32) * size >> 32);
        while (slots[at].first && !qn_vec3_equal(positions[slots[at].first - 1], place))
            at = at + 1 < size ? at + 1 : 0;
        position_slot *slot = &slots[at];
        slot->first = slot->first ? slot->first : point + 1;
        if (on_border[point] && !slot->border)
            slot->border = point + 1;
        nodes[point] = on_border[point] ? slot->border - 1 : point;
        s->has_split_points |= nodes[point] != point;
        if (nodes[point] == point)
            s->places[point] = nudged(place, slot->nudges++ & 0xffff);
    }
    return qn_check_budget(ctx);
}

static void add_triangle(qn_surface *s, const int32_t *nodes, int32_t prim, const int32_t *vertices)
{
    int32_t *own = s->nodes + 3 * (size_t)s->count;
    for (int32_t i = 0; i < 3; i++) {
        own[i] = nodes[s->geo->topology->vertex_points[vertices[i]]];
        qn_vec3 p = s->places[own[i]];
        qn_box_include(&s->bounds, p);
    }
    if (own[0] == own[1] || own[1] == own[2] || own[2] == own[0])
        return;
    memcpy(s->vertices + 3 * (size_t)s->count, vertices, 3 * sizeof *vertices);
    s->prims[s->count++] = prim;
}

/* Morton's order, on a grid of 128 cubes to the longest side. */
static int32_t cell_of(const qn_box *bounds, double side, qn_vec3 place)
{
    const float xyz[3] = {place.x, place.y, place.z};
    uint32_t cell = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        uint32_t bits = (uint32_t)(((double)xyz[axis] - bounds->min[axis]) / side * 127.99);
        bits = (bits | bits << 8) & 0xf00fU;
        bits = (bits | bits << 4) & 0xc30c3U;
        cell |= ((bits | bits << 2) & 0x249249U) << axis;
    }
    return (int32_t)cell;
}

static void reorder(int32_t *values, size_t width, const uint64_t *order, int32_t count, int32_t *spare)
{
    memcpy(spare, values, (size_t)count * width * sizeof *values);
    for (size_t i = 0; i < (size_t)count; i++)
        for (size_t k = 0; k < width; k++)
            values[i * width + k] = spare[(uint32_t)order[i] * width + k];
}

static qn_status sort_in_space(qn_context *ctx, qn_surface *s)
{
    QN_SCRATCH_SCOPE(ctx);
    uint64_t *order, *spare;
    QN_SCRATCH(ctx, order, s->count);
    QN_SCRATCH(ctx, spare, s->count);
    double side = 1e-45;
    for (int32_t axis = 0; axis < 3; axis++)
        side = fmax(side, (double)s->bounds.max[axis] - s->bounds.min[axis]);
    for (int32_t t = 0; t < s->count; t++)
        order[t] = qn_pack_key(cell_of(&s->bounds, side, s->places[s->nodes[3 * t]]), t);
    QN_TRY(qn_sort_many_keys(ctx, &order, &spare, s->count));
    reorder(s->prims, 1, order, s->count, (int32_t *)s->keys);
    reorder(s->vertices, 3, order, s->count, (int32_t *)s->keys);
    reorder(s->nodes, 3, order, s->count, (int32_t *)s->keys);
    return QN_OK;
}

qn_status qn_gather_surface(qn_context *ctx, const qn_snapshot *geo, const uint8_t *faces, qn_surface *s)
{
    const qn_topology *t = geo->topology;
    const qn_triangles *triangles;
    QN_TRY(qn_snapshot_triangles(ctx, geo, &triangles));
    *s = (qn_surface){.geo = geo, .bounds = qn_box_empty()};
    QN_SCRATCH(ctx, s->prims, triangles->count);
    QN_SCRATCH(ctx, s->vertices, 3 * (size_t)triangles->count);
    QN_SCRATCH(ctx, s->nodes, 3 * (size_t)triangles->count);
    QN_SCRATCH(ctx, s->keys, 3 * (size_t)triangles->count);
    QN_SCRATCH(ctx, s->places, t->point_count);
    QN_SCRATCH_ZEROS(ctx, s->pinned, t->point_count);

    int32_t *nodes;
    QN_SCRATCH(ctx, nodes, t->point_count);
    QN_TRY(find_nodes(ctx, s, nodes));
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        int32_t end = qn_first_triangle(triangles, t, prim + 1);
        for (int32_t i = qn_first_triangle(triangles, t, prim); faces[prim] && i < end; i++)
            add_triangle(s, nodes, prim, qn_column_at(triangles->corners, i));
        for (int32_t v = t->offsets[prim]; !faces[prim] && v < t->offsets[prim + 1]; v++)
            s->pinned[nodes[t->vertex_points[v]]] = 1;
    }
    if (s->count > QN_PATCH_SIZE)
        QN_TRY(sort_in_space(ctx, s));
    return qn_find_rings(ctx, s->nodes, 3 * s->count, t->point_count, &s->rings);
}

qn_status qn_find_rings(qn_context *ctx, const int32_t *points, int32_t count, int32_t point_count, qn_rings *rings)
{
    QN_SCRATCH_ZEROS(ctx, rings->firsts, point_count + 2);
    QN_SCRATCH(ctx, rings->corners, count);
    int32_t *ends = rings->firsts + 1;
    for (int32_t corner = 0; corner < count; corner++)
        ends[points[corner]]++;
    qn_prefix_sum(ends, point_count);
    for (int32_t corner = 0; corner < count; corner++)
        rings->corners[ends[points[corner]]++] = corner;
    return qn_check_budget(ctx);
}

qn_status qn_find_new_rings(qn_context *ctx, const qn_surface *surface, const qn_reduced *reduced, int32_t **nodes,
                            qn_rings *rings)
{
    QN_SCRATCH(ctx, *nodes, 3 * (size_t)reduced->count);
    for (int32_t i = 0; i < 3 * reduced->count; i++)
        (*nodes)[i] = surface->nodes[reduced->corners[i]];
    return qn_find_rings(ctx, *nodes, 3 * reduced->count, surface->geo->topology->point_count, rings);
}
