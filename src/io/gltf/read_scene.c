/* Puts each node's mesh in its place: as instances where many share it, and otherwise as real geometry. */
#include "geo/affine.h"
#include "geo/instancing.h"
#include "geo/merge.h"
#include "geo/promote.h"
#include "geo/weld.h"
#include "io/gltf/reader.h"

/* Two are often the halves of one mirrored surface, which should be joined. */
enum { FEWEST_INSTANCES = 3 };

typedef struct scene {
    qn_gltf_reader *r;
    qn_gltf_node *nodes;
    int32_t node_count;
    struct mesh_users {
        const qn_gltf_node **nodes; /* but for those that list copies of their own */
        int32_t count;
    } * users; /* per mesh */

    /* Blocks of parts. The first two are per mesh, and null until they are needed. */
    qn_snapshot **meshes, **sources;
    qn_snapshot **real, **copies;
    qn_instances *sets;
    int32_t real_count, set_count;
} scene;

static void release_scene(scene *s)
{
    qn_release(s->meshes);
    qn_release(s->sources);
    qn_release(s->real);
    qn_release(s->copies);
}

static const qn_json_value *listed_copies(const qn_gltf_node *node)
{
    const qn_json_value *lists = qn_gltf_get(qn_gltf_extension(node->object, "EXT_mesh_gpu_instancing"), "attributes");
    return qn_gltf_first(lists, QN_JSON_OBJECT) ? lists : NULL;
}

static qn_status find_users(scene *s)
{
    int32_t mesh_count = s->r->lists[QN_GLTF_MESHES].count;
    const qn_gltf_node **room;
    QN_SCRATCH_ZEROS(s->r->ctx, s->users, mesh_count);
    QN_TRY_ALLOC(room, qn_arena_alloc(s->r->ctx, &s->r->ctx->scratch, (size_t)s->node_count, sizeof(void *)));
    for (const qn_gltf_node *node = s->nodes; node < s->nodes + s->node_count; node++)
        if (node->mesh >= 0)
            s->users[node->mesh].count++;
    for (struct mesh_users *users = s->users; users < s->users + mesh_count; users++) {
        users->nodes = room;
        room += users->count;
        users->count = 0;
    }
    for (const qn_gltf_node *node = s->nodes; node < s->nodes + s->node_count; node++)
        if (node->mesh >= 0 && !listed_copies(node))
            s->users[node->mesh].nodes[s->users[node->mesh].count++] = node;
    return QN_OK;
}

static qn_status load_mesh(scene *s, int32_t mesh)
{
    if (s->meshes[mesh])
        return QN_OK;
    return qn_gltf_read_mesh(s->r, s->r->lists[QN_GLTF_MESHES].items[mesh].object, &s->meshes[mesh]);
}

/* Texture coordinates and tangents go on vertices even where they have no seam, as operators make them. */
static qn_status join_corners(qn_context *ctx, const qn_snapshot *split, qn_snapshot **geo)
{
    QN_TRY(qn_weld_corners(ctx, split, geo));
    for (int32_t i = 0; i < split->attribs.count && split->topology->prim_count > 0; i++) {
        const char *name = split->attribs.fields[i].name;
        const qn_field *attrib = qn_lookup_attrib(*geo, name);
        if (attrib->domain != QN_POINT ||
            (strcmp(name, "tangent") != 0 && strcmp(name, "uv") != 0 && !qn_wildcard_match("uv[0-9]*", name)))
            continue;
        QN_OWNED_FIELD moved = {0};
        bool has_loose;
        QN_TRY(qn_promote_attrib(ctx, *geo, attrib, QN_VERTEX, attrib->type, &moved));
        QN_TRY(qn_has_loose_points(ctx, *geo, &has_loose));
        if (!has_loose)
            qn_table_remove(&(*geo)->attribs, attrib->id);
        QN_TRY(qn_put_attrib(ctx, *geo, &moved));
    }
    return QN_OK;
}

static qn_status add_name(const scene *s, const qn_gltf_node *node, qn_domain domain, qn_snapshot *geo)
{
    QN_SCRATCH_SCOPE(s->r->ctx);
    char *name;
    QN_TRY(qn_gltf_text(s->r->json, node->name, &s->r->ctx->scratch, &name));
    return qn_gltf_add_label(s->r->ctx, geo, domain, "name", name);
}

