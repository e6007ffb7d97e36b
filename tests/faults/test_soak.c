/* A game that runs for a long time holds no more memory at the end than early on. `long` plays a million frames. */
#include "support/cooking.h"
#include "support/shorthand.h"

static int32_t frames = 3000;

typedef struct game {
    qn_context *ctx;
    qn_graph *graph;
    qn_layers *layers;
    qn_baker *baker;
    qn_layer paint;
    uint64_t seed;
    float vertices[1024][6];
    uint16_t indices[1024];
} game;

/* No two frames are alike, so the graph's cache fills; and the topology changes now and then. */
static void cook_frame(game *g, int32_t frame)
{
    qn_snapshot *geo;
    if (frame % 16 == 0)
        set_param(g->ctx, g->graph, "rows", (char[]){(char)('3' + random_below(&g->seed, 6)), 0});
    assert_ok(g->ctx, qn_graph_set_time(g->ctx, g->graph, frame / 60.0, 1 / 60.0));
    assert_ok(g->ctx, qn_graph_cook(g->ctx, g->graph, 0, &geo));
    qn_layers_set_base(g->layers, geo);
    qn_snapshot_release(geo);
}

static void paint_face(game *g)
{
    qn_detail *detail;
    qn_attrib_id color;
    qn_value value = {QN_FLOAT3, 0, (float[]){random_between(&g->seed, 0, 1), 0, 0}};
    assert_ok(g->ctx, qn_layers_begin(g->layers, &detail));
    assert_ok(g->ctx, qn_detail_add_attrib(detail, &(qn_attrib_def){.name = "Cd", .domain = QN_PRIM, .type = QN_FLOAT3},
                                           &color));
    assert_ok(g->ctx, qn_detail_set(detail, color, qn_detail_at(detail, QN_PRIM, random_below(&g->seed, 12)), &value));
    assert_ok(g->ctx, qn_layers_commit(g->layers, &g->paint));
    if (random_below(&g->seed, 8) == 0)
        assert_true(qn_layers_undo(g->layers) && qn_layers_redo(g->layers));
}

static void query_and_bake(game *g, int32_t frame)
{
    qn_snapshot *geo;
    qn_hit hit;
    qn_bake_size size;
    qn_bake_result result;
    qn_bake_target target = {.streams = {{g->vertices, sizeof g->vertices}},
                             .indices = {g->indices, sizeof g->indices},
                             .holds_last_bake = frame > 0};
    assert_ok(g->ctx, qn_layers_evaluate(g->layers, &geo));
    assert_ok(g->ctx, qn_snapshot_raycast(g->ctx, geo, &(qn_ray){{0.1F, 5, 0.2F}, {0, -1, 0}, 0}, &hit));
    assert_near(hit.distance, 5, 0.11);
    assert_ok(g->ctx, qn_baker_measure(g->baker, geo, &size));
    assert_ok(g->ctx, qn_baker_write(g->baker, geo, &target, &result));
    assert_int_equal(size.index_count, 6 * qn_snapshot_count(geo, QN_PRIM));
    qn_snapshot_release(geo);
}

static void memory_stays_flat(void **state)
{
    static game g;
    const qn_channel channels[] = {{.attrib = "P", .format = QN_FLOAT32, .components = 3},
                                   {.attrib = "Cd", .format = QN_FLOAT32, .components = 3}};
    g.ctx = *state;
    g.graph = load_graph(g.ctx, "param rows = 4\n"
                                "grid(rows: rows, columns: 4) | normals(domain: 'point')\n"
                                "| wrangle(code: '@P.y = sin(@P.x + @Time) / 10; s@tag = itoa(int(@Time * 60));')");
    qn_graph_set_cache_budget(g.graph, 256 << 10);
    assert_ok(g.ctx, qn_layers_create(g.ctx, cook_graph(g.ctx, g.graph), 16, &g.layers));
    assert_ok(g.ctx, qn_baker_create(g.ctx, &(qn_baker_def){.channels = channels, .channel_count = 2}, &g.baker));

    /* The layer swells and is pruned by turns, so what is in use is averaged. */
    enum { WARM = 750, WINDOW = 750 };
    uint64_t early = 0, late = 0;
    for (int32_t frame = 0; frame < frames; frame++) {
        cook_frame(&g, frame);
        paint_face(&g);
        query_and_bake(&g, frame);
        early += frame >= WARM && frame < WARM + WINDOW ? live_bytes(g.ctx) / WINDOW : 0;
        late += frame >= frames - WINDOW ? live_bytes(g.ctx) / WINDOW : 0;
    }
    print_message("%llu bytes early on, %llu after %d frames\n", (unsigned long long)early, (unsigned long long)late,
                  frames);
    assert_in_range(late, 1, early + early / 5);
    assert_in_range(test_counter()->live_bytes, 1, 3 * early); /* with what is kept for reuse */
    qn_baker_destroy(g.baker);
    qn_layers_destroy(g.layers);
    qn_graph_destroy(g.graph);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "long") == 0)
        frames = 1000000;
    const struct CMUnitTest tests[] = {TEST(memory_stays_flat)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
