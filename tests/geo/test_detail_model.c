/* Random edits, against a model that keeps plain lists and searches them. */
#include "support/support.h"

enum { MOST = 6000, LONGEST = 8 };

typedef struct element {
    qn_handle handle;
    bool alive, in_group, open;
    int32_t value;
    int32_t point;               /* of a vertex */
    int32_t size, ring[LONGEST]; /* of a primitive */
} element;

typedef struct model {
    qn_context *ctx;
    qn_detail *detail;
    uint64_t seed;
    element elements[3][MOST];
    int32_t counts[3]; /* ever made */
} model;

static element *record(model *m, qn_domain domain, qn_handle handle)
{
    assert_true(m->counts[domain] < MOST);
    element *made = &m->elements[domain][m->counts[domain]++];
    *made = (element){.handle = handle, .alive = true};
    return made;
}

static element *pick(model *m, qn_domain domain, bool alive)
{
    int32_t start = random_below(&m->seed, m->counts[domain]);
    for (int32_t i = 0; i < m->counts[domain]; i++)
        if (m->elements[domain][(start + i) % m->counts[domain]].alive == alive)
            return &m->elements[domain][(start + i) % m->counts[domain]];
    return NULL;
}

static int32_t record_vertex(model *m, qn_handle handle, const element *point)
{
    record(m, QN_VERTEX, handle)->point = (int32_t)(point - m->elements[QN_POINT]);
    return m->counts[QN_VERTEX] - 1;
}

static void add_prim(model *m)
{
    int32_t size = random_below(&m->seed, 6), count;
    bool open = random_below(&m->seed, 4) == 0;
    const element *points[LONGEST];
    qn_handle handles[LONGEST], handle;
    for (int32_t i = 0; i < size; i++) {
        points[i] = pick(m, QN_POINT, true);
        if (!points[i])
            return;
        handles[i] = points[i]->handle;
    }
    assert_ok(m->ctx, qn_detail_add_prim(m->detail, open ? QN_POLYLINE : QN_FACE, handles, size, &handle));
    assert_ok(m->ctx, qn_detail_vertices(m->detail, handle, handles, LONGEST, &count));
    assert_int_equal(count, size);
    element *prim = record(m, QN_PRIM, handle);
    prim->open = open;
    for (; prim->size < size; prim->size++)
        prim->ring[prim->size] = record_vertex(m, handles[prim->size], points[prim->size]);
}

static void insert_vertex(model *m)
{
    element *prim = pick(m, QN_PRIM, true), *point = pick(m, QN_POINT, true);
    if (!prim || !point || prim->size == LONGEST)
        return;
    int32_t at = random_below(&m->seed, prim->size + 1);
    qn_handle before = at < prim->size ? m->elements[QN_VERTEX][prim->ring[at]].handle : 0, vertex;
    assert_ok(m->ctx, qn_detail_insert_vertex(m->detail, prim->handle, before, point->handle, &vertex));
    memmove(prim->ring + at + 1, prim->ring + at, (size_t)(prim->size++ - at) * sizeof *prim->ring);
    prim->ring[at] = record_vertex(m, vertex, point);
}

/* Takes out of a primitive whatever goes with `gone`. Returns whether that is anything. */
static bool cut_from(model *m, element *prim, qn_domain domain, const element *gone, qn_removal policy)
{
    element *vertices = m->elements[QN_VERTEX], kept = *prim;
    kept.size = 0;
    for (int32_t i = 0; i < prim->size; i++) {
        const element *vertex = &vertices[prim->ring[i]];
        if (vertex != gone && &m->elements[QN_POINT][vertex->point] != gone)
            kept.ring[kept.size++] = prim->ring[i];
    }
    bool uses = kept.size < prim->size;
    if (prim != gone && (!uses || policy == QN_FAIL_IF_USED))
        return uses;
    kept.alive = domain != QN_PRIM && policy == QN_MEND_PRIMS && kept.size >= (prim->open ? 2 : 3);
    for (int32_t i = 0; i < prim->size; i++)
        vertices[prim->ring[i]].alive = false;
    for (int32_t i = 0; i < kept.size; i++)
        vertices[kept.ring[i]].alive = kept.alive;
    *prim = kept;
    return uses;
}

