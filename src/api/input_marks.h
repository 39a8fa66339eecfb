/* What a job's input files held when it began, so that --resume can tell whether they still hold that. */
#pragma once

#include "api/outputs.h"

#include <jansson.h>

/* A list with an entry for each file; NULL without memory. `*bytes` is their size together. */
json_t *input_marks_take(const struct subject *subject, uint64_t *bytes);

enum input_change { INPUTS_SAME, INPUTS_GROWN, INPUTS_CHANGED };

/* Particle files may have grown at their ends, and their list at its end. */
enum input_change input_marks_compare(const json_t *marks, const struct subject *subject,
                                      const orbray_settings *settings);
