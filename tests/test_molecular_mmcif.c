#include "support/open_frame.h"
#include "support/particle_file.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

#define POSITIONS "loop_\n_atom_site.Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\n"
#define MODELS "data_t\n" POSITIONS "_atom_site.pdbx_PDB_model_num\n"
#define CELL "_cell.length_a 10\n_cell.length_b 20.0(2)\n_cell.length_c 30\n_cell.angle_gamma 60\n"
#define GENERATORS                                                                              \
    "loop_\n_pdbx_struct_assembly_gen.assembly_id\n_pdbx_struct_assembly_gen.oper_expression\n" \
    "_pdbx_struct_assembly_gen.asym_id_list\n"

static void columns_come_in_any_order_and_form(void **state)
{
    (void)state;
    particle_file_write("# A comment\nDATA_t\n_struct.title\n;loop_\n_atom_site.id\n;\n_other.note '_atom_site.id x'\n"
                        "LOOP_ _atom_site.CARTN_Z _atom_site.label_atom_id _atom_site.cartn_x\n"
                        "_atom_site.label_comp_id _atom_site.Cartn_y _atom_site.auth_asym_id _atom_site.label_asym_id\n"
                        "_atom_site.B_iso_or_equiv _atom_site.pdbx_formal_charge\n"
                        "3 \"O5'\" 1 DG 2 X A 9.5 ? # Why\n"
                        "6 CA 4 CA\n5 ? B . 2 '9' \"C1' 2\" 7e0\n;A B\n;\n8.0(1) Y C ? -1\n" CELL);
    open_frame(particle_file_path(), DEFAULTS);
    assert_column("x", "1|4|7");
    assert_column("y", "2|5|8");
    assert_column("z", "3|6|9");
    assert_column("name", "O5'|CA|C1' 2");
    assert_column("resname", "DG|CA|A B");
    assert_column("element", "O5|Ca|C1");
    assert_column("chain", "X|B|Y");
    assert_column("bfactor", "9.5|nan|nan");
    assert_column("pdbx_formal_charge", "nan|2|-1");
    assert_cell((double[]){10, 0, 0, 10, sqrt(300), 0, 0, 0, 30});
}

static void a_lone_atom_and_further_blocks_are_frames(void **state)
{
    (void)state;
    particle_file_write("data_a\n_atom_site.type_symbol ZN2+\n_atom_site.Cartn_x 1\n_atom_site.Cartn_y\n2\n"
                        "_atom_site.Cartn_z 3\ndata_b\n" CELL "data_c\n" POSITIONS "4 5 6 7 8 9");
    assert_int_equal(particle_file_describe()->frames, 2);
    assert_species("Zn:1");
    assert_centre(particle_file_read(DEFAULTS), 0, 1, 2, 3);
    assert_centre(particle_file_read((struct particle_options){.frame = 1}), 1, 7, 8, 9);
    open_frame(particle_file_path(), DEFAULTS);
    assert_cell((double[9]){0});
}

/* The header and the models are longer than a stream's window, so that its end falls within every kind of token. */
static void any_layout_gives_the_same_models(void **state)
{
    (void)state;
    static const char *const gaps[] = {" ", " ", " ", " ", " ", "\t ", "\r\n", " # it's\n", "\n\n"};
    static const char *const notes[] = {"a", "'a b'", "\"a'\"", "\n;a\n_b 'c\n;", "?", "a_b#c", "'loop_'"};
    enum { ROWS = 9000 };
    uint64_t seed = 2;
    for (size_t trial = 0; trial < 6; trial++) {
        FILE *file = particle_file_begin();
        fputs("data_t\nloop_\n_other.note\n", file);
        for (size_t i = 0; i < 30000 * trial; i++)
            fprintf(file, "%s\n", notes[i % COUNT_OF(notes)]);
        fputs(POSITIONS "_atom_site.note\n_atom_site.pdbx_PDB_model_num\n", file);
        for (int i = 0; i < 3 * ROWS; i++) {
            const char *gap[4];
            for (size_t j = 0; j < COUNT_OF(gap); j++)
                gap[j] = gaps[(size_t)(test_random(&seed) * 9)];
            fprintf(file, "%d%s-%d.5%s%d%s%s%s%d%c", i % ROWS, gap[0], i % ROWS % 7, gap[1], i / ROWS, gap[2],
                    notes[(size_t)(test_random(&seed) * 7)], gap[3], 9 + i / ROWS, trial % 3 ? '\n' : ' ');
        }
        if (trial > 0)
            particle_file_gzip(trial);
        assert_int_equal(particle_file_describe()->frames, 3);
        const struct sphere_set *set = particle_file_read((struct particle_options){.frame = trial % 3});
        assert_int_equal(set->count, ROWS);
        for (size_t i = 0; i < ROWS; i++)
            assert_centre(set, i, (double)i, -0.5 - (double)(i % 7), (double)(trial % 3));
    }
}

