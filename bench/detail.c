/* Editing by handle, and compiling. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 500, CELLS = SIDE * SIDE };

typedef struct edit_run {
    qn_context *ctx;
    qn_detail *detail;
    qn_snapshot *geo;
    qn_handle *faces;
} edit_run;

static void add_cell(edit_run *r, uint32_t cell)
{
    int32_t first = (int32_t)(cell / SIDE * (SIDE + 1) + cell % SIDE);
    const int32_t slots[4] = {first, first + 1, first + SIDE + 2, first + SIDE + 1};
    qn_handle points[4];
    for (int32_t i = 0; i < 4; i++)
        points[i] = qn_detail_at(r->detail, QN_POINT, slots[i]);
    must(r->ctx, qn_detail_add_prim(r->detail, QN_FACE, points, 4, &r->faces[cell]));
}

static void drop_results(edit_run *r)
{
    qn_snapshot_release(r->geo);
    qn_detail_destroy(r->detail);
}

static void build_grid(void *user)
{
    edit_run *r = user;
    drop_results(r);
    must(r->ctx, qn_detail_create(r->ctx, &r->detail));
    for (int32_t j = 0; j <= SIDE; j++)
        for (int32_t i = 0; i <= SIDE; i++)
            must(r->ctx, qn_detail_add_point(
                             r->detail, (float[]){2.0F * (float)i / SIDE - 1, 0, 1 - 2.0F * (float)j / SIDE}, NULL));
    for (uint32_t cell = 0; cell < CELLS; cell++)
        add_cell(r, cell);
}

static void compile(void *user)
{
    edit_run *r = user;
    must(r->ctx, qn_detail_compile(r->detail, &r->geo, NULL));
}

static void churn(void *user)
{
    edit_run *r = user;
    for (uint32_t k = 0; k < 1000000; k++) {
        uint32_t cell = hash(k) % CELLS;
        if (r->faces[cell]) {
            must(r->ctx, qn_detail_remove(r->detail, r->faces[cell], QN_REMOVE_PRIMS));
            r->faces[cell] = 0;
        } else {
            add_cell(r, cell);
        }
    }
    compile(r);
}

void bench_edit_churn(qn_context *ctx)
{
    edit_run r = {.ctx = ctx, .faces = must_allocate(CELLS, sizeof(qn_handle))};
    double ms = best_ms(ctx, build_grid, churn, &r);
    report(ctx, "edit_churn", "quoin", ms, "points=%d faces=%d", qn_snapshot_count(r.geo, QN_POINT),
           qn_snapshot_count(r.geo, QN_PRIM));
    drop_results(&r);
    free(r.faces);
}

/* A tenth of the faces and one point are gone, so that every column has holes and has to be packed. */
static void thaw_and_thin(void *user)
{
    static const qn_attrib_def attribs[] = {{.name = "N", .domain = QN_POINT, .type = QN_FLOAT3},
                                            {.name = "uv", .domain = QN_VERTEX, .type = QN_FLOAT2},
                                            {.name = "Cd", .domain = QN_PRIM, .type = QN_FLOAT3}};
    edit_run *r = user;
    drop_results(r);
    qn_snapshot *grid = make_grid(r->ctx, 1000);
    must(r->ctx, qn_snapshot_thaw(r->ctx, grid, &r->detail));
    qn_snapshot_release(grid);
    for (int32_t i = 0; i < 3; i++)
        must(r->ctx, qn_detail_add_attrib(r->detail, &attribs[i], NULL));
    for (int32_t slot = 0; slot < 1000000; slot++)
        if (hash((uint32_t)slot) % 10 == 0)
            must(r->ctx, qn_detail_remove(r->detail, qn_detail_at(r->detail, QN_PRIM, slot), QN_REMOVE_PRIMS));
    must(r->ctx, qn_detail_remove(r->detail, qn_detail_at(r->detail, QN_POINT, 0), QN_REMOVE_PRIMS));
}

typedef struct copy_run {
    char *from, *to;
    size_t size;
} copy_run;

static void copy_bytes(void *user)
{
    const copy_run *r = user;
    memcpy(r->to, r->from, r->size);
}

void bench_compile(qn_context *ctx)
{
    edit_run r = {.ctx = ctx};
    double ms = best_ms(ctx, thaw_and_thin, compile, &r);
    int32_t points = qn_snapshot_count(r.geo, QN_POINT), faces = qn_snapshot_count(r.geo, QN_PRIM);
    size_t bytes = 24 * (size_t)points + 12 * (size_t)qn_snapshot_count(r.geo, QN_VERTEX) + 16 * (size_t)faces;
    report(ctx, "compile", "quoin", ms, "points=%d faces=%d", points, faces);
    drop_results(&r);

    copy_run copy = {must_allocate(bytes, 1), must_allocate(bytes, 1), bytes};
    memset(copy.from, 1, bytes);
    report(ctx, "compile", "memcpy", best_ms(ctx, NULL, copy_bytes, &copy), "bytes=%zu", bytes);
    free(copy.from);
    free(copy.to);
}
