"""The scenes in examples/, against their formulas."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scene_tools import (
    EXAMPLES,
    cylinder,
    disk,
    dot,
    fresnel,
    linear_color,
    look_up,
    nearest,
    read_ppm,
    reflect,
    sphere,
    steady,
    to_srgb,
    unit,
    write_smooth_sky,
)

DEFAULTS = {"color": [0.8] * 3, "specular": 0, "reflectivity": 0, "glass": 0, "ior": 1.5, "metal": 0, "roughness": 0.3}
BUILT_IN = {
    "matte": {},
    "plastic": {"specular": 0.5},
    "mirror": {"metal": 1, "roughness": 0, "color": [0.95] * 3},
    "glass": {"glass": 1, "color": "white"},
}


def example(name):
    return json.loads((EXAMPLES / f"{name}.json").read_text())


@pytest.fixture
def levels(orbray, device, tmp_path):
    """An example's bytes, with its own settings."""

    def run(name, *flags, on=device):
        orbray("render", EXAMPLES / Path(name).with_suffix(".json"), "--device", on, "-o", "out.ppm", *flags)
        return 255 * read_ppm(tmp_path / "out.ppm")

    return run


def test_random_spheres(levels):
    shapes = example("random-spheres")["shapes"]
    assert len(shapes) == 20
    x, y = np.arange(1024) - 511.5, 511.5 - np.arange(1024)[:, None]
    top, truth, rim = np.full((1024, 1024), -np.inf), np.zeros((1024, 1024, 3)), np.zeros((1024, 1024), bool)
    for shape in shapes:
        (cx, cy, cz), radius = shape["center"], shape["radius"]
        assert np.abs(shape["center"]).max() <= 500 and 20 <= radius <= 120
        rows = np.flatnonzero(np.abs(y - cy) < radius + 1)
        rows = slice(rows[0], rows[-1] + 1)
        squared = radius**2 - (x - cx) ** 2 - (y[rows] - cy) ** 2
        rise = np.sqrt(np.maximum(squared, 0))
        above = (squared > 0) & (cz + rise > top[rows])
        rim[rows] |= (np.abs(squared) < 0.1) | ((squared > 0) & (np.abs(cz + rise - top[rows]) < 1e-3))
        top[rows][above], truth[rows][above] = cz + rise[above], np.outer(rise[above] / radius, shape["color"])
    assert rim.sum() < 100
    assert np.abs(levels("random-spheres") - 255 * truth)[~rim].max() < 0.55


def test_lit_sphere(levels):
    y, x = np.indices((500, 500))
    squared = 50**2 - (x - 250) ** 2 - (y - 250) ** 2
    point = np.dstack([x, y, 50 - np.sqrt(np.maximum(squared, 0))])
    inside, picture = squared > 0, levels("lit-sphere")
    cosine = dot(unit(point[inside] - [250, 250, 50]), unit([0, 0, 50] - point[inside]))
    truth = np.clip((np.array([255, 0, 0]) + 255 * cosine[:, None]) / 2, 0, 255)
    assert np.abs(picture[inside] - truth).max() < 0.55
    assert not picture[squared < 0].any()


@pytest.fixture(scope="module")
def canvas_truth():
    scene = example("flat-canvas")
    (width, height), (left, right, highest, lowest) = scene["size"], scene["window"]
    assert lowest < highest and left != -right
    x = left + (right - left) * (np.arange(width) + 0.5) / width
    z = lowest + (highest - lowest) * (np.arange(height)[:, None] + 0.5) / height
    direction = unit(np.dstack(np.broadcast_arrays(x, scene["window-distance"], z)))
    ids = nearest(scene["shapes"], np.zeros(3), direction, 0.1 / direction[..., 1])[0]
    palette = 255 * to_srgb(
        np.array([linear_color(shape["color"]) for shape in [*scene["shapes"], {"color": "white"}]])
    )
    return palette[ids]


def test_flat_canvas(levels, canvas_truth):
    # A ray or two may graze a rim.
    assert (np.abs(levels("flat-canvas") - canvas_truth).max(axis=2) > 0.01).sum() <= 3


def material_of(scene, shape):
    def named(name):
        if name in BUILT_IN:
            return DEFAULTS | BUILT_IN[name]
        return named(scene["materials"][name].get("base", "matte")) | scene["materials"][name]

    material = named(shape["material"])
    return material | {"color": linear_color(shape.get("color", material["color"]))}


