/* Splits the primitives that meet the plane. Every edge of a face, or part of one, goes to exactly one half. There the
 * edges form chains from the plane back to the plane, which are joined in their order along the cut. */
#include "base/random.h"
#include "base/sort.h"
#include "geo/measure.h"
#include "ops/clip/section.h"
#include "tess/cut.h"

#include <float.h>

/* Where a chain starts or stops. */
typedef struct chain_end {
    double along; /* the cut */
    double lean;  /* how fast that grows as the plane moves into the half: it breaks ties */
    int32_t chain;
} chain_end;

typedef struct chain {
    int32_t first, last; /* corners of the outline; `last` may be past its end, and wraps */
    int32_t next;        /* -1 once it is written */
} chain;

/* In `prim_sides`, from the time that room is reserved until the face is split. */
enum { AS_TRIANGLES = 2 * QN_IN_PLANE };

typedef struct splitter {
    qn_section *section;
    const qn_topology *topology;
    const qn_vec3 *positions;
    int32_t *table; /* of crossings, by open addressing */
    uint32_t table_mask;
    qn_pace pace;

    /* The face in hand, with a corner added at each crossing. */
    int32_t prim, size;
    qn_section_corner *outline;
    uint8_t *sides; /* per corner */
    chain *chains;
    chain_end *starts, *stops, *unsorted;
    uint64_t *keys;
    int32_t *triangles;
    void *cut_scratch; /* null until a face must be cut into triangles */
    int32_t largest;
} splitter;

static uint8_t side_of_point(const splitter *s, int32_t point)
{
    uint8_t side = point < s->topology->point_count ? s->section->point_sides[point] : QN_IN_PLANE;
    return side & QN_IN_PLANE ? QN_IN_PLANE : side;
}

static qn_dvec3 corner_position(const splitter *s, int32_t corner)
{
    return qn_dvec3_of(qn_section_position(s->section, s->outline[corner].point));
}

/* Always from above, so that the two sides of a seam get the same bits. */
static qn_crossed_edge cross_edge(const splitter *s, int32_t above, int32_t below)
{
    const qn_plane *plane = &s->section->def.plane;
    qn_dvec3 a = qn_dvec3_of(s->positions[above]), b = qn_dvec3_of(s->positions[below]), n = plane->normal;
    double height = qn_height_over(plane, a), t = height / (height - qn_height_over(plane, b));
    qn_dvec3 p = qn_dvec3_add_scaled(a, qn_dvec3_sub(b, a), t);
    p.x = n.y == 0 && n.z == 0 ? plane->origin.x : p.x;
    p.y = n.z == 0 && n.x == 0 ? plane->origin.y : p.y;
    p.z = n.x == 0 && n.y == 0 ? plane->origin.z : p.z;
    return (qn_crossed_edge){qn_vec3_of(p), above, below, (float)t};
}

static qn_section_corner crossing_corner(splitter *s, int32_t upper_vertex, int32_t lower_vertex)
{
    qn_section *section = s->section;
    int32_t above = s->topology->vertex_points[upper_vertex], below = s->topology->vertex_points[lower_vertex];
    uint32_t slot = (uint32_t)qn_mix64(qn_pack_key(above, below)) & s->table_mask;
    for (;; slot = (slot + 1) & s->table_mask) {
        if (s->table[slot] < 0) {
            s->table[slot] = section->crossing_count++;
            section->crossings[s->table[slot]] = cross_edge(s, above, below);
        }
        const qn_crossed_edge *found = &section->crossings[s->table[slot]];
        if (found->above == above && found->below == below)
            return (qn_section_corner){s->topology->point_count + s->table[slot], upper_vertex, lower_vertex, found->t};
    }
}

/* Of `count` vertices of the primitive: those listed, or else all. Returns the sides that they are on. */
static uint8_t trace_outline(splitter *s, const int32_t *listed, int32_t count)
{
    const int32_t *points = s->topology->vertex_points, first = s->topology->offsets[s->prim];
    int32_t edges = count - qn_prim_is_open(s->topology, s->prim), size = 0;
    uint8_t all = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t j = i + 1 < count ? i + 1 : 0;
        int32_t v = first + (listed ? listed[i] : i), next = first + (listed ? listed[j] : j);
        uint8_t side = side_of_point(s, points[v]);
        all |= s->sides[size] = side;
        s->outline[size++] = (qn_section_corner){points[v], v, v, 0};
        if (i < edges && (side | side_of_point(s, points[next])) == QN_BOTH_SIDES) {
            s->sides[size] = QN_IN_PLANE;
            s->outline[size++] = side == QN_ABOVE ? crossing_corner(s, v, next) : crossing_corner(s, next, v);
        }
    }
    s->size = size;
    return all;
}

