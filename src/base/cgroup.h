/* The CPU quota that a container or a scheduler sets through Linux's control groups, of version 1 or 2. */
#pragma once

/* The cores' worth of time that a process may use, rounded up: the least over its group and that group's ancestors.
 * UINT_MAX if there is no quota. `process` is its folder in /proc. */
unsigned cgroup_cpu_limit(const char *process);