def ggx(width, normal, to_eye, to_light):
    """π times the BRDF times the light's cosine, with separable Smith masking and without Fresnel's term."""
    seen, lit, facet = (np.maximum(dot(normal, v), 1e-9) for v in (to_eye, to_light, unit(to_eye + to_light)))
    facets = width**2 / (facet**2 * (width**2 - 1) + 1) ** 2
    unmasked = [2 / (1 + np.sqrt(1 + width**2 * (1 / cosine**2 - 1))) for cosine in (seen, lit)]
    return facets * unmasked[0] * unmasked[1] / (4 * seen)


class Whitted:
    """For suns, ambient light, smooth metal and solid glass. Each shape's values are columns."""

    def __init__(self, scene, sky):
        self.shapes, self.lights, self.bounces, self.sky = scene["shapes"], scene["lights"], scene["bounces"], sky
        materials = [material_of(scene, shape) for shape in self.shapes]
        self.table = {key: np.array([np.atleast_1d(material[key]) for material in materials]) for key in DEFAULTS}

    def sunlight(self, points, to_sun):
        through = np.ones_like(points)
        for shape, color, glass, ior in zip(self.shapes, *map(self.table.get, ("color", "glass", "ior")), strict=True):
            ids, _, normal = nearest([shape], points, to_sun, 1e-7)
            if (ids == 0).any():
                lost = fresnel(np.abs(dot(normal[ids == 0], to_sun)), ior)[:, None]
                through[ids == 0] *= glass * color * (1 - lost) / (1 + lost)
        return through

    def trace(self, origin, direction, bounces=0):
        light = look_up(self.sky, direction)
        ids, depth, normal = nearest(self.shapes, origin, direction, 1e-7)
        hit = ids >= 0
        direction, normal, m = direction[hit], normal[hit], {key: self.table[key][ids[hit]] for key in self.table}
        point, facing = origin[hit] + depth[hit, None] * direction, -dot(direction, normal)[:, None]
        normal, cosine, inner = normal * np.sign(facing), np.abs(facing), facing < 0

        grazing = (1 - cosine) ** 5 * (1 - m["roughness"])
        coat = m["specular"] * (0.08 + 0.92 * grazing)
        under_mirror = (1 - coat) * (1 - m["reflectivity"])
        glass, base = under_mirror * m["glass"], under_mirror * (1 - m["glass"])
        ratio = np.where(inner, 1 / m["ior"], m["ior"])
        reflectance = fresnel(cosine, ratio)
        metal = base * m["metal"] * (m["color"] + (1 - m["color"]) * grazing)
        mirror = (1 - coat) * m["reflectivity"] + glass * reflectance + metal
        refracted = glass * (1 - reflectance) * np.where(inner, 1, m["color"])
        diffuse = base * (1 - m["metal"]) * m["color"]

        total = np.zeros_like(point)
        for source in self.lights:
            color = linear_color(source.get("color", "white")) * source.get("intensity", 1)
            if source["type"] == "ambient":
                total += color * (diffuse + coat)
                continue
            to_sun = unit(np.array(source["from"]))
            gloss = ggx(np.maximum(m["roughness"][:, 0], 0.02) ** 2, normal, -direction, to_sun)[:, None]
            lit = diffuse * np.maximum(dot(normal, to_sun), 0)[:, None] + coat * gloss
            total += color * lit * self.sunlight(point, to_sun)

        sideways = (direction + cosine * normal) / ratio
        bent = sideways - normal * np.sqrt(np.maximum(1 - dot(sideways, sideways), 0))[:, None]
        weights = np.concatenate([mirror, refracted])
        live = weights.max(axis=1) > 0
        if bounces < self.bounces and live.any():
            onward = np.concatenate([reflect(direction, normal), bent])
            weights[live] *= self.trace(np.tile(point, (2, 1))[live], unit(onward[live]), bounces + 1)
            total += weights[: len(point)] + weights[len(point) :]
        light[hit] = total
        return light


