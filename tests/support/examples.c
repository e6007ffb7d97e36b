#include "support/examples.h"

#include "ops/image_files.h"
#include "support/files.h"

void for_each_op_example(qn_context *ctx, example_visitor *visit)
{
    const qn_op *op;
    for (int32_t i = 0; (op = qn_graph_op_at(ctx, i)); i++)
        visit(op->name, op->example);
}

void for_each_example_file(example_visitor *visit)
{
    static const char *const wildcards[] = {"../examples/*.quoin", "../examples/gallery/*.quoin"};
    for (int32_t k = 0; k < COUNT_OF(wildcards); k++) {
        glob_t found = test_files(wildcards[k]);
        assert_true(found.gl_pathc > 0);
        for (size_t i = 0; i < found.gl_pathc; i++) {
            char *text = text_of_file(found.gl_pathv[i]);
            visit(strrchr(found.gl_pathv[i], '/') + 1, text);
            free(text);
        }
        globfree(&found);
    }
}

static const char *open_example_file(void *user, const char *path, qn_file *file)
{
    static const char triangle[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    static const char drawing[] =
        "<svg viewBox='0 0 9 9' stroke='red'><mask id='m'><path d='M0 4h9' stroke-width='6'/></mask>"
        "<marker id='k'><path d='M0 0h1v1z'/></marker><path d='M0 0 12 9' marker-start='url(#k)' stroke-dasharray='5 "
        "1'/>"
        "<g mask='url(#m)'><path d='M0 9 9 0'/><path d='M3 3h3v3z' vector-effect='non-scaling-stroke'/></g></svg>";
    const char *text = strcmp(path, "model.obj") == 0 ? triangle : strcmp(path, "drawing.svg") == 0 ? drawing : NULL;
    bool is_image = strcmp(path, "height.png") == 0;
    if (!text && !is_image)
        return "there is no such file";
    *file = is_image ? (qn_file){ramp_png, sizeof ramp_png - 1, user} : (qn_file){text, strlen(text), user};
    return NULL;
}

qn_files example_files(void)
{
    return (qn_files){.open = open_example_file};
}

const char *const round_trip_names[] = {"a.obj", "a.ply", "a.stl", "a.gltf", "a.glb", "a.svg", "a.geo", "a.bgeo", NULL};

qn_status round_trip(qn_context *ctx, const qn_snapshot *geo, const char *name, qn_snapshot **copy)
{
    qn_written *file = NULL;
    qn_status status = qn_write_memory(ctx, geo, name, &file);
    if (status == QN_OK)
        status = qn_read_memory(ctx, name, file->data, file->size, copy);
    qn_written_release(file);
    return status;
}
