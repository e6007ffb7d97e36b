/* Small geometry, and the files written from it, for the tests of GLB and PNG. */
#pragma once

#include "support/support.h"

typedef struct written {
    uint8_t bytes[4 << 20];
    size_t size;
} written;

static inline const char *append_written(void *user, const void *data, size_t size)
{
    written *file = user;
    assert_true(size <= sizeof file->bytes - file->size);
    memcpy(file->bytes + file->size, data, size);
    file->size += size;
    return NULL;
}

static inline qn_status try_writing(qn_context *ctx, const qn_snapshot *geo, const char *name, written *file)
{
    file->size = 0;
    return qn_write_sink(ctx, geo, name, &(qn_sink){append_written, file});
}

static inline uint64_t hash_of_written(const written *file)
{
    uint64_t hash = file->size;
    for (size_t i = 0; i < file->size; i++)
        hash = (hash ^ file->bytes[i]) * 0x100000001b3;
    return hash;
}

static inline qn_snapshot *made(qn_context *ctx, qn_mesh mesh)
{
    qn_snapshot *geo = NULL;
    assert_ok(ctx, qn_snapshot_create(ctx, &mesh, &geo));
    return geo;
}

/* Replaces `geo` by one with the attribute. `values` is packed, or for strings an array of pointers. */
static inline qn_snapshot *with(qn_context *ctx, qn_snapshot *geo, qn_domain domain, const char *name, qn_type type,
                                const void *values)
{
    qn_detail *detail = NULL;
    qn_attrib_id id = 0;
    assert_ok(ctx, qn_snapshot_thaw(ctx, geo, &detail));
    assert_ok(ctx, qn_detail_add_attrib(detail, &(qn_attrib_def){.name = name, .domain = domain, .type = type}, &id));
    for (int32_t i = 0; i < qn_snapshot_count(geo, domain); i++) {
        const void *data = type == QN_STRING ? (const void *)((const char *const *)values)[i]
                                             : (const float *)values + i * (type & QN_COMPONENT_BITS);
        qn_handle element = domain == QN_DETAIL ? 0 : qn_detail_at(detail, domain, i);
        assert_ok(ctx, qn_detail_set(detail, id, element, &(qn_value){.type = type, .data = data}));
    }
    qn_snapshot_release(geo);
    assert_ok(ctx, qn_detail_compile(detail, &geo, NULL));
    qn_detail_destroy(detail);
    return geo;
}

static inline qn_snapshot *quad_through(qn_context *ctx, const float positions[12])
{
    return made(ctx, (qn_mesh){positions, (int32_t[]){0, 4}, (int32_t[]){0, 1, 2, 3}, NULL, 4, 1});
}

/* In XY, facing +Z. */
static inline qn_snapshot *square(qn_context *ctx)
{
    return quad_through(ctx, (float[]){0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0});
}

/* Its faces look to -X, +X, -Y, +Y, -Z and +Z. */
static inline qn_snapshot *cube_at(qn_context *ctx, float low, float size)
{
    static const int32_t points[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
    float positions[24];
    for (int32_t i = 0; i < 24; i++)
        positions[i] = low + size * (float)(i / 3 >> i % 3 & 1);
    return made(ctx, (qn_mesh){positions, (int32_t[]){0, 4, 8, 12, 16, 20, 24}, points, NULL, 8, 6});
}

/* A unit square of side x side quads in XY, its points moved along Z by up to `roughness`. */
static inline qn_snapshot *sheet(qn_context *ctx, int32_t side, float roughness)
{
    int32_t row = side + 1, quads = side * side;
    float *positions = calloc(3 * (size_t)(row * row), sizeof *positions);
    int32_t *offsets = calloc((size_t)quads + 1, sizeof *offsets), *points = calloc(4 * (size_t)quads, sizeof *points);
    uint64_t seed = 1;
    for (int32_t y = 0; y < row; y++)
        for (int32_t x = 0; x < row; x++) {
            float position[] = {(float)x / (float)side, (float)y / (float)side, random_between(&seed, 0, roughness)};
            memcpy(positions + 3 * (y * row + x), position, sizeof position);
        }
    for (int32_t quad = 0; quad < quads; quad++) {
        int32_t first = quad + quad / side;
        memcpy(points + 4 * quad, (int32_t[]){first, first + 1, first + row + 1, first + row}, 4 * sizeof *points);
        offsets[quad + 1] = 4 * quad + 4;
    }
    qn_snapshot *geo = made(ctx, (qn_mesh){positions, offsets, points, NULL, row * row, quads});
    free(positions);
    free(offsets);
    free(points);
    return geo;
}

/* A triangle, a polyline of two segments and a loose point. */
static inline qn_mesh one_of_each(void)
{
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 2, 0, 0, 2, 1, 0, 3, 1, 0, 4, 0.1F, -7};
    static const int32_t offsets[] = {0, 3, 6}, points[] = {0, 1, 2, 3, 4, 5};
    static const uint8_t open[] = {0, 1};
    return (qn_mesh){positions, offsets, points, open, 7, 2};
}

/* For fail_each_allocation(). */
static inline qn_status write_one_of_each(qn_context *ctx, void *name)
{
    static written file;
    qn_mesh mesh = one_of_each();
    qn_snapshot *geo = NULL;
    qn_status status = qn_snapshot_create(ctx, &mesh, &geo);
    if (status == QN_OK)
        status = try_writing(ctx, geo, name, &file);
    qn_snapshot_release(geo);
    return status;
}