static qn_status move(const scene *s, const qn_gltf_node *node, qn_snapshot **geo)
{
    qn_context *ctx = s->r->ctx;
    const qn_motion motion = qn_motion_of(&node->world);
    QN_TRY(qn_move_geometry(ctx, *geo, &motion, (qn_column *[4]){0}));
    qn_status status = qn_require_finite(ctx, *geo);
    if (status == QN_ERROR_GEOMETRY)
        return qn_gltf_fail_as(s->r->json, QN_ERROR_GEOMETRY, node->object->text,
                               "this node moves its mesh too far for the positions to be finite");
    if (status != QN_OK || !motion.mirrors)
        return status;
    QN_OWNED qn_snapshot *inside_out = QN_TAKE(*geo);
    return qn_reverse_faces(ctx, inside_out, NULL, geo);
}

static qn_status add_real(scene *s, const qn_gltf_node *node)
{
    const struct mesh_users *users = &s->users[node->mesh];
    qn_snapshot **part = &s->real[s->real_count++];
    QN_TRY(load_mesh(s, node->mesh));
    if (node == users->nodes[users->count - 1])
        *part = QN_TAKE(s->meshes[node->mesh]); /* so that it moves in place */
    else
        QN_TRY(qn_snapshot_copy(s->r->ctx, s->meshes[node->mesh], part));
    if (!qn_affine_is_identity(&node->world))
        QN_TRY(move(s, node, part));
    return (*part)->topology->prim_count > 0 ? add_name(s, node, QN_PRIM, *part) : QN_OK;
}

/* Lends the new set's copies, which are yet to be placed. */
static qn_status add_set(scene *s, int32_t mesh, int32_t count, qn_snapshot **copies)
{
    if (!s->sources[mesh]) {
        QN_TRY(load_mesh(s, mesh));
        QN_TRY(join_corners(s->r->ctx, s->meshes[mesh], &s->sources[mesh]));
    }
    QN_TRY(qn_snapshot_alloc(s->r->ctx, count, 0, 0, &s->copies[s->set_count]));
    *copies = s->copies[s->set_count];
    s->sets[s->set_count++] = (qn_instances){s->sources[mesh], *copies};
    return QN_OK;
}

static qn_affine place_user(const void *users, int32_t copy)
{
    return ((const struct mesh_users *)users)->nodes[copy]->world;
}

static qn_status name_users(const scene *s, const struct mesh_users *users, qn_snapshot *copies)
{
    qn_context *ctx = s->r->ctx;
    qn_field *names = NULL;
    for (int32_t i = 0; i < users->count; i++) {
        QN_SCRATCH_SCOPE(ctx);
        char *name;
        if (!users->nodes[i]->name)
            continue;
        if (i % 1024 == 0)
            QN_TRY(qn_check_budget(ctx));
        if (!names) {
            QN_TRY(qn_add_attrib(ctx, copies, &(qn_attrib_def){.name = "name", .type = QN_STRING}, &names));
            qn_attrib_fill_initial(ctx, names);
        }
        QN_TRY(qn_gltf_text(s->r->json, users->nodes[i]->name, &ctx->scratch, &name));
        QN_TRY(
            qn_attrib_encode(ctx, names, &(qn_value){.type = QN_STRING, .data = name}, qn_column_at(names->values, i)));
    }
    return QN_OK;
}

static qn_status add_shared(scene *s, int32_t mesh)
{
    const struct mesh_users *users = &s->users[mesh];
    qn_snapshot *copies;
    QN_TRY(add_set(s, mesh, users->count, &copies));
    QN_TRY(qn_place_copies(s->r->ctx, copies, place_user, users));
    return s->sources[mesh]->topology->prim_count > 0 ? name_users(s, users, copies) : QN_OK;
}

enum { TRANSLATION, ROTATION, SCALE, LIST_COUNT };

static const struct {
    const char *key;
    qn_type type;
    float usual[4];
} copy_lists[LIST_COUNT] = {
    {"TRANSLATION", QN_FLOAT3, {0}}, {"ROTATION", QN_FLOAT4, {0, 0, 0, 1}}, {"SCALE", QN_FLOAT3, {1, 1, 1}}};

typedef struct listed_places {
    const qn_affine *parent;
    float *lists[LIST_COUNT]; /* each may be null */
} listed_places;

