#include "api/resume.h"

#include "api/json.h"
#include "api/observer.h"
#include "api/record.h"
#include "api/setting_table.h"
#include "base/decimal.h"
#include "base/error.h"
#include "film/film.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MANIFEST "job.json"
/* Inputs up to this size are known by their contents, and larger ones by their sizes and times. */
#define MOST_READ_BYTES (256 << 20)

static bool is_file(const char *path, struct stat *file)
{
    return strcmp(path, "-") != 0 && stat(path, file) == 0 && S_ISREG(file->st_mode);
}

static uint32_t add_contents(uint32_t digest, const char *path)
{
    char block[1 << 16];
    FILE *file = fopen(path, "rbe");
    for (size_t size; file && (size = fread(block, 1, sizeof block, file)) > 0;)
        digest = libdeflate_crc32(digest, block, size);
    if (file)
        fclose(file);
    return digest;
}

/* A palette's name stands among the inputs too. */
static json_t *describe_inputs(const char *const *inputs)
{
    struct stat file;
    json_int_t bytes = 0;
    for (const char *const *path = inputs; *path; path++)
        bytes += is_file(*path, &file) ? file.st_size : 0;
    uint32_t digest = 0;
    for (; *inputs; inputs++) {
        if (!is_file(*inputs, &file))
            continue;
        const int64_t facts[] = {file.st_size, bytes > MOST_READ_BYTES ? file.st_mtime : 0};
        digest =
            libdeflate_crc32(bytes > MOST_READ_BYTES ? digest : add_contents(digest, *inputs), facts, sizeof facts);
    }
    return json_pack("{sI sI}", "bytes", bytes, "digest", (json_int_t)digest);
}

/* NULL without memory. Sets the job's digest. */
static json_t *describe_job(struct resume *resume)
{
    json_t *settings = record_settings(resume->settings);
    if (resume->settings->fps == decimal_parse(setting_named("fps")->about.by_default, NULL))
        json_object_del(settings, "fps");
    const struct raw_requests *raw = &resume->settings->raw;
    for (size_t i = 0; i < raw->count; i++) {
        char key[64];
        snprintf(key, sizeof key, "raw %.20s", raw->items[i].channel);
        json_put(&settings, key, json_foreign_text(basename(raw->items[i].path)));
    }
    json_t *job = json_pack("{si ss ss so so}", "version", RESUME_VERSION, "program", "orbray " ORBRAY_VERSION,
                            "command", resume->subject->use == ORBRAY_FOR_RENDER ? "render" : "fractal", "settings",
                            settings, "inputs", describe_inputs(resume->subject->inputs));
    char *text = json_dumps(job, JSON_COMPACT);
    if (!text) {
        json_decref(job);
        return NULL;
    }
    snprintf(resume->facts.job, sizeof resume->facts.job, "%08x%08x", libdeflate_crc32(0, text, strlen(text)),
             libdeflate_adler32(1, text, strlen(text)));
    free(text);
    return job;
}

/* The first of one's settings that the other lacks or has otherwise, or NULL. */
static const char *first_difference(json_t *one, const json_t *other)
{
    for (void *member = json_object_iter(one); member; member = json_object_iter_next(one, member))
        if (!json_equal(json_object_iter_value(member), json_object_get(other, json_object_iter_key(member))))
            return json_object_iter_key(member);
    return NULL;
}

static const char *value_in(const json_t *settings, const char *name)
{
    const char *value = json_string_value(json_object_get(settings, name));
    return value ? value : "not given";
}

static bool differ_in(const json_t *then, const json_t *now, const char *key)
{
    return !json_equal(json_object_get(then, key), json_object_get(now, key));
}

static orbray_status compare(const struct workspace *workspace, const json_t *then, const json_t *now)
{
    json_t *old = json_object_get(then, "settings"), *new = json_object_get(now, "settings");
    const char *name = first_difference(new, old) ? first_difference(new, old) : first_difference(old, new);
    char cause[256];
    if (differ_in(then, now, "version") || differ_in(then, now, "program") || differ_in(then, now, "command"))
        snprintf(cause, sizeof cause, "by another command or version of orbray");
    else if (name)
        snprintf(cause, sizeof cause, "with other settings: --%.40s was %.60s, and is now %.60s", name,
                 value_in(old, name), value_in(new, name));
    else if (differ_in(then, now, "inputs"))
        snprintf(cause, sizeof cause, "from other input files, or they have changed");
    else
        return ORBRAY_OK;
    return error_set(ORBRAY_ERROR_OUTPUT, "cannot resume %s, which was begun %s. Without --resume it starts anew",
                     workspace->output_name, cause);
}

