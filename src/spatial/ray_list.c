#include "spatial/ray_list.h"

static void put(qn_hit_list *list, int32_t index, qn_hit_note note)
{
    memcpy(&list->hits[index], &note, sizeof note);
}

/* Primitives never descend as items rise, so this orders by primitive too. */
static bool comes_before(qn_hit_note a, qn_hit_note b)
{
    return a.distance < b.distance || (a.distance == b.distance && a.item < b.item);
}

static bool is_same_hit(qn_hit_note a, qn_hit_note b)
{
    return a.distance == b.distance && a.prim == b.prim;
}

static void sift_down(qn_hit_list *list, int32_t hole, int32_t count, qn_hit_note note)
{
    for (int32_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && comes_before(qn_hit_list_at(list, child), qn_hit_list_at(list, child + 1));
        if (!comes_before(note, qn_hit_list_at(list, child)))
            break;
        put(list, hole, qn_hit_list_at(list, child));
    }
    put(list, hole, note);
}

/* Heapsort, and then repeats are dropped. */
static void settle(qn_hit_list *list)
{
    for (int32_t i = list->count / 2 - 1; i >= 0; i--)
        sift_down(list, i, list->count, qn_hit_list_at(list, i));
    for (int32_t last = list->count - 1; last > 0; last--) {
        qn_hit_note displaced = qn_hit_list_at(list, last);
        put(list, last, qn_hit_list_at(list, 0));
        sift_down(list, 0, last, displaced);
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < list->count; i++)
        if (kept == 0 || !is_same_hit(qn_hit_list_at(list, i), qn_hit_list_at(list, kept - 1)))
            put(list, kept++, qn_hit_list_at(list, i));
    list->count = list->settled = kept;
}

/* Returns whether a settled note is of the same hit. */
static bool merge_with_settled(qn_hit_list *list, qn_hit_note note)
{
    for (int32_t low = 0, high = list->settled; low < high;) {
        int32_t middle = low + (high - low) / 2;
        qn_hit_note other = qn_hit_list_at(list, middle);
        if (is_same_hit(note, other)) {
            put(list, middle, note.item < other.item ? note : other);
            return true;
        }
        if (comes_before(other, note))
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

void qn_hit_list_add(qn_hit_list *list, qn_hit_note note)
{
    list->offered++;
    if (list->overflowed)
        return;
    if (list->count == list->capacity && list->settled < list->count)
        settle(list);
    if (merge_with_settled(list, note))
        return;
    if (list->count < list->capacity)
        put(list, list->count++, note);
    else
        list->overflowed = true;
}

int32_t qn_hit_list_finish(qn_hit_list *list)
{
    if (list->overflowed)
        return list->offered;
    settle(list);
    return list->count;
}
