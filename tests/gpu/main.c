/* Every test program that runs on devices, as one. Its argument chooses among them; without one, it lists them. */
#include "programs.h"

#include <stdio.h>
#include <string.h>

#define DECLARE(name) int run_##name(void);
DEVICE_TESTS(DECLARE)

int main(int count, char **words)
{
#define RUN_OR_LIST(name)                  \
    if (count < 2)                         \
        puts(#name);                       \
    else if (strcmp(words[1], #name) == 0) \
        return run_##name();
    DEVICE_TESTS(RUN_OR_LIST)
    return count >= 2;
}