/* A workspace without a manifest holds no work. */
static json_t *read_manifest(const struct workspace *workspace)
{
    char path[PATH_MAX];
    workspace_path(workspace, MANIFEST, path);
    return json_load_file(path, 0, NULL);
}

json_t *resume_read_origin(const char *output_name)
{
    struct output output;
    struct workspace workspace;
    if (output_locate(output_name, &output) != ORBRAY_OK || workspace_locate(&output, &workspace) != ORBRAY_OK ||
        !workspace_exists(&workspace))
        return NULL;
    json_t *manifest = read_manifest(&workspace), *origin = json_incref(json_object_get(manifest, "origin"));
    json_decref(manifest);
    return origin;
}

static orbray_status adopt(struct resume *resume)
{
    json_t *then = read_manifest(&resume->workspace);
    if (!then)
        return ORBRAY_OK;
    json_t *now = describe_job(resume);
    orbray_status status;
    if (now)
        status = compare(&resume->workspace, then, now);
    else
        status = error_set(ORBRAY_ERROR_MEMORY, "not enough memory to resume");
    const json_int_t rows = json_integer_value(json_object_get(then, "band_rows"));
    resume->facts.band_rows = rows > 0 && rows <= INT32_MAX && rows % FILM_ROW_STEP == 0 ? (uint32_t)rows : 0;
    resume->facts.adopted = resume->facts.begun = status == ORBRAY_OK;
    json_decref(then);
    json_decref(now);
    return status;
}

static bool has_pipe(const char *const *inputs)
{
    for (struct stat file; *inputs; inputs++)
        if (strcmp(*inputs, "-") == 0 ||
            (stat(*inputs, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode)))
            return true;
    return false;
}

orbray_status resume_open(struct resume *resume, const orbray_settings *settings, const struct subject *subject,
                          const struct output *output, bool leads, const orbray_observer *observer)
{
    resume->settings = settings;
    resume->subject = subject;
    TRY(workspace_locate(output, &resume->workspace));
    resume->possible = *resume->workspace.path && !has_pipe(subject->inputs);
    if (settings->resume && !resume->possible)
        return error_set(ORBRAY_ERROR_ARGUMENT, "--resume needs files for the input and the output, not pipes");
    if (!leads || !workspace_exists(&resume->workspace))
        return ORBRAY_OK;
    TRY(workspace_own(&resume->workspace));
    if (settings->resume)
        return adopt(resume);
    char message[ERROR_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s starts anew; --resume would go on where it stopped", output->name);
    observer_notify(observer, ORBRAY_EVENT_WARNING, message);
    return ORBRAY_OK;
}

bool resume_keeps_tiles(const struct resume *resume, uint32_t width)
{
    return resume->facts.band_rows == 0 || resume->facts.band_rows == film_tile_rows(width);
}

orbray_status resume_begin(struct resume *resume)
{
    if (resume->facts.begun)
        return ORBRAY_OK;
    if (!resume->workspace.lock)
        TRY(workspace_own(&resume->workspace));
    workspace_delete(&resume->workspace, MANIFEST);
    workspace_clear(&resume->workspace);
    json_t *manifest = describe_job(resume);
    json_put(&manifest, "band_rows", json_integer(resume->facts.band_rows));
    json_put(&manifest, "origin", json_incref(resume->origin));
    char *text;
    TRY(json_finish(manifest, &text));
    const orbray_status status = workspace_put_text(&resume->workspace, MANIFEST, text);
    free(text);
    resume->facts.begun = status == ORBRAY_OK;
    return status;
}

void resume_close(struct resume *resume, bool remove)
{
    workspace_leave(&resume->workspace,
                    remove || (resume->workspace.lock && !workspace_has(&resume->workspace, MANIFEST)));
}
