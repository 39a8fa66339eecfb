"""Materials, lights, environments and development, against analytic answers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scene_tools import (
    camera_rays,
    cylinder,
    disk,
    dot,
    fresnel,
    from_above,
    glowing,
    length,
    look_up,
    nearest,
    pixel_means,
    reflect,
    sphere,
    steady,
    texel_directions,
    to_srgb,
    unit,
    write_hdr,
    write_smooth_sky,
)

RED, GREEN, BLUE = np.eye(3)
UP = BLUE
# Not white, so that a gain is not clipped.
GREY = [0.5, 0.5, 0.5]
DARK = {"type": "ambient", "intensity": 0}
WHITE_FLOOR = {**from_above(0.5, 8, [24, 24]), "ground": {"point": [0, 0, 0], "normal": UP, "color": "white"}}
BOTH_SHADINGS = pytest.mark.parametrize("shading", ["whitted", "path"])


def check_light(render, scene, shading, light_of, samples=1024, noise=0.01):
    """Whitted shading must match `light_of(origin, direction)` at pixels' centres, and paths must on average."""
    if shading == "whitted":
        truth, clear = steady(scene, lambda origin, direction, _: light_of(origin, direction), tolerance=0.01)
        assert_allclose(render(scene, "--shading=whitted", "--samples=1").light[clear], truth[clear], atol=1e-3)
    else:
        error = render(scene, "--shading=path", "--samples", samples).light - pixel_means(scene, light_of)
        assert np.sqrt(np.mean(error**2, axis=(0, 1))).max() < noise
        assert_allclose(error.mean(axis=(0, 1)), 0, atol=noise / 10)


def on_floor(origin):
    return origin * [1, 1, 0]


def lamp(point, position):
    """The cosine at the floor over the squared distance. A ball of radius r hides r² times this much of the sky."""
    return (position - point)[..., 2] / length(position - point) ** 3


def row_of(materials, shape=lambda at, **keys: sphere(at, 0.9, **keys), side=12):
    """Shapes side by side, each in a square of `side` pixels."""
    count = len(materials)
    shapes = [shape(np.array([2 * i + 1 - count, 0, 0]), material=material) for i, material in enumerate(materials)]
    return {**from_above(5, 2, [side * count, side]), "shapes": shapes}


def facing_disk(at, **keys):
    return disk(at, UP, 0.9, **keys)


WHITES = [
    {"color": "white", **keys}
    for keys in (
        {},
        {"base": "plastic"},
        {"specular": 1, "roughness": 0.8},
        *({"base": "metal", "roughness": roughness} for roughness in (0.05, 0.3, 0.6, 1)),
        {"base": "mirror"},
        {"reflectivity": 0.5},
        {"base": "glass"},
        {"base": "glass", "ior": 2.4},
        {"opacity": 0.5},
        {"base": "glass", "opacity": 0.5},
        {"specular": 0.5, "reflectivity": 0.2, "glass": 0.4, "metal": 0.5},
    )
]


@pytest.mark.parametrize(
    "shape",
    [
        lambda at, **keys: sphere(at, 0.9, **keys),
        lambda at, **keys: disk(at, [0, 2, 1], 0.95, **keys),
        lambda at, **keys: cylinder(at - 0.35, at + 0.35, 0.5, **keys),
    ],
    ids=["spheres", "disks", "cylinders"],
)
def test_white_materials_vanish_in_a_furnace(render, shape):
    picture = render({**row_of(WHITES, shape), "shading": "path", "samples": 256, "background": GREY}, raw=["id"])
    for index, material in enumerate(WHITES):
        assert picture.light[picture.id == index].mean() == pytest.approx(0.5, rel=0.01), material


@pytest.mark.parametrize("sky", [{"background": GREY}, {"environment": "even.hdr"}], ids=["colour", "image"])
def test_a_white_cloud_vanishes_in_a_furnace(render, tmp_path, sky):
    write_hdr(tmp_path / "even.hdr", np.full((4, 8, 3), 0.5))
    places = np.random.default_rng(0).uniform(-0.3, 0.3, (343, 3)) + 2 * np.array(list(np.ndindex(7, 7, 7))) - 6
    shapes = [sphere(at, 0.69, material=WHITES[index % len(WHITES)]) for index, at in enumerate(places)]
    scene = {"eye": [20, -30, 25], "fov": 14, "size": [16, 16], "shading": "path", "samples": 256, "shapes": shapes}
    assert render(scene | sky).light.mean() == pytest.approx(0.5, rel=0.01)


