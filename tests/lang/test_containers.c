/* What snippets alone cannot show of arrays, strings, dictionaries and channels. The rest is in builtins/. */
#include "support/cook.h"

#include <stdio.h>
#ifndef _WIN32
#include <regex.h>
#endif

/* Runs a detail wrangle, which reports what is wrong with error(). */
static qn_status try_snippet(qn_context *ctx, const char *code, const char *arguments)
{
    char graph[2048];
    (void)snprintf(graph, sizeof graph, "wrangle(over: \"detail\", code: \"\"\"%s\"\"\"%s)", code, arguments);
    qn_snapshot *geo = NULL;
    qn_status status = try_cook(ctx, graph, &geo);
    qn_snapshot_release(geo);
    return status;
}

static void assert_warns(qn_context *ctx, const char *code, const char *arguments, const char *words)
{
    qn_context_clear_warnings(ctx);
    assert_ok(ctx, try_snippet(ctx, code, arguments));
    const char *warning = qn_context_warning(ctx, 0);
    if (words ? !warning || !strstr(warning, words) : warning != NULL)
        fail_msg("%s warned: %s", code, warning ? warning : "nothing");
}

static void messages_become_warnings_of_one_line(void **state)
{
    assert_warns(*state, "printf('a%d\\nb\\n', 1);", "", "a1 b");
    assert_warns(*state, "warning('%s', '100%s');", "", "100%s");
    assert_warns(*state, "printf('\\n');", "", NULL);
}

static void a_vector_assigned_to_a_name_with_no_prefix_warns(void **state)
{
    assert_warns(*state, "@dir = {1, 2, 3};", "", "keeps only the x");
    assert_warns(*state, "@dir += set(1, 2, 3);", "", "keeps only the x");
    assert_warns(*state, "f@x = {1, 2, 3}; @y = rand(1) * 2;", "", NULL);
}

static void a_channel_that_cannot_be_read_warns(void **state)
{
    assert_warns(*state, "f@a = ch('../sise');", ", size: 1", "'../sise', so it reads as zero; did you mean 'size'?");
    assert_warns(*state, "f@a = ch('size');", ", size: \"big\"", "holds string, not float");
    assert_warns(*state, "f@a = chramp('fade', 0);", "", "'fade', so it reads as the straight line");
    assert_warns(*state, "f@a = chramp('fade', 0);", ", fade: 2.5", "not a ramp");
    assert_warns(*state, "f@a = @Time + @Frame + @TimeInc;", "", NULL);
}

static void floats_are_formatted_as_in_c(void **state)
{
    uint64_t seed = 1;
    for (int32_t i = 0; i < 300; i++) {
        float value = (float)random_below(&seed, 2000) / 16;
        uint32_t bits = random_bits(&seed) & 0xfeffffffU;
        if (i % 2)
            memcpy(&value, &bits, sizeof value);
        int digits = random_below(&seed, i % 4 == 1 ? 120 : 5);
        char code[1024];
        (void)snprintf(code, sizeof code,
                       "float x = %.9e; string s = sprintf('%%.%df %%+012.%de %%-9.%dg|', x, x, x);"
                       "if (s != '%.*f %+012.*e %-9.*g|') error('%%s', s);",
                       value, digits, digits, digits, digits, value, digits, value, digits, value);
        assert_ok(*state, try_snippet(*state, code, ""));
    }
}

#ifndef _WIN32
static char *write_random_pattern(char *to, uint64_t *seed, int32_t depth)
{
    static const char *const atoms[] = {"a", "b", ".", "[ab]", "[^a]"};
    static const char *const repeats[] = {"", "", "", "*", "+", "?", "{2}", "{0,2}", "{2,}"};
    for (int32_t count = 1 + random_below(seed, 3); count > 0; count--) {
        if (depth > 0 && random_below(seed, 3) == 0)
            to = stpcpy(write_random_pattern(stpcpy(to, "("), seed, depth - 1), ")");
        else
            to = stpcpy(to, atoms[random_below(seed, COUNT_OF(atoms))]);
        to = stpcpy(to, repeats[random_below(seed, COUNT_OF(repeats))]);
        to = stpcpy(to, count > 1 && random_below(seed, 3) == 0 ? "|" : "");
    }
    return to;
}