static int32_t wrapped(const splitter *s, int32_t corner)
{
    return corner < s->size ? corner : corner - s->size;
}

/* Claims for a half the corners in the plane, and notes the edges between them, turned over as a cap needs them. */
static void note_rim(splitter *s, int32_t half, const qn_section_corner *corners, int32_t count, bool is_flat)
{
    qn_section *section = s->section;
    qn_half *h = &section->halves[half];
    bool caps = section->def.caps && qn_keeps_half(section, half) && !qn_prim_is_open(s->topology, s->prim);
    for (int32_t i = 0, before = count - 1; i < count; before = i++) {
        int32_t point = corners[i].point, end = corners[before].point;
        if (side_of_point(s, point) != QN_IN_PLANE)
            continue;
        if (point < s->topology->point_count)
            section->point_sides[point] |= 1 << half;
        if (caps && end != point && side_of_point(s, end) == QN_IN_PLANE)
            h->rim[h->rim_count++] = (qn_rim_edge){corners[i], end, s->prim, is_flat};
    }
}

static int32_t open_fragment_start(const qn_section_prims *fragments)
{
    return fragments->count > 0 ? fragments->ends[fragments->count - 1] : 0;
}

static void add_corners(splitter *s, int32_t half, int32_t first, int32_t last)
{
    qn_section_prims *to = &s->section->halves[half].fragments;
    for (int32_t i = first; i <= last; i++)
        to->corners[to->corner_count++] = s->outline[wrapped(s, i)];
}

/* One with too few corners is dropped: its edges only retrace each other. */
static void end_fragment(splitter *s, int32_t half, bool is_flat)
{
    qn_section_prims *to = &s->section->halves[half].fragments;
    qn_range source = qn_prim_vertices(s->topology, s->prim);
    int32_t start = open_fragment_start(to), count = to->corner_count - start;
    if (count < 3 && source.end - source.begin >= 3 && !qn_prim_is_open(s->topology, s->prim)) {
        to->corner_count = start;
        return;
    }
    note_rim(s, half, to->corners + start, count, is_flat);
    qn_end_section_prim(to, s->prim);
}

static qn_dvec3 outline_normal(const splitter *s)
{
    qn_dvec3 sum = {0}, spoke = {0};
    for (int32_t i = 1; i < s->size; i++) {
        qn_dvec3 next = qn_dvec3_sub(corner_position(s, i), corner_position(s, 0));
        sum = qn_dvec3_add(sum, qn_dvec3_cross(spoke, next));
        spoke = next;
    }
    return sum;
}

/* A face in the plane goes with the solid that is behind it. */
static int32_t half_of_uncut(const splitter *s, uint8_t sides)
{
    if (sides & QN_BOTH_SIDES)
        return (sides & QN_BELOW) != 0;
    if (qn_prim_is_open(s->topology, s->prim))
        return s->section->def.flat_side == QN_BELOW;
    return qn_dvec3_dot(outline_normal(s), s->section->def.plane.normal) > 0;
}

static void sort_chain_ends(splitter *s, chain_end *ends, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        float along = (float)QN_MAX(QN_MIN(ends[i].along, FLT_MAX), -FLT_MAX);
        s->keys[i] = qn_pack_key(qn_float_order(along) ^ INT32_MIN, i);
        s->unsorted[i] = ends[i];
    }
    qn_sort_keys(s->keys, s->keys + count, count);
    for (int32_t i = 0; i < count; i++) { /* all that is left is what floats cannot tell apart */
        chain_end end = s->unsorted[s->keys[i] & INT32_MAX];
        int32_t at = i;
        for (; at > 0 && qn_pace_allows(&s->pace, 1); at--) {
            if (ends[at - 1].along < end.along || (ends[at - 1].along == end.along && ends[at - 1].lean <= end.lean))
                break;
            ends[at] = ends[at - 1];
        }
        ends[at] = end;
    }
}