@BOTH_SHADINGS
def test_a_glass_ball_follows_fresnel_and_snell(render, tmp_path, shading):
    sky, ior, tint = write_smooth_sky(tmp_path / "sky.hdr"), 1.7, np.array([1, 0.8, 0.5])
    scene = {"eye": [0, -3, 0], "yaw": 0, "ortho": 2, "size": [16, 16], "environment": "sky.hdr", "lights": DARK}
    scene |= {"bounces": 3, "shapes": sphere([0, 0, 0], 1, material={"base": "glass", "ior": ior, "color": tint})}

    def light_of(origin, direction):
        offset = origin * [1, 0, 1]
        incident = np.arcsin(np.minimum(length(offset), 1))[..., None]
        refracted, reflectance = np.arcsin(np.sin(incident) / ior), fresnel(np.cos(incident), ior)

        def turned_inward(angle):
            return look_up(sky, np.cos(angle) * direction - np.sin(angle) * unit(offset))

        # The rainbow's angles: straight through, and after one reflection inside.
        through = turned_inward(2 * (incident - refracted))
        through += reflectance * turned_inward(2 * incident - 4 * refracted + np.pi)
        return reflectance * turned_inward(2 * incident - np.pi) + tint * (1 - reflectance) ** 2 * through

    check_light(render, scene, shading, light_of)


@BOTH_SHADINGS
def test_glass_reflects_totally_outside_snells_window(render, shading):
    # From within a slab, the red sky is seen through its top, and a green glow in its depth is reflected there.
    shapes = [cylinder([0, 0, -3], [0, 0, 1], 50, material="glass"), disk([0, 0, -1], UP, 40, material=glowing(GREEN))]
    scene = {"eye": [0, 0, 0], "look-at": UP, "up": GREEN, "fov": 100, "size": [20, 20], "shapes": shapes}

    def light_of(_, direction):
        reflectance = fresnel(direction[..., 2:], 1 / 1.5)
        assert 0.3 < (reflectance == 1).mean() < 0.7
        return reflectance * GREEN + (1 - reflectance) * RED

    check_light(render, scene | {"background": RED, "lights": DARK}, shading, light_of)


@BOTH_SHADINGS
def test_a_sheet_of_glass_reflects_at_both_faces_and_does_not_bend(render, tmp_path, shading):
    sky = write_smooth_sky(tmp_path / "sky.hdr")
    scene = {"eye": [0, 0, 1], "pitch": -45, "fov": 80, "size": [8, 24], "environment": "sky.hdr", "lights": DARK}

    def light_of(_, direction):
        once = fresnel(-direction[..., 2:], 1.5)
        through = (1 - once) ** 2 / (1 - once**2)
        return through * look_up(sky, direction) + (1 - through) * look_up(sky, reflect(direction, UP))

    check_light(render, scene | {"shapes": disk([0, 0, 0], UP, 50, material="glass")}, shading, light_of)


def test_layers_take_their_shares_face_on(render):
    color = np.array([0.9, 0.5, 0.1])
    shares = [
        ({}, color),
        ({"base": "plastic"}, 0.04 + 0.96 * color),
        ({"reflectivity": 0.3}, 0.3 + 0.7 * color),
        ({"metal": 1, "roughness": 0.7}, color),
        ({"specular": 1, "reflectivity": 0.5, "metal": 0.5}, 0.08 + 0.92 * (0.5 + 0.5 * color)),
        ({"emission": 0.25}, 1.5 * color),
    ]
    scene = row_of([{"color": color, **keys} for keys, _ in shares], facing_disk, side=8)
    picture = render({**scene, "shading": "path", "samples": 1024, "background": GREY})
    centres = picture.light[2:6].reshape(4, -1, 8, 3)[:, :, 2:6].mean(axis=(0, 2))
    assert_allclose(centres, [0.5 * share for _, share in shares], rtol=0.01)


