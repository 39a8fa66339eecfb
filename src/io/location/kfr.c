/* Kalles Fraktaler's lines of "Key: value". */
#include "base/util.h"
#include "film/film.h"
#include "fractal/fractal.h"
#include "io/location/readers.h"
#include "io/particles/text.h"

#include <math.h>

#define USUAL_RADIUS 10000
#define CUSTOM_PRESET 3
#define NUMBERS "0123456789.,eE+- \t"

static const char *const view_keys[] = {"Re", "Im", "Zoom", "Iterations"};

/* A title or a remark is passed over, but not what would leave the view wrong. */
static void check_stray_line(struct fields *fields, char *line, unsigned number)
{
    if (fields->count > 0 && strpbrk(line, "0123456789") && !line[strspn(line, NUMBERS)])
        fields_refuse(fields, number, "a number without a key: a value must be on one line");
    char *key_end = line + strcspn(line, " \t=,;");
    const char *value = key_end + strspn(key_end, " \t=,;+-.");
    bool is_entry = strchr("#;", value[strspn(value, NUMBERS)]) != NULL;
    for (size_t i = 0; i < COUNT_OF(view_keys); i++)
        is_entry |= text_is((struct text){line, key_end}, view_keys[i]);
    if (!is_digit(*value) || !is_entry)
        return;
    *key_end = '\0';
    fields_add(fields, line, key_end, number);
    if (fields->status == ORBRAY_OK)
        fields->items[fields->count - 1].lacks_colon = true;
}

static void split_lines(struct fields *fields, char *text)
{
    fields->decimal_comma = true;
    for (unsigned number = 1; text; number++) {
        char *value = strsep(&text, "\n");
        char *key = trim_in_place(strsep(&value, ":"));
        if (value)
            fields_add(fields, key, value, number);
        else
            check_stray_line(fields, key, number);
    }
}

/* Returns how many there are. */
static uint32_t read_colors(struct fields *fields, const char *key, uint32_t *colors, size_t most)
{
    const struct field *field = fields_find(fields, key);
    char *bytes[3 * KALLES_MAX_COLORS];
    const size_t count = field ? field_split(field, ',', bytes, 3 * most) : 0;
    if (count % 3 != 0 || count > 3 * most) {
        fields_refuse(fields, field->line, "%s has %zu numbers: it needs three for each colour, and at most %zu", key,
                      count, 3 * most);
        return 0;
    }
    /* Blue comes first. */
    for (size_t i = 0; i < count; i++)
        colors[i / 3] |= (uint32_t)field_number(fields, field, bytes[i], 0, 255) << 8 * (i % 3);
    return (uint32_t)(count / 3);
}

/* The program takes 0 for a choice that it does not know. */
static uint32_t read_choice(struct fields *fields, const char *key, uint32_t absent, uint32_t last)
{
    const double value = fields_number(fields, key, absent);
    return value >= 0 && value <= last ? (uint32_t)value : 0;
}

static double read_radius(struct fields *fields)
{
    const uint32_t older = read_choice(fields, "SmoothMethod", 0, 2);
    const uint32_t preset = read_choice(fields, "BailoutRadiusPreset", older, CUSTOM_PRESET);
    if (preset == CUSTOM_PRESET)
        return fmax(fields_number(fields, "BailoutRadiusCustom", 2), 2);
    return preset ? 2 : USUAL_RADIUS;
}

static bool has_text(struct fields *fields, const char *key)
{
    const struct field *field = fields_find(fields, key);
    return field && *field->value;
}

/* The program's own shader only calls its usual colouring. Blanks are escaped in the file. */
static bool has_own_shader(struct fields *fields)
{
    const struct field *shader = fields_find(fields, "GLSL");
    return shader && *shader->value && !strstr(shader->value, "return\\ KF_Colour();");
}

static void note_unused_coloring(struct fields *fields, struct location *out)
{
    if (fields_switch(fields, "MultiColor", false) && has_text(fields, "MultiColors"))
        location_note_unused(out, "MultiColor waves");
    if (fields_switch(fields, "TextureEnabled", false) && has_text(fields, "TextureFile"))
        location_note_unused(out, "texture");
    if (fields_switch(fields, "UseOpenGL", false) && has_own_shader(fields))
        location_note_unused(out, "GLSL shader");
    if (fields_number(fields, "ColorPhaseStrength", 0) != 0)
        location_note_unused(out, "ColorPhaseStrength");
    if (fields_switch(fields, "TriangleInequalityAverage", false))
        location_note_unused(out, "TriangleInequalityAverage");
    const bool linear = read_choice(fields, "SmoothingMethod", read_choice(fields, "SmoothMethod", 0, 2) > 0, 1);
    if (linear && out->colors.count && !out->colors.flat)
        location_note_unused(out, "linear smoothing");
}