static chain_end end_of_chain(const splitter *s, qn_dvec3 way, int32_t index, int32_t corner, int32_t inner)
{
    qn_dvec3 p = corner_position(s, wrapped(s, corner)), q = corner_position(s, wrapped(s, inner));
    double lean = inner > corner ? INFINITY : -INFINITY;
    if (s->sides[wrapped(s, inner)] != QN_IN_PLANE)
        lean = qn_dvec3_dot(qn_dvec3_sub(q, p), way) / fabs(qn_height_over(&s->section->def.plane, q));
    return (chain_end){qn_dvec3_dot(qn_dvec3_sub(p, corner_position(s, 0)), way), lean, index};
}

/* The cut runs along `way`, from the stop of one chain to the start of another. */
static void link_chains(splitter *s, qn_dvec3 way, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        s->starts[i] = end_of_chain(s, way, i, s->chains[i].first, s->chains[i].first + 1);
        s->stops[i] = end_of_chain(s, way, i, s->chains[i].last, s->chains[i].last - 1);
    }
    sort_chain_ends(s, s->starts, count);
    sort_chain_ends(s, s->stops, count);
    for (int32_t i = 0; i < count; i++)
        s->chains[s->stops[i].chain].next = s->starts[i].chain;
}

/* An edge in the plane goes to the half that the face is in beside it. */
static int32_t find_chains(splitter *s, int32_t half, qn_dvec3 way)
{
    int32_t count = 0;
    for (int32_t first = 0; first < s->size; first++) {
        if (s->sides[first] != QN_IN_PLANE)
            continue;
        int32_t next = wrapped(s, first + 1), last = first + 1;
        if (s->sides[next] == QN_IN_PLANE) {
            double step = qn_dvec3_dot(qn_dvec3_sub(corner_position(s, next), corner_position(s, first)), way);
            if (step < 0 || (step == 0 && half == 1))
                continue;
        } else if (s->sides[next] != 1 << half) {
            continue;
        }
        while (s->sides[wrapped(s, last)] != QN_IN_PLANE)
            last++;
        s->chains[count] = (chain){first, last, count};
        count++;
    }
    return count;
}

static void split_outline(splitter *s, int32_t half, qn_dvec3 normal)
{
    qn_dvec3 up = s->section->def.plane.normal;
    qn_dvec3 way = half == 0 ? qn_dvec3_cross(up, normal) : qn_dvec3_cross(normal, up);
    int32_t count = find_chains(s, half, way);
    if (count > 1)
        link_chains(s, way, count);
    for (int32_t i = 0; i < count; i++) {
        if (s->chains[i].next < 0)
            continue;
        for (chain *c = &s->chains[i], *next; c->next >= 0; c = next) {
            next = &s->chains[c->next];
            c->next = -1;
            add_corners(s, half, c->first,
                        c->last - (s->outline[wrapped(s, c->last)].point == s->outline[next->first].point));
        }
        end_fragment(s, half, false);
    }
}

/* Not if it is bent, or so nearly in the plane that the two meet in no clear line. */
static bool splits_along_a_line(const splitter *s, int32_t prim)
{
    qn_range face = qn_prim_vertices(s->topology, prim);
    const int32_t *points = s->topology->vertex_points;
    qn_dvec3 normal = qn_area_vector(s->topology, s->positions, prim);
    qn_dvec3 origin = qn_dvec3_of(s->positions[points[face.begin]]),
             way = qn_dvec3_cross(normal, s->section->def.plane.normal);
    double size = 0, bend = 0, squared = qn_dvec3_dot(normal, normal);
    for (int32_t v = face.begin + 1; v < face.end; v++) {
        qn_dvec3 spoke = qn_dvec3_sub(qn_dvec3_of(s->positions[points[v]]), origin);
        size = QN_MAX(size, fabs(spoke.x) + fabs(spoke.y) + fabs(spoke.z));
        bend = QN_MAX(bend, fabs(qn_dvec3_dot(spoke, normal)));
    }
    double allowed = 1e-4 * size + 4 * QN_PLANE_THICKNESS * (fabs(origin.x) + fabs(origin.y) + fabs(origin.z));
    return bend * bend <= allowed * allowed * squared && qn_dvec3_dot(way, way) >= 1e-8 * squared;
}

