/* A baker with buffers of its own, which checks every bake, and small meshes to feed it. */
#pragma once

#include "support/support.h"

enum { INDICES = QN_MAX_STREAMS, UNWRITTEN = 0xa5 };

typedef struct baked {
    qn_context *ctx;
    qn_baker *baker;
    qn_bake_size size;
    qn_bake_result result;
    qn_buffer buffers[INDICES + 1];
    int32_t holds_last_bake;
} baked;

static inline baked open_baked(qn_context *ctx, qn_baker_def def)
{
    baked b = {.ctx = ctx};
    assert_ok(ctx, qn_baker_create(ctx, &def, &b.baker));
    return b;
}

static inline void close_baked(baked *b)
{
    qn_baker_destroy(b->baker);
    for (int32_t i = 0; i <= INDICES; i++)
        free(b->buffers[i].data);
}

#define CHANNELS(...) .channels = (qn_channel[]){__VA_ARGS__}, .channel_count = COUNT_OF(((qn_channel[]){__VA_ARGS__}))
#define CHANNEL(name, as, count, in)                                    \
    {                                                                   \
        .attrib = name, .format = as, .components = count, .stream = in \
    }
#define POSITION CHANNEL("P", QN_FLOAT32, 3, 0)

static inline size_t element_size(const baked *b, int32_t buffer)
{
    return (size_t)(buffer == INDICES ? b->size.index_size : b->size.strides[buffer]);
}

static inline qn_ranges written(const baked *b, int32_t buffer)
{
    return buffer == INDICES ? b->result.written_indices : b->result.written_vertices[buffer];
}

static inline int32_t written_count(const baked *b, int32_t buffer)
{
    int32_t count = 0;
    for (int32_t i = 0; i < written(b, buffer).count; i++)
        count += written(b, buffer).ranges[i].end - written(b, buffer).ranges[i].begin;
    return count;
}

static inline int32_t index_at(const baked *b, int32_t i)
{
    const void *indices = b->buffers[INDICES].data;
    return b->size.index_size == 2 ? ((const uint16_t *)indices)[i] : ((const int32_t *)indices)[i];
}

static inline const void *vertex_at(const baked *b, int32_t stream, int32_t vertex)
{
    return (const char *)b->buffers[stream].data + (size_t)vertex * element_size(b, stream);
}

/* Fits the buffers exactly, so that a sanitizer sees any overrun. */
static inline qn_bake_target fit_buffers(baked *b)
{
    for (int32_t i = 0; i <= INDICES; i++) {
        size_t size = element_size(b, i) * (size_t)(i == INDICES ? b->size.index_count : b->size.vertex_count);
        qn_buffer *buffer = &b->buffers[i];
        void *data = memset(malloc(size + !size), UNWRITTEN, size);
        if (b->holds_last_bake)
            memcpy(data, buffer->data, size < buffer->size ? size : buffer->size);
        free(buffer->data);
        *buffer = (qn_buffer){data, size};
    }
    qn_bake_target target = {.indices = b->buffers[INDICES], .holds_last_bake = b->holds_last_bake};
    memcpy(target.streams, b->buffers, sizeof target.streams);
    return target;
}

static inline void assert_only_ranges_changed(const baked *b, int32_t buffer, char *before)
{
    const char *now = b->buffers[buffer].data;
    size_t size = element_size(b, buffer);
    for (int32_t i = 0, end = -1; i < written(b, buffer).count; i++) {
        qn_range range = written(b, buffer).ranges[i];
        assert_true(end < range.begin && range.begin < range.end && range.end * size <= b->buffers[buffer].size);
        memcpy(before + range.begin * size, now + range.begin * size, (size_t)(range.end - range.begin) * size);
        end = range.end;
    }
    assert_true(memcmp(before, now, b->buffers[buffer].size) == 0);
}

static inline void assert_exact_vertex_ranges(const baked *b)
{
    int32_t next = 0;
    for (int32_t s = 0; s < b->result.submesh_count; s++) {
        const qn_submesh *submesh = &b->result.submeshes[s];
        assert_int_equal(submesh->indices.begin, next);
        int32_t low = INT32_MAX, high = -1;
        for (; next < submesh->indices.end; next++) {
            low = index_at(b, next) < low ? index_at(b, next) : low;
            high = index_at(b, next) > high ? index_at(b, next) : high;
        }
        assert_int_equal(submesh->vertices.begin, low);
        assert_int_equal(submesh->vertices.end, high + 1);
        assert_true(high < b->size.vertex_count);
    }
    assert_int_equal(next, b->size.index_count);
}

