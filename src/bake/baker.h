/* The inside of a baker. Measuring brings the layout up to date and notes what that leaves to be written; the notes
 * gather until a write succeeds. */
#pragma once

#include "bake/submeshes.h"
#include "base/sort.h"

/* What can be out of date. Bit s stands for stream s. */
enum {
    QN_STALE_STREAMS = (1 << QN_MAX_STREAMS) - 1,
    QN_STALE_INDICES = 1 << QN_MAX_STREAMS,
    QN_STALE_EXTENTS = 2 << QN_MAX_STREAMS,
    QN_STALE_ALL = QN_STALE_STREAMS | QN_STALE_INDICES | QN_STALE_EXTENTS,
};

/* A list with the baker's fixed room. Each note packs two numbers, and they are sorted by the first. */
typedef struct qn_notes {
    uint64_t *keys;
    int32_t count;
} qn_notes;

/* The versions of everything that the last measure read. */
typedef struct qn_measured {
    uint64_t topology, positions, triangles;
    qn_stamp material;
    qn_stamp parts[2 * QN_MAX_PARTS];
    int32_t part_count;
} qn_measured;

struct qn_baker {
    qn_context *ctx;
    qn_vertex_format format;
    qn_sources sources;

    bool is_measured; /* if not, nothing below can be trusted */
    qn_measured measured;
    qn_layout layout;
    qn_submeshes submeshes;
    int32_t index_size;

    /* A change that takes more notes than `room` is cheaper to treat as a change of everything. */
    int32_t room;
    uint32_t stale;           /* in whole */
    qn_notes stale_vertices;  /* a vertex, and its stale streams */
    qn_notes stale_places;    /* an item's place, and whether its indices are stale as well as its extent */
    qn_notes changed_corners; /* a point, and a corner of it whose keys were written */
    uint64_t *sort_spare;
    int32_t *chosen_vertices;
    qn_range *written[QN_MAX_STREAMS + 1]; /* the last is for indices */
};

static inline void qn_notes_sort(const qn_baker *baker, qn_notes *notes)
{
    qn_sort_keys(notes->keys, baker->sort_spare, notes->count);
    notes->count = qn_unique_keys(notes->keys, notes->count);
}

static inline int32_t qn_note_subject(uint64_t note)
{
    return (int32_t)(note >> 32);
}

/* Follows the columns' logs from what was measured to the sources that are bound, which have the same topology and
 * kinds of parts. Sets *needs_packing if the layout could not be mended, and *is_intact if it then was left alone. */
qn_status qn_baker_patch(qn_baker *baker, bool *needs_packing, bool *is_intact);

/* Writes what is stale, from the sources that are bound. */
qn_status qn_baker_flush(qn_baker *baker, const qn_bake_target *target, qn_bake_result *result);

typedef struct qn_write_job {
    qn_baker *baker;
    const qn_bake_target *target;
    uint32_t stale;
    bool is_large; /* too large to stay in the cache */
} qn_write_job;

/* Over vertices, and over batches. */
QN_DECLARE_KERNEL(void, qn_write_vertices, (void *job, qn_chunk chunk));
QN_DECLARE_KERNEL(void, qn_write_batches, (void *job, qn_chunk chunk));

/* Writes the indices of some places of one submesh, starting at the index `first`. */
QN_DECLARE_KERNEL(void, qn_write_indices, (const qn_write_job *job, qn_range places, qn_draw_mode mode, int32_t first));
