/* Reads glTF 2.0, as text or GLB: finds the JSON, checks what it needs of us, and says what was left out. */
#include "io/format.h"
#include "io/gltf/reader.h"
#include "io/losses.h"

enum { FILE_HEAD = 12, CHUNK_HEAD = 8 };

static const struct {
    const char *key, *singular;
} list_names[QN_GLTF_LIST_COUNT] = {
    {"buffers", "buffer"},     {"bufferViews", "buffer view"},
    {"accessors", "accessor"}, {"materials", "material"},
    {"meshes", "mesh"},        {"skins", "skin"},
    {"nodes", "node"},         {"scenes", "scene"},
};

static uint32_t word_at(const char *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static qn_status split_glb(qn_context *ctx, const char *data, size_t size, qn_word *text, qn_word *binary)
{
    if (size >= FILE_HEAD && word_at(data + 4) != 2)
        return qn_fail(ctx, QN_ERROR_SYNTAX, "this is GLB version %u, and only version 2 can be read",
                       word_at(data + 4));
    if (size < FILE_HEAD || word_at(data + 8) > size)
        return qn_fail(ctx, QN_ERROR_SYNTAX, "the file is cut short at byte %llu", (unsigned long long)size);
    size = word_at(data + 8);
    for (size_t at = FILE_HEAD; at + CHUNK_HEAD <= size && !binary->begin;) {
        const char *head = data + at;
        if (word_at(head) > size - at - CHUNK_HEAD)
            return qn_fail(ctx, QN_ERROR_SYNTAX, "at byte %llu: this chunk runs past the end of the file",
                           (unsigned long long)at);
        const qn_word chunk = {head + CHUNK_HEAD, head + CHUNK_HEAD + word_at(head)};
        if (at == FILE_HEAD && memcmp(head + 4, "JSON", 4) == 0)
            QN_TRY(qn_find_words(ctx, chunk.begin, qn_word_size(chunk), text));
        else if (memcmp(head + 4, "BIN", 4) == 0)
            *binary = chunk;
        at += CHUNK_HEAD + qn_word_size(chunk);
    }
    return text->begin ? QN_OK : qn_fail(ctx, QN_ERROR_SYNTAX, "at byte %d: the first chunk is not JSON", FILE_HEAD);
}

static qn_status check_version(qn_gltf_reader *r)
{
    const qn_json_value *asset = qn_gltf_get(r->root, "asset"), *version;
    if (!asset)
        return qn_gltf_fail(r->json, r->root, "this JSON is not glTF: it has no 'asset'");
    QN_TRY(qn_gltf_need(r->json, asset, "version", &version));
    if (!qn_json_is(version, "2") && !qn_gltf_starts(version, "2."))
        return qn_gltf_fail(r->json, version, "this is glTF version %s, and only version 2 can be read",
                            qn_quote_word(qn_gltf_word(version)).text);
    const qn_json_value *least = qn_gltf_get(asset, "minVersion");
    if (least && !qn_json_is(least, "2.0"))
        return qn_gltf_fail(r->json, least, "the file needs version %s of glTF, and only 2.0 can be read",
                            qn_quote_word(qn_gltf_word(least)).text);
    r->is_ours = qn_gltf_starts(qn_gltf_get(asset, "generator"), "Quoin ");
    return QN_OK;
}

static bool matches_any(const qn_json_value *name, const char *const *wildcards)
{
    const qn_quoted_word text = qn_quote_word(qn_gltf_word(name));
    while (*wildcards && !qn_wildcard_match(*wildcards, text.text))
        wildcards++;
    return *wildcards != NULL;
}

static const char *const extensions_read[] = {"KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
                                              "KHR_texture_transform", NULL};
static const char *const compressions[] = {"KHR_draco_mesh_compression", "*_meshopt_compression", NULL};
static const char *const extensions_of_looks[] = {"*_materials_*", "*_texture_*", "*_lights_*", "*_technique*",
                                                  "*_animation_*", "KHR_xmp*",    NULL};

static qn_status check_extensions(qn_gltf_reader *r)
{
    QN_GLTF_ITEMS(name, qn_gltf_get(r->root, "extensionsRequired")) {
        const qn_quoted_word quoted = qn_quote_word(qn_gltf_word(name));
        if (matches_any(name, compressions))
            return qn_gltf_fail(r->json, name,
                                "the meshes are compressed with %s ('%s'), which cannot be read; export them "
                                "without compression",
                                strstr(quoted.text, "draco") ? "Draco" : "meshopt", quoted.text);
        if (!matches_any(name, extensions_read) && !matches_any(name, extensions_of_looks))
            return qn_gltf_fail(r->json, name, "the file needs the extension '%s', which cannot be read", quoted.text);
    }
    QN_GLTF_ITEMS(name, qn_gltf_get(r->root, "extensionsUsed"))
        r->is_quantized |= qn_json_is(name, "KHR_mesh_quantization");
    return QN_OK;
}

static qn_status index_lists(qn_gltf_reader *r)
{
    for (qn_gltf_list i = 0; i < QN_GLTF_LIST_COUNT; i++) {
        const qn_json_value *array = qn_gltf_get(r->root, list_names[i].key);
        struct qn_gltf_entries *list = &r->lists[i];
        QN_TRY(qn_gltf_expect(r->json, array, QN_JSON_ARRAY));
        QN_GLTF_NEW(r, list->items, array ? array->count : 0);
        QN_GLTF_ITEMS(object, array) {
            QN_TRY(qn_gltf_expect(r->json, object, QN_JSON_OBJECT));
            list->items[list->count++] = (qn_gltf_entry){.object = object};
        }
    }
    return QN_OK;
}

qn_status qn_gltf_follow(const qn_gltf_reader *r, const qn_json_value *reference, qn_gltf_list list,
                         qn_gltf_entry **entry)
{
    int64_t number = 0;
    QN_TRY(qn_gltf_whole(r->json, reference, &number));
    if (number >= r->lists[list].count)
        return qn_gltf_fail(r->json, reference, "there is no %s %lld: the file has %d", list_names[list].singular,
                            (long long)number, r->lists[list].count);
    *entry = &r->lists[list].items[number];
    return QN_OK;
}

static bool has_morph_targets(const qn_gltf_reader *r)
{
    for (int32_t i = 0; i < r->lists[QN_GLTF_MESHES].count; i++)
        QN_GLTF_ITEMS(primitive, qn_gltf_get(r->lists[QN_GLTF_MESHES].items[i].object, "primitives"))
            if (qn_gltf_first(qn_gltf_get(primitive, "targets"), QN_JSON_ARRAY))
                return true;
    return false;
}

static void warn_of_losses(const qn_gltf_reader *r)
{
    static const char *const unread[] = {"skins", "animations", "textures", "cameras"};
    qn_losses lost = {0};
    if (has_morph_targets(r))
        qn_note_other_loss(&lost, "morph targets");
    for (int32_t i = 0; i < QN_COUNT_OF(unread); i++)
        if (qn_gltf_first(qn_gltf_get(r->root, unread[i]), QN_JSON_ARRAY))
            qn_note_other_loss(&lost, unread[i]);
    if (r->lists[QN_GLTF_SCENES].count > 1)
        qn_note_other_loss(&lost, "other scenes");
    if (r->has_bare_prims)
        qn_note_other_loss(&lost, "primitives with no positions");
    if (r->has_partial_prims)
        qn_note_other_loss(&lost, "indices that make no whole triangle or line");
    QN_GLTF_ITEMS(name, qn_gltf_get(r->root, "extensionsUsed"))
        if (!matches_any(name, extensions_read) && !matches_any(name, compressions))
            qn_note_other_loss(&lost, qn_quote_word(qn_gltf_word(name)).text);
    if (r->unknown_attrib)
        qn_warn(r->ctx, "%s: left out attributes such as '%s'", r->json->name,
                qn_quote_word(qn_gltf_word(r->unknown_attrib)).text);
    if (r->has_missing_materials)
        qn_warn(r->ctx, "%s: some primitives name a material that is not in the file", r->json->name);
    if (lost.list[0])
        qn_warn(r->ctx, "%s: left out its %s", r->json->name, lost.list);
}

static void close_reader(qn_gltf_reader *r)
{
    for (int32_t i = 0; i < r->file_count; i++)
        qn_file_close(r->ctx, &r->files[i]);
    qn_release(r->files);
    qn_arena_clear(&r->arena);
}

qn_status qn_read_gltf(qn_context *ctx, const char *name, const char *data, size_t size, qn_snapshot **geo)
{
    qn_gltf_json json = {.ctx = ctx, .name = name, .glb = qn_starts_with(data, size, "glTF") ? data : NULL};
    __attribute__((cleanup(close_reader))) qn_gltf_reader r = {.ctx = ctx, .json = &json, .bytes_seen = (int64_t)size};
    QN_TRY(json.glb ? split_glb(ctx, data, size, &json.text, &r.binary) : qn_find_words(ctx, data, size, &json.text));
    QN_TRY(qn_gltf_parse(&json, &r.root));
    QN_TRY(check_version(&r));
    QN_TRY(check_extensions(&r));
    QN_TRY(index_lists(&r));
    QN_TRY(qn_gltf_read_scene(&r, geo));
    warn_of_losses(&r);
    return QN_OK;
}
