/* Each format that can be written, to memory and back, and the bake. */
#include "sweep.h"

#include <stdlib.h>

static qn_written *write_dressed(job *j)
{
    qn_written *file;
    const qn_snapshot *geo = cook_output(j, DRESSED);
    j->elements = qn_snapshot_count(geo, QN_PRIM);
    start_clock(j);
    must(j->ctx, qn_write_memory(j->ctx, geo, j->argument, &file));
    stop_clock(j);
    return file;
}

void run_write(job *j)
{
    qn_written *file = write_dressed(j);
    j->check = file->size;
    qn_written_release(file);
}

void run_read(job *j)
{
    qn_written *file = write_dressed(j);
    qn_snapshot *geo;
    start_clock(j);
    must(j->ctx, qn_read_memory(j->ctx, j->argument, file->data, file->size, &geo));
    stop_clock(j);
    must(j->ctx, qn_snapshot_hash(j->ctx, geo, &j->check));
    qn_snapshot_release(geo);
    qn_written_release(file);
}

void run_bake(job *j)
{
    const qn_channel channels[] = {{.attrib = "P", .components = 3},
                                   {.attrib = "N", .components = 3},
                                   {.attrib = "Cd", .components = 3},
                                   {.attrib = "uv", .components = 2}};
    const qn_snapshot *geo = cook_output(j, DRESSED);
    qn_baker *baker;
    qn_bake_size size;
    start_clock(j);
    must(j->ctx, qn_baker_create(j->ctx, &(qn_baker_def){channels, 4, .index_size = 4}, &baker));
    must(j->ctx, qn_baker_measure(baker, geo, &size));
    size_t vertex_bytes = (size_t)size.vertex_count * sizeof(float[11]), index_bytes = (size_t)size.index_count * 4;
    const qn_bake_target target = {.streams = {{must_allocate(vertex_bytes, 1), vertex_bytes}},
                                   .indices = {must_allocate(index_bytes, 1), index_bytes}};
    must(j->ctx, qn_baker_write(baker, geo, &target, &(qn_bake_result){0}));
    stop_clock(j);
    j->elements = qn_snapshot_count(geo, QN_PRIM);
    j->check = (uint64_t)size.vertex_count;
    qn_baker_destroy(baker);
    free(target.streams[0].data);
    free(target.indices.data);
}

void list_files(qn_context *ctx)
{
    static const char *const names[] = {"a.obj", "a.glb", "a.gltf", "a.ply",     "a.ascii.ply",
                                        "a.stl", "a.geo", "a.bgeo", "a.bgeo.sc", "a.svg"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (qn_can_write(ctx, names[i]) != QN_OK)
            continue; /* an extra that this build leaves out */
        list_job("write", names[i]);
        list_job("read", names[i]);
    }
    list_job("write", "a.png");
    list_job("bake", "");
}