static void remove_one(model *m, qn_domain domain, element *gone)
{
    qn_removal policy = (qn_removal)random_below(&m->seed, 3);
    bool used = false;
    for (element *prim = m->elements[QN_PRIM]; prim < m->elements[QN_PRIM] + m->counts[QN_PRIM]; prim++)
        used |= prim->alive && cut_from(m, prim, domain, gone, policy);
    gone->alive = used && policy == QN_FAIL_IF_USED;
    assert_int_equal(qn_detail_remove(m->detail, gone->handle, policy), gone->alive ? QN_ERROR_IN_USE : QN_OK);
}

static void change(model *m, int32_t choice, qn_domain domain, element *chosen)
{
    const element *point = pick(m, QN_POINT, true);
    if (choice == 0) {
        remove_one(m, domain, chosen);
    } else if (choice == 1 && domain == QN_VERTEX) {
        chosen->point = (int32_t)(point - m->elements[QN_POINT]);
        assert_ok(m->ctx, qn_detail_rewire(m->detail, chosen->handle, point->handle));
    } else if (choice == 2) {
        chosen->in_group = random_below(&m->seed, 3) > 0;
        assert_ok(m->ctx, qn_detail_set_group(m->detail, domain, "g", &chosen->handle, 1, chosen->in_group));
    } else {
        chosen->value = random_below(&m->seed, 1000);
        assert_ok(m->ctx, qn_detail_set(m->detail, qn_attrib_id_of(domain, "value"), chosen->handle,
                                        &(qn_value){QN_INT, 1, &chosen->value}));
    }
}

static void edit(model *m, bool values_only)
{
    int32_t choice = values_only ? 2 + random_below(&m->seed, 2) : random_below(&m->seed, 8);
    qn_domain domain = (qn_domain)random_below(&m->seed, 3);
    element *chosen = pick(m, domain, true);
    qn_handle point;
    if (choice == 4) {
        assert_ok(m->ctx, qn_detail_add_point(m->detail, (float[3]){0}, &point));
        record(m, QN_POINT, point);
    } else if (choice == 5) {
        insert_vertex(m);
    } else if (choice > 5) {
        add_prim(m);
    } else if (chosen) {
        change(m, choice, domain, chosen);
    }
}

static void check_domain(model *m, const qn_snapshot *geo, const qn_remap *remap, qn_domain domain)
{
    static uint8_t in_group[MOST];
    const int32_t *values = values_of(geo, domain, "value", QN_INT);
    assert_ok(m->ctx, qn_snapshot_select(m->ctx, geo, domain, "g", in_group));
    int32_t alive = 0;
    for (const element *e = m->elements[domain]; e < m->elements[domain] + m->counts[domain]; e++) {
        int32_t index = qn_remap_index(remap, e->handle);
        qn_value value;
        assert_int_equal(index >= 0, e->alive);
        assert_int_equal(qn_detail_get(m->detail, qn_attrib_id_of(domain, "value"), e->handle, &value),
                         e->alive ? QN_OK : QN_ERROR_STALE);
        assert_int_equal(qn_detail_in_group(m->detail, domain, "g", &e->handle), e->alive && e->in_group);
        alive += e->alive;
        if (e->alive)
            assert_true(qn_remap_handle(remap, domain, index) == e->handle && values[index] == e->value &&
                        in_group[index] == e->in_group);
    }
    assert_int_equal(qn_snapshot_count(geo, domain), alive);
    for (qn_handle at = 0; (at = qn_detail_next(m->detail, domain, at));)
        alive--;
    assert_int_equal(alive, 0);
}

