/* What the scripts in completions/ ask of the command. It is no part of the public command line. */
#pragma once

#include "cli/arguments.h"

/* `words` are the command, which is empty until it is typed, the word before the cursor's, and that one. Prints a line
 * for each offer, as WORD or WORD:HELP. */
void completion_print(const struct command *commands, size_t count, char *const words[3]);
