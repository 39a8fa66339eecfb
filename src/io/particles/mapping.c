#include "io/particles/mapping.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* The signal's handler may walk the list at any time, so its entries are used again and never freed. */
struct entry {
    struct entry *next;
    atomic_bool is_taken, is_damaged;
    _Atomic(char *) start; /* NULL unless the size holds. */
    atomic_size_t size;
};

static _Atomic(struct entry *) entries;
static struct sigaction earlier;
static size_t page_size;

static struct entry *entry_at(const char *place)
{
    for (struct entry *entry = entries; entry; entry = entry->next) {
        const char *start = entry->start;
        if (start && (uintptr_t)place - (uintptr_t)start < entry->size)
            return entry;
    }
    return NULL;
}

static bool blank_from(struct entry *entry, const char *place)
{
    const size_t offset = (size_t)(place - entry->start) / page_size * page_size;
    entry->is_damaged = true;
    return mmap(entry->start + offset, entry->size - offset, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
                0) != MAP_FAILED;
}

/* Any other fault goes to whatever would have had it. */
static void handle_fault(int number, siginfo_t *info, void *context)
{
    struct entry *entry = info->si_code > 0 ? entry_at(info->si_addr) : NULL;
    if (entry && blank_from(entry, info->si_addr))
        return;
    if (earlier.sa_flags & SA_SIGINFO) {
        earlier.sa_sigaction(number, info, context);
    } else if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN) {
        earlier.sa_handler(number);
    } else if (earlier.sa_handler == SIG_DFL || info->si_code > 0) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void install_handler(void)
{
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK}, &earlier);
}

/* The library may be unloaded. */
__attribute__((destructor)) static void remove_handler(void)
{
    struct sigaction present;
    if (sigaction(SIGBUS, NULL, &present) == 0 && present.sa_sigaction == handle_fault)
        sigaction(SIGBUS, &earlier, NULL);
}

static struct entry *take_entry(void)
{
    for (struct entry *entry = entries; entry; entry = entry->next)
        if (!atomic_exchange(&entry->is_taken, true))
            return entry;
    struct entry *entry = calloc(1, sizeof *entry);
    if (!entry)
        return NULL;
    entry->is_taken = true;
    entry->next = entries;
    while (!atomic_compare_exchange_weak(&entries, &entry->next, entry)) {
    }
    return entry;
}

/* The file is laid over a slightly longer blank mapping, which supplies the padding. */
char *mapping_open(int file, size_t size, size_t padding)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    char *blank = mmap(NULL, size + padding, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (blank == MAP_FAILED)
        return NULL;
    struct entry *entry =
        mmap(blank, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0) == MAP_FAILED ? NULL : take_entry();
    if (!entry) {
        munmap(blank, size + padding);
        return NULL;
    }
    entry->is_damaged = false;
    entry->size = size + padding;
    return entry->start = blank;
}

bool mapping_is_damaged(const char *start)
{
    return entry_at(start)->is_damaged;
}

void mapping_close(char *start)
{
    struct entry *entry = entry_at(start);
    entry->start = NULL;
    munmap(start, entry->size);
    entry->is_taken = false;
}