static inline void bake(baked *b, const qn_snapshot *geo)
{
    assert_ok(b->ctx, qn_baker_measure(b->baker, geo, &b->size));
    assert_true(b->size.vertex_count <= b->size.vertex_capacity);
    qn_bake_target target = fit_buffers(b);
    char *before[INDICES + 1];
    for (int32_t i = 0; i <= INDICES; i++)
        before[i] = memcpy(malloc(b->buffers[i].size + 1), b->buffers[i].data, b->buffers[i].size);
    assert_ok(b->ctx, qn_baker_write(b->baker, geo, &target, &b->result));
    for (int32_t i = 0; i <= INDICES; i++) {
        assert_only_ranges_changed(b, i, before[i]);
        free(before[i]);
    }
    assert_exact_vertex_ranges(b);
    b->holds_last_bake = 1;
}

static inline qn_snapshot *compiled(qn_context *ctx, qn_detail *detail)
{
    qn_snapshot *geo = NULL;
    assert_ok(ctx, qn_detail_compile(detail, &geo, NULL));
    return geo;
}

static inline void bake_detail(baked *b, qn_detail *detail)
{
    qn_snapshot *geo = compiled(b->ctx, detail);
    bake(b, geo);
    qn_snapshot_release(geo);
}

static inline qn_detail *detail_of(qn_context *ctx, qn_mesh mesh)
{
    qn_snapshot *geo = NULL;
    qn_detail *detail = NULL;
    assert_ok(ctx, qn_snapshot_create(ctx, &mesh, &geo));
    assert_ok(ctx, qn_snapshot_thaw(ctx, geo, &detail));
    qn_snapshot_release(geo);
    return detail;
}

/* Unit squares in the XY plane, row by row, facing +Z. */
static inline qn_detail *grid_of(qn_context *ctx, int32_t columns, int32_t rows)
{
    int32_t row = columns + 1, points = row * (rows + 1), prims = columns * rows;
    float *positions = calloc(3 * (size_t)points, sizeof *positions);
    int32_t *offsets = calloc((size_t)prims + 1, sizeof *offsets), *corners = calloc(4 * (size_t)prims, 4);
    for (int32_t i = 0; i < points; i++) {
        int32_t y = i / row;
        positions[3 * i] = (float)(i % row);
        positions[3 * i + 1] = (float)y;
    }
    for (int32_t i = 0; i < prims; i++) {
        int32_t first = i / columns * row + i % columns;
        memcpy(corners + 4 * i, (int32_t[]){first, first + 1, first + row + 1, first + row}, 4 * sizeof *corners);
        offsets[i + 1] = 4 * (i + 1);
    }
    qn_detail *detail = detail_of(ctx, (qn_mesh){positions, offsets, corners, NULL, points, prims});
    free(positions);
    free(offsets);
    free(corners);
    return detail;
}

/* Triangles around point 0. */
static inline qn_detail *fan_of(qn_context *ctx, int32_t count)
{
    float *positions = calloc(3 * ((size_t)count + 2), sizeof *positions);
    int32_t *offsets = calloc((size_t)count + 1, sizeof *offsets), *corners = calloc(3 * (size_t)count, 4);
    for (int32_t i = 0; i <= count; i++)
        memcpy(positions + 3 * (i + 1), (float[]){1, (float)i, 0}, 3 * sizeof *positions);
    for (int32_t i = 0; i < count; i++) {
        memcpy(corners + 3 * i, (int32_t[]){0, i + 1, i + 2}, 3 * sizeof *corners);
        offsets[i + 1] = 3 * (i + 1);
    }
    qn_detail *detail = detail_of(ctx, (qn_mesh){positions, offsets, corners, NULL, count + 2, count});
    free(positions);
    free(offsets);
    free(corners);
    return detail;
}

/* Sets one element's value, adding the attribute if need be. */
static inline void put(qn_context *ctx, qn_detail *detail, qn_domain domain, const char *name, qn_type type,
                       int32_t slot, const void *data)
{
    qn_attrib_id id;
    qn_attrib_def def = {.name = name, .domain = domain, .type = type};
    assert_ok(ctx, qn_detail_add_attrib(detail, &def, &id));
    qn_handle element = domain == QN_DETAIL ? 0 : qn_detail_at(detail, domain, slot);
    assert_ok(ctx, qn_detail_set(detail, id, element, &(qn_value){.type = type, .data = data}));
}