@BOTH_SHADINGS
def test_irradiance_of_point_sun_and_sphere_lights(render, shading):
    point, sun, ball = np.array([1, -2, 2]), unit(np.array([1, 2, 1.5])), np.array([-5.5, 1, 2.5])
    lights = [
        {"type": "point", "position": point, "color": RED, "intensity": 3},
        {"type": "sun", "direction": -5 * sun, "angle": 30, "color": GREEN, "intensity": 1.5},
        {"type": "sphere", "position": ball, "radius": 1.2, "color": BLUE, "intensity": 5},
    ]
    # The sun and the point light are on the side from which the ball casts no shadow into the picture.
    scene = {**WHITE_FLOOR, "background": "black", "lights": lights}

    def light_of(origin, _):
        at = on_floor(origin)
        return np.dstack(np.broadcast_arrays(3 * lamp(at, point), 1.5 * sun[2], 5 * lamp(at, ball)))

    check_light(render, scene, shading, light_of, samples=256)


@BOTH_SHADINGS
def test_default_intensity_and_lights_without_falloff(render, shading):
    point, ball, even = np.array([0, 0, 3]), np.array([0, 9, 12]), np.array([-2, 1, 1])
    lights = [
        {"type": "point", "position": point, "color": 0.5 * RED},
        {"type": "sphere", "position": ball, "radius": 1, "color": 0.5 * GREEN},
        {"type": "point", "position": even, "falloff": False, "color": 0.5 * BLUE},
        {"type": "ambient", "color": [1, 0.5, 0.25], "intensity": 0.1},
    ]
    scene = {**from_above(0.5, 4, [16, 16]), "shapes": disk([0, 0, 0], UP, 3, color="white"), "lights": lights}

    def light_of(origin, _):
        at = on_floor(origin)
        direct = np.dstack([3**2 * lamp(at, point), 15**2 * lamp(at, ball), unit(even - at)[..., 2]])
        return 0.5 * direct + [0.1, 0.05, 0.025]

    check_light(render, scene | {"background": "black"}, shading, light_of, samples=256)


@BOTH_SHADINGS
def test_a_sphere_light_is_seen_as_bright_as_its_irradiance_implies(render, shading):
    ball = {"type": "sphere", "position": [0, 0, 0], "radius": 2, "color": [1, 0.5, 0.25], "intensity": 3}
    scene = {**from_above(5, 2, [4, 4]), "shapes": sphere([0, 0, -9], 1, color="black"), "lights": ball}
    light = render(scene, "--shading", shading, "--samples=4").light
    assert_allclose(light - 3 / 2**2 * np.array(ball["color"]), 0, atol=1e-4)


def test_glowing_shapes_light_paths(render):
    height, radius = 1.5, 2
    bead = sphere([1, -1, 1], 0.02, material=glowing(2000 * RED))
    shapes = [bead, disk([0, 0, height], UP, radius, material=glowing(GREEN))]

    def light_of(origin, _):
        at = on_floor(origin)
        reach = height**2 + dot(at, at)
        form_factor = (1 - (reach - radius**2) / np.sqrt((reach + radius**2) ** 2 - 4 * dot(at, at) * radius**2)) / 2
        return np.dstack([2000 * 0.02**2 * lamp(at, bead["center"]), form_factor, 0 * reach])

    check_light(render, {**WHITE_FLOOR, "background": "black", "shapes": shapes}, "path", light_of, samples=512)


@BOTH_SHADINGS
def test_shadows_respect_opacity_and_shadowless_lights(render, shading):
    point = np.array([0.3, 0.2, 6])
    shapes = [
        sphere([-1.5, 1.5, 2], 0.9, color="black"),
        sphere([1.5, 1.5, 2], 0.9, material={"color": "black", "opacity": 0.5}),
        cylinder([-2, -2, 2], [1, -1, 2], 0.6, material={"color": "black", "opacity": 0.25}),
        disk([1, -1, 3], [0, 1, 3], 1, material={"color": "black", "opacity": 0.6}),
    ]
    lights = [
        {"type": "point", "position": point, "color": RED, "intensity": 30},
        {"type": "point", "position": point, "color": GREEN, "intensity": 30, "shadow": False},
        {"type": "sun", "from": UP, "angle": 0, "color": BLUE},
    ]

    def light_of(origin, _):
        at = on_floor(origin)

        def passed(way):
            stops = [(nearest([s], at, way)[0] == 0) * s.get("material", {}).get("opacity", 1) for s in shapes]
            return np.prod(1 - np.array(stops), axis=0)

        return np.dstack([30 * lamp(at, point) * passed(unit(point - at)), 30 * lamp(at, point), passed(UP)])

    scene = {**WHITE_FLOOR, "background": "black", "shapes": shapes, "lights": lights}
    check_light(render, scene, shading, light_of, samples=512)


