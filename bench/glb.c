/* glb_write: from bare positions to a new file, with triangles and normals made on the way. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct glb_run {
    qn_context *ctx;
    qn_snapshot *input, *fresh;
    char path[1024];
} glb_run;

static void start_afresh(void *user)
{
    glb_run *run = user;
    unlink(run->path);
    qn_snapshot_release(run->fresh);
    run->fresh = fresh_copy(run->ctx, run->input);
}

static void write_glb(void *user)
{
    const glb_run *run = user;
    must(run->ctx, qn_write_file(run->ctx, run->fresh, run->path));
}

void bench_glb_write(qn_context *ctx)
{
    glb_run run = {.ctx = ctx, .input = make_sphere(ctx, 1000, 1000)};
    const char *folder = getenv("TMPDIR");
    (void)snprintf(run.path, sizeof run.path, "%s/quoin-bench-%d.glb", folder ? folder : "/tmp", (int)getpid());
    double ms = best_ms(ctx, start_afresh, write_glb, &run);
    struct stat file = {0};
    stat(run.path, &file);
    report(ctx, "glb_write", "quoin", ms, "bytes=%lld", (long long)file.st_size);
    unlink(run.path);
    qn_snapshot_release(run.fresh);
    qn_snapshot_release(run.input);
}
