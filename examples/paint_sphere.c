/* The whole demo through the C API: make a sphere, paint the face that a ray hits, and bake it for a GPU. */
#include <quoin/quoin.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct vertex {
    float position[3], normal[3];
    uint8_t color[4];
} vertex;

static void check(qn_context *ctx, qn_status status)
{
    if (status != QN_OK) {
        (void)fprintf(stderr, "%s\n", qn_context_error(ctx)->report);
        exit(1);
    }
}

int main(void)
{
    qn_context *ctx;
    if (qn_context_create(NULL, &ctx) != QN_OK)
        return 1;

    /* Generate. An operator replaces the snapshot that it is given. */
    qn_snapshot *geo;
    check(ctx, qn_run_sphere(ctx, &geo, NULL));
    check(ctx, qn_run_normals(ctx, &geo, &(qn_normals_params){.domain = "point"}));

    /* Cast. The first query builds the BVH, and it lasts for as long as no point moves. */
    qn_hit hit;
    check(ctx, qn_snapshot_raycast(ctx, geo, &(qn_ray){.origin = {2, 2, 5}, .direction = {-2, -1.8F, -5}}, &hit));

    /* Add colour and paint. Thawing and compiling share their memory, so neither copies the sphere. */
    qn_detail *detail;
    qn_attrib_id color;
    check(ctx, qn_snapshot_thaw(ctx, geo, &detail));
    qn_snapshot_release(geo);
    check(ctx,
          qn_detail_add_attrib(detail, &(qn_attrib_def){.name = "Cd", .domain = QN_PRIM, .type = QN_FLOAT3}, &color));
    check(ctx, qn_detail_set(detail, color, qn_detail_at(detail, QN_PRIM, hit.prim),
                             &(qn_value){QN_FLOAT3, 1, (float[]){1, 0, 0}}));
    check(ctx, qn_detail_compile(detail, &geo, NULL));

    /* Bake: describe a vertex, measure, then write into memory of our own. */
    const qn_channel channels[] = {{.attrib = "P", .format = QN_FLOAT32, .components = 3},
                                   {.attrib = "N", .format = QN_FLOAT32, .components = 3},
                                   {.attrib = "Cd", .format = QN_UNORM8, .components = 4}};
    qn_baker *baker;
    qn_bake_size size;
    qn_bake_result result;
    check(ctx, qn_baker_create(ctx, &(qn_baker_def){.channels = channels, .channel_count = 3}, &baker));
    check(ctx, qn_baker_measure(baker, geo, &size));
    size_t vertex_bytes = (size_t)size.vertex_count * sizeof(vertex),
           index_bytes = (size_t)size.index_count * size.index_size;
    qn_bake_target target = {.streams = {{malloc(vertex_bytes), vertex_bytes}},
                             .indices = {malloc(index_bytes), index_bytes}};
    check(ctx, qn_baker_write(baker, geo, &target, &result));

    int red = 0;
    for (int32_t i = 0; i < size.vertex_count; i++)
        red += ((const vertex *)target.streams[0].data)[i].color[1] == 0;
    printf("face %d hit at %.2f: %d vertices, %d of them red, and %d triangles\n", hit.prim, hit.distance,
           size.vertex_count, red, size.index_count / 3);

    free(target.streams[0].data);
    free(target.indices.data);
    qn_baker_destroy(baker);
    qn_snapshot_release(geo);
    qn_detail_destroy(detail);
    qn_context_destroy(ctx);
    return 0;
}