@pytest.mark.parametrize("shading", ["flat", "whitted", "path"])
def test_the_camera_sees_through_whole_shapes_by_their_opacity(render, shading):
    def veil(color, opacity):
        return {"color": color, "opacity": opacity} if shading == "flat" else glowing(color, opacity=opacity)

    shapes = [
        sphere([0, 0, 0], 2, material=veil(RED, 0.25)),
        cylinder([0, 0, -4], [0, 0, -3], 2, material=veil(GREEN, 0.5)),
        disk([0, 0, -5], UP, 2, material=veil(RED, 0)),
        disk([0, 0, -6], UP, 2, material=veil(RED, 0.4)),
    ]
    scene = {**from_above(5, 2, [8, 8]), "shapes": shapes, "background": BLUE, "lights": DARK, "bounces": 0}
    light = render(scene, "--shading", shading, "--samples=256").light
    assert_allclose(light.mean(axis=(0, 1)), [0.25 + 0.375 * 0.4, 0.375, 0.375 * 0.6], atol=0.005)


@pytest.mark.parametrize("opacity", [1, 0.4])
def test_occlusion_respects_opacity(render, opacity):
    scene = {**WHITE_FLOOR, "size": [16, 16], "shapes": sphere([1, 0, 3], 2, material={"opacity": opacity})}
    picture = render(scene, "--shading=ao", "--ao-rays=1024", "--samples=1", raw=["ao"])
    truth = 1 - opacity * 2**2 * lamp(on_floor(camera_rays(scene)[0]), [1, 0, 3])
    for open_share in picture.ao, picture.light[..., 0]:
        assert_allclose(open_share, truth, atol=0.03)
        assert open_share.mean() == pytest.approx(truth.mean(), abs=0.002)


@BOTH_SHADINGS
def test_unclamped_light_darkens_the_emission(render, shading):
    sun = unit(np.array([3, 1, 1]))
    ball = sphere([0, 0, 0], 1, material={"color": [0.4] * 3, "emission": GREY, "unclamped": True})
    scene = {**from_above(3, 1.4, [16, 16]), "shapes": ball, "background": "black"}
    scene["lights"] = {"type": "sun", "from": sun, "angle": 0, "shadow": False}

    def light_of(*rays):
        return 0.5 + 0.4 * dot(nearest([ball], *rays)[2], sun)[..., None] * np.ones(3)

    check_light(render, scene, shading, light_of, samples=64)


@BOTH_SHADINGS
def test_a_shadow_catcher_dims_the_background_by_the_light_that_is_lost(render, shading):
    ball, background = sphere([1, 0, 2], 1.2, color="black"), np.array([0.2, 0.3, 0.4])
    scene = {**WHITE_FLOOR, "ground": {"point": [0, 0, 0], "normal": UP, "shadow-catcher": True}, "shapes": ball}
    if shading == "whitted":
        scene["lights"] = [{"type": "sun", "from": UP, "intensity": 1.5}, {"type": "ambient", "intensity": 0.5}]

    def light_of(origin, _):
        at = on_floor(origin)
        lost = 0.75 * (nearest([ball], at, UP)[0] == 0) if shading == "whitted" else 1.2**2 * lamp(at, ball["center"])
        return (1 - lost[..., None]) * background

    check_light(render, scene | {"background": background}, shading, light_of, samples=256)


def test_a_shadow_catcher_neither_blocks_nor_reflects(render, tmp_path):
    write_smooth_sky(tmp_path / "sky.hdr")
    scene = {**row_of([{"color": "white"}]), "eye": [0, -5, 0], "up": UP, "ortho": 1, "environment": "sky.hdr"}
    scene["ground"] = {"shadow-catcher": True}

    def light_of(*rays):
        # Light that is linear in the direction gives an irradiance with two thirds of the slope.
        return 0.5 + 0.4 * 2 / 3 * nearest(scene["shapes"], *rays)[2] - 0.0015

    check_light(render, scene, "path", light_of)


