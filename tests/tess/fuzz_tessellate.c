/* A libFuzzer target for qn_tessellate(); `make fuzz` runs it. Three bytes choose the options, and the rest are points.
 */
#include "quoin/quoin.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, #condition)

enum { MOST_POINTS = 160, SAMPLES = 16 };
enum { TINY_GRID, COARSE_GRID, NEIGHBOURING_FLOATS, NOISY_GRID, FLOATS_ROUND_ZERO, RAW_FLOATS, STYLE_COUNT };

typedef struct drawing {
    float points[3 * MOST_POINTS];
    int32_t offsets[MOST_POINTS + 2];
    qn_contours contours;
    qn_tess_def def;
    int32_t point_count;
} drawing;

typedef struct place {
    double x, y;
} place;

static void require(bool holds, const char *what)
{
    if (!holds) {
        (void)fprintf(stderr, "not so: %s\n", what);
        abort();
    }
}

static float coordinate(int32_t style, const uint8_t *bytes)
{
    float raw;
    switch (style) {
    case TINY_GRID:
        return (float)(*bytes & 3);
    case COARSE_GRID:
        return (float)(*bytes & 15) - 8;
    case NEIGHBOURING_FLOATS:
        return 0x1p24F - 16 + (float)(*bytes & 31);
    case NOISY_GRID:
        return 0.3F * (float)(*bytes & 3) - 0.4F + 0x1p-25F * (float)(*bytes >> 5);
    case FLOATS_ROUND_ZERO:
        return 0x1p-149F * (float)((*bytes & 31) - 16);
    default:
        memcpy(&raw, bytes, sizeof raw);
        return isfinite(raw) ? raw : 0;
    }
}

/* Each point is followed by a byte that may end its contour. */
static void read_drawing(const uint8_t *data, size_t size, drawing *d)
{
    int32_t style = data[2] % STYLE_COUNT, dimensions = 2 + (data[1] >> 7), count = 0;
    d->def = (qn_tess_def){.rule = data[0] % 5,
                           .output = data[0] / 5 % 3,
                           .orientation = data[0] / 15 % 3,
                           .delaunay = data[1] & 1,
                           .neighbours = data[1] & 2 && data[0] / 5 % 3 != QN_TESS_BOUNDARY,
                           .max_corners = data[1] & 4 ? 3 + (data[1] >> 3 & 3) : 0,
                           .normal = {0, 0, (float)((data[1] >> 5 & 3) % 3 - 1)}};
    size_t width = style == RAW_FLOATS ? sizeof(float) : 1, step = (size_t)dimensions * width + 1;
    for (size_t at = 3; at + step <= size && d->point_count < MOST_POINTS; at += step) {
        for (int32_t axis = 0; axis < dimensions; axis++)
            d->points[dimensions * d->point_count + axis] = coordinate(style, data + at + (size_t)axis * width);
        d->offsets[count + 1] = ++d->point_count;
        count += data[at + step - 1] >= 224;
    }
    d->offsets[++count] = d->point_count;
    d->contours = (qn_contours){d->points, d->offsets, count, dimensions};
}

static place place_of(const float *points, int32_t dimensions, int32_t point)
{
    return (place){points[dimensions * point], points[dimensions * point + 1]};
}

/* 1 if `p` is surely left of the line, -1 if it is surely right, and 0 if it is within `margin` or too near to tell. */
static int32_t side_of(place a, place b, place p, double margin)
{
    double left = (b.x - a.x) * (p.y - a.y), right = (b.y - a.y) * (p.x - a.x);
    double doubt = 0x1p-50 * (fabs(left) + fabs(right)) + margin * hypot(b.x - a.x, b.y - a.y);
    return (left - right > doubt) - (right - left > doubt);
}

/* What an edge adds to the winding number at `p`. Clears *sure if it passes within `margin`. */
static int32_t winding_of(place a, place b, place p, double margin, bool *sure)
{
    if (p.y < fmin(a.y, b.y) - margin || p.y > fmax(a.y, b.y) + margin)
        return 0;
    int32_t side = side_of(a, b, p, margin), rise = (a.y <= p.y) - (b.y <= p.y);
    *sure &= side != 0;
    return side == rise ? rise : 0;
}