static void split_triangle(splitter *s, const int32_t *corners)
{
    uint8_t sides = trace_outline(s, corners, 3);
    bool is_crossed = (sides & QN_BOTH_SIDES) == QN_BOTH_SIDES;
    for (int32_t half = 0; half < 2; half++) {
        if (is_crossed) {
            split_outline(s, half, (qn_dvec3){0}); /* it has one chain a side, and so needs no order */
        } else if (half == half_of_uncut(s, sides)) {
            add_corners(s, half, 0, 2);
            end_fragment(s, half, sides == QN_IN_PLANE);
        }
    }
}

/* The triangles are those that the face stands for, so the surface keeps its shape. */
static qn_status split_as_triangles(qn_context *ctx, splitter *s, qn_range face)
{
    if (!s->cut_scratch) {
        QN_SCRATCH(ctx, s->triangles, 3 * (size_t)s->largest);
        QN_TRY_ALLOC(s->cut_scratch, qn_arena_alloc(ctx, &ctx->scratch, qn_cut_scratch_size(s->largest), 1));
    }
    qn_ring ring = {s->positions, s->topology->vertex_points + face.begin, face.end - face.begin};
    qn_cut_face(&ring, QN_CUT_AUTO, s->cut_scratch, &s->pace, s->triangles);
    for (int32_t i = 0; i < ring.count - 2; i++)
        split_triangle(s, s->triangles + 3 * (size_t)i);
    return QN_OK;
}

static int32_t half_of_segment(const splitter *s, int32_t first)
{
    return half_of_uncut(s, s->sides[first] | s->sides[first + 1]);
}

static void split_curve(splitter *s)
{
    for (int32_t first = 0, last = 0; last + 1 < s->size; first = last) {
        int32_t half = half_of_segment(s, first);
        while (last + 1 < s->size && half_of_segment(s, last) == half)
            last++;
        add_corners(s, half, first, last);
        end_fragment(s, half, false);
    }
}

static qn_status split_prim(qn_context *ctx, splitter *s)
{
    qn_range face = qn_prim_vertices(s->topology, s->prim);
    int32_t count = face.end - face.begin;
    bool as_triangles = s->section->prim_sides[s->prim] & AS_TRIANGLES;
    uint8_t sides = trace_outline(s, NULL, count);
    s->section->prim_sides[s->prim] = 0;
    if ((sides & QN_BOTH_SIDES) != QN_BOTH_SIDES) {
        int32_t half = half_of_uncut(s, sides);
        qn_keep_whole(s->section, s->prim, half);
        note_rim(s, half, s->outline, count, sides == QN_IN_PLANE);
    } else if (qn_prim_is_open(s->topology, s->prim)) {
        split_curve(s);
    } else if (as_triangles) {
        return split_as_triangles(ctx, s, face);
    } else {
        bool has_one_chain = count <= 3 || (s->size == count + 2 && !(sides & QN_IN_PLANE));
        qn_dvec3 normal = has_one_chain ? (qn_dvec3){0} : outline_normal(s);
        for (int32_t half = 0; half < 2; half++)
            if (qn_keeps_half(s->section, half) || sides & QN_IN_PLANE) /* or its points would seem loose */
                split_outline(s, half, normal);
    }
    return QN_OK;
}

/* The most that some primitives bring to a half. */
typedef struct room {
    int64_t corners[2], fragments, rim, crossings;
} room;

/* A chain has the vertices on its side and two ends. A crossing is the end of one chain in each half, and a vertex in
 * the plane of two at most. A triangle has one chain. */
