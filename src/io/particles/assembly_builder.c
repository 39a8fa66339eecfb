#include "io/particles/assembly_builder.h"

#include "base/array.h"
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

static orbray_status out_of_memory(void)
{
    return error_set(ORBRAY_ERROR_MEMORY, "not enough memory for the assembly");
}

bool assembly_builder_offer(struct assembly_builder *builder, struct text name)
{
    const struct excerpt shown = text_excerpt(name);
    const size_t length = strlen(builder->names);
    if (strcmp(shown.string, builder->last_name.string) != 0)
        snprintf(builder->names + length, sizeof builder->names - length, "%s%s", length ? ", " : "", shown.string);
    builder->last_name = shown;
    return text_is(name, builder->wanted);
}

orbray_status assembly_builder_add_part(struct assembly_builder *builder)
{
    struct assembly *assembly = builder->out;
    struct assembly_part *parts = array_grow(assembly->parts, assembly->part_count, sizeof *parts);
    if (!parts)
        return out_of_memory();
    parts[assembly->part_count++] = (struct assembly_part){0};
    assembly->parts = parts;
    return ORBRAY_OK;
}

orbray_status assembly_builder_add_chains(struct assembly_builder *builder, struct text chains)
{
    struct assembly_part *part = &builder->out->parts[builder->out->part_count - 1];
    size_t length = part->chains ? strlen(part->chains) : 0;
    char *list = realloc(part->chains, length + text_length(chains) + 2);
    if (!list)
        return out_of_memory();
    for (struct text chain = text_take_word(&chains); text_length(chain) > 0; chain = text_take_word(&chains)) {
        if (length > 0)
            list[length++] = ',';
        memcpy(list + length, chain.begin, text_length(chain));
        length += text_length(chain);
    }
    list[length] = '\0';
    part->chains = list;
    return ORBRAY_OK;
}

orbray_status assembly_builder_add_move(struct assembly_builder *builder, double move[3][4])
{
    if (++builder->copies > ASSEMBLY_MAX_COPIES)
        return error_set(ORBRAY_ERROR_INPUT, "assembly %s has more copies than the limit of %d", builder->wanted,
                         ASSEMBLY_MAX_COPIES);
    struct assembly_part *part = &builder->out->parts[builder->out->part_count - 1];
    void *moves = array_grow(part->moves, part->move_count, sizeof *part->moves);
    if (!moves)
        return out_of_memory();
    part->moves = moves;
    memcpy(part->moves[part->move_count++], move, sizeof *part->moves);
    return ORBRAY_OK;
}

orbray_status assembly_builder_finish(const struct assembly_builder *builder)
{
    const struct assembly *assembly = builder->out;
    if (assembly->part_count == 0 && !*builder->names)
        return error_set(ORBRAY_ERROR_INPUT, "no assembly '%s': the file describes none", builder->wanted);
    if (assembly->part_count == 0)
        return error_set(ORBRAY_ERROR_INPUT, "no assembly '%s'; the assemblies are %s", builder->wanted,
                         builder->names);
    for (size_t i = 0; i < assembly->part_count; i++)
        if (!assembly->parts[i].chains || !*assembly->parts[i].chains || assembly->parts[i].move_count == 0)
            return error_set(ORBRAY_ERROR_INPUT, "assembly %s lacks its %s", builder->wanted,
                             assembly->parts[i].move_count == 0 ? "operators" : "chains");
    return ORBRAY_OK;
}