static void faults_are_named(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"data_t\n" CELL, ": ", "no atoms"},
        {"data_t\n" POSITIONS "#\n" CELL, ":5: ", "no atoms"},
        {"data_t\nloop_\n_atom_site_label\n_atom_site_fract_x\nC1 0.5\n", ": ", "small-molecule CIF"},
        {"data_t\nloop_\n_atom_site.Cartn_x\n_atom_site.Cartn_z\n1 2\n", ": ", "_atom_site.Cartn_y"},
        {MODELS "1 2 3 1\n\n4 ? 6 1\n", ":9: ", "y is '?'"},
        {MODELS "1 2 3 1\n4 5 1\n7 8 9 1\n1 2 3 1\n", ":8: ", "each of the 4 items"},
        {MODELS "1 2 3 1\n4 5\n" CELL, ":8: ", "each of the 4 items"},
        {MODELS "1 2 3 1\n4 5", ":8: ", "truncated"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        particle_file_write(cases[i][0]);
        assert_refused(DEFAULTS, cases[i][1], cases[i][2]);
    }
    for (size_t cut = 2; cut < strlen("1 2 3 12\n4 5 6 12\n"); cut++) {
        particle_file_write(MODELS "1 2 3 10\n4 5 6 10\n1 2 3 11\n4 5 6 11\n1 2 3 12\n4 5 6 12\n");
        particle_file_shorten(cut);
        assert_int_equal(particle_file_describe()->frames, 2);
        assert_non_null(strstr(particle_file_warning(), "truncated"));
    }
}

/* Operator X0 is a quarter turn about z, and operator n a shift of n along x. */
static void write_assemblies(FILE *file)
{
    fputs(GENERATORS "1 '(X0)(1-3,7)(10-11)' A,B\n1 1,2,5\n;C,\nD\n;\nbig (1-60)(1-60)(1-60) A\nbad 1-61 A\nloop_\n",
          file);
    for (int i = 0; i < 9; i++)
        fprintf(file, "_pdbx_struct_oper_list.matrix[%d][%d]\n", i / 3 + 1, i % 3 + 1);
    for (int i = 1; i <= 3; i++)
        fprintf(file, "_pdbx_struct_oper_list.vector[%d]\n", i);
    fputs("_pdbx_struct_oper_list.id\n0 -1 0 1 0 0 0 0 1 0 0 0 X0\n", file);
    for (int i = 1; i <= 60; i++)
        fprintf(file, "1 0 0 0 1 0 0 0 1\n%d 0 0 %d\n", i, i);
}

static void assemblies_may_precede_or_follow_the_atoms(void **state)
{
    (void)state;
    for (size_t trial = 0; trial < 4; trial++) {
        FILE *file = particle_file_begin();
        fputs("data_t\n", file);
        if (trial % 2)
            write_assemblies(file);
        fputs(POSITIONS "_atom_site.pdbx_PDB_model_num\n_atom_site.auth_asym_id\n_atom_site.label_asym_id\n", file);
        for (int i = 0; i < 30000; i++)
            fprintf(file, "1 2 3 %d Z A\n", i < 2 ? i : 2);
        if (trial % 2 == 0)
            write_assemblies(file);
        if (trial >= 2)
            particle_file_gzip(2);
        const struct assembly *assembly =
            &open_frame(particle_file_path(), (struct particle_options){.assembly = "1", .frame = 1})->assembly;
        assert_column(assembly->chain_column, "A");
        assert_int_equal(assembly->part_count, 2);
        assert_string_equal(assembly->parts[1].chains, "C,D");
        assert_int_equal(assembly->parts[0].move_count, 8);
        assert_int_equal(assembly->parts[1].move_count, 3);
        static const double last[12] = {0, -1, 0, 0, 1, 0, 0, 7 + 11, 0, 0, 1, 0};
        for (size_t i = 0; i < COUNT_OF(last); i++)
            assert_true(assembly->parts[0].moves[7][i / 4][i % 4] == last[i]);
    }
    assert_refused((struct particle_options){.assembly = "2"}, ": ", "the assemblies are 1, big, bad");
    assert_refused((struct particle_options){.assembly = "big"}, ": ", "limit of 100000");
    assert_refused((struct particle_options){.assembly = "bad"}, ": ", "operator '61'");
    particle_file_write(MODELS "1 2 3 1\n");
    assert_refused((struct particle_options){.assembly = "1"}, ": ", "describes none");
}

/* The asymmetric unit is a pentamer, and its twelve copies are distinct rotations. */
static void the_capsid_has_twelve_pentamers(void **state)
{
    (void)state;
    const char *corpus = getenv("ORBRAY_CORPUS");
    if (!corpus)
        skip();
    static char path[4096];
    snprintf(path, sizeof path, "%s/particles/4YVS.cif.gz", corpus);
    const struct assembly_part *part = open_frame(path, (struct particle_options){.assembly = "1"})->assembly.parts;
    assert_string_equal(part->chains, "A,B,C,D,E,F,G,H,I,J,K,L,M,N,O");
    assert_int_equal(part->move_count, 12);
    double traces = 0;
    for (size_t i = 0; i < part->move_count; i++)
        traces += fabs(part->moves[i][0][0] + part->moves[i][1][1] + part->moves[i][2][2]);
    assert_true(traces == 3 + 3 * 1 + 8 * 0); /* The identity, half turns and third turns of a tetrahedron. */
    assert_cell((double[]){349.746, 0, 0, 0, 349.746, 0, 0, 0, 349.746});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_come_in_any_order_and_form),
        cmocka_unit_test(a_lone_atom_and_further_blocks_are_frames),
        cmocka_unit_test(any_layout_gives_the_same_models),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(assemblies_may_precede_or_follow_the_atoms),
        cmocka_unit_test(the_capsid_has_twelve_pentamers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
