/* Each format that can be written, to memory and back, per face. The geometry has point `Cd` and vertex `uv`. */
#include "wide.h"

static const char *discard(void *user, const void *data, size_t size)
{
    (void)user, (void)data, (void)size;
    return NULL;
}

static void add_attributes(wide_run *run)
{
    static const qn_wrangle_params snippets[] = {{.code = "@Cd = abs(@P);", .over = "point"},
                                                 {.code = "u@uv = set(@P.x, @P.z);", .over = "vertex"}};
    for (int32_t i = 0; i < 2; i++)
        must(run->ctx, qn_run_wrangle(run->ctx, &run->geo, NULL, 0, &snippets[i]));
}

static int32_t write_format(wide_run *run, const void *name)
{
    add_attributes(run);
    start_clock(run);
    must(run->ctx, qn_write_sink(run->ctx, run->geo, name, &(qn_sink){.write = discard}));
    stop_clock(run);
    return qn_snapshot_count(run->geo, QN_PRIM);
}

static int32_t read_format(wide_run *run, const void *name)
{
    qn_written *file;
    qn_snapshot *geo;
    add_attributes(run);
    must(run->ctx, qn_write_memory(run->ctx, run->geo, name, &file));
    start_clock(run);
    must(run->ctx, qn_read_memory(run->ctx, name, file->data, file->size, &geo));
    stop_clock(run);
    qn_snapshot_release(geo);
    qn_written_release(file);
    return qn_snapshot_count(run->geo, QN_PRIM);
}

void sweep_files(wide_sweep *sweep, qn_context *ctx)
{
    static const char *const names[] = {"a.obj", "a.glb", "a.gltf", "a.ply",     "a.ascii.ply",
                                        "a.stl", "a.geo", "a.bgeo", "a.bgeo.sc", "a.svg"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (qn_can_write(ctx, names[i]) != QN_OK)
            continue; /* an extra that this build leaves out */
        time_row(sweep, "write", names[i] + 1, write_format, names[i]);
        time_row(sweep, "read", names[i] + 1, read_format, names[i]);
    }
    time_row(sweep, "write", ".png", write_format, "a.png");
}
