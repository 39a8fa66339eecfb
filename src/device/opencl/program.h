/* From a module's source to a built program, through the cache. */
#pragma once

#include "device/backend.h"
#include "device/opencl/target.h"

/* The module's kernels and entry points, with every include resolved. */
const char *opencl_module_source(enum module module);

/* The caller releases `*out`. The message of a failed build ends with the compiler's log. */
orbray_status opencl_build(const struct opencl_target *target, cl_context context, const char *source, cl_program *out);
