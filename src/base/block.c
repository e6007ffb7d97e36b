#include "base/block.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#if defined(__SANITIZE_ADDRESS__)
#define ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ADDRESS_SANITIZER
#endif
#endif

#ifdef ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

enum {
    STEP_BITS = 3, /* eight sizes per doubling, so rounding up wastes an eighth at most */
    STEPS = 1 << STEP_BITS,
    CLASS_COUNT = STEPS * 40,
    LARGER_CLASSES_TRIED = 2, /* a size that wanders down from frame to frame still finds its block */
    HUGE_PAGE = 2 << 20,
    ALWAYS_KEPT = 32 << 20,
};

typedef struct header {
    _Alignas(QN_BLOCK_ALIGNMENT) atomic_int references;
    int32_t size_class;
    size_t size;
    qn_pool *pool;
    void (*finalize)(void *block);
    struct header *next_free;
} header;

struct qn_pool {
    pthread_mutex_t lock;
    qn_allocator allocator;
    uint64_t max_memory;
    uint64_t highest_peak; /* unlike use.peak, never reset */
    qn_memory_use use;
    bool closed;
    header *free_lists[CLASS_COUNT + LARGER_CLASSES_TRIED];
    uint8_t
        served_by[CLASS_COUNT]; /* one more than the steps up to the class that serves each; 0 until it is asked for */
};

