/* The distinct texts of a column, gathered by many threads at once. Each has a slot of a hash table. Which slot depends
 * on timing, so all that is shown follows `sorted`. */
#pragma once

#include "io/particles/text.h"

#include <orbray/orbray.h>
#include <stdatomic.h>

#define LABELS_FULL UINT32_MAX

struct label {
    struct excerpt name;
    uint64_t count;
    unsigned element; /* Its atomic number, or 0. */
    uint32_t color;
    float radius;
};

struct labels {
    size_t capacity; /* A power of two. */
    unsigned workers;
    _Atomic uint64_t *keys; /* 0 in a free slot. */
    uint32_t *counts;       /* A table's worth for each worker. */
    struct label *slots;
    struct label **sorted; /* By name, with numbers in their natural order. */
    size_t count;
    atomic_size_t claimed;
};

/* Half of the capacity can be used. Call labels_release() whether or not this succeeds. */
orbray_status labels_create(size_t capacity, unsigned workers, struct labels *out);
/* Accepts a zeroed table, and leaves one. */
void labels_release(struct labels *labels);

/* The rest of labels_add(), for a text that is not in its first slot. */
uint32_t labels_probe(struct labels *labels, struct text text, uint64_t key, size_t slot);
uint64_t labels_long_key(struct text text);

/* Counts one occurrence, and returns the text's slot, or LABELS_FULL. */
static inline uint32_t labels_add(struct labels *labels, struct text text, unsigned worker)
{
    const size_t length = text_length(text);
    const uint64_t end_bit = (uint64_t)1 << (8 * length & 63);
    const uint64_t key = length < 8 ? (load_word(text.begin) & (end_bit - 1)) | end_bit : labels_long_key(text);
    uint32_t slot = (uint32_t)(key * 0x9e3779b97f4a7c15u >> (__builtin_clzll(labels->capacity) + 1));
    if (atomic_load_explicit(&labels->keys[slot], memory_order_relaxed) != key)
        slot = labels_probe(labels, text, key, slot);
    if (slot != LABELS_FULL)
        labels->counts[worker * labels->capacity + slot]++;
    return slot;
}

/* Totals the counts and fills `sorted` and `count`, once the threads are done. */
void labels_finish(struct labels *labels);