static qn_affine place_listed(const void *user, int32_t copy)
{
    const listed_places *places = user;
    const float *parts[LIST_COUNT];
    for (int32_t i = 0; i < LIST_COUNT; i++)
        parts[i] = places->lists[i] ? places->lists[i] + (ptrdiff_t)copy * qn_type_components(copy_lists[i].type)
                                    : copy_lists[i].usual;
    return qn_gltf_place(places->parent, parts[TRANSLATION], parts[ROTATION], parts[SCALE]);
}

static qn_status add_listed(scene *s, const qn_gltf_node *node, const qn_json_value *lists)
{
    qn_gltf_reader *r = s->r;
    QN_SCRATCH_SCOPE(r->ctx);
    const qn_gltf_accessor *accessor;
    qn_snapshot *copies;
    QN_TRY(qn_gltf_read_accessor(r, qn_gltf_first(lists, QN_JSON_OBJECT) + 1, &accessor));
    const qn_gltf_picks all = {.count = accessor->count};
    r->corners_made += all.count;
    QN_TRY(qn_check_count(r->ctx, (double)r->corners_made, "vertices and copies"));
    QN_TRY(add_set(s, node->mesh, all.count, &copies));

    listed_places places = {.parent = &node->world};
    for (int32_t i = 0; i < LIST_COUNT; i++) {
        const qn_json_value *reference = qn_gltf_get(lists, copy_lists[i].key);
        int32_t components = qn_type_components(copy_lists[i].type);
        if (!reference)
            continue;
        QN_TRY(qn_gltf_read_shaped(r, reference, copy_lists[i].key, components, all.count, &accessor));
        QN_SCRATCH(r->ctx, places.lists[i], (size_t)all.count * (size_t)components);
        QN_TRY(qn_gltf_gather(r->ctx, accessor, all, 0, copy_lists[i].type, places.lists[i]));
    }
    QN_TRY(qn_place_copies(r->ctx, copies, place_listed, &places));
    QN_GLTF_KEYS(key, lists)
        QN_TRY(qn_gltf_read_custom(r, key, all.count, all, copies));
    return s->sources[node->mesh]->topology->prim_count > 0 ? add_name(s, node, QN_POINT, copies) : QN_OK;
}

static qn_status add_node(scene *s, const qn_gltf_node *node)
{
    const struct mesh_users *users = &s->users[node->mesh];
    const qn_json_value *lists = listed_copies(node);
    if (lists)
        return add_listed(s, node, lists);
    if (users->count < FEWEST_INSTANCES)
        return add_real(s, node);
    return node == users->nodes[0] ? add_shared(s, node->mesh) : QN_OK;
}

static qn_status assemble(scene *s, qn_snapshot **geo)
{
    qn_context *ctx = s->r->ctx;
    QN_OWNED qn_snapshot *split = NULL;
    QN_OWNED qn_snapshot *made = NULL;
    QN_OWNED qn_snapshot *instanced = NULL;
    QN_TRY(qn_gltf_merge(ctx, s->real, s->real_count, &split));
    qn_release_at(&s->real);
    QN_TRY(join_corners(ctx, split, &made));
    QN_TRY(qn_make_copies(ctx, s->sets, s->set_count, true, &instanced));
    for (int32_t i = 0; i < instanced->instance_count; i++)
        QN_TRY(qn_put_instances(ctx, made, &instanced->instances[i]));
    *geo = QN_TAKE(made);
    return QN_OK;
}

qn_status qn_gltf_read_scene(qn_gltf_reader *r, qn_snapshot **geo)
{
    __attribute__((cleanup(release_scene))) scene s = {.r = r};
    QN_TRY(qn_gltf_read_nodes(r, &s.nodes, &s.node_count));
    QN_TRY(find_users(&s));
    QN_TRY(qn_alloc_parts(r->ctx, r->lists[QN_GLTF_MESHES].count, &s.meshes));
    QN_TRY(qn_alloc_parts(r->ctx, r->lists[QN_GLTF_MESHES].count, &s.sources));
    QN_TRY(qn_alloc_parts(r->ctx, s.node_count, &s.real));
    QN_TRY(qn_alloc_parts(r->ctx, s.node_count, &s.copies));
    QN_SCRATCH(r->ctx, s.sets, s.node_count);
    for (const qn_gltf_node *node = s.nodes; node < s.nodes + s.node_count; node++)
        if (node->mesh >= 0)
            QN_TRY(add_node(&s, node));
    if (s.real_count + s.set_count == 0 && r->lists[QN_GLTF_MESHES].count > 0)
        qn_warn(r->ctx, "%s: the scene shows none of the file's meshes", r->json->name);
    return assemble(&s, geo);
}