def test_a_gradient_spans_the_picture_and_from_zenith_to_nadir(render):
    mirror = {"reflectivity": 1}
    shapes = [disk([-1, 0, 0], [0, -1, 1], 0.9, material=mirror), disk([1, 0, 0], [0, -1, -1], 0.9, material=mirror)]
    scene = {"eye": [0, -5, 0], "yaw": 0, "ortho": 5, "size": [50, 50], "shapes": shapes, "background": [RED, BLUE]}
    light = render(scene, "--shading=whitted", "--samples=1").light
    assert_allclose(light[[0, -1], 0], [RED, BLUE], atol=0.025)
    assert (np.diff(light[:, 0, 0]) < 0).all()
    assert_allclose(light[:, 0, 0], light[::-1, 0, 2], atol=1e-4)
    assert_array_equal(light[:, 0], light[:, -1])
    assert_allclose(light[25, [15, 35]], [RED, BLUE], atol=1e-4)


@pytest.mark.parametrize(("rotation", "background"), [(0, None), (-470, None), (70, GREEN)], ids=str)
def test_an_environment_is_filtered_turned_and_reflected(render, tmp_path, rotation, background):
    texels = write_hdr(tmp_path / "sky.hdr", np.random.default_rng(0).uniform(0.1, 4, (6, 12, 3)))
    ball = sphere([0, -2, 0], 1.2, material={"reflectivity": 1})
    scene = {"eye": [0, 0, 0], "yaw": 170, "pitch": 30, "fov": 150, "size": [64, 64], "shapes": ball}
    scene |= {"environment": "sky.hdr", "environment-rotation": rotation, "environment-intensity": 0.25}
    if background is not None:
        scene["background"] = background

    def light_of(origin, direction):
        ids, _, normal = nearest([ball], origin, direction)
        light = 0.25 * look_up(texels, reflect(direction, normal), rotation)
        return light if background is None else np.where(ids[..., None] < 0, background, light)

    check_light(render, scene, "whitted", light_of)


def test_a_small_bright_spot_in_an_environment_needs_few_samples(render, tmp_path):
    sky = np.full((128, 256, 3), 0.02)
    sky[40, 200] = [4000, 2000, 1000]
    sky = write_hdr(tmp_path / "sky.hdr", sky)
    normal, directions = unit(np.array([-1, 0.3, 2])), texel_directions(512)
    weights = np.maximum(dot(directions, normal), 0) * length(directions[..., :2]) * (np.pi / 512) ** 2 / np.pi
    truth = np.tensordot(weights, look_up(sky, directions, 130), axes=2)
    scene = {"eye": 5 * normal, "ortho": 1, "size": [96, 96], "shapes": disk([0, 0, 0], normal, 2, color="white")}
    light = render({**scene, "environment": "sky.hdr", "environment-rotation": 130, "samples": 16}).light
    assert truth[0] > 0.3
    assert_allclose(light.mean(axis=(0, 1)), truth, rtol=0.01)
    # Rays that went by the cosine alone would find the spot once in thousands, and be 100 times as noisy.
    assert (light.std(axis=(0, 1)) < 0.3 * truth).all()


@pytest.mark.parametrize(
    ("shading", "bounces", "terms"),
    [("whitted", 0, 1), ("whitted", 2, 3), ("whitted", None, 6), ("path", 0, 1), ("path", 2, 3), ("path", None, 999)],
)
def test_bounces_cut_the_series_inside_a_glowing_ball(render, shading, bounces, terms):
    wall = {"reflectivity": 0.8} if shading == "whitted" else {"color": [0.8] * 3}
    scene = {"eye": [0.2, 0.1, 0], "yaw": 0, "size": [16, 16], "shading": shading, "lights": DARK, "samples": 256}
    scene["shapes"] = sphere([0, 0, 0], 1, material=glowing(0.1, **wall))
    light = render(scene, *([] if bounces is None else ["--bounces", bounces])).light
    assert light.mean() == pytest.approx(0.1 * (1 - 0.8**terms) / (1 - 0.8), rel=0.01)


@pytest.mark.parametrize(("target", "most_samples"), [(0.05, 256), (0.02, 2048)])
def test_noise_reaches_its_target_and_then_stops(render, target, most_samples):
    scene = {**WHITE_FLOOR, "shapes": sphere([0, 0, 3], 2.4, color="black"), "shading": "path"}
    truth = to_srgb(pixel_means(scene, lambda origin, _: 1 - 2.4**2 * lamp(on_floor(origin), [0, 0, 3])))
    picture = render(scene, "--noise", target, linear=False)
    assert np.sqrt(np.mean((picture.light - truth) ** 2)) < target
    # Even unstratified samples of 0 or 1 would be well within the target by then.
    assert picture.stats["samples"] <= most_samples


