/* A sink that keeps the whole file. */
#include "base/context.h"
#include "quoin/io.h"

/* A block. */
typedef struct keeper {
    qn_written file;
    qn_context *ctx;
    size_t wanted; /* if there was no memory for it */
} keeper;

static void finalize_keeper(void *block)
{
    qn_release(((keeper *)block)->file.data);
}

static const char *keep_bytes(void *user, const void *data, size_t size)
{
    keeper *k = user;
    if (qn_reserve(k->ctx, &k->file.data, k->file.size + size + 1, 1) != QN_OK) {
        k->wanted = k->file.size + size + 1;
        return "out of memory";
    }
    char *end = (char *)k->file.data + k->file.size;
    memcpy(end, data, size);
    end[size] = '\0';
    k->file.size += size;
    return NULL;
}

qn_status qn_write_memory(qn_context *ctx, const qn_snapshot *geo, const char *name, qn_written **file)
{
    QN_OWNED keeper *k = NULL;
    QN_TRY_ALLOC(k, qn_alloc_object(ctx, sizeof *k, finalize_keeper));
    k->ctx = ctx;
    QN_TRY_ALLOC(k->file.data, qn_alloc_copy(ctx, "", 1));
    qn_status status = qn_write_sink(ctx, geo, name, &(qn_sink){keep_bytes, k});
    QN_TRY(k->wanted ? qn_fail_memory(ctx, k->wanted) : status);
    *file = &QN_TAKE(k)->file;
    return QN_OK;
}

void qn_written_release(qn_written *file)
{
    qn_release(file);
}
