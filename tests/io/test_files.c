#include "io/obj_text.h"

#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#define mkdir(path, mode) mkdir(path)
#define mkdtemp(pattern) (mktemp(pattern) && mkdir(pattern, 0) == 0)
#else
#include <sys/resource.h>
#endif

/* Every test runs in this folder, and leaves it empty. */
static char folder[] = "test_files_XXXXXX";

static int enter_folder(void **state)
{
    (void)state;
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int leave_folder(void **state)
{
    (void)state;
    return chdir("..") != 0 || rmdir(folder) != 0;
}

/* Returns how many files there were. */
static int32_t empty_folder(void)
{
    int32_t count = 0;
    DIR *listing = opendir(".");
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            count += unlink(entry->d_name) == 0 || rmdir(entry->d_name) == 0;
    if (listing)
        closedir(listing);
    return count;
}

static void save(const char *path, const char *content)
{
    FILE *file = fopen(path, "wb");
    assert_true(file && fputs(content, file) >= 0 && fclose(file) == 0);
}

static int32_t points_in(qn_context *ctx, const char *path)
{
    qn_snapshot *geo = NULL;
    assert_ok(ctx, qn_read_file(ctx, path, &geo));
    int32_t count = qn_snapshot_count(geo, QN_POINT);
    qn_snapshot_release(geo);
    return count;
}

static qn_snapshot *large_strip(qn_context *ctx)
{
    text obj = strip_of_everything(20000, "\n");
    qn_snapshot *geo = read_obj(ctx, obj.data);
    free(obj.data);
    return geo;
}

static void a_written_file_reads_back(void **state)
{
    qn_snapshot *geo = large_strip(*state), *back = NULL;
    assert_ok(*state, qn_write_file(*state, geo, "Part One.OBJ"));
    assert_ok(*state, qn_read_file(*state, "Part One.OBJ", &back));
    assert_int_equal(hash_of(*state, keep(back)), hash_of(*state, geo));
    assert_int_equal(empty_folder(), 2);
}

static void the_read_operator_reads_its_path(void **state)
{
    save("a.obj", TRIANGLE_POINTS "f 1 2 3\n");
    qn_snapshot *geo = NULL;
    assert_ok(*state, qn_run_read(*state, &geo, &(qn_read_params){.path = "a.obj"}));
    assert_near(area_of(keep(geo)), 0.5, 0);
    empty_folder();
}

static void an_unknown_format_lists_the_known_ones(void **state)
{
    assert_fails(*state, qn_can_write(*state, "a.xyz"), QN_ERROR_NOT_FOUND, "'.xyz'; the known formats are .obj");
    assert_fails(*state, qn_read_file(*state, "v1.0/a", &(qn_snapshot *){NULL}), QN_ERROR_NOT_FOUND, "no extension");
    assert_fails(*state, qn_write_file(*state, read_obj(*state, ""), "obj"), QN_ERROR_NOT_FOUND, ".obj");
    assert_int_equal(empty_folder(), 0);
}

static void a_git_lfs_pointer_is_named(void **state)
{
    const char *pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    qn_snapshot *geo = NULL;
    assert_fails(*state, qn_read_memory(*state, "a.glb", pointer, strlen(pointer), &geo), QN_ERROR_SYNTAX,
                 "git lfs pull");
}

static void paths_that_are_no_file_say_why(void **state)
{
    qn_context *ctx = *state;
    qn_snapshot *geo = read_obj(ctx, "");
    assert_int_equal(mkdir("folder.obj", 0777), 0);
    assert_fails(ctx, qn_read_file(ctx, "absent.obj", &geo), QN_ERROR_FILE, "'absent.obj': no such file");
    assert_fails(ctx, qn_read_file(ctx, "folder.obj", &geo), QN_ERROR_FILE, "it is a folder");
    assert_fails(ctx, qn_write_file(ctx, geo, "folder.obj"), QN_ERROR_FILE, "it is a folder");
    assert_fails(ctx, qn_write_file(ctx, geo, "absent/a.obj"), QN_ERROR_FILE, "folder does not exist");
    assert_int_equal(empty_folder(), 1);
}

static void a_cancelled_write_leaves_nothing(void **state)
{
    const qn_snapshot *geo = read_obj(*state, TRIANGLE_POINTS);
    qn_context_set_cancelled(*state, 1);
    assert_int_equal(qn_write_file(*state, geo, "a.obj"), QN_ERROR_CANCELLED);
    assert_int_equal(empty_folder(), 0);
}

static void an_empty_file_can_be_read(void **state)
{
    save("empty.obj", "");
    assert_int_equal(points_in(*state, "empty.obj"), 0);
    empty_folder();
}

static void a_write_replaces_the_file_that_was_there(void **state)
{
    save("a.obj", "v 0 0 0\n");
    assert_ok(*state, qn_write_file(*state, read_obj(*state, TRIANGLE_POINTS), "a.obj"));
    assert_int_equal(points_in(*state, "a.obj"), 3);
    assert_int_equal(empty_folder(), 1);
}

#ifdef _WIN32
static void paths_are_in_utf8(void **state)
{
    assert_ok(*state, qn_write_file(*state, read_obj(*state, TRIANGLE_POINTS), "\u00e9\u77f3\U0001f9f1.obj"));
    assert_int_equal(points_in(*state, "\u00e9\u77f3\U0001f9f1.obj"), 3);
    assert_true(DeleteFileW(L"\u00e9\u77f3\U0001f9f1.obj"));
    assert_fails(*state, qn_read_file(*state, "\xe9.obj", &(qn_snapshot *){NULL}), QN_ERROR_FILE, "not UTF-8");
}

static void a_path_may_be_longer_than_260_characters(void **state)
{
    char path[400], name[151] = "";
    memset(name, 'a', 150);
    assert_int_equal(mkdir(name, 0), 0);
    (void)sprintf(path, "%s/%s.obj", name, name);
    assert_ok(*state, qn_write_file(*state, read_obj(*state, TRIANGLE_POINTS), path));
    assert_int_equal(points_in(*state, path), 3);

    WCHAR here[MAX_PATH], full[800];
    GetCurrentDirectoryW(MAX_PATH, here);
    wsprintfW(full, L"\\\\?\\%s\\%S\\%S.obj", here, name, name);
    assert_true(DeleteFileW(full));
    empty_folder();
}

static void a_graph_finds_its_files_through_drives_and_backslashes(void **state)
{
    char here[MAX_PATH], path[MAX_PATH + 32];
    GetCurrentDirectoryA(MAX_PATH, here);
    (void)sprintf(path, "%s\\sub\\main.quoin", here);
    assert_int_equal(mkdir("sub", 0), 0);
    save("a.obj", TRIANGLE_POINTS);
    save("parts.quoin", "def part() { out read(path: \"a.obj\") }\n");
    save(path, "use \"../parts.quoin\"\nuse \"..\\\\parts.quoin\"\npart()\n");
    qn_graph *graph = NULL;
    qn_snapshot *geo = NULL;
    assert_ok(*state, qn_graph_load_file(*state, path, &graph));
    assert_ok(*state, qn_graph_cook(*state, graph, 0, &geo));
    assert_int_equal(qn_snapshot_count(keep(geo), QN_POINT), 3);
    qn_graph_destroy(graph);
    assert_int_equal(unlink(path), 0);
    empty_folder();
}

static void a_file_that_is_open_elsewhere_is_left_as_it_was(void **state)
{
    save("a.obj", "v 0 0 0\n");
    FILE *held = fopen("a.obj", "rb");
    qn_status status = qn_write_file(*state, read_obj(*state, TRIANGLE_POINTS), "a.obj");
    (void)fclose(held);
    assert_fails(*state, status, QN_ERROR_FILE, "another program has it open");
    assert_int_equal(points_in(*state, "a.obj"), 1);
    assert_int_equal(empty_folder(), 1);
}
#else
static void *feed_pipe(void *content)
{
    save("pipe.obj", content);
    return NULL;
}

static void a_pipe_can_be_read(void **state)
{
    text obj = strip_of_everything(20000, "\n");
    pthread_t feeder;
    assert_int_equal(mkfifo("pipe.obj", 0600), 0);
    assert_int_equal(pthread_create(&feeder, NULL, feed_pipe, obj.data), 0);
    assert_int_equal(points_in(*state, "pipe.obj"), 40002);
    pthread_join(feeder, NULL);
    free(obj.data);
    empty_folder();
}

static void a_write_that_runs_out_of_room_leaves_the_old_file(void **state)
{
    const qn_snapshot *geo = large_strip(*state);
    save("keep.obj", TRIANGLE_POINTS);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){.rlim_cur = 100000, .rlim_max = usual.rlim_max});
    qn_status status = qn_write_file(*state, geo, "keep.obj");
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_fails(*state, status, QN_ERROR_FILE, "keep.obj: error: cannot write");
    assert_int_equal(points_in(*state, "keep.obj"), 3);
    assert_int_equal(empty_folder(), 1);
}

