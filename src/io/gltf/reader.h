/* What the parts of the glTF reader share. Buffers, accessors and materials are read on first use, so a fault in one
 * that the scene does not draw stops nothing. */
#pragma once

#include "geo/transform.h"
#include "io/file.h"
#include "io/gltf/read_json.h"

/* The arrays at the top of a file, which its objects refer to by number. */
typedef enum qn_gltf_list {
    QN_GLTF_BUFFERS,
    QN_GLTF_VIEWS,
    QN_GLTF_ACCESSORS,
    QN_GLTF_MATERIALS,
    QN_GLTF_MESHES,
    QN_GLTF_SKINS,
    QN_GLTF_NODES,
    QN_GLTF_SCENES,
    QN_GLTF_LIST_COUNT,
} qn_gltf_list;

typedef struct qn_gltf_entry {
    const qn_json_value *object;
    void *parsed; /* null until it is first used */
} qn_gltf_entry;

typedef struct qn_gltf_reader {
    qn_context *ctx;
    const qn_gltf_json *json;
    const qn_json_value *root;
    qn_word binary; /* GLB's second chunk, or null */
    struct qn_gltf_entries {
        qn_gltf_entry *items;
        int32_t count;
    } lists[QN_GLTF_LIST_COUNT];
    qn_arena arena; /* for what lasts as long as the reader */
    qn_file *files; /* a block */
    int32_t file_count;
    int64_t bytes_seen;                  /* in the file and the buffers that are loaded */
    int64_t corners_made;                /* and copies, in all, since many primitives may share one large accessor */
    const qn_json_value *unknown_attrib; /* the last key of that kind */
    bool is_quantized, is_ours;
    bool has_partial_prims, has_bare_prims, has_missing_materials;
} qn_gltf_reader;

/* `count` uninitialised items that last as long as the reader. */
#define QN_GLTF_NEW(r, pointer, count) \
    QN_TRY_ALLOC(pointer, qn_arena_alloc((r)->ctx, &(r)->arena, (size_t)(count), sizeof *(pointer)))

/* The entry whose number is `reference`, which must be there. */
qn_status qn_gltf_follow(const qn_gltf_reader *r, const qn_json_value *reference, qn_gltf_list list,
                         qn_gltf_entry **entry);

static inline int32_t qn_gltf_number_of(const qn_gltf_reader *r, qn_gltf_list list, const qn_gltf_entry *entry)
{
    return (int32_t)(entry - r->lists[list].items);
}

/* Buffers */

typedef struct qn_gltf_view {
    qn_word bytes;
    int64_t stride; /* 0 if it is packed */
} qn_gltf_view;

qn_status qn_gltf_read_view(qn_gltf_reader *r, const qn_json_value *reference, const qn_gltf_view **view);

/* Accessors */

typedef enum qn_gltf_storage {
    QN_GLTF_INT8 = 5120,
    QN_GLTF_UINT8 = 5121,
    QN_GLTF_INT16 = 5122,
    QN_GLTF_UINT16 = 5123,
    QN_GLTF_UINT32 = 5125,
    QN_GLTF_FLOAT32 = 5126,
} qn_gltf_storage;

/* Every element is known to lie within its buffer. */
typedef struct qn_gltf_accessor {
    const char *data;
    size_t stride;
    int32_t count;
    int32_t rows, columns; /* a vector is one column */
    qn_gltf_storage storage;
    bool is_normalized;
} qn_gltf_accessor;

qn_status qn_gltf_read_accessor(qn_gltf_reader *r, const qn_json_value *reference, const qn_gltf_accessor **accessor);

/* The same, but `what` needs at least `count` elements, and so many `components` unless that is 0. */
qn_status qn_gltf_read_shaped(qn_gltf_reader *r, const qn_json_value *reference, const char *what, int32_t components,
                              int32_t count, const qn_gltf_accessor **accessor);

/* Some elements of an accessor. */
typedef struct qn_gltf_picks {
    const int32_t *numbers; /* null for the first `count` */
    int32_t count;
} qn_gltf_picks;

/* Packs as many components of each as `type` has, from the `first`. Only integers can be asked for as QN_INTS. */
qn_status qn_gltf_gather(qn_context *ctx, const qn_gltf_accessor *from, qn_gltf_picks picks, int32_t first,
                         qn_type type, void *to);

int32_t qn_gltf_storage_size(qn_gltf_storage storage);

/* A matrix's columns start on whole words. */
static inline size_t qn_gltf_column_size(const qn_gltf_accessor *accessor)
{
    size_t size = (size_t)accessor->rows * (size_t)qn_gltf_storage_size(accessor->storage);
    return accessor->columns > 1 ? (size + 3) / 4 * 4 : size;
}

/* Materials */

/* Takes glTF's texture coordinates to ours: u * axes[0] + v * axes[1] + origin. */
typedef struct qn_gltf_uv_map {
    float axes[2][2], origin[2];
} qn_gltf_uv_map;

enum { QN_GLTF_MAPPED_SETS = 8 };

typedef struct qn_gltf_material {
    const char *name;
    float color[4];
    const qn_json_value *transforms[QN_GLTF_MAPPED_SETS]; /* per set of coordinates, the first texture's that has one */
} qn_gltf_material;

/* With no reference, a white one with an empty name. */
qn_status qn_gltf_read_material(qn_gltf_reader *r, const qn_json_value *reference, const qn_gltf_material **material);

/* `transform` may be null. */
qn_status qn_gltf_read_uv_map(const qn_gltf_reader *r, const qn_json_value *transform, qn_gltf_uv_map *map);

/* Meshes */

/* Its points are glTF's vertices, not yet joined. */
qn_status qn_gltf_read_mesh(qn_gltf_reader *r, const qn_json_value *mesh, qn_snapshot **geo);

/* Merges the parts, or takes over the only one. */
qn_status qn_gltf_merge(qn_context *ctx, qn_snapshot **parts, int32_t count, qn_snapshot **geo);

/* Gives `geo`, whose points are `picks` of `count` vertices, the primitive's other attributes and its material. */
qn_status qn_gltf_read_attribs(qn_gltf_reader *r, const qn_json_value *primitive, int32_t count, qn_gltf_picks picks,
                               qn_snapshot *geo);

/* One of those, if its key starts with an underscore. */
qn_status qn_gltf_read_custom(qn_gltf_reader *r, const qn_json_value *key, int32_t count, qn_gltf_picks picks,
                              qn_snapshot *geo);

/* One string for a whole domain, unless it is empty. */
qn_status qn_gltf_add_label(qn_context *ctx, qn_snapshot *geo, qn_domain domain, const char *name, const char *label);

/* Nodes */

typedef struct qn_gltf_node {
    qn_affine world;
    const qn_json_value *object; /* null for a mesh of a file with no nodes */
    const qn_json_value *name;   /* its own, or else its mesh's, or else that of a node above; or null */
    int32_t mesh;                /* -1 for none */
} qn_gltf_node;

/* The nodes of the scene, each before its children. */
qn_status qn_gltf_read_nodes(qn_gltf_reader *r, qn_gltf_node **nodes, int32_t *count);

/* A scale, a rotation by a quaternion and a translation, inside `parent`. */
qn_affine qn_gltf_place(const qn_affine *parent, const float translation[3], const float rotation[4],
                        const float scale[3]);

qn_status qn_gltf_read_scene(qn_gltf_reader *r, qn_snapshot **geo);
