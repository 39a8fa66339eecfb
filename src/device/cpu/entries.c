#include "device/cpu/entries.h"

#include KERNEL_SOURCE

#define BUFFER_COPY(i) *const buffer##i = buffers[i]
#define BUFFER_NAME(i) buffer##i

/* The copies tell the compiler that the kernel's stores change neither its parameters nor its pointers. */
#define DEFINE_ENTRY(name, params, buffer_count, block)                                              \
    static void entry_##name(const void *shared, uint32_t first, uint32_t end, void *const *buffers) \
    {                                                                                                \
        const struct params copy = *(const struct params *)shared;                                   \
        void K_BUFFERS_##buffer_count(BUFFER_COPY);                                                  \
        for (uint32_t item = first; item < end; item++)                                              \
            name(&copy, item, K_BUFFERS_##buffer_count(BUFFER_NAME));                                \
    }
KERNELS_OF(KERNEL_MODULE)
(DEFINE_ENTRY)

#define REGISTER_ENTRY(name, params, buffer_count, block) table[KERNEL_##name] = entry_##name;

    void CPU_REGISTER(KERNEL_MODULE, KERNEL_ISA)(cpu_entry *table[KERNEL_COUNT])
{
    (void)table;
    KERNELS_OF(KERNEL_MODULE)(REGISTER_ENTRY)
}
