/* A program that loads the library may have chosen any locale. Turkish has a decimal comma, and an I that is not the
 * capital of i. Everything happens in a folder whose name has spaces and accents. */
#include "support/test.h"

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <locale.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SAMPLES SOURCE_FOLDER "/tests/fuzz/seeds/"
#define MOLECULE SAMPLES "pdb/molecule.pdb"
#define FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})

static char folder[] = "/tmp/orbray r\xc3\xa9sultats, \xc3\xa9t\xc3\xa9 XXXXXX";

static int make_locale(void **state)
{
    (void)state;
    if (!mkdtemp(folder) || chdir(folder) != 0 || setenv("LOCPATH", folder, 1) != 0)
        return 1;
    char *const words[] = {"localedef", "--inputfile=tr_TR", "--charmap=ISO-8859-9", "./made", NULL};
    pid_t child;
    if (posix_spawnp(&child, *words, NULL, NULL, words, environ) == 0)
        waitpid(child, NULL, 0);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int remove_folder(void **state)
{
    (void)state;
    return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void choose_locale(bool turkish)
{
    if (!setlocale(LC_ALL, turkish ? "made" : "C")) {
        print_message("There is no Turkish locale: it takes localedef and Debian's package locales.\n");
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, turkish ? "," : ".");
}

/* The path lasts until the next call. */
static const char *write_file(const char *name, const char *text)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "we");
    fputs(text, file);
    fclose(file);
    return path;
}

static void copy_file(const char *path, FILE *to)
{
    FILE *file = fopen(path, "rbe");
    assert_non_null(file);
    for (int byte; (byte = fgetc(file)) != EOF;)
        fputc(byte, to);
    fclose(file);
}

static void note_warning(void *user, orbray_event event, const char *text)
{
    if (event == ORBRAY_EVENT_WARNING)
        fputs(text, user);
}

/* Puts the call's warnings, and then its answer, its output or its error, into `result`. */
static orbray_status call(unsigned use, const char *input, const char *const *flags, FILE *result)
{
    const char *output = "out.png";
    orbray_settings *settings;
    assert_ok(orbray_settings_create(&settings));
    if (use != ORBRAY_FOR_INFO)
        for (const char *const *flag = FLAGS("device", "cpu", "size", "160x120", "samples", "1", "output", output);
             *flag; flag += 2)
            assert_ok(orbray_settings_set(settings, flag[0], flag[1]));
    for (; *flags; flags += 2) {
        assert_ok(orbray_settings_set(settings, flags[0], flags[1]));
        output = strcmp(flags[0], "output") == 0 ? flags[1] : output;
    }
    const orbray_observer observer = ORBRAY_OBSERVER(.user = result, .notify = note_warning);
    char *json = NULL;
    const orbray_status status = use == ORBRAY_FOR_INFO     ? orbray_info(input, settings, &observer, &json)
                                 : use == ORBRAY_FOR_RENDER ? orbray_render(input, settings, &observer)
                                                            : orbray_fractal(input, settings, &observer);
    if (status != ORBRAY_OK || json)
        fputs(json ? json : orbray_last_error(), result);
    else
        copy_file(output, result);
    free(json);
    orbray_settings_destroy(settings);
    return status;
}

/* `words` must be in the result; without them the call must succeed. */
static void assert_same(unsigned use, const char *input, const char *const *flags, const char *words)
{
    char *results[2];
    size_t sizes[2];
    choose_locale(true);
    for (int turkish = 0; turkish < 2; turkish++) {
        choose_locale(turkish);
        FILE *result = open_memstream(&results[turkish], &sizes[turkish]);
        const orbray_status status = call(use, input, flags, result);
        fclose(result);
        if (words ? !strstr(results[turkish], words) : status != ORBRAY_OK)
            fail_msg("%s gives '%.300s'", input, results[turkish]);
    }
    if (sizes[0] != sizes[1] || memcmp(results[0], results[1], sizes[0]) != 0)
        fail_msg("%s gives '%.300s', but in Turkish '%.300s'", input, results[0], results[1]);
    free(results[0]);
    free(results[1]);
}

static void every_text_format_is_described_alike(void **state)
{
    (void)state;
    glob_t found;
    choose_locale(true);
    assert_int_equal(chdir(SAMPLES), 0);
    assert_int_equal(glob("{xyz,lammps-*,points,pdb,mmcif,gro,location}/*", GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_same(ORBRAY_FOR_INFO, found.gl_pathv[i], FLAGS("threads", "2"), NULL);
    assert_int_equal(chdir(folder), 0);
    globfree(&found);
    assert_same(ORBRAY_FOR_INFO, write_file("a.kfr", "RE: 0.5\nim: 0.25\nZOOM: 1.5\niterations: 70\n"),
                FLAGS("threads", "1"), "0.5,0.25");
}

static void pictures_and_their_records_are_alike(void **state)
{
    (void)state;
    const char *topology = SAMPLES "psf/molecule.psf", *palette = SAMPLES "palette/three.map";
    assert_same(ORBRAY_FOR_RENDER, MOLECULE,
                FLAGS("color-by", "bfactor / 7.5", "select", "x < 9.5", "legend", "true", "scale-bar", "true", "label",
                      "{time}", "background", "linear(0.5,0.25,0.125)", "radius", "0.75,Fe=1.5", "topology", topology),
                NULL);
    write_file("d\xc3\xa9j\xc3\xa0 vu.xyz", "2\n\nC 0.5 0 0\nO 1.75 0 0\n");
    assert_same(ORBRAY_FOR_RENDER,
                write_file("sc\xc3\xa8ne 1.json",
                           "{\"particles\": \"d\xc3\xa9j\xc3\xa0 vu.xyz\", \"eye\": [0.5, -9.25, 3], \"fov\": 22.5,"
                           "\"background\": [0.5, 0.25, 0.75], \"SHAPES\": {\"TYPE\": \"DISK\", \"center\": [0, 0, "
                           "-1.5], \"normal\": [0, 0, 1], \"RADIUS\": \"2.5\"}}"),
                FLAGS("threads", "2"), NULL);
    assert_same(ORBRAY_FOR_FRACTAL, SAMPLES "location/three.par",
                FLAGS("entry", "first", "palette", palette, "color-density", "0.5"), NULL);
    assert_same(ORBRAY_FOR_FRACTAL, SAMPLES "location/view.kfr", FLAGS("iterations", "300", "output", "out.exr"), NULL);
}

static void locations_are_saved_alike(void **state)
{
    (void)state;
    assert_same(ORBRAY_FOR_FRACTAL, SAMPLES "location/view.kfr", FLAGS("output", "out.kfr"), "Zoom: 2.5E20");
    assert_same(ORBRAY_FOR_FRACTAL, NULL,
                FLAGS("center", "-1.76,0.01", "zoom", "20.5", "find-minibrot", "true", "output", "out.kfr"),
                "Re: -1.7548");
}

static void messages_have_decimal_points(void **state)
{
    (void)state;
    assert_same(ORBRAY_FOR_RENDER, MOLECULE, FLAGS("slice", "+x", "slice-at", "-2.5"), "at -2.5 leaves");
    assert_same(ORBRAY_FOR_INFO, write_file("b.kfr", "Re: 0\nIm: 0\nZoom: 0\n"), FLAGS("threads", "1"), "from 0.001");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_text_format_is_described_alike),
        cmocka_unit_test(pictures_and_their_records_are_alike),
        cmocka_unit_test(locations_are_saved_alike),
        cmocka_unit_test(messages_have_decimal_points),
    };
    return cmocka_run_group_tests(tests, make_locale, remove_folder);
}