static room room_for(const splitter *s, int32_t prim)
{
    qn_range face = qn_prim_vertices(s->topology, prim);
    const int32_t *points = s->topology->vertex_points;
    int64_t size = face.end - face.begin, on_side[QN_IN_PLANE + 1] = {0}, crossings = 0;
    for (int32_t v = face.begin, before = face.end - 1; v < face.end; before = v++) {
        uint8_t side = side_of_point(s, points[v]);
        on_side[side]++;
        crossings += (side | side_of_point(s, points[before])) == QN_BOTH_SIDES;
    }
    int64_t in_plane = on_side[QN_IN_PLANE], ends = crossings + 2 * in_plane;
    if (on_side[QN_ABOVE] == 0 || on_side[QN_BELOW] == 0)
        return (room){.rim = in_plane};
    bool is_curve = qn_prim_is_open(s->topology, prim);
    if (size <= 3 || is_curve || splits_along_a_line(s, prim))
        return (room){
            {on_side[QN_ABOVE] + ends, on_side[QN_BELOW] + ends}, ends / 2 + is_curve, ends / 2 + in_plane, crossings};
    s->section->prim_sides[prim] |= AS_TRIANGLES;
    int64_t triangles = size - 2;
    return (room){{4 * triangles, 4 * triangles}, triangles, (in_plane > 0 ? 3 : 1) * triangles, crossings + size - 3};
}

/* Fragments of a half that is not kept last only as long as their primitive. */
static qn_status reserve_results(qn_context *ctx, splitter *s, const int32_t *prims, int32_t count)
{
    room all = {0};
    for (int32_t i = 0; i < count; i++) {
        room own = room_for(s, prims[i]);
        all = (room){{all.corners[0] + own.corners[0], all.corners[1] + own.corners[1]},
                     all.fragments + own.fragments,
                     all.rim + own.rim,
                     all.crossings + own.crossings};
        s->largest = QN_MAX(s->largest, s->topology->offsets[prims[i] + 1] - s->topology->offsets[prims[i]]);
        if (i % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
    }
    if (QN_MAX(all.corners[0], all.corners[1]) + all.rim + all.crossings + s->topology->point_count > INT32_MAX)
        return qn_fail(ctx, QN_ERROR_LIMIT, "the plane meets too many faces: %d", count);
    for (int32_t half = 0; half < 2; half++) {
        qn_half *h = &s->section->halves[half];
        int64_t most = qn_keeps_half(s->section, half) ? INT64_MAX : 4 * (int64_t)s->largest;
        QN_TRY(
            qn_reserve_section_prims(ctx, &h->fragments, QN_MIN(all.fragments, most), QN_MIN(all.corners[half], most)));
        if (qn_keeps_half(s->section, half) && s->section->def.caps)
            QN_SCRATCH(ctx, h->rim, all.rim);
    }
    QN_SCRATCH(ctx, s->section->crossings, all.crossings);
    while (s->table_mask < all.crossings + all.crossings / 2)
        s->table_mask = 2 * s->table_mask + 1;
    return QN_OK;
}

static qn_status reserve_workspace(qn_context *ctx, splitter *s)
{
    QN_SCRATCH(ctx, s->table, (size_t)s->table_mask + 1);
    memset(s->table, -1, ((size_t)s->table_mask + 1) * sizeof *s->table);
    size_t largest = (size_t)s->largest;
    QN_SCRATCH(ctx, s->outline, 2 * largest);
    QN_SCRATCH(ctx, s->sides, 2 * largest);
    QN_SCRATCH(ctx, s->chains, largest);
    QN_SCRATCH(ctx, s->keys, 2 * largest);
    QN_SCRATCH(ctx, s->starts, 3 * largest);
    s->stops = s->starts + largest;
    s->unsorted = s->stops + largest;
    return QN_OK;
}

qn_status qn_split_prims(qn_context *ctx, qn_section *section, const int32_t *prims, int32_t count)
{
    const qn_snapshot *source = section->source;
    splitter s = {
        .section = section, .topology = source->topology, .positions = qn_positions(source), .pace = {.ctx = ctx}};
    QN_TRY(reserve_results(ctx, &s, prims, count));
    QN_SCRATCH_SCOPE(ctx);
    QN_TRY(reserve_workspace(ctx, &s));
    for (int32_t i = 0; i < count; i++) {
        s.prim = prims[i];
        QN_TRY(split_prim(ctx, &s));
        for (int32_t half = 0; half < 2; half++)
            if (!qn_keeps_half(section, half))
                section->halves[half].fragments.count = section->halves[half].fragments.corner_count = 0;
        if (!qn_pace_allows(&s.pace, s.size))
            return qn_fail_stopped(ctx, s.pace.stopped);
    }
    return QN_OK;
}