static void read_coloring(struct fields *fields, struct location *out)
{
    struct kalles_colors *colors = &out->colors;
    colors->count = read_colors(fields, "Colors", colors->colors, KALLES_MAX_COLORS);
    read_colors(fields, "InteriorColor", &colors->interior_color, 1);
    colors->color_method = read_choice(fields, "ColorMethod", 0, 11);
    colors->differences = read_choice(fields, "Differences", 0, 7);
    colors->color_offset = read_choice(fields, "ColorOffset", 0, KALLES_MAX_COLORS - 1);
    const double divisor = fields_number(fields, "IterDiv", 1);
    colors->iter_div = divisor > 0 ? divisor : 1;
    colors->radius = read_radius(fields);
    colors->smooth = fields_switch(fields, "Smooth", true);
    colors->flat = fields_switch(fields, "Flat", false);
    colors->slopes = fields_switch(fields, "Slopes", false);
    colors->slope_power = fmax(fields_number(fields, "SlopePower", 100), 1);
    colors->slope_ratio = fmax(fields_number(fields, "SlopeRatio", 50), 0);
    colors->slope_angle = fields_number(fields, "SlopeAngle", 45);
    note_unused_coloring(fields, out);
}

static void refuse_if_on(struct fields *fields, const char *key, const char *what)
{
    if (fields_switch(fields, key, false))
        fields_refuse_formula(fields, fields_find(fields, key), what);
}

static void check_formula(struct fields *fields)
{
    refuse_if_on(fields, "UseHybridFormula", "hybrid formulas");
    const bool ship = fields_number(fields, "FractalType", 0) == 1;
    fields_expect(fields, "FractalType", 0, ship ? "the Burning Ship" : "other formulas than the Mandelbrot set's");
    fields_expect(fields, "Power", 2, "other powers than 2");
    fields_expect(fields, "SeedR", 0, "orbits with a seed");
    fields_expect(fields, "SeedI", 0, "orbits with a seed");
    fields_expect(fields, "real", 1, "with bailout weights (the centre's keys are Re and Im)");
    fields_expect(fields, "imag", 1, "with bailout weights (the centre's keys are Re and Im)");
    if (fields_number(fields, "BailoutNormPreset", 1) == CUSTOM_PRESET)
        fields_expect(fields, "BailoutNormCustom", 2, "with another bailout norm");
    else
        fields_expect(fields, "BailoutNormPreset", 1, "with another bailout norm");
    refuse_if_on(fields, "ExponentialMap", "exponential maps");
}

/* The program turns a pixel's offset, with rows counted down, and then stretches it, so the stretch has an angle in the
 * plane. ImagPointsUp mirrors the outcome. */
static struct location_transform read_transform(struct fields *fields)
{
    const double rotation = fmod(fields_number(fields, "RotateAngle", 0), 360);
    return (struct location_transform){.flip = !fields_switch(fields, "ImagPointsUp", false),
                                       .rotation = rotation,
                                       .stretch = fields_stretch(fields, "StretchAmount", 1),
                                       .stretch_angle = rotation - fields_number(fields, "StretchAngle", 0)};
}

static bool has_view(struct fields *fields)
{
    for (size_t i = 0; i < COUNT_OF(view_keys); i++)
        if (fields_find(fields, view_keys[i]))
            return true;
    return false;
}

orbray_status kfr_read(struct fields *fields, char *text, struct location *out)
{
    out->format = "kfr";
    split_lines(fields, text);
    check_formula(fields);
    if (!has_view(fields))
        fields_refuse(fields, 0, "no location: it has no line such as 'Re: -0.75'%s",
                      fields_find(fields, "Colors") ? "; --palette takes its colours" : "");
    const char *re = fields_coordinate(fields, "Re", "0");
    out->center = fields_point(fields, re, fields_coordinate(fields, "Im", "0"));
    out->zoom = fields_zoom(fields, "Zoom");
    out->iterations = fields_whole(fields, "Iterations", 0, 1, FRACTAL_MAX_ITERATIONS);
    out->transform = read_transform(fields);
    out->size[0] = (uint32_t)fields_whole(fields, "ImageWidth", 0, 1, FILM_MAX_SIDE);
    out->size[1] = (uint32_t)fields_whole(fields, "ImageHeight", 0, 1, FILM_MAX_SIDE);
    if (!out->size[0] || !out->size[1])
        out->size[0] = out->size[1] = 0;
    read_coloring(fields, out);
    return fields->status;
}

orbray_status kfp_read(struct fields *fields, char *text, struct location *out)
{
    split_lines(fields, text);
    read_coloring(fields, out);
    if (out->colors.count == 0)
        fields_refuse(fields, 0, "no colours: it has no line such as 'Colors: 0,0,0,255,255,255,'");
    return fields->status;
}
