/* Reading and writing geometry, in memory and in files. A name's extension picks the format, in any letter case. */
#ifndef QUOIN_IO_H
#define QUOIN_IO_H

#include "snapshot.h"

/* Reads through the context's `files`. */
QN_API qn_status qn_read_file(qn_context *ctx, const char *path, qn_snapshot **geo);

/* `name` picks the format and appears in errors. */
QN_API qn_status qn_read_memory(qn_context *ctx, const char *name, const void *data, size_t size, qn_snapshot **geo);

/* Writes to the disk. The file appears whole, or an earlier one stays as it was. */
QN_API qn_status qn_write_file(qn_context *ctx, const qn_snapshot *geo, const char *path);

/* Receives a file's bytes in order, on the calling thread. `write` returns null on success, or else the reason. */
typedef struct qn_sink {
    const char *(*write)(void *user, const void *data, size_t size);
    void *user;
} qn_sink;

QN_API qn_status qn_write_sink(qn_context *ctx, const qn_snapshot *geo, const char *name, const qn_sink *sink);

typedef struct qn_written {
    const void *data; /* followed by a zero byte, which `size` does not count */
    size_t size;
} qn_written;

/* Gives the whole file. It counts towards the context's memory until it is released. */
QN_API qn_status qn_write_memory(qn_context *ctx, const qn_snapshot *geo, const char *name, qn_written **file);

/* `file` may be null. */
QN_API void qn_written_release(qn_written *file);

/* Fails, listing the known formats, unless one can write `name`. For checking before long work. */
QN_API qn_status qn_can_write(qn_context *ctx, const char *name);

/* Several snapshots in one file, such as levels of detail and a collider. In glTF each becomes a node with its name.
 * Other formats ignore the name, and fail with QN_ERROR_ARGUMENT if there is more than one. */
typedef struct qn_named_snapshot {
    const char *name; /* null or empty for none */
    const qn_snapshot *geo;
} qn_named_snapshot;

/* As qn_write_file(), qn_write_sink() and qn_can_write(). `count` is at least 1. */
QN_API qn_status qn_write_scene_file(qn_context *ctx, const qn_named_snapshot *items, int32_t count, const char *path);
QN_API qn_status qn_write_scene_sink(qn_context *ctx, const qn_named_snapshot *items, int32_t count, const char *name,
                                     const qn_sink *sink);
QN_API qn_status qn_can_write_scene(qn_context *ctx, int32_t count, const char *name);

/* Seconds that the context's last write spent baking; 0 for a format that needs no bake. */
QN_API double qn_last_bake_seconds(const qn_context *ctx);

#endif
