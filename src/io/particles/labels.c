#include "io/particles/labels.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

static size_t allocated_size(const struct labels *labels)
{
    return labels->capacity *
           (sizeof *labels->keys + sizeof(struct label *) + sizeof *labels->slots + labels->workers * sizeof(uint32_t));
}

orbray_status labels_create(size_t capacity, unsigned workers, struct labels *out)
{
    *out = (struct labels){.capacity = capacity, .workers = workers};
    void *memory;
    TRY(memory_allocate(allocated_size(out), "the names of the types", &memory));
    out->keys = memory;
    out->sorted = (struct label **)(out->keys + capacity);
    out->slots = (struct label *)(out->sorted + capacity);
    out->counts = (uint32_t *)(out->slots + capacity);
    return ORBRAY_OK;
}

void labels_release(struct labels *labels)
{
    memory_release((void *)labels->keys, allocated_size(labels));
    *labels = (struct labels){0};
}

/* FNV-1a. The top bit sets it apart from the keys of short texts. */
uint64_t labels_long_key(struct text text)
{
    uint64_t hash = 0xcbf29ce484222325u;
    for (const char *at = text.begin; at < text.end; at++)
        hash = (hash ^ (uint8_t)*at) * 0x100000001b3u;
    return hash | (uint64_t)1 << 63;
}

static struct text without_quotes(struct text text)
{
    const bool quoted = text_length(text) >= 2 && *text.begin == '"' && text.end[-1] == '"';
    return (struct text){text.begin + quoted, text.end - quoted};
}

uint32_t labels_probe(struct labels *labels, struct text text, uint64_t key, size_t slot)
{
    for (; labels->claimed < labels->capacity / 2; slot = (slot + 1) & (labels->capacity - 1)) {
        uint64_t found = labels->keys[slot];
        if (found == 0 && atomic_compare_exchange_strong(&labels->keys[slot], &found, key)) {
            labels->slots[slot].name = text_excerpt(without_quotes(text));
            labels->sorted[labels->claimed++] = &labels->slots[slot];
            return (uint32_t)slot;
        }
        if (found == key)
            return (uint32_t)slot;
    }
    return LABELS_FULL;
}

/* Names that differ only in bytes that cannot be shown are ordered by their keys. */
static int compare_labels(const void *left, const void *right, void *context)
{
    const struct labels *labels = context;
    const struct label *a = *(struct label *const *)left;
    const struct label *b = *(struct label *const *)right;
    const int order = strverscmp(a->name.string, b->name.string);
    if (order != 0)
        return order;
    return labels->keys[a - labels->slots] < labels->keys[b - labels->slots] ? -1 : 1;
}

void labels_finish(struct labels *labels)
{
    labels->count = labels->claimed;
    for (size_t i = 0; i < labels->count; i++) {
        struct label *label = labels->sorted[i];
        for (unsigned worker = 0; worker < labels->workers; worker++)
            label->count += labels->counts[worker * labels->capacity + (size_t)(label - labels->slots)];
    }
    if (labels->count > 1)
        qsort_r((void *)labels->sorted, labels->count, sizeof(struct label *), compare_labels, labels);
}