static void check_indices(const drawing *d, const qn_tessellation *t)
{
    REQUIRE(t->offsets[0] == 0 && t->source_offsets[0] == 0);
    for (int32_t p = 0; p < t->polygon_count; p++) {
        int32_t corners = t->offsets[p + 1] - t->offsets[p];
        REQUIRE(corners == 3 || (corners > 3 && d->def.output != QN_TESS_TRIANGLES));
        REQUIRE(d->def.output != QN_TESS_CONVEX || !d->def.max_corners || corners <= d->def.max_corners);
        REQUIRE(t->contours[p] >= 0 && t->contours[p] < d->contours.count);
    }
    for (int32_t i = 0; i < t->offsets[t->polygon_count]; i++) {
        REQUIRE(t->corners[i] >= 0 && t->corners[i] < t->point_count);
        REQUIRE(!t->neighbours || (t->neighbours[i] >= -1 && t->neighbours[i] < t->polygon_count));
    }
    for (int32_t i = 0; i < t->point_count; i++)
        REQUIRE(t->source_offsets[i] < t->source_offsets[i + 1]);
    for (int32_t k = 0; k < t->source_offsets[t->point_count]; k++)
        REQUIRE(t->sources[k] >= 0 && t->sources[k] < d->point_count && t->weights[k] >= 0 && t->weights[k] <= 1);
    for (int32_t i = 0; i < t->dimensions * t->point_count; i++)
        REQUIRE(isfinite(t->points[i]));
}

/* On a grid this arithmetic is exact. Elsewhere a sliver may be too thin to judge. */
static void check_areas(const qn_tessellation *t, int32_t facing, bool on_grid)
{
    for (int32_t p = 0; p < t->polygon_count; p++) {
        const int32_t *corners = t->corners + t->offsets[p];
        bool has_area = false;
        for (int32_t i = 0, count = t->offsets[p + 1] - t->offsets[p]; i < count; i++) {
            int32_t turn = facing * side_of(place_of(t->points, t->dimensions, corners[i]),
                                            place_of(t->points, t->dimensions, corners[(i + 1) % count]),
                                            place_of(t->points, t->dimensions, corners[(i + 2) % count]), 0);
            REQUIRE(turn >= 0);
            has_area |= turn > 0;
        }
        REQUIRE(has_area || !on_grid);
    }
}

static void check_cover(const drawing *d, const qn_tessellation *t, int32_t facing, place p, double margin)
{
    int32_t cover = 0, w = 0, n = t->dimensions;
    bool sure = true;
    for (int32_t c = 0; c < t->polygon_count; c++)
        for (int32_t i = t->offsets[c], previous = t->offsets[c + 1] - 1; i < t->offsets[c + 1]; previous = i++)
            cover += facing * winding_of(place_of(t->points, n, t->corners[previous]),
                                         place_of(t->points, n, t->corners[i]), p, 0, &sure);
    REQUIRE(!sure || cover == 0 || cover == 1);

    for (int32_t c = 0; c < d->contours.count; c++)
        for (int32_t i = d->offsets[c], previous = d->offsets[c + 1] - 1; i < d->offsets[c + 1]; previous = i++)
            w += facing * winding_of(place_of(d->points, n, previous), place_of(d->points, n, i), p, margin, &sure);
    const bool inside[] = {w % 2 != 0, w != 0, w > 0, w < 0, abs(w) >= 2};
    if (sure && (d->def.orientation == QN_AS_GIVEN || d->def.rule == QN_WINDING_ODD))
        REQUIRE(cover == inside[d->def.rule]);
}

static void check_shape(const drawing *d, const qn_tessellation *t, int32_t style)
{
    int32_t facing = t->normal[2] > 0 ? 1 : -1, n = t->dimensions;
    if (d->def.output != QN_TESS_BOUNDARY)
        check_areas(t, facing, style == NEIGHBOURING_FLOATS || style == FLOATS_ROUND_ZERO);
    double largest = 0x1p-126;
    for (int32_t i = 0; i < n * d->point_count; i++)
        largest = fmax(largest, fabsf(d->points[i]));
    for (int32_t i = 0; i < SAMPLES && d->point_count > 0; i++) {
        place a = place_of(d->points, n, i % d->point_count), b = place_of(d->points, n, (3 * i + 1) % d->point_count),
              c = place_of(d->points, n, (7 * i + 2) % d->point_count);
        place sample = {0.271 * a.x + 0.314 * b.x + 0.415 * c.x, 0.271 * a.y + 0.314 * b.y + 0.415 * c.y};
        check_cover(d, t, facing, sample, (d->point_count > 64 ? 0x1p-18 : 0x1p-21) * largest);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3)
        return 0;
    drawing d = {0};
    read_drawing(data, size, &d);
    qn_context *ctx;
    qn_tessellation *t;
    REQUIRE(qn_context_create(&(qn_context_def){.threads = 1}, &ctx) == QN_OK);
    REQUIRE(qn_tessellate(ctx, &d.contours, &d.def, &t) == QN_OK);
    check_indices(&d, t);
    if (fabsf(t->normal[2]) > 0.75F) /* so it was seen along z */
        check_shape(&d, t, data[2] % STYLE_COUNT);
    qn_tessellation_release(t);
    qn_context_destroy(ctx);
    return 0;
}
