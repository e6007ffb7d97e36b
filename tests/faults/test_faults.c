/* Refuses one allocation, or cancels at one check, in every example and format.
 *
 * The pool and the arenas hide most allocations from the host's allocator, so the linker's --wrap puts this file in
 * front of them. A fault strikes once at each place in the code; with the argument `long`, at every call, and in the
 * example files too. Further arguments name the examples to try, such as `bevel` or `rock.quoin`. */
#include "support/examples.h"

#include <stdio.h>

enum { PLACE_BITS = 18, MOST_CALLS_TRIED = 2000 };

typedef enum fault { NO_FAULT, REFUSAL, CANCEL } fault;

static char **names;
static bool is_long;

static struct {
    qn_context *ctx;
    fault armed;
    bool has_struck;
    int64_t calls, target; /* with no target, the first call from a new place */
    int64_t strikes;
    const char *changed_input; /* the name of an operator that failed and did not leave it alone */
    const char *stack_top;
    bool is_known[1 << PLACE_BITS];
} plan;

/* The caller and the depth of the stack stand for the whole chain of calls. */
static bool strikes(fault kind, const void *caller)
{
    if (plan.armed != kind || plan.has_struck)
        return false;
    uint64_t depth = (uint64_t)(plan.stack_top - (const char *)__builtin_frame_address(0));
    uint64_t place = ((uintptr_t)caller - (uintptr_t)strikes) ^ depth << 32;
    bool *is_known = &plan.is_known[random_bits(&place) >> (32 - PLACE_BITS)];
    plan.calls++;
    plan.has_struck = plan.target ? plan.calls == plan.target : !*is_known;
    *is_known |= plan.has_struck;
    return plan.has_struck;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names
#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

qn_status qn_fail_memory(qn_context *ctx, size_t size);

WRAP(void *, qn_pool_alloc, void *pool, size_t size)
{
    return strikes(REFUSAL, __builtin_return_address(0)) ? NULL : __real_qn_pool_alloc(pool, size);
}

WRAP(void *, qn_arena_alloc, qn_context *ctx, void *arena, size_t count, size_t item_size)
{
    if (!strikes(REFUSAL, __builtin_return_address(0)))
        return __real_qn_arena_alloc(ctx, arena, count, item_size);
    qn_fail_memory(ctx, count * item_size);
    return NULL;
}

WRAP(qn_status, qn_stop_reason, const qn_context *ctx)
{
    if (strikes(CANCEL, __builtin_return_address(0)))
        qn_context_set_cancelled(plan.ctx, 1);
    return __real_qn_stop_reason(ctx);
}

WRAP(qn_status, qn_check_budget, qn_context *ctx)
{
    if (strikes(CANCEL, __builtin_return_address(0)))
        qn_context_set_cancelled(plan.ctx, 1);
    return __real_qn_check_budget(ctx);
}

/* Builds nothing that the snapshot keeps, which the operator would then not have to. */
static uint64_t fingerprint(const qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_attrib attrib;
    qn_group group;
    qn_snapshot_mesh(geo, &mesh);
    uint64_t sum = (uint64_t)mesh.prim_count;
    for (int32_t i = 0; i < qn_snapshot_count(geo, QN_VERTEX); i++)
        sum = sum * 31 + (uint64_t)mesh.vertex_points[i];
    for (int32_t i = 0; qn_snapshot_group_at(geo, i, &group); i++)
        sum = sum * 31 + (uint64_t)group.members;
    for (int32_t i = 0; qn_snapshot_attrib_at(geo, i, &attrib); i++) {
        qn_type type = attrib.def.type;
        int32_t words = type == QN_FLOAT3 ? 3 : type == QN_FLOAT2 ? 2 : type == QN_FLOAT || type == QN_INT;
        sum = sum * 31 + type;
        for (int32_t k = 0; k < words * qn_snapshot_count(geo, attrib.def.domain); k++)
            sum = sum * 31 + ((const uint32_t *)attrib.data)[k];
    }
    return sum;
}

/* A graph with no cache hands its input over, so this sees the operators that work in place. */
WRAP(qn_status, qn_op_run, qn_context *ctx, const qn_op *op, qn_snapshot **geo, const qn_snapshot *const *others,
     int32_t other_count, const qn_value *args)
{
    const qn_snapshot *input = plan.armed && op->max_inputs > 0 ? *geo : NULL;
    uint64_t before = input ? fingerprint(input) : 0;
    qn_status status = __real_qn_op_run(ctx, op, geo, others, other_count, args);
    if (status != QN_OK && input && (*geo != input || fingerprint(input) != before))
        plan.changed_input = op->name;
    return status;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

typedef struct job {
    const char *name, *text;
    const char *file_name; /* if not null, the result goes through this format */
    int32_t threads;
    qn_graph *graph; /* kept after a failure, so that the next try meets what that left */
} job;

static qn_status work(qn_context *ctx, job *j, uint64_t *hash)
{
    qn_snapshot *geo = NULL, *copy = NULL;
    qn_status status = j->graph ? QN_OK : qn_graph_load_text(ctx, j->name, j->text, strlen(j->text), &j->graph);
    if (status != QN_OK)
        return status;
    if (j->threads == 1)
        qn_graph_set_cache_budget(j->graph, 0);
    status = qn_graph_cook(ctx, j->graph, 0, &geo);
    if (status == QN_OK && j->file_name)
        status = round_trip(ctx, geo, j->file_name, &copy);
    if (status == QN_OK)
        status = qn_snapshot_hash(ctx, copy ? copy : geo, hash);
    qn_snapshot_release(copy);
    qn_snapshot_release(geo);
    return status;
}

/* Takes the paths of threaded work, in an order that repeats. */
static void run_in_turn(void *user, void (*task)(void *data, int32_t index), void *data, int32_t count)
{
    (void)user;
    for (int32_t i = 0; i < count; i++)
        task(data, i);
}

static int32_t complaints;

static void require(bool holds, const job *j, fault kind, const char *what)
{
    if (!holds && complaints++ < 100)
        print_error("%s, on %d threads, %s at call %lld: %s\n", j->name, j->threads,
                    kind == CANCEL ? "cancelled" : "refused", (long long)plan.calls, what);
}

/* Returns whether the fault struck. A zero in *wanted is replaced by the result's hash. */
static bool try_fault(job j, fault kind, int64_t target, uint64_t *wanted)
{
    counter count;
    qn_context_def def = {.threads = j.threads, .scheduler = {.run = run_in_turn}, .files = example_files()};
    qn_context *ctx = plan.ctx = counted_context(&count, def);
    plan.stack_top = __builtin_frame_address(0);
    plan.has_struck = false, plan.changed_input = NULL;
    plan.calls = 0, plan.target = target, plan.armed = kind;
    uint64_t hash = 0;
    qn_status status = work(ctx, &j, &hash);
    plan.armed = NO_FAULT;
    plan.strikes += plan.has_struck;

    if (status != QN_OK) {
        const qn_error *error = qn_context_error(ctx);
        require(plan.has_struck && status == (kind == CANCEL ? QN_ERROR_CANCELLED : QN_ERROR_MEMORY) &&
                    error->status == status && strstr(error->cause, kind == CANCEL ? "cancelled" : "memory"),
                &j, kind, error->report[0] ? error->report : "there is no message");
        require(!plan.changed_input, &j, kind, "an input changed");
        qn_context_set_cancelled(ctx, 0);
        require(work(ctx, &j, &hash) == QN_OK, &j, kind, "the next try fails too");
    }
    *wanted = *wanted ? *wanted : hash;
    require(hash == *wanted, &j, kind, "the result differs");
    qn_graph_destroy(j.graph);
    qn_context_destroy(ctx);
    require(count.live_bytes == 0, &j, kind, "memory leaks");
    return plan.has_struck;
}

static void try_faults(job j)
{
    bool is_named = !*names;
    for (char **name = names; *name; name++)
        is_named |= strcmp(*name, j.name) == 0;
    uint64_t wanted = 0;
    for (j.threads = 1; is_named && j.threads <= 1 + is_long; j.threads++) {
        for (fault kind = REFUSAL; kind <= CANCEL; kind++) {
            try_fault(j, kind, INT64_MAX, &wanted);
            int64_t calls = plan.calls;
            if (is_long && calls <= MOST_CALLS_TRIED)
                for (int64_t call = 1; call <= calls; call++)
                    try_fault(j, kind, call, &wanted);
            else
                while (try_fault(j, kind, 0, &wanted))
                    continue;
        }
    }
}

static void try_graph(const char *name, const char *text)
{
    try_faults((job){.name = name, .text = text});
}

static void expect_no_complaints(void)
{
    int32_t count = complaints;
    print_message("%lld faults\n", (long long)plan.strikes);
    assert_true(plan.strikes > 0 || *names);
    plan.strikes = complaints = 0;
    assert_int_equal(count, 0);
}

static void operators_survive_faults(void **state)
{
    for_each_op_example(*state, try_graph);
    expect_no_complaints();
}

static void writers_and_readers_survive_faults(void **state)
{
    (void)state;
    const char *text = "box() | color(color: {1, 0, 0}) | material(name: 'red', group: '0') | group(name: 'all')";
    for (const char *const *name = round_trip_names; *name; name++)
        try_faults((job){.name = *name, .text = text, .file_name = *name});
    try_graph("drawing.svg", "read(path: 'drawing.svg')");
    expect_no_complaints();
}

static void example_files_survive_faults(void **state)
{
    (void)state;
    if (!is_long && !*names)
        skip();
    for_each_example_file(try_graph);
    expect_no_complaints();
}

int main(int argc, char **argv)
{
    is_long = argc > 1 && strcmp(argv[1], "long") == 0;
    names = argv + 1 + is_long;
    const struct CMUnitTest tests[] = {TEST(operators_survive_faults), TEST(writers_and_readers_survive_faults),
                                       TEST(example_files_survive_faults)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
