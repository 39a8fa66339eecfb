/* Stands for the reading of Fractint's views in a build without MPFR, so that users are told why it fails. */
#include "base/error.h"
#include "io/location/readers.h"

void par_read_view(struct fields *fields, struct location *out)
{
    (void)out;
    if (fields->status == ORBRAY_OK)
        fields->status = error_left_out("a Fractint .par file", "MPFR");
}
