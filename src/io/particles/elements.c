#include "io/particles/elements.h"

#include "base/util.h"

#define HYDROGEN 1
#define HELIUM 2
#define LAWRENCIUM 103
/* A few dummy atoms do not stop the rest from being elements. */
#define LEAST_KNOWN_SHARE 0.7

typedef unsigned element_rule(struct text name);

struct text element_letters(struct text name)
{
    while (name.begin < name.end && is_digit(*name.begin))
        name.begin++;
    const char *end = name.begin;
    while (end < name.end && is_letter(*end))
        end++;
    return (struct text){name.begin, end};
}

unsigned element_from_symbol(struct text symbol)
{
    const size_t length = text_length(symbol);
    if (length == 0 || length > 2)
        return 0;
    const char first = to_lower(symbol.begin[0]);
    const char second = (char)(length == 2 ? to_lower(symbol.begin[1]) : '\0');
    for (unsigned i = 1; i < ELEMENT_COUNT; i++)
        if (elements[i].symbol[1] == second && to_lower(elements[i].symbol[0]) == first)
            return i;
    return length == 1 && first == 'd' ? HYDROGEN : 0;
}

unsigned element_from_ion(struct text name)
{
    static const char *const ions[][2] = {{"SOD", "Na"}, {"POT", "K"},  {"CLA", "Cl"}, {"CAL", "Ca"}, {"CES", "Cs"},
                                          {"LIT", "Li"}, {"RUB", "Rb"}, {"BAR", "Ba"}, {"IOD", "I"}};
    for (size_t i = 0; i < COUNT_OF(ions); i++)
        if (text_is(name, ions[i][0]))
            return element_from_symbol(text_of(ions[i][1]));
    return element_from_symbol(name);
}

unsigned element_from_atom_name(struct text name)
{
    static const char *const not_organic[] = {"CL", "NA", "CU", "NI", "SE", "SI", "SOD", "POT", "CLA"};
    const struct text letters = element_letters(name);
    const bool word = text_length(letters) > 3 && is_lower(letters.end[-1]);
    if (text_length(letters) == 0 || word)
        return 0;
    const bool as_symbol = text_length(letters) == 2 && !is_lower(letters.begin[0]) && is_lower(letters.begin[1]);
    bool organic = !as_symbol && strchr("hcnosp", to_lower(*letters.begin));
    for (size_t i = 0; i < COUNT_OF(not_organic); i++)
        organic = organic && !text_is(letters, not_organic[i]);
    const unsigned element = organic ? 0 : element_from_ion(letters);
    return element ? element : element_from_symbol((struct text){letters.begin, letters.begin + 1});
}

static unsigned from_atomic_number(struct text name)
{
    uint64_t number;
    return text_to_count(name, &number) && number < ELEMENT_COUNT ? (unsigned)number : 0;
}

/* OG, SG and NH are atoms of a protein sooner than superheavy elements. */
static unsigned from_leading_symbol(struct text name)
{
    const unsigned element = element_from_symbol(element_letters(name));
    return element <= LAWRENCIUM ? element : 0;
}

/* Applies the rule if it knows enough of the particles, and otherwise leaves no label with an element. */
static bool try_rule(struct labels *labels, element_rule *rule, double least_share)
{
    uint64_t known = 0;
    uint64_t total = 0;
    for (size_t i = 0; i < labels->count; i++) {
        struct label *label = labels->sorted[i];
        label->element = rule(text_of(label->name.string));
        known += label->element ? label->count : 0;
        total += label->count;
    }
    if (known > 0 && (double)known >= least_share * (double)total)
        return true;
    for (size_t i = 0; i < labels->count; i++)
        labels->sorted[i]->element = 0;
    return false;
}

/* Simulations number their types 1, 2, ... or name them A, B, ...; hardly any real file holds those as elements. */
static bool looks_like_types(const struct labels *labels)
{
    for (size_t i = 0; i < labels->count; i++) {
        const struct text name = text_of(labels->sorted[i]->name.string);
        const unsigned number = from_atomic_number(name);
        if (number == HELIUM || (number == HYDROGEN && labels->count == 1) || text_is(name, "A"))
            return true;
    }
    return false;
}

bool elements_identify(struct labels *labels, enum column_kind kind)
{
    if (kind == COLUMN_TYPE)
        return try_rule(labels, element_from_symbol, 1);
    if (kind != COLUMN_ELEMENT || looks_like_types(labels))
        return false;
    return try_rule(labels, from_atomic_number, 1) || try_rule(labels, from_leading_symbol, 1) ||
           try_rule(labels, element_from_atom_name, LEAST_KNOWN_SHARE);
}