@pytest.fixture(scope="module")
def whitted_truth(tmp_path_factory):
    scene, sky = example("glass-and-mirrors") | {"size": [32, 18]}, tmp_path_factory.mktemp("sky") / "sky.hdr"
    assert (scene["shading"], scene["bounces"]) == ("whitted", 5) and 80 <= len(scene["shapes"]) <= 150
    tracer = Whitted(scene, write_smooth_sky(sky))
    return sky, *steady(scene, lambda origin, direction, _: tracer.trace(origin, direction), 0.001, shift=2e-4)


def test_glass_and_mirrors(render, whitted_truth):
    sky, truth, clear = whitted_truth
    flags = ("--size", "32x18", "--samples", 1, "--environment", sky, "--exposure", -2)
    light = 4 * render(EXAMPLES / "glass-and-mirrors.json", *flags).light
    # Branches that carry less than 1/256 of a sample are not followed.
    assert_allclose(light[clear], np.minimum(truth[clear], 4), atol=4 / 256)
    assert np.abs(light - truth)[clear].mean() < 0.25 / 256


@pytest.mark.parametrize("name", ["glass-and-mirrors", "marbles"])
def test_devices_agree_with_the_cpu(levels, device, tmp_path, name):
    if device == "cpu":
        pytest.skip("the CPU is the reference")
    flags = ["--size", "96x54", "--samples", 4]
    if name == "marbles":  # The panorama takes longer to load than the picture to render, so once is enough.
        write_smooth_sky(tmp_path / "sky.hdr")
        flags += ["--environment", "sky.hdr"]
    difference = np.abs(levels(name, *flags) - levels(name, *flags, on="cpu"))
    assert difference.mean() < 0.05
    assert (difference.max(axis=2) > 2).mean() < 0.01


@pytest.mark.parametrize(("count", "shading"), [(1, "whitted"), (40, "whitted"), (600, "whitted"), (40, "path")])
def test_devices_agree_on_overlapping_shapes(levels, device, tmp_path, count, shading):
    """The CPU searches a grid; other devices have a tree of their own for a few shapes."""
    if device == "cpu":
        pytest.skip("the CPU is the reference")
    dice = np.random.default_rng(count)
    shapes = []
    for i in range(count):
        at, way, radius = dice.uniform(-3, 3, 3), dice.normal(size=3), dice.uniform(0.5, 3) / count ** (1 / 3)
        shape = [sphere(at, radius), sphere(at, radius), disk(at, way, radius), cylinder(at, at + way, radius / 4)][
            i % 4
        ]
        shapes.append(shape | {"material": ["glass", "mirror", "matte", "glass", {"opacity": 0.5}][i % 5]})
    lights = [{"type": "sun", "from": [0, 0, 1]}, {"type": "point", "position": [1, 0, 0]}]
    scene = {"shapes": shapes, "lights": lights, "ground": {"point": [0, 0, -2]}, "background": "navy:gold"}
    path = tmp_path / "mixed.json"
    path.write_text(json.dumps(scene, default=lambda array: array.tolist()))
    flags = ["--size", "96x64", "--samples", 1, "--shading", shading, "--bounces", 4]
    difference = np.abs(levels(path, *flags) - levels(path, *flags, on="cpu"))
    assert (difference.max(axis=2) > 2).mean() < 0.002


def test_devices_agree_on_shapes_among_sparse_particles(levels, device, tmp_path):
    """On a GPU, occlusion rays pass over the spheres that the grid marks as out of their way."""
    if device == "cpu":
        pytest.skip("the CPU is the reference")
    dice = np.random.default_rng(5)
    np.save(tmp_path / "dust.npy", np.c_[dice.normal(0, 3, (30000, 3)), dice.uniform(0.01, 0.05, 30000)])
    places = dice.normal(0, 3, (300, 2, 3))
    shapes = [disk(at, way, 0.1) if way[0] > 0 else cylinder(at, at + way / 20, 0.04) for at, way in places]
    scene = {"particles": "dust.npy", "shapes": shapes, "eye": [0, -9, 2], "look-at": [0, 0, 0]}
    path = tmp_path / "dust.json"
    path.write_text(json.dumps(scene, default=lambda array: array.tolist()))
    flags = ["--size", "96x64", "--samples", 1, "--shading", "ao", "--ao-rays", 32]
    expected = levels(path, *flags, on="cpu")
    assert expected.std() > 10
    assert (np.abs(levels(path, *flags) - expected).max(axis=2) > 2).mean() < 0.01
