/* Temporary files, which a later run removes if their own was killed. Their owner holds a lock, which the kernel drops
 * when it dies. Locks need not reach from one host to another, so a file's name also tells which kernel made it. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#define TEMPORARY_NAME_SIZE 48

/* TMPDIR, or the system's folder. */
const char *temporary_folder(void);

/* A new name, of the form .orbray-*.tmp. Like the calls below, sets errno if it fails. */
bool temporary_name(char name[TEMPORARY_NAME_SIZE]);

/* Creates the file for writing. No sweep takes it while the descriptor `*hold` is open. */
FILE *temporary_create(const char *path, int *hold);
/* Gives such a descriptor, or -1, for a file that is about to get a temporary name. */
int temporary_hold(const char *path);

/* A folder in temporary_folder() that only the user can enter. */
struct temporary_tree {
    char path[PATH_MAX];
    int hold; /* Of an empty temporary file beside it, which stands for it in a sweep. */
};
bool temporary_make_tree(struct temporary_tree *tree);
void temporary_remove_tree(struct temporary_tree *tree);

/* Tells other runs that this one will write a file of some name in the working folder. It starts zeroed. */
struct temporary_claim {
    char path[TEMPORARY_NAME_SIZE]; /* Empty unless it is held. */
    int hold;
};
/* False only if a live run has claimed the name. Where no claim can be made, none is held. */
bool temporary_claim(const char *name, struct temporary_claim *claim);
void temporary_release(struct temporary_claim *claim);

/* Removes what this user's dead runs have left in a folder. What another host, or this one before it was restarted, has
 * left must also have lain unchanged for a week. */
void temporary_sweep(const char *folder);