static void check_prim(model *m, const qn_mesh *mesh, const qn_remap *remap, const element *prim)
{
    int32_t index = qn_remap_index(remap, prim->handle), first = mesh->offsets[index];
    assert_int_equal(mesh->offsets[index + 1] - first, prim->size);
    assert_int_equal(mesh->open && mesh->open[index], prim->open);
    assert_int_equal(qn_detail_prim_kind(m->detail, prim->handle), prim->open);
    for (int32_t i = 0; i < prim->size; i++) {
        const element *vertex = &m->elements[QN_VERTEX][prim->ring[i]];
        qn_handle point = m->elements[QN_POINT][vertex->point].handle;
        assert_int_equal(qn_remap_index(remap, vertex->handle), first + i);
        assert_int_equal(mesh->vertex_points[first + i], qn_remap_index(remap, point));
        assert_true(qn_detail_vertex_point(m->detail, vertex->handle) == point &&
                    qn_detail_vertex_prim(m->detail, vertex->handle) == prim->handle);
    }
}

static void check_uses(model *m, const element *point)
{
    qn_handle uses[256];
    int32_t count;
    assert_ok(m->ctx, qn_detail_vertices(m->detail, point->handle, uses, COUNT_OF(uses), &count));
    for (int32_t i = 0; i < count && i < COUNT_OF(uses); i++)
        assert_true(qn_detail_vertex_point(m->detail, uses[i]) == point->handle);
    for (const element *v = m->elements[QN_VERTEX]; v < m->elements[QN_VERTEX] + m->counts[QN_VERTEX]; v++)
        count -= v->alive && &m->elements[QN_POINT][v->point] == point;
    assert_int_equal(count, 0);
}

static void check(model *m, const qn_snapshot *geo, const qn_remap *remap)
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    assert_ok(m->ctx, qn_snapshot_validate(m->ctx, geo));
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++)
        check_domain(m, geo, remap, domain);
    for (int32_t i = 0; i < m->counts[QN_PRIM]; i++)
        if (m->elements[QN_PRIM][i].alive)
            check_prim(m, &mesh, remap, &m->elements[QN_PRIM][i]);
    const element *point = pick(m, QN_POINT, true);
    if (point)
        check_uses(m, point);
}

static void move_to_thawed(model *m, const qn_snapshot *geo, const qn_remap *remap)
{
    qn_detail_destroy(m->detail);
    assert_ok(m->ctx, qn_snapshot_thaw(m->ctx, geo, &m->detail));
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++)
        for (element *e = m->elements[domain]; e < m->elements[domain] + m->counts[domain]; e++)
            e->handle = e->alive ? qn_detail_at(m->detail, domain, qn_remap_index(remap, e->handle)) : e->handle;
}

static void run_model(model *m)
{
    assert_ok(m->ctx, qn_detail_create(m->ctx, &m->detail));
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++) {
        assert_ok(m->ctx, qn_detail_add_attrib(
                              m->detail, &(qn_attrib_def){.name = "value", .domain = domain, .type = QN_INT}, NULL));
        assert_ok(m->ctx, qn_detail_set_group(m->detail, domain, "g", NULL, 0, 1));
    }
    qn_snapshot *held = NULL;
    qn_remap *held_remap = NULL;
    uint64_t held_hash = 0;
    qn_handle held_first = 0;
    for (int32_t round = 0; round < 120; round++) {
        for (int32_t edits = random_below(&m->seed, 30); edits > 0; edits--)
            edit(m, round % 3 == 2);
        assert_true(!held ||
                    (hash_of(m->ctx, held) == held_hash && qn_remap_handle(held_remap, QN_VERTEX, 0) == held_first));
        qn_snapshot_release(held);
        qn_remap_release(held_remap);

        assert_ok(m->ctx, qn_detail_compile(m->detail, &held, &held_remap));
        check(m, held, held_remap);
        held_hash = hash_of(m->ctx, held);
        held_first = qn_remap_handle(held_remap, QN_VERTEX, 0);
        if (round % 25 == 24)
            move_to_thawed(m, held, held_remap);
        if (random_below(&m->seed, 2) || round == 119) {
            qn_snapshot_release(held);
            qn_remap_release(held_remap);
            held = NULL;
            held_remap = NULL;
        }
    }
    assert_true(qn_detail_count(m->detail, QN_PRIM) > 20);
    qn_detail_destroy(m->detail);
}

static void random_edits_agree_with_a_naive_model(void **state)
{
    static model m;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        m.ctx = *state;
        m.seed = seed;
        memset(m.counts, 0, sizeof m.counts);
        run_model(&m);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(random_edits_agree_with_a_naive_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
