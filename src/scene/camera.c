#include "scene/camera.h"

#include "base/error.h"

#define DEFAULT_FOV 25.0
/* The share of the picture's width or height that framed data takes. */
#define FRAME_FILL 0.92
/* Data thinner than this share of its width is seen face on. */
#define FLAT_SHARE 0.02

/* Cameras are placed in double, since an eye may be millions of radii away. */
struct point {
    double x, y, z;
};

static struct point along(struct point from, double t, struct point direction)
{
    return (struct point){from.x + t * direction.x, from.y + t * direction.y, from.z + t * direction.z};
}

static struct point scaled(struct point v, double factor)
{
    return along((struct point){0}, factor, v);
}

static double dot(struct point a, struct point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static struct point cross(struct point a, struct point b)
{
    return (struct point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Zero stays zero. */
static struct point unit(struct point v)
{
    const double length = hypot(hypot(v.x, v.y), v.z);
    return length > 0 ? scaled(v, 1 / length) : v;
}

static struct point widen(struct vec3 v)
{
    return (struct point){v.x, v.y, v.z};
}

static struct vec3 narrow(struct point v)
{
    return vec3_make((float)v.x, (float)v.y, (float)v.z);
}

static struct point to_scene_units(const struct scene *scene, const double position[3])
{
    const struct point offset = {position[0] - scene->origin[0], position[1] - scene->origin[1],
                                 position[2] - scene->origin[2]};
    return scaled(offset, 1 / scene->structure.survey.unit);
}

struct view {
    struct point eye, target, forward, right, up;
    double aspect;
    double half_tangent; /* Of the vertical field of view; 0 if orthographic. */
    double half_height;  /* Of the picture at the eye; 0 in perspective. */
};

/* From above a corner, so that a box shows three faces, at angles that line up with no crystal's axes. */
static struct point default_forward(struct box bulk)
{
    const struct vec3 size = vec3_sub(bulk.high, bulk.low);
    if (size.z < FLAT_SHARE * fminf(size.x, size.y))
        return (struct point){0, 0, -1};
    if (size.y < FLAT_SHARE * fminf(size.x, size.z))
        return (struct point){0, 1, 0};
    if (size.x < FLAT_SHARE * fminf(size.y, size.z))
        return (struct point){-1, 0, 0};
    return unit((struct point){-0.52, 0.76, -0.39});
}

static orbray_status orient(const struct scene *scene, const struct camera_options *options, struct view *view)
{
    const struct box bulk = scene->structure.survey.bulk;
    view->target = options->has_look_at ? to_scene_units(scene, options->look_at) : widen(box_centre(bulk));
    view->forward = default_forward(bulk);
    if (options->has_eye) {
        view->eye = to_scene_units(scene, options->eye);
        view->forward = unit(along(view->target, -1, view->eye));
        if (!(dot(view->forward, view->forward) > 0))
            return error_set(ORBRAY_ERROR_ARGUMENT, "--eye is at the point that it looks at: give another --look-at");
    }
    const bool vertical = hypot(view->forward.x, view->forward.y) < 1e-6;
    const struct point up = options->has_up ? unit((struct point){options->up[0], options->up[1], options->up[2]})
                                            : (struct point){0, vertical, !vertical};
    if (options->has_up && !options->has_eye && fabs(dot(view->forward, up)) > 0.99)
        view->forward = unit(along(scaled(up, -0.4), 1, (struct point){up.z, up.x, up.y}));
    const struct point right = cross(view->forward, up);
    if (!(dot(right, right) > 1e-18))
        return error_set(ORBRAY_ERROR_ARGUMENT, "--up is zero or along the line of sight");
    view->right = unit(right);
    view->up = cross(view->right, view->forward);
    return ORBRAY_OK;
}

/* Moves each side of the view in until it touches a sphere. The sides are the planes on which the offset along a
 * picture's axis is `slope` times the depth, plus a constant. Only what the options leave open changes. */
static orbray_status frame(const struct scene *scene, const struct camera_options *options, struct view *view)
{
    const struct point axes[2] = {view->right, view->up};
    const double slopes[2] = {FRAME_FILL * view->half_tangent * view->aspect, FRAME_FILL * view->half_tangent};
    struct vec3 directions[SURVEY_DIRECTIONS] = {[4] = narrow(scaled(view->forward, -1)), [5] = narrow(view->forward)};
    for (int side = 0; side < 4; side++)
        directions[side] =
            narrow(unit(along(scaled(axes[side / 2], side % 2 ? -1 : 1), -slopes[side / 2], view->forward)));
    const struct structure *structure = &scene->structure;
    double reach[SURVEY_DIRECTIONS];
    TRY(survey_reach_along(scene->device, structure->spheres, structure_sphere_count(structure), structure->survey.bulk,
                           directions, reach));

    /* The eye stays before the nearest sphere, whatever the sides allow. */
    double depth = -reach[4] - 0.05 * (reach[4] + reach[5]);
    double half_height = 0;
    struct point eye = {0};
    for (size_t axis = 0; axis < 2; axis++) {
        const double high = reach[2 * axis] * hypot(1, slopes[axis]);
        const double low = -reach[2 * axis + 1] * hypot(1, slopes[axis]);
        const bool centred = !options->has_look_at && !options->has_eye;
        const double offset = centred ? (high + low) / 2 : dot(view->target, axes[axis]);
        const double half_width = fmax(high - offset, offset - low);
        eye = along(eye, offset, axes[axis]);
        if (options->orthographic)
            half_height = fmax(half_height, half_width / FRAME_FILL / (axis == 0 ? view->aspect : 1));
        else
            depth = fmin(depth, -half_width / slopes[axis]);
    }
    if (!options->has_eye)
        view->eye = along(eye, depth, view->forward);
    if (view->half_height == 0)
        view->half_height = half_height;
    return ORBRAY_OK;
}

static double half_tangent_of(const struct camera_options *options)
{
    return tan((options->fov > 0 ? options->fov : DEFAULT_FOV) * M_PI / 360);
}

struct focus camera_focus(const struct camera_options *options)
{
    const double *eye = options->eye, *target = options->look_at;
    struct focus focus = {{target[0], target[1], target[2]}, INFINITY};
    if (options->has_look_at && options->ortho_height > 0)
        focus.size = options->ortho_height;
    else if (options->has_look_at && options->has_eye && !options->orthographic)
        focus.size =
            2 * half_tangent_of(options) * hypot(hypot(eye[0] - target[0], eye[1] - target[1]), eye[2] - target[2]);
    return focus;
}

orbray_status camera_place(const struct scene *scene, const struct camera_options *options, uint32_t width,
                           uint32_t height, struct camera *out)
{
    struct view view = {.aspect = (double)width / height};
    if (options->orthographic)
        view.half_height = options->ortho_height / 2 / scene->structure.survey.unit;
    else
        view.half_tangent = half_tangent_of(options);
    TRY(orient(scene, options, &view));
    if (!options->has_eye || (options->orthographic && options->ortho_height == 0))
        TRY(frame(scene, options, &view));

    /* Rays start from the plane through zero, if that lies ahead: floats are finest there, however far the eye is. */
    const double distance = fmax(0, -dot(view.eye, view.forward));
    const double spread = 2 * view.half_tangent / height;
    const double pitch = 2 * view.half_height / height + distance * spread;
    *out = (struct camera){
        .frame = {.origin = narrow(along(view.eye, distance, view.forward)),
                  .origin_right = narrow(scaled(view.right, pitch)),
                  .origin_up = narrow(scaled(view.up, pitch)),
                  .forward = narrow(view.forward),
                  .spread_right = narrow(scaled(view.right, spread)),
                  .spread_up = narrow(scaled(view.up, spread)),
                  .eye_distance = (float)distance},
        .right = narrow(view.right),
        .up = narrow(view.up),
        .pixel_size = 2 * view.half_height / height + dot(along(view.target, -1, view.eye), view.forward) * spread,
    };
    if (!isfinite(vec3_dot(out->frame.origin, vec3_all(1)) + (float)(pitch * fmax(width, height))))
        return error_set(ORBRAY_ERROR_ARGUMENT,
                         "the camera is too far from the particles, or its view too large, for their size");
    return ORBRAY_OK;
}
