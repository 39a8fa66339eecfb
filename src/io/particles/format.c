#include "io/particles/format.h"

#include "base/util.h"

#define READ_FORMATS "xyz, lammps-dump, pdb, npy and points, plain or gzipped"

/* In the order of asking: the surest signs first. */
static const struct format *const formats[] = {&format_npy, &format_lammps_dump, &format_xyz, &format_pdb,
                                               &format_points};

/* Files that users may well try, and that deserve to be refused by name. */
static const char *foreign_kind(struct text head)
{
    static const struct {
        size_t offset, size;
        const char *bytes, *kind;
    } signatures[] = {
        {0, 2, "\xff\xfe", "UTF-16 text (save it as UTF-8)"},
        {0, 2, "\xfe\xff", "UTF-16 text (save it as UTF-8)"},
        {0, 4, "\x28\xb5\x2f\xfd", "compressed with zstd"},
        {0, 5, "\3757zXZ", "compressed with xz"},
        {0, 3, "BZh", "compressed with bzip2"},
        {0, 4, "PK\3\4", "a zip or npz archive"},
        {257, 5, "ustar", "a tar archive"},
        {4, 4, "CORD", "a DCD trajectory"},
        {0, 4, "\0\0\x07\xcb", "an XTC trajectory"},
        {0, 8, "\xdf\x65\xdf\x65\xdf\x65\xdf\x65", "a GSD file"},
        {8, 4, "DUMP", "a binary LAMMPS dump"},
        {0, 1, "{", "JSON (a scene from a pipe needs --format scene, and cannot be gzipped)"},
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (text_length(head) >= signatures[i].offset + signatures[i].size &&
            memcmp(head.begin + signatures[i].offset, signatures[i].bytes, signatures[i].size) == 0)
            return signatures[i].kind;
    static const char *const phrases[][2] = {
        {"\n_atom_site.", "a CIF file"}, {"\n_atom_site_", "a CIF file"}, {" xlo xhi", "a LAMMPS data file"}};
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (memmem(head.begin, text_length(head), phrases[i][0], strlen(phrases[i][0])))
            return phrases[i][1];
    return NULL;
}

static bool is_called(const struct format *format, const char *name)
{
    struct text aliases = text_of(format->aliases);
    for (struct text word = text_of(format->name); text_length(word) > 0; word = text_take_word(&aliases))
        if (text_is(word, name))
            return true;
    return false;
}

orbray_status format_choose(const struct reader *reader, const struct format **out)
{
    const char *name = reader->source.options->format;
    const bool named = name && *name && !text_is(text_of(name), "auto");
    const struct text head = reader_head(reader);
    const char *foreign = named ? NULL : foreign_kind(head);
    for (size_t i = 0; i < COUNT_OF(formats) && !foreign; i++) {
        *out = formats[i];
        if (named ? is_called(*out, name) : (*out)->recognises(head, reader->newline))
            return ORBRAY_OK;
    }
    if (named)
        return error_set(ORBRAY_ERROR_ARGUMENT, "--format cannot be '%s': the formats are " READ_FORMATS, name);
    if (!foreign && reader->source.cut)
        return reader_place(reader, 0, error_set(ORBRAY_ERROR_INPUT, "the gzip data is truncated"));
    return reader_place(reader, 0,
                        error_set(ORBRAY_ERROR_INPUT, "the file is %s; the formats that are read are " READ_FORMATS,
                                  foreign ? foreign : "not in a known format"));
}