static void *system_allocate(void *user, size_t size, size_t alignment)
{
    (void)user;
    bool huge = size >= HUGE_PAGE;
    void *memory;
    if (posix_memalign(&memory, huge ? HUGE_PAGE : alignment, size) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    /* Touching fresh 4 KB pages costs several times more than filling them. */
    if (huge)
        madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
}

static void system_release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

/* Classes count in units of the alignment, like a float with STEP_BITS of mantissa. */
static int32_t class_for(uint64_t bytes)
{
    uint64_t units = (bytes - 1) / QN_BLOCK_ALIGNMENT;
    int32_t shift = 63 - __builtin_clzll(units | STEPS) - STEP_BITS;
    return shift * STEPS + (int32_t)(units >> shift);
}

static size_t class_bytes(int32_t size_class)
{
    int32_t shift = QN_MAX(size_class / STEPS - 1, 0);
    return ((size_t)(size_class - shift * STEPS + 1) << shift) * QN_BLOCK_ALIGNMENT;
}

static header *header_of(const void *block)
{
    return (header *)block - 1;
}

/* Returns free blocks to the host, the largest first, until at most `bytes` are reserved or none is left. */
static void shrink_to(qn_pool *pool, uint64_t bytes)
{
    for (int32_t c = CLASS_COUNT - 1; c >= 0 && pool->use.reserved > bytes; c--) {
        while (pool->free_lists[c] && pool->use.reserved > bytes) {
            header *head = pool->free_lists[c];
            pool->free_lists[c] = head->next_free;
            pool->use.reserved -= class_bytes(c);
            ASAN_UNPOISON_MEMORY_REGION(head, class_bytes(c));
            pool->allocator.release(pool->allocator.user, head, class_bytes(c));
        }
    }
}

/* A size that is new takes a slightly larger block if one is free, and from then on keeps to that block's class.
 * Choosing again each time would let a second round of the same work take a block that it needs later. */
static int32_t serving_class(qn_pool *pool, int32_t size_class)
{
    if (!pool->served_by[size_class]) {
        int32_t steps = 0;
        while (steps <= LARGER_CLASSES_TRIED && !pool->free_lists[size_class + steps])
            steps++;
        pool->served_by[size_class] = (uint8_t)(steps <= LARGER_CLASSES_TRIED ? steps + 1 : 1);
    }
    return size_class + pool->served_by[size_class] - 1;
}

static header *fresh_block(qn_pool *pool, int32_t size_class)
{
    size_t bytes = class_bytes(size_class);
    if (bytes > pool->max_memory - pool->use.live)
        return NULL;

    /* Work whose sizes keep changing would otherwise leave blocks of every size behind. */
    uint64_t worth_keeping = 3 * QN_MAX(pool->highest_peak, pool->use.live + bytes) + ALWAYS_KEPT;
    shrink_to(pool, QN_MIN(worth_keeping, pool->max_memory) - bytes);

    header *head = pool->allocator.allocate(pool->allocator.user, bytes, QN_BLOCK_ALIGNMENT);
    if (!head) {
        shrink_to(pool, 0);
        return NULL;
    }
    pool->use.reserved += bytes;
    head->size_class = size_class;
    head->pool = pool;
    return head;
}

void *qn_pool_alloc(qn_pool *pool, size_t size)
{
    if (size > QN_MIN(SIZE_MAX / 4, 1ULL << 46))
        return NULL;
    int32_t size_class = class_for(sizeof(header) + size + QN_BLOCK_SLACK);

    pthread_mutex_lock(&pool->lock);
    size_class = serving_class(pool, size_class);
    header *head = pool->free_lists[size_class];
    if (head)
        pool->free_lists[size_class] = head->next_free;
    else
        head = fresh_block(pool, size_class);
    if (head) {
        pool->use.live += class_bytes(head->size_class);
        pool->use.peak = QN_MAX(pool->use.peak, pool->use.live);
        pool->highest_peak = QN_MAX(pool->highest_peak, pool->use.live);
    }
    pthread_mutex_unlock(&pool->lock);
    if (!head)
        return NULL;

    atomic_init(&head->references, 1);
    head->size = size;
    head->finalize = NULL;
    ASAN_POISON_MEMORY_REGION(head + 1, class_bytes(head->size_class) - sizeof(header));
    ASAN_UNPOISON_MEMORY_REGION(head + 1, size + QN_BLOCK_SLACK);
    return head + 1;
}

/* Unlocks the pool. Once it is closed it keeps nothing, and it goes with its last block. */
static void unlock_and_settle(qn_pool *pool)
{
    if (pool->closed)
        shrink_to(pool, 0);
    bool finished = pool->closed && pool->use.live == 0;
    pthread_mutex_unlock(&pool->lock);
    if (finished) {
        pthread_mutex_destroy(&pool->lock);
        pool->allocator.release(pool->allocator.user, pool, sizeof *pool);
    }
}

void qn_release(const void *block)
{
    if (!block)
        return;
    header *head = header_of(block);
    if (qn_is_shared(block) && atomic_fetch_sub_explicit(&head->references, 1, memory_order_acq_rel) != 1)
        return;
    if (head->finalize)
        head->finalize(head + 1);
    ASAN_POISON_MEMORY_REGION(block, class_bytes(head->size_class) - sizeof(header));

    qn_pool *pool = head->pool;
    pthread_mutex_lock(&pool->lock);
    head->next_free = pool->free_lists[head->size_class];
    pool->free_lists[head->size_class] = head;
    pool->use.live -= class_bytes(head->size_class);
    unlock_and_settle(pool);
}

void *qn_retain(const void *block)
{
    if (block)
        atomic_fetch_add_explicit(&header_of(block)->references, 1, memory_order_relaxed);
    return (void *)block;
}

bool qn_is_shared(const void *block)
{
    return block && atomic_load_explicit(&header_of(block)->references, memory_order_acquire) > 1;
}

size_t qn_block_size(const void *block)
{
    return block ? header_of(block)->size : 0;
}

void qn_set_finalizer(void *block, void (*finalize)(void *block))
{
    header_of(block)->finalize = finalize;
}

qn_pool *qn_pool_open(const qn_allocator *allocator, uint64_t max_memory)
{
    qn_allocator host = allocator->allocate ? *allocator : (qn_allocator){system_allocate, system_release, NULL};
    qn_pool *pool = host.allocate(host.user, sizeof *pool, QN_BLOCK_ALIGNMENT);
    if (!pool)
        return NULL;
    *pool = (qn_pool){.allocator = host, .max_memory = max_memory ? max_memory : UINT64_MAX};
    pthread_mutex_init(&pool->lock, NULL);
    return pool;
}

void qn_pool_close(qn_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closed = true;
    unlock_and_settle(pool);
}

void qn_pool_trim(qn_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    shrink_to(pool, 0);
    memset(pool->served_by, 0, sizeof pool->served_by);
    pthread_mutex_unlock(&pool->lock);
}

void qn_pool_usage(qn_pool *pool, qn_memory_use *use)
{
    pthread_mutex_lock(&pool->lock);
    *use = pool->use;
    pthread_mutex_unlock(&pool->lock);
}

void qn_pool_reset_peak(qn_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->use.peak = pool->use.live;
    pthread_mutex_unlock(&pool->lock);
}
