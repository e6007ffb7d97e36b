/* tess_glyphs, tess_large and tess_crossing. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

enum { GLYPHS = 10000, MOST_POINTS = GLYPHS * 50 };

/* The peers drop each result as they go. Here results are dropped after every so many. */
enum { BATCH = 1000 };

/* Every shape has the same contour sizes. */
typedef struct shapes {
    qn_context *ctx;
    float *points, *next;
    int32_t offsets[102];
    int32_t contour_count, shape_count;
    bool measures;
    int32_t triangles, new_points;
    double area;
} shapes;

static shapes no_shapes(qn_context *ctx, int32_t count)
{
    float *points = must_allocate(MOST_POINTS, sizeof(float[2]));
    return (shapes){.ctx = ctx, .points = points, .next = points, .shape_count = count};
}

static void add_point(shapes *s, double x, double y)
{
    *s->next++ = (float)x;
    *s->next++ = (float)y;
}

static void end_contour(shapes *s)
{
    s->offsets[++s->contour_count] = (int32_t)(s->next - s->points) / 2;
}

/* Clockwise if `n` is negative. */
static void add_wavy(shapes *s, int32_t n, double x, double y, double radius, double amplitude, int32_t waves,
                     double phase)
{
    for (int32_t i = 0; i < abs(n); i++) {
        double angle = 2 * M_PI * i / n, distance = radius * (1 + amplitude * sin(waves * angle + phase));
        add_point(s, x + distance * cos(angle), y + distance * sin(angle));
    }
}

static void measure(shapes *s, const qn_tessellation *t)
{
    s->triangles += t->polygon_count;
    for (int32_t i = 0; i < t->point_count; i++)
        s->new_points += t->source_offsets[i + 1] - t->source_offsets[i] > 1;
    for (const int32_t *corner = t->corners; corner < t->corners + 3 * t->polygon_count; corner += 3) {
        const float *a = t->points + 2 * corner[0], *b = t->points + 2 * corner[1], *c = t->points + 2 * corner[2];
        s->area += (((double)b[0] - a[0]) * ((double)c[1] - a[1]) - ((double)b[1] - a[1]) * ((double)c[0] - a[0])) / 2;
    }
}

static void tessellate_all(void *user)
{
    shapes *s = user;
    const qn_tess_def def = {.normal = {0, 0, 1}};
    qn_contours batch[BATCH];
    qn_tessellation *results[BATCH];
    for (int32_t first = 0; first < s->shape_count; first += BATCH) {
        int32_t count = s->shape_count - first < BATCH ? s->shape_count - first : BATCH;
        for (int32_t i = 0; i < count; i++)
            batch[i] = (qn_contours){s->points + 2 * (first + i) * s->offsets[s->contour_count], s->offsets,
                                     s->contour_count, 2};
        must(s->ctx, count == 1 ? qn_tessellate(s->ctx, batch, &def, results)
                                : qn_tessellate_many(s->ctx, batch, count, &def, results));
        for (int32_t i = 0; i < count; i++) {
            if (s->measures)
                measure(s, results[i]);
            qn_tessellation_release(results[i]);
        }
    }
}

static void time_shapes(shapes *s, const char *name)
{
    double ms = best_ms(s->ctx, NULL, tessellate_all, s);
    s->measures = true;
    tessellate_all(s);
    report(s->ctx, name, "quoin", ms, "tris=%d area=%.5f new_points=%d", s->triangles, s->area, s->new_points);
    free(s->points);
}

void bench_tess_glyphs(qn_context *ctx)
{
    shapes s = no_shapes(ctx, GLYPHS);
    for (uint32_t k = 0; k < GLYPHS; k++) {
        add_wavy(&s, 36, 0, 0, 1, 0.25, 3 + (int32_t)k % 4, 2 * M_PI * rnd(k));
        add_wavy(&s, -14, 0, 0, 0.4, 0.1, 2, 2 * M_PI * rnd(k));
    }
    s.offsets[1] = 36;
    s.offsets[2] = 50;
    s.contour_count = 2;
    time_shapes(&s, "tess_glyphs");
}

void bench_tess_large(qn_context *ctx)
{
    shapes s = no_shapes(ctx, 1);
    add_wavy(&s, 100000, 0, 0, 1, 0.1, 200, 0);
    end_contour(&s);
    for (uint32_t k = 0; k < 100; k++) {
        uint32_t row = k / 10;
        add_wavy(&s, -32, 0.12 * (k % 10 - 4.5) + 0.02 * rnd(2 * k), 0.12 * (row - 4.5) + 0.02 * rnd(2 * k + 1), 0.03,
                 0, 0, 0);
        end_contour(&s);
    }
    time_shapes(&s, "tess_large");
}

void bench_tess_crossing(qn_context *ctx)
{
    shapes s = no_shapes(ctx, 1);
    for (uint32_t k = 0; k < 2000; k++)
        add_point(&s, cos(2 * M_PI * k / 2000) + 0.2 * (rnd(2 * k) - 0.5),
                  sin(2 * M_PI * k / 2000) + 0.2 * (rnd(2 * k + 1) - 0.5));
    end_contour(&s);
    time_shapes(&s, "tess_crossing");
}
