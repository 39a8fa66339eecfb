/* Ctrl-C, SIGTERM and SIGHUP. Once there is a picture to save, the first asks the job to stop. Before that, or the
 * second time, the program removes its temporary files and exits at once. */
#pragma once

#include <stdbool.h>

void interrupt_install(void);

/* Remembers a file to remove. */
void interrupt_add_temporary(const char *path);

/* From its first call on, a signal waits to be noticed here. */
bool interrupt_requested(void);

/* 128 plus the signal's number, as shells report it. */
int interrupt_status(void);