TONE_MAPS = {
    "none": lambda x: x,
    "reinhard": lambda x: x / (1 + x),
    "aces": lambda x: x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14),
}


@pytest.mark.parametrize(
    ("tone_map", "stops", "linear"), [("none", -2.5, True), ("reinhard", 1, False), ("aces", -1, False)]
)
def test_exposure_then_tone_map_then_encoding(render, tone_map, stops, linear):
    lights = np.outer(2.0 ** np.arange(-10, 8), [1, 0.6, 0.3])
    background = np.array([0.7, 0.2, 0.9])
    scene = {**row_of([glowing(light) for light in lights], facing_disk, side=5), "background": background}
    flags = ("--shading=whitted", "--samples=1", "--tone-map", tone_map, "--exposure", stops)
    levels, encode = render(scene, *flags, linear=linear).light, np.asarray if linear else to_srgb
    assert_allclose(levels[2, 2::5], encode(np.minimum(TONE_MAPS[tone_map](lights * 2**stops), 1)), atol=1e-4)
    assert_allclose(levels[0, 0], encode(background), atol=1e-4)


def test_the_bytes_depend_on_the_seed_and_not_on_threads(render, tmp_path):
    write_smooth_sky(tmp_path / "sky.hdr")
    scene = {**row_of(WHITES), "ground": True, "environment": "sky.hdr", "samples": 32, "noise": 0.05}
    one = render(scene, "--threads=1").light
    assert_array_equal(render(scene, "--threads=5").light, one)
    assert not np.array_equal(render(scene, "--seed=1").light, one)


@pytest.mark.parametrize("floor", ["ground", "disk"])
@pytest.mark.parametrize("shading", ["flat", "whitted", "path"])
def test_clear_shapes_leave_no_hole_in_what_they_rest_on(render, floor, shading):
    shapes = [
        cylinder([-2.5, 0, 0], [-2.5, 0, 1], 1, material={"opacity": 0.3, "color": "black"}),
        disk([0, 0, 0], [0, 0, 1], 1, material={"opacity": 0.3, "color": "black"}),
        cylinder([2.5, 0, 0], [2.5, 0, 1], 1, material={"glass": 1, "ior": 1}),
    ]
    look = {"material": {"color": [0, 1, 0], "emission": [0, 1, 0]}}
    scene = {"eye": [0.3, -1, 9], "look-at": [0, 0, 0], "fov": 20, "size": [48, 16], "samples": 1, "lights": []}
    if floor == "ground":
        scene |= {"shapes": shapes, "ground": {"point": [0, 0, 0], **look}}
    else:
        scene |= {"shapes": [*shapes, disk([0, 0, 0], [0, 0, 1], 20, **look)]}
    light = render(scene, "--shading", shading, "--background", "red").light
    assert (light[..., 0] <= light[..., 1] + 0.01).all() and light[..., 1].mean() > 0.8


def test_one_default_light_does_not_burn_the_picture_out(render):
    scene = {**from_above(1, 1, [4, 4]), "ground": {"normal": [0, 0, 1]}, "lights": {"type": "sun", "from": [0, 3, 4]}}
    assert_allclose(render(scene, "--samples", 64).light, 0.8 * (0.8 + 0.25), atol=0.01)


def test_a_wide_light_from_behind_darkens_what_is_unclamped(render):
    material = {"unclamped": True, "emission": [0.5] * 3, "color": [0.3] * 3}
    scene = {**from_above(5, 0.01, [2, 2]), "shapes": sphere([0, 0, 0], 1, material=material), "background": "black"}
    light = render(scene | {"lights": {"type": "sun", "from": [0, 0, -1]}}, "--samples", 16).light
    assert_allclose(light, 0.5 - 0.3, atol=0.002)


def test_faint_layers_keep_their_mean_occlusion(render):
    """Sheets of opacity 0.5: each sees the sky through those above it."""
    sheets = [disk([0, 0, -i], [0, 0, 1], 1e4, material={"opacity": 0.5, "color": "white"}) for i in range(7)]
    scene = {**from_above(1, 1, [16, 16]), "shapes": sheets, "shading": "ao", "background": "black"}
    assert render(scene, "--samples", 256).light.mean() == pytest.approx(
        sum(0.5 * 0.25**i for i in range(7)), abs=0.003
    )
