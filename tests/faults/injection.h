/* Makes the library's allocations, device calls and writes fail. The linker sends those calls here. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum fault_kind { FAULT_MEMORY, FAULT_DEVICE, FAULT_WRITE, FAULT_KIND_COUNT };

/* The call of this kind and number, from 0, fails; with `lasting`, so do all after it. */
void faults_arm(enum fault_kind kind, long number, bool lasting);
/* Returns whether any call was made to fail. */
bool faults_disarm(void);

/* Mappings and device buffers that have not been released. LeakSanitizer sees neither. */
long faults_count_held(void);

/* Unless it is 0, there seems to be a GPU, cuda:0, with so many bytes. It is the CPU in disguise. */
void faults_pretend_gpu(size_t memory);
