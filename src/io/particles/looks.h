/* Gives decoded particles their colours and radii. */
#pragma once

#include "io/particles/decode.h"

/* Applies the options to the frame's roles, and says which role gives the colour; ROLE_NONE for one colour. */
orbray_status looks_choose_columns(const struct reader *reader, struct frame *frame, enum role *color);

orbray_status looks_apply(const struct reader *reader, const struct frame *frame, enum role color,
                          struct decoded *decoded);
