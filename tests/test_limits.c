/* Particle files that claim more than they hold, or pass a limit of docs/limits.md. */
#include "support/binary_file.h"
#include "support/test.h"

#include <zstd.h>

#define MB ((size_t)1 << 20)
#define GRO_ROW "    1SOL     OW    1   0.100   0.200   0.300\n"
#define PDB_ROW "ATOM      1  CA  ALA A   1       1.000   2.000   3.000\n"

/* Each ends after a row, on the given line. */
static const struct start {
    const char *before_count, *after_count;
    int lines;
} starts[] = {
    {"", "\n\nC 0 0 0\n", 3},
    {"ITEM: NUMBER OF ATOMS\n", "\nITEM: ATOMS x y z\n0 0 0\n", 4},
    {"Title\n", " atoms\n1 atom types\n0 1 xlo xhi\nAtoms # atomic\n1 1 0 0 0\n", 6},
    {"Title\n", "\n" GRO_ROW, 3},
    {"PSF\n", " !NATOM\n1 A 1 ALA CA C 0 12.011\n", 3},
    {"REMARK ", "\n" PDB_ROW, 2},
    {"Title ", "\nx,y,z\n1,2,3\n", 3},
};
#define COUNTED_STARTS 5

static FILE *write_start(const struct start *start, const char *count)
{
    FILE *file = particle_file_begin();
    fprintf(file, "%s%s%s", start->before_count, count, start->after_count);
    return file;
}

static void repeat(FILE *file, char byte, size_t times)
{
    static char block[1 << 16];
    memset(block, byte, sizeof block);
    for (; times > 0; times -= MIN(times, sizeof block))
        fwrite(block, 1, MIN(times, sizeof block), file);
}

static void a_count_is_checked_against_the_rows_and_the_limit(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNTED_STARTS; i++) {
        write_start(&starts[i], "2000000000");
        assert_refused(DEFAULTS, ":", "after 1 of the 2000000000 particles");
        particle_file_gzip(1);
        assert_refused(DEFAULTS, ":", "after 1 of the 2000000000 particles");
        write_start(&starts[i], "2000000001");
        assert_refused(DEFAULTS, ":", "limit of 2000000000");
    }
}

static void a_row_may_not_reach_16_mb(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        char place[16];
        snprintf(place, sizeof place, ":%d: ", starts[i].lines + 1);
        FILE *file = write_start(&starts[i], i % 2 ? "2" : "2000000000");
        repeat(file, '7', 16 * MB);
        fputs(i % 3 ? "\n" : "", file);
        assert_refused(DEFAULTS, place, "longer than the limit of 16 MB");
    }
    FILE *file = write_start(&starts[0], "3");
    repeat(file, ' ', 16 * MB - strlen("O 1 2 3\n"));
    fputs("O 1 2 3\nO 4 5 6\n", file);
    assert_centre(particle_file_read(DEFAULTS), 2, 4, 5, 6);
}

static void a_table_may_have_100000_columns(void **state)
{
    (void)state;
    FILE *file = particle_file_begin();
    fputs("Title\nx,y,z", file);
    for (int i = 3; i < 100001; i++)
        fputs(",c", file);
    fputs("\n1,2,3\n", file);
    assert_refused((struct particle_options){.format = "csv"}, ":2: ", "more columns than the limit of 100000");
}

/* Each of the copies is the head and then blanks, as a zstd frame of its own. */
static void write_packed(const char *head, size_t blanks, int copies)
{
    char *text = memset(test_malloc(blanks), ' ', blanks), packed[4096];
    for (size_t i = 0; head[i]; i++)
        text[i] = head[i];
    text[blanks - 1] = '\n';
    const size_t size = ZSTD_compress(packed, sizeof packed, text, blanks, 1);
    assert_false(ZSTD_isError(size));
    test_free(text);
    FILE *file = particle_file_begin();
    while (copies-- > 0)
        fwrite(packed, 1, size, file);
}

static void a_frame_may_not_unpack_without_bound(void **state)
{
    (void)state;
    write_packed(PDB_ROW, MB, 4000);
    assert_refused(DEFAULTS, ": ", "zstd data passes 34 MB and 500 times its packed size");
}

static void frames_that_repeat_may_pack_to_nothing(void **state)
{
    (void)state;
    write_packed("1\n\nC 1 2 3\n", MB, 60);
    assert_int_equal(particle_file_describe()->frames, 60);
    assert_string_equal(particle_file_warning(), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_count_is_checked_against_the_rows_and_the_limit),
        cmocka_unit_test(a_row_may_not_reach_16_mb),
        cmocka_unit_test(a_table_may_have_100000_columns),
        cmocka_unit_test(a_frame_may_not_unpack_without_bound),
        cmocka_unit_test(frames_that_repeat_may_pack_to_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