static void replacing_a_file_keeps_its_link_and_permissions(void **state)
{
    save("real.obj", "");
    assert_int_equal(chmod("real.obj", 0640), 0);
    assert_int_equal(symlink("real.obj", "link.obj"), 0);
    assert_ok(*state, qn_write_file(*state, read_obj(*state, TRIANGLE_POINTS), "link.obj"));
    struct stat facts;
    assert_int_equal(stat("real.obj", &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0640);
    assert_int_equal(points_in(*state, "real.obj"), 3);
    assert_int_equal(empty_folder(), 2);
}
#endif

static const char *lend_triangle(void *open_files, const char *path, qn_file *file)
{
    if (strcmp(path, "packed.obj") != 0)
        return "not in the archive";
    *file = (qn_file){.data = TRIANGLE_POINTS, .size = strlen(TRIANGLE_POINTS)};
    ++*(int32_t *)open_files;
    return NULL;
}

static void take_back(void *open_files, qn_file *file)
{
    (void)file;
    --*(int32_t *)open_files;
}

static void the_host_can_stand_in_for_the_disk(void **state)
{
    (void)state;
    int32_t open_files = 0;
    counter count;
    qn_context *ctx = counted_context(
        &count, (qn_context_def){.files = {.open = lend_triangle, .close = take_back, .user = &open_files}});
    save("disk.obj", TRIANGLE_POINTS);
    assert_int_equal(points_in(ctx, "packed.obj"), 3);
    assert_fails(ctx, qn_read_file(ctx, "disk.obj", &(qn_snapshot *){NULL}), QN_ERROR_FILE, "not in the archive");
    assert_int_equal(open_files, 0);
    qn_context_destroy(ctx);
    empty_folder();
}

static const char *insist_on_thread(void *caller, const void *data, size_t size)
{
    (void)data, (void)size;
    return pthread_equal(*(pthread_t *)caller, pthread_self()) ? NULL : "called from another thread";
}

static void a_sink_is_called_on_the_calling_thread_alone(void **state)
{
    enum { POINTS = 500000 };
    float *positions = calloc(POINTS, 3 * sizeof(float));
    qn_snapshot *geo = NULL;
    assert_ok(*state, qn_snapshot_create(*state, &(qn_mesh){.positions = positions, .point_count = POINTS}, &geo));
    free(positions);
    pthread_t caller = pthread_self();
    assert_ok(*state, qn_write_sink(*state, keep(geo), "a.obj", &(qn_sink){insist_on_thread, &caller}));
}

static qn_status rewrite_in_memory(qn_context *ctx, void *user)
{
    const char *obj = user;
    qn_snapshot *geo = NULL;
    qn_written *file = NULL;
    qn_status status = qn_read_memory(ctx, "a.obj", obj, strlen(obj), &geo);
    status = status ? status : qn_write_memory(ctx, geo, "a.obj", &file);
    assert_true(status == QN_OK ? strlen(file->data) == file->size && strstr(file->data, obj) : !file);
    qn_written_release(file);
    qn_snapshot_release(geo);
    return status;
}

static void a_file_is_written_to_memory(void **state)
{
    (void)state;
    fail_each_allocation(rewrite_in_memory, TRIANGLE_POINTS "f 1 2 3\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_written_file_reads_back),
        TEST(the_read_operator_reads_its_path),
        TEST(an_unknown_format_lists_the_known_ones),
        TEST(a_git_lfs_pointer_is_named),
        TEST(paths_that_are_no_file_say_why),
        TEST(a_cancelled_write_leaves_nothing),
        TEST(an_empty_file_can_be_read),
        TEST(a_write_replaces_the_file_that_was_there),
#ifdef _WIN32
        TEST(paths_are_in_utf8),
        TEST(a_path_may_be_longer_than_260_characters),
        TEST(a_graph_finds_its_files_through_drives_and_backslashes),
        TEST(a_file_that_is_open_elsewhere_is_left_as_it_was),
#else
        TEST(a_pipe_can_be_read),
        TEST(a_write_that_runs_out_of_room_leaves_the_old_file),
        TEST(replacing_a_file_keeps_its_link_and_permissions),
#endif
        TEST(the_host_can_stand_in_for_the_disk),
        TEST(a_file_is_written_to_memory),
        TEST(a_sink_is_called_on_the_calling_thread_alone),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
