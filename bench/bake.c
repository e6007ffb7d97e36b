/* bake, bake_flat and paint_frame. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 1000, FRAMES = 1000 };

typedef struct scene {
    qn_context *ctx;
    qn_snapshot *sphere;
    float *uvs, *colors;

    qn_detail *detail;
    qn_snapshot *geo;
    qn_baker *baker;
    qn_bake_target target;
    qn_bake_size size;
    uint32_t frame;
} scene;

/* Where a direction lies on the sphere, in faces from the seam and from the top. */
typedef struct place {
    double column, row;
} place;

static place place_of(const float *p)
{
    const double pi = acos(-1);
    double column = atan2(-(double)p[2], (double)p[0]) / (2 * pi) * SIDE;
    return (place){column < 0 ? column + SIDE : column,
                   atan2(hypot((double)p[0], (double)p[2]), (double)p[1]) / pi * SIDE};
}

/* Goes by position, so that the faces may come in any order. */
static void decorate_face(scene *s, const qn_mesh *mesh, int32_t prim, int32_t patch)
{
    float centre[3] = {0};
    for (int32_t v = mesh->offsets[prim]; v < mesh->offsets[prim + 1]; v++)
        for (int32_t axis = 0; axis < 3; axis++)
            centre[axis] += mesh->positions[3 * mesh->vertex_points[v] + axis];
    int32_t i = (int32_t)place_of(centre).column, j = (int32_t)place_of(centre).row;
    for (int32_t axis = 0; axis < 3; axis++)
        s->colors[3 * prim + axis] = rnd((uint32_t)(3 * (j / patch * SIDE + i / patch) + axis));

    for (int32_t v = mesh->offsets[prim]; v < mesh->offsets[prim + 1]; v++) {
        place corner = place_of(mesh->positions + 3 * mesh->vertex_points[v]);
        long row = lround(corner.row);
        float across = row == 0 || row == SIDE ? 0.5F : (float)(lround(corner.column) % SIDE != i);
        s->uvs[2 * v] = ((float)i + across) / SIDE;
        s->uvs[2 * v + 1] = 1 - (float)row / SIDE;
    }
}

static void add_floats(scene *s, qn_domain domain, const char *name, qn_type type, const float *values)
{
    qn_attrib_id id;
    void *span;
    int32_t count = qn_detail_slot_count(s->detail, domain);
    must(s->ctx, qn_detail_add_attrib(s->detail, &(qn_attrib_def){.name = name, .domain = domain, .type = type}, &id));
    must(s->ctx, qn_detail_write_span(s->detail, id, type, 0, count, &span));
    memcpy(span, values, (size_t)count * (type & QN_COMPONENT_BITS) * sizeof *values);
}

static void drop_geometry(scene *s)
{
    qn_baker_destroy(s->baker);
    qn_snapshot_release(s->geo);
    qn_detail_destroy(s->detail);
}

/* The peer is handed its triangles, so they are made here, with the tree. Nothing else is cached. */
static void start_afresh(void *user)
{
    static const qn_channel channels[] = {{.attrib = "P", .components = 3},
                                          {.attrib = "N", .components = 3},
                                          {.attrib = "uv", .components = 2},
                                          {.attrib = "Cd", .components = 3}};
    scene *s = user;
    drop_geometry(s);
    qn_mesh mesh;
    qn_snapshot *copy = fresh_copy(s->ctx, s->sphere);
    qn_snapshot_mesh(copy, &mesh);
    must(s->ctx, qn_snapshot_thaw(s->ctx, copy, &s->detail));
    add_floats(s, QN_POINT, "N", QN_FLOAT3, mesh.positions);
    add_floats(s, QN_VERTEX, "uv", QN_FLOAT2, s->uvs);
    add_floats(s, QN_PRIM, "Cd", QN_FLOAT3, s->colors);
    qn_snapshot_release(copy);
    must(s->ctx, qn_detail_compile(s->detail, &s->geo, NULL));
    must(s->ctx, qn_snapshot_bvh(s->ctx, s->geo, &(const qn_bvh *){NULL}));
    must(s->ctx, qn_baker_create(s->ctx, &(qn_baker_def){.channels = channels, .channel_count = 4}, &s->baker));
    s->target.holds_last_bake = 0;
}

