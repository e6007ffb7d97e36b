/* One stored hash per job, for every compiler, instruction set and thread count. A change of these numbers changes
 * what users' seeds give, so it belongs in the changelog. */
#include "support/cook.h"
#include "support/support.h"

static const char graph[] =
    "ball = sphere(rows: 150, columns: 170) | transform(rotate: {10, 20, 30}, scale: {1, 0.05, -2}) | normals(cusp: "
    "25)\n"
    "crate = box(divisions: {40, 50, 60}) | color(group: \"@P.y>0.2\", color: {0.3, 0.6, 0.9})\n"
    "merge(ball, crate, polygon(points: {{0,0,0}, {3,0,0.1}, {3,3,0}, {2,1,0.2}, {1,3,0}}))\n"
    "| transform(group: \"@P.x>0.1\", rotate: {7, 0, 3}) | delete(group: \"0-20000:7\") | triangulate()\n"
    "| pick(origin: {0.1, 5, 0.2}, direction: {0.01, -1, 0.02})";

static uint64_t cook_hash(qn_context *ctx)
{
    qn_snapshot *geo;
    assert_ok(ctx, try_cook(ctx, graph, &geo));
    uint64_t hash = hash_of(ctx, geo);
    qn_snapshot_release(geo);
    return hash;
}

static const char *fold_bytes(void *user, const void *data, size_t size)
{
    uint64_t *hash = user;
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3U;
    return NULL;
}

static uint64_t file_hash(qn_context *ctx)
{
    qn_snapshot *geo;
    uint64_t hash = 0;
    assert_ok(ctx, try_cook(ctx, graph, &geo));
    assert_ok(ctx, qn_write_sink(ctx, geo, "a.glb", &(qn_sink){fold_bytes, &hash}));
    assert_ok(ctx, qn_write_sink(ctx, geo, "a.obj", &(qn_sink){fold_bytes, &hash}));
    qn_snapshot_release(geo);
    return hash;
}

static void a_graph_has_one_hash(void **state)
{
    assert_same_bits(cook_hash);
    assert_int_equal(cook_hash(*state), 0x8a53f5752250bf7fU);
}

static void its_files_have_the_same_bytes(void **state)
{
    (void)state;
    assert_same_bits(file_hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_graph_has_one_hash),
        TEST(its_files_have_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
