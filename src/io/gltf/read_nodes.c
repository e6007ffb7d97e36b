/* The scene's tree of nodes as a list, each with its place in the world. */
#include "geo/affine.h"
#include "io/gltf/reader.h"

static const qn_affine identity = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/* glTF's matrices go column by column, and its vectors are columns. */
static qn_affine affine_of(const float matrix[16])
{
    qn_affine affine = {.origin = qn_dvec3_of(qn_vec3_at(matrix + 12))};
    for (int32_t k = 0; k < 3; k++)
        affine.axes[k] = qn_dvec3_of(qn_vec3_at(matrix + 4 * k));
    return affine;
}

qn_affine qn_gltf_place(const qn_affine *parent, const float translation[3], const float rotation[4],
                        const float scale[3])
{
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    qn_affine local = {{{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
                        {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
                        {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}},
                       qn_dvec3_of(qn_vec3_at(translation))};
    for (int32_t k = 0; k < 3; k++)
        local.axes[k] = qn_dvec3_scale(local.axes[k], scale[k]);
    return qn_affine_within(parent, &local);
}

static qn_status place_node(const qn_gltf_reader *r, const qn_json_value *object, const qn_affine *parent,
                            qn_affine *world)
{
    const qn_json_value *stated = qn_gltf_get(object, "matrix");
    float matrix[16], translation[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    QN_TRY(qn_gltf_floats(r->json, qn_gltf_get(object, "translation"), 3, translation));
    QN_TRY(qn_gltf_floats(r->json, qn_gltf_get(object, "rotation"), 4, rotation));
    QN_TRY(qn_gltf_floats(r->json, qn_gltf_get(object, "scale"), 3, scale));
    *world = qn_gltf_place(parent, translation, rotation, scale);
    if (!stated)
        return QN_OK;
    QN_TRY(qn_gltf_floats(r->json, stated, 16, matrix));
    const qn_affine local = affine_of(matrix);
    if (!qn_affine_is_identity(&local)) /* some programs write that beside the other three */
        *world = qn_affine_within(parent, &local);
    return QN_OK;
}

typedef struct walk {
    qn_gltf_reader *r;
    qn_gltf_node *nodes;
    int32_t count;
    struct waiting {
        const qn_json_value *siblings, *next; /* an array of numbers, and the next of them */
        const qn_gltf_node *parent;
    } * stack;
    int32_t depth;
} walk;

static const qn_json_value *name_of(const qn_json_value *object)
{
    const qn_json_value *name = qn_gltf_get(object, "name");
    return name && name->size > 0 ? name : NULL;
}

static qn_status push(walk *w, const qn_json_value *siblings, const qn_gltf_node *parent)
{
    QN_TRY(qn_gltf_expect(w->r->json, siblings, QN_JSON_ARRAY));
    if (siblings && siblings->count > 0)
        w->stack[w->depth++] = (struct waiting){siblings, siblings + 1, parent};
    return QN_OK;
}

static qn_status visit(walk *w, qn_gltf_entry *entry, const qn_gltf_node *parent)
{
    const qn_json_value *mesh_number = qn_gltf_get(entry->object, "mesh");
    qn_gltf_node *node = entry->parsed = &w->nodes[w->count++];
    *node = (qn_gltf_node){.object = entry->object, .name = name_of(entry->object), .mesh = -1};
    if (w->count % 1024 == 0)
        QN_TRY(qn_check_budget(w->r->ctx));
    if (mesh_number) {
        qn_gltf_entry *mesh;
        QN_TRY(qn_gltf_follow(w->r, mesh_number, QN_GLTF_MESHES, &mesh));
        node->mesh = qn_gltf_number_of(w->r, QN_GLTF_MESHES, mesh);
        node->name = node->name ? node->name : name_of(mesh->object);
    }
    node->name = node->name || !parent ? node->name : parent->name;
    QN_TRY(place_node(w->r, entry->object, parent ? &parent->world : &identity, &node->world));
    return push(w, qn_gltf_get(entry->object, "children"), node);
}

static qn_status descend(walk *w)
{
    while (w->depth > 0) {
        struct waiting *top = &w->stack[w->depth - 1];
        const qn_json_value *reference = top->next;
        qn_gltf_entry *entry;
        top->next = qn_gltf_next(top->siblings, reference);
        w->depth -= !top->next;
        QN_TRY(qn_gltf_follow(w->r, reference, QN_GLTF_NODES, &entry));
        if (entry->parsed)
            return qn_gltf_fail(w->r->json, reference, "node %d is in the scene twice, or is its own ancestor",
                                qn_gltf_number_of(w->r, QN_GLTF_NODES, entry));
        QN_TRY(visit(w, entry, top->parent));
    }
    return QN_OK;
}

/* For a file with no scene: every node that is no other's child. */
static qn_status walk_roots(walk *w)
{
    const struct qn_gltf_entries *nodes = &w->r->lists[QN_GLTF_NODES];
    bool *is_child;
    QN_SCRATCH_ZEROS(w->r->ctx, is_child, nodes->count);
    for (int32_t i = 0; i < nodes->count; i++) {
        QN_GLTF_ITEMS(reference, qn_gltf_get(nodes->items[i].object, "children")) {
            qn_gltf_entry *child;
            QN_TRY(qn_gltf_follow(w->r, reference, QN_GLTF_NODES, &child));
            is_child[child - nodes->items] = true;
        }
    }
    for (int32_t i = 0; i < nodes->count; i++) {
        if (!is_child[i])
            QN_TRY(visit(w, &nodes->items[i], NULL));
        QN_TRY(descend(w));
    }
    return QN_OK;
}

static qn_status walk_scene(walk *w)
{
    const qn_json_value *chosen = qn_gltf_get(w->r->root, "scene");
    qn_gltf_entry *scene = w->r->lists[QN_GLTF_SCENES].items;
    if (chosen)
        QN_TRY(qn_gltf_follow(w->r, chosen, QN_GLTF_SCENES, &scene));
    QN_TRY(push(w, qn_gltf_get(scene->object, "nodes"), NULL));
    return descend(w);
}

static bool nearly_equal(const qn_affine *a, const qn_affine *b, double reach)
{
    const double tolerance = 1e-3 * 1e-3; /* of squares */
    bool is_near = true;
    for (int32_t k = 0; k < 4; k++) {
        qn_dvec3 gap = k < 3 ? qn_dvec3_sub(a->axes[k], b->axes[k]) : qn_dvec3_sub(a->origin, b->origin);
        is_near &= qn_dvec3_dot(gap, gap) <= tolerance * (k < 3 ? qn_dvec3_dot(a->axes[k], a->axes[k]) : reach);
    }
    return is_near;
}

typedef struct skin_place {
    qn_affine world; /* where the first joint takes the mesh */
    bool holds;
} skin_place;

/* A skin places its mesh, whatever the mesh's node says. In the pose in which it was bound, all joints agree where. In
 * any other, the node is the better guess, unless the skin also holds the scale of quantised positions. */
static qn_status place_skin(qn_gltf_reader *r, const qn_json_value *skin, skin_place *place)
{
    const qn_json_value *joints, *inverses = qn_gltf_get(skin, "inverseBindMatrices");
    const qn_gltf_accessor *matrices = NULL;
    QN_TRY(qn_gltf_need(r->json, skin, "joints", &joints));
    if (inverses)
        QN_TRY(qn_gltf_read_shaped(r, inverses, "inverseBindMatrices", 16, joints->count, &matrices));
    int32_t index = 0;
    double reach = 0;
    *place = (skin_place){0};
    QN_GLTF_ITEMS(reference, joints) {
        qn_gltf_entry *entry;
        QN_TRY(qn_gltf_follow(r, reference, QN_GLTF_NODES, &entry));
        const qn_gltf_node *joint = entry->parsed;
        if (!joint)
            break;
        float matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
        if (matrices)
            QN_TRY(qn_gltf_gather(r->ctx, matrices, (qn_gltf_picks){&index, 1}, 0, QN_MATRIX4, matrix));
        const qn_affine inverse = affine_of(matrix), world = qn_affine_within(&joint->world, &inverse);
        reach = fmax(reach, qn_dvec3_dot(joint->world.origin, joint->world.origin));
        if (index++ == 0)
            *place = (skin_place){world, true};
        place->holds &= r->is_quantized || nearly_equal(&place->world, &world, reach);
    }
    return QN_OK;
}

static qn_status follow_skin(qn_gltf_reader *r, qn_gltf_node *node)
{
    const qn_json_value *reference = qn_gltf_get(node->object, "skin");
    qn_gltf_entry *skin;
    if (!reference)
        return QN_OK;
    QN_TRY(qn_gltf_follow(r, reference, QN_GLTF_SKINS, &skin));
    skin_place *place = skin->parsed;
    if (!place) {
        QN_GLTF_NEW(r, place, 1);
        QN_TRY(place_skin(r, skin->object, place));
        skin->parsed = place;
    }
    node->world = place->holds ? place->world : node->world;
    return QN_OK;
}

qn_status qn_gltf_read_nodes(qn_gltf_reader *r, qn_gltf_node **nodes, int32_t *count)
{
    QN_SCRATCH_SCOPE(r->ctx);
    const struct qn_gltf_entries *meshes = &r->lists[QN_GLTF_MESHES];
    int32_t most = r->lists[QN_GLTF_NODES].count;
    walk w = {.r = r};
    QN_GLTF_NEW(r, w.nodes, most > 0 ? most : meshes->count);
    QN_SCRATCH(r->ctx, w.stack, most + 1);
    QN_TRY(r->lists[QN_GLTF_SCENES].count > 0 ? walk_scene(&w) : walk_roots(&w));
    for (int32_t i = 0; i < w.count; i++)
        QN_TRY(follow_skin(r, &w.nodes[i]));
    for (int32_t i = 0; most == 0 && i < meshes->count; i++)
        w.nodes[w.count++] = (qn_gltf_node){.world = identity, .name = name_of(meshes->items[i].object), .mesh = i};
    *nodes = w.nodes;
    *count = w.count;
    return QN_OK;
}
