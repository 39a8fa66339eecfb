#include "io/particles/format.h"

#include "base/util.h"

#include <stdlib.h>

#define READ_FORMATS "xyz, lammps-dump, lammps-data, pdb, mmcif, gro, xtc, dcd, gsd, npy and points"

/* In the order of asking: the surest signs first. */
static const struct format *const formats[] = {&format_npy, &format_gsd,   &format_dcd,         &format_xtc,
                                               &format_psf, &format_mmcif, &format_lammps_dump, &format_lammps_data,
                                               &format_gro, &format_xyz,   &format_pdb,         &format_points};

#define UTF_16 "UTF-16 text (save it as UTF-8)"
#define TELLING_BYTES 16

/* Every other byte is 0, as in UTF-16 that has no mark. */
static bool is_wide_text(struct text head)
{
    size_t alternating = 1;
    while (alternating < MIN(text_length(head), TELLING_BYTES) &&
           !head.begin[alternating] != !head.begin[alternating - 1])
        alternating++;
    return alternating == TELLING_BYTES;
}

/* Files that users may well try, and that deserve to be refused by name. */
static const char *foreign_kind(struct text head)
{
    static const struct {
        size_t offset, size;
        const char *bytes, *kind;
    } signatures[] = {
        {0, 2, "\xff\xfe", UTF_16},
        {0, 2, "\xfe\xff", UTF_16},
        {0, 5, "\3757zXZ", "compressed with xz"},
        {0, 3, "BZh", "compressed with bzip2"},
        {0, 4, "PK\3\4", "a zip or npz archive"},
        {257, 5, "ustar", "a tar archive"},
        {0, 4, "\0\0\x07\xc9", "a TRR trajectory (gmx trjconv turns it into XTC)"},
        {0, 4, "CDF\2", "NetCDF"},
        {0, 4, "\x89HDF", "HDF5"},
        {8, 4, "DUMP", "a binary LAMMPS dump"},
        {0, 1, "{", "JSON (a scene from a pipe needs --format scene, and cannot be gzipped)"},
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (text_length(head) >= signatures[i].offset + signatures[i].size &&
            memcmp(head.begin + signatures[i].offset, signatures[i].bytes, signatures[i].size) == 0)
            return signatures[i].kind;
    return is_wide_text(head) ? UTF_16 : NULL;
}

static bool is_called(const struct format *format, const char *name)
{
    struct text aliases = text_of(format->aliases);
    for (struct text word = text_of(format->name); text_length(word) > 0; word = text_take_word(&aliases))
        if (text_is(word, name))
            return true;
    return false;
}

static orbray_status choose(const struct reader *reader, struct text head, const struct format **out)
{
    const char *name = reader->source.options->format;
    const bool named = name && *name && !text_is(text_of(name), "auto");
    const char *foreign = named ? NULL : foreign_kind(head);
    for (size_t i = 0; i < COUNT_OF(formats) && !foreign; i++) {
        *out = formats[i];
        if (named ? is_called(*out, name) : (*out)->recognises(head, reader->newline))
            return ORBRAY_OK;
    }
    if (named)
        return error_set(ORBRAY_ERROR_ARGUMENT, "--format cannot be '%s': the formats are " READ_FORMATS, name);
    if (!foreign && reader->source.cut)
        return reader_place(reader, 0, error_set(ORBRAY_ERROR_INPUT, "the %s is truncated", reader->source.kind));
    return reader_place(reader, 0,
                        error_set(ORBRAY_ERROR_INPUT, "the file is %s; the formats that are read are " READ_FORMATS,
                                  foreign ? foreign : "not in a known format"));
}

/* The head may end within a line. In a copy, a scan to that line's end stops there too. */
orbray_status format_choose(const struct reader *reader, const struct format **out)
{
    const struct text head = reader_head(reader);
    char *copy = calloc(text_length(head) + SOURCE_PADDING, 1);
    if (!copy)
        return error_set(ORBRAY_ERROR_MEMORY, "%s: not enough memory to read it", reader->source.path);
    memcpy(copy, head.begin, text_length(head));
    const orbray_status status = choose(reader, (struct text){copy, copy + text_length(head)}, out);
    free(copy);
    return status;
}