static void bake(void *user)
{
    scene *s = user;
    qn_bake_result result;
    must(s->ctx, qn_baker_measure(s->baker, s->geo, &s->size));
    must(s->ctx, qn_baker_write(s->baker, s->geo, &s->target, &result));
    s->target.holds_last_bake = 1;
}

/* Each ray goes somewhere new, so little of what it meets is in the cache. */
static void paint_frames(void *user)
{
    scene *s = user;
    qn_attrib_id color = qn_attrib_id_of(QN_PRIM, "Cd");
    for (int32_t i = 0; i < FRAMES; i++) {
        uint32_t seed = 5 * s->frame++;
        const qn_ray ray = {.origin = {0, 0, 3},
                            .direction = {0.4F * rnd(seed) - 0.2F, 0.4F * rnd(seed + 1) - 0.2F, -1}};
        const float paint[] = {rnd(seed + 2), rnd(seed + 3), rnd(seed + 4)};
        qn_hit hit;
        must(s->ctx, qn_snapshot_raycast(s->ctx, s->geo, &ray, &hit));
        qn_snapshot_release(s->geo);
        must(s->ctx, qn_detail_set(s->detail, color, qn_detail_at(s->detail, QN_PRIM, hit.prim),
                                   &(qn_value){.type = QN_FLOAT3, .data = paint}));
        must(s->ctx, qn_detail_compile(s->detail, &s->geo, NULL));
        bake(s);
    }
}

/* Squares of `patch` by `patch` faces have one colour. */
static scene open_scene(qn_context *ctx, int32_t patch)
{
    scene s = {.ctx = ctx, .sphere = make_sphere(ctx, SIDE, SIDE)};
    qn_mesh mesh;
    qn_snapshot_mesh(s.sphere, &mesh);
    size_t corners = (size_t)mesh.offsets[mesh.prim_count], vertex_size = 11 * sizeof(float);
    size_t indices = 3 * (corners - 2 * (size_t)mesh.prim_count);
    s.uvs = must_allocate(corners, sizeof(float[2]));
    s.colors = must_allocate((size_t)mesh.prim_count, sizeof(float[3]));
    for (int32_t prim = 0; prim < mesh.prim_count; prim++)
        decorate_face(&s, &mesh, prim, patch);
    s.target.streams[0] = (qn_buffer){must_allocate(corners, vertex_size), corners * vertex_size};
    s.target.indices = (qn_buffer){must_allocate(indices, sizeof(uint32_t)), indices * sizeof(uint32_t)};
    return s;
}

static void close_scene(scene *s)
{
    drop_geometry(s);
    qn_snapshot_release(s->sphere);
    free(s->uvs);
    free(s->colors);
    free(s->target.streams[0].data);
    free(s->target.indices.data);
}

static void time_full_bake(scene *s, const char *name, const char *who)
{
    double ms = best_ms(s->ctx, start_afresh, bake, s);
    report(s->ctx, name, who, ms, "corners=%d vertices=%d indices=%d", qn_snapshot_count(s->geo, QN_VERTEX),
           s->size.vertex_count, s->size.index_count);
}

void bench_bake(qn_context *ctx)
{
    scene s = open_scene(ctx, 10);
    time_full_bake(&s, "bake", "quoin");
    close_scene(&s);
}

void bench_bake_flat(qn_context *ctx)
{
    scene s = open_scene(ctx, 1);
    time_full_bake(&s, "bake_flat", "quoin");
    close_scene(&s);
}

void bench_paint_frame(qn_context *ctx)
{
    scene s = open_scene(ctx, 10);
    time_full_bake(&s, "paint_frame", "full-bake");
    double ms = best_ms(ctx, NULL, paint_frames, &s) / FRAMES;
    report(ctx, "paint_frame", "quoin", ms, "frames=%u vertices=%d", s.frame, s.size.vertex_count);
    close_scene(&s);
}