static void regular_expressions_match_what_posix_ones_do(void **state)
{
    uint64_t seed = 2;
    for (int32_t i = 0; i < 300; i++) {
        char pattern[512], anchored[520], code[1024], text[8] = "";
        write_random_pattern(pattern, &seed, 2);
        for (int32_t k = random_below(&seed, 7); k-- > 0;)
            text[k] = "aabc"[random_below(&seed, 4)];
        (void)snprintf(anchored, sizeof anchored, "^(%s)$", pattern);
        regex_t posix;
        assert_int_equal(regcomp(&posix, anchored, REG_EXTENDED | REG_NOSUB), 0);
        (void)snprintf(code, sizeof code, "assert(re_match('%s', '%s') == %d);", pattern, text,
                       regexec(&posix, text, 0, NULL, 0) == 0);
        regfree(&posix);
        assert_ok(*state, try_snippet(*state, code, ""));
    }
}
#endif

static void strings_in_containers_outlive_collections(void **state)
{
    const char *code = "dict d; string all[];"
                       "for (int i = 0; i < 30000; i++) { d['k' + itoa(i)] = 'v' + itoa(i); push(all, itoa(-i)); }"
                       "string names[] = keys(d); all = sort(all); assert(len(names) == 30000);"
                       "foreach (int i; string name; names) {"
                       "    assert(d[name] == 'v' + name[1:]);"
                       "    assert(i == 0 || (names[i - 1] < name && all[i - 1] < all[i]));"
                       "}"
                       "assert(json_loads(json_dumps(d)) == d);";
    assert_ok(*state, try_snippet(*state, code, ""));
}

static void a_dictionary_is_stored_as_json(void **state)
{
    cook(*state, "box() | wrangle(code: \"d@d = set('n', @ptnum, 'v', @P, 's', chr(34));\") | wrangle(code: \"\"\""
                 "assert(d@d['n'] == @ptnum && vector(d@d['v']) == @P && d@d['s'] == chr(34));\"\"\")");
}

static void deep_dictionaries_are_refused(void **state)
{
    const char *code = "dict d; for (int i = 0; i < 70; i++) d['d'] = d; dict inner = d['d']; i@n = len(inner);";
    assert_fails(*state, try_snippet(*state, code, ""), QN_ERROR_LIMIT, "limit of 64 levels");
}

static qn_status use_every_container(qn_context *ctx, void *user)
{
    (void)user;
    return try_snippet(ctx,
                       "string s = sprintf('%09000d a b', 1); dict d = set('s', s, 'a', split(s)); d['d'] = d;"
                       "d@d = json_loads(json_dumps(d)); s@r = re_replace('(0|1)+', '$1', s);"
                       "int codes[] = decodeutf8(s); i[]@order = argsort(codes);"
                       "for (int i = 0; i < 40; i++) i@at += find(codes, i);"
                       "f@ramp = chramp('fade', 0.5);",
                       ", fade: {{1, 0}, {0, 1}}");
}

static void failed_allocations_are_survived(void **state)
{
    (void)state;
    fail_each_allocation(use_every_container, NULL);
}

static uint64_t hash_of_containers(qn_context *ctx)
{
    qn_snapshot *geo;
    assert_ok(
        ctx,
        try_cook(ctx,
                 "grid(rows: 90, columns: 90) | wrangle(code: \"\"\""
                 "@Cd = chramp('fade', @P.x + 0.5); s[]@a = sort(split(sprintf('%g', @P), '{,}'));"
                 "d@d = set(s[]@a[0], @ptnum, 'P', @P);\"\"\", fade: {{0, 1, 0, 0}, {0.3, 0, 1, 0}, {1, 0, 0, 1}})",
                 &geo));
    uint64_t hash = hash_of(ctx, geo);
    qn_snapshot_release(geo);
    return hash;
}

static void results_have_the_same_bits_everywhere(void **state)
{
    (void)state;
    assert_same_bits(hash_of_containers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(messages_become_warnings_of_one_line),
        TEST(a_vector_assigned_to_a_name_with_no_prefix_warns),
        TEST(a_channel_that_cannot_be_read_warns),
        TEST(floats_are_formatted_as_in_c),
#ifndef _WIN32
        TEST(regular_expressions_match_what_posix_ones_do),
#endif
        TEST(strings_in_containers_outlive_collections),
        TEST(a_dictionary_is_stored_as_json),
        TEST(deep_dictionaries_are_refused),
        TEST(failed_allocations_are_survived),
        TEST(results_have_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
