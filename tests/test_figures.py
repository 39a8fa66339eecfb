"""The flags that choose, colour and frame particles, judged by the pictures and their ids."""

import json
import shlex
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

HEAD = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS pp pp pp\n-1 7\n-1 1\n-1 1\nITEM: ATOMS {}\n"
ROW_OF_FOUR = (
    HEAD.format(4, "id type x y z vx vy vz q")
    + "4 1 0 0 0 0 0 0 -1\n3 2 2 0 0 3 4 0 0\n2 1 4 0 0 0 6 8 1\n1 3 6 0 0 0 0 5 3\n"
)
# Ten pixels to a unit, with x from -1 to 7 across the picture.
ALONG_X = ["--view=top", "--look-at=3,0,0", "--ortho=2", "--size=80x20"]
DATA = "names\n\n4 atoms\n1 bonds\n2 atom types\n1 bond types\n-1 7 xlo xhi\n-1 1 ylo yhi\n-1 1 zlo zhi\n\n"
DATA += "Masses\n\n1 15.999\n2 14.007\n\n"
DATA += "Atoms # bond\n\n2 1 1 0 0 0\n4 1 2 0 0 0\n1 1 1 0 0 0\n3 1 1 0 0 0\n\nBonds\n\n1 1 1 2\n"
DATA += "\nVelocities\n\n1 0 0 0\n2 0 3 4\n3 0 0 9\n4 0 0 4\n"
OXYGEN, NITROGEN = [255, 13, 13], [48, 80, 248]


@pytest.fixture
def draw(orbray, tmp_path):
    """Renders flat colours at the pixels' centres, and returns them with the ids."""
    (tmp_path / "four.dump").write_text(ROW_OF_FOUR)

    def run(*flags, file="four.dump", device="cpu"):
        orbray(
            "render", file, "--device", device, "--samples=1", "--shading=flat", "-o", "o.png", "--raw=id=i.npy", *flags
        )
        return np.asarray(Image.open(tmp_path / "o.png")).astype(int), np.load(tmp_path / "i.npy")

    return run


def centres(pixels):
    return pixels[10, 10::20].tolist()


def radii(ids):
    return [round((ids[10] == row).sum() / 20, 1) for row in range(4)]


def test_colours_and_radii_by_type_add_up(draw):
    pixels, ids = draw(
        *ALONG_X,
        "--types=Cu,Zr,tip",
        "--color=Zr=10,20,30",
        "--color",
        "3 = navy",
        "--radius=0.4,Cu=0.8",
        "--radius=tip=0.6",
    )
    assert centres(pixels) == [[200, 128, 51], [10, 20, 30], [200, 128, 51], [0, 0, 128]]
    assert radii(ids) == [0.8, 0.4, 0.8, 0.6]


def test_a_scene_gives_the_same_by_objects(draw, tmp_path):
    expected = draw(
        *ALONG_X, "--types=Cu,Zr,Al", "--color=Zr=red", "--radius=Cu=0.5", "--opacity=Al=0.5", "--replicate=1,2,1"
    )
    scene = {
        "particles": "four.dump",
        "types": ["Cu", "Zr", "Al"],
        "color": {"Zr": [1, 0, 0]},
        "radius": {"Cu": 0.5},
        "opacity": {"Al": 0.5},
        "replicate": [1, 2, 1],
    }
    (tmp_path / "s.json").write_text(json.dumps(scene))
    np.testing.assert_array_equal(draw(*ALONG_X, file="s.json")[0], expected[0])


def test_numbers_take_their_place_in_the_map(draw):
    low, middle, high = [68, 1, 84], [33, 145, 140], [253, 231, 37]
    assert np.allclose(centres(draw(*ALONG_X, "--color-by=velocity")[0]), [low, middle, high, middle], atol=1)
    assert np.allclose(
        centres(draw(*ALONG_X, "--color-by=q", "--color-range=1,-1")[0]), [high, middle, low, low], atol=1
    )
    assert np.allclose(centres(draw(*ALONG_X, "--color-by=2*q", "--select=q<2")[0])[:3], [low, middle, high], atol=1)
    assert np.allclose(centres(draw(*ALONG_X, "--color-by=position")[0]), [high, low, low, high], atol=1)
    assert np.allclose(centres(draw(*ALONG_X, "--color-by=charge", "--color-map=coolwarm")[0])[1], 221, atol=1)


def test_a_column_gives_the_radius(draw):
    assert radii(draw(*ALONG_X, "--radius-by=id", "--radius-scale=0.2")[1]) == [0.8, 0.6, 0.4, 0.2]


def test_opacity_and_material_reach_one_type(draw, device):
    flags = [*ALONG_X, "--color=black", "--radius=0.9", "--linear"]
    plain = centres(draw(*flags, "--shading=whitted", device=device)[0])
    mirrored = centres(draw(*flags, "--color=2=white", "--material=2=mirror", "--shading=whitted", device=device)[0])
    assert mirrored[1][0] > 200 > plain[1][0] and mirrored[0] == plain[0]
    seen = centres(draw(*flags, "--opacity=1=0.25", device=device)[0])
    assert np.allclose(np.array(seen)[:, 0], [191, 0, 191, 0], atol=1)


def test_ids_are_rows_of_the_file(draw, device):
    ids = draw(
        *ALONG_X, "--select=x>1", "--radius=0.3", "--bond-cutoff=2.1", "--bond-radius=0.2", "--cell", device=device
    )[1]
    assert ids[10, [10, 20, 30, 38, 42, 50, 58, 62, 70]].tolist() == [-1, -1, 1, 1, 2, 2, 2, 3, 3]
    ids = draw("--view=top", "--size=160x20", "--replicate=2,1,1", device=device)[1]
    assert [row for before, row in pairwise(ids[10]) if row not in (before, -1)] == [0, 1, 2, 3] * 2


def test_listed_shapes_follow_all_the_rows(draw, tmp_path):
    files = [{"file": "four.dump", "select": "x == 2"}, {"file": "four.dump", "select": "x > 3", "style": "sticks"}]
    scene = {"particles": files, "shapes": [{"type": "sphere", "center": [0, 0, 0], "radius": 0.5}]}
    (tmp_path / "s.json").write_text(json.dumps(scene))
    assert draw(*ALONG_X, file="s.json")[1][10, [10, 30, 50, 58, 70]].tolist() == [8, 1, 6, 6, 7]


def test_a_topology_is_matched_by_id(draw, orbray, tmp_path):
    (tmp_path / "names.data").write_text(DATA)
    (tmp_path / "bare.dump").write_text(HEAD.format(4, "id x y z") + "4 0 0 0\n3 2 0 0\n2 4 0 0\n1 6 0 0\n")
    pixels, ids = draw(*ALONG_X, "--topology=names.data", "--style=ball-and-stick", file="bare.dump")
    assert centres(pixels) == [NITROGEN, OXYGEN, OXYGEN, OXYGEN]
    assert (ids[10, 20::20] >= 0).tolist() == [False, False, True]
    np.save(tmp_path / "sorted.npy", [[x, 0, 0] for x in (0, 2, 4, 6)])
    ids = draw(*ALONG_X, "--select=vz > 3 and speed < 6", "--topology=names.data", "--radius=0.5", file="sorted.npy")[1]
    assert centres(ids) == [-1, 1, -1, 3]
    assert centres(draw(*ALONG_X, "--topology=names.data", "--radius=0.5", file="sorted.npy")[0]) == [
        *[OXYGEN] * 3,
        NITROGEN,
    ]
    info = json.loads(orbray("info", "sorted.npy", "--topology=names.data", "--json").stdout)
    assert {kind["name"]: kind["particles"] for kind in info["species"]} == {"N": 1, "O": 3}
    assert "mol" in info["columns"] and info["cell"]["edges"][0] == [8, 0, 0]


@pytest.mark.parametrize(("trajectory", "topology"), [("ala3.dcd", "ala3.pdb"), ("frame0.xtc", "frame0.gro.gz")])
def test_a_trajectory_with_its_topology_looks_like_it(draw, corpus, trajectory, topology):
    flags, folder = ["--size=200x200", "--style=ball-and-stick", "--select=not hydrogen"], corpus / "particles"
    named = draw(*flags, "--topology", folder / topology, file=folder / trajectory)[0]
    assert (named != draw(*flags, file=folder / topology)[0]).any(axis=2).mean() < 0.01 < (named != 255).mean()


@pytest.fixture
def cross(tmp_path):
    """Rows 0 to 5 lie at +x, -x, +y, -y, +z and -z."""
    np.save(tmp_path / "cross.npy", [[*(sign * 3 * axis), 1] for axis in np.eye(3) for sign in (1, -1)])
    return "cross.npy"


@pytest.mark.parametrize(
    ("flags", "near", "right", "top"),
    [
        (["--view=front"], 3, 0, 4),
        (["--view=back"], 2, 1, 4),
        (["--view=right"], 0, 2, 4),
        (["--view=left"], 1, 3, 4),
        (["--view=top"], 4, 0, 2),
        (["--view=bottom"], 5, 0, 3),
        (["--azimuth=90", "--elevation=0"], 0, 2, 4),
        (["--view=front", "--up=0,1,0"], 4, 0, 2),
        (["--view=front", "--slice=y", "--slice-at=1"], 2, None, None),
        (["--view=back", "--slice=view", "--slice-at=1"], 3, 1, 4),
        (["--view=top", "--slice=z", "--slab=1"], -1, 0, 2),
    ],
)
def test_views_look_from_their_sides(draw, cross, flags, near, right, top):
    ids = draw("--size=100x100", *flags, file=cross)[1]
    assert ids[50, 50] == near
    assert right is None or (ids[50, 84], ids[16, 50]) == (right, top)


def test_zoom_magnifies_about_the_aim(draw, cross):
    flags = ["--size=200x200", "--view=front", "--center-on=x > 1"]
    ids = draw(*flags, file=cross)[1]
    assert ids[100, 100] == 0
    assert (draw(*flags, "--zoom=3", file=cross)[1] == 0).sum() == pytest.approx(9 * (ids == 0).sum(), rel=0.03)


def test_a_tilted_sheet_is_seen_face_on(draw, tmp_path):
    rotation = np.linalg.qr(np.random.default_rng(5).normal(size=(3, 3)))[0]
    np.save(tmp_path / "sheet.npy", [[*rotation @ [x, y, 0], 0.45] for x in range(12) for y in range(6)])
    ids = draw(
        "--size=480x240", "--ortho=auto", "--bond-cutoff=1.1", "--bond-radius=0.01", "--radius=0.45", file="sheet.npy"
    )[1]
    areas = np.bincount(ids[ids >= 0])
    assert len(areas) == 72 and areas.min() > 0.95 * np.pi * (0.45 * 0.92 * 480 / 11.9) ** 2


@pytest.mark.parametrize("side", ["x", "view"])
def test_a_slice_faces_the_camera_that_tall_data_gets(draw, tmp_path, side):
    wire = np.array([[x, y, z] for x in range(-4, 5) for y in range(-4, 5) for z in range(60)], dtype=float)
    np.save(tmp_path / "wire.npy", wire)
    ids = draw("--size=400x200", f"--slice={side}", file="wire.npy")[1]
    assert np.abs(wire[ids[100, 200], :2]).max() <= 2


def test_a_slice_along_the_view_is_square_to_it(draw, tmp_path):
    block = np.random.default_rng(1).uniform([95, -5, -5], [105, 5, 5], (4000, 3))
    np.save(tmp_path / "block.npy", block)
    ids = draw("--size=100x100", "--slice=view", "--eye=100,-40,0", file="block.npy")[1]
    assert -0.1 < block[ids[ids >= 0], 1].min() < 0.1


def test_a_thin_slab_is_seen_face_on(draw, tmp_path):
    np.save(tmp_path / "block.npy", np.mgrid[:20, :20, :21].reshape(3, -1).T.astype(float))
    ids = draw("--size=200x200", "--slice=z", "--slab=2", "--ortho=auto", file="block.npy")[1]
    assert set(ids[ids >= 0] % 21) == {11}


def test_types_without_an_element_keep_their_size_and_bonds(draw):
    assert radii(draw(*ALONG_X, "--types=2=C")[1])[3] == 1
    assert (draw(*ALONG_X, "--types=2=Zr", "--style=sticks")[1][10, 20::20] >= 0).all()


def test_types_of_one_element_can_be_told_apart(draw):
    assert centres(draw(*ALONG_X, "--types=Ni,Ni,Ni", "--color-by=type")[0]) == centres(draw(*ALONG_X)[0])


def test_a_type_without_opacity_is_left_out(draw):
    assert centres(draw(*ALONG_X, "--opacity=1=0")[1]) == [-1, 1, -1, 3]


def test_a_category_can_have_a_radius(draw, tmp_path):
    (tmp_path / "t.csv").write_text("x,y,z,type,phase\n0,0,0,1,fcc\n2,0,0,1,hcp\n4,0,0,2,hcp\n6,0,0,2,fcc\n")
    assert radii(draw(*ALONG_X, "--color-by=phase", "--radius=0.8,hcp=0.4", file="t.csv")[1]) == [0.8, 0.4, 0.4, 0.8]


def test_water_does_not_depend_on_the_bonds_drawn(draw, tmp_path):
    (tmp_path / "w.xyz").write_text("4\n\nO 0 0 0\nH 0.76 0.59 0\nH -0.76 0.59 0\nAr 0 -2.9 0\n")
    assert set(draw("--size=50x50", "--select=not water", "--bond-cutoff=3", file="w.xyz")[1].flat) == {-1, 3}


def test_four_site_water_looks_like_water(draw, tmp_path):
    sites = [("OW", 0, 0), ("HW1", 0.076, 0.059), ("HW2", -0.076, 0.059), ("MW", 0, 0.015)]
    pictures = []
    for count in (4, 3):
        rows = [f"    1HO4  {name:>5}    1{x:8.3f}{y:8.3f}   0.000\n" for name, x, y in sites[:count]]
        (tmp_path / "w.gro").write_text(f"water\n{count}\n{''.join(rows)}5 5 5\n")
        flags = ["--size=60x60", "--view=top", "--select=water"]
        pictures.append([draw(*flags, f"--style={style}", file="w.gro")[0] for style in ("auto", "ball-and-stick")])
    np.testing.assert_array_equal(*pictures)


def test_a_long_residue_number_may_shift_a_pdb_row(orbray, tmp_path):
    (tmp_path / "w.pdb").write_text(
        "ATOM  42326  HW2 SOL  9999      60.756  27.061 103.921  1.00  0.00           H\n"
        "ATOM  42327   X1 SOL  10000    -114.195-158.650 112.801  1.00  0.00           O\n"
    )
    info = json.loads(orbray("info", "w.pdb", "--json").stdout)
    assert info["min"] + info["max"] == pytest.approx([-114.195, -158.65, 103.921, 60.756, 27.061, 112.801])
    assert [kind["name"] for kind in info["species"]] == ["H", "O"]


def test_a_gro_file_has_its_unit_and_numbered_chains(orbray, tmp_path):
    rows = [f"{resid:5}ALA     CA{i + 1:5}{0.38 * i:8.3f}   0.000   0.000\n" for i, resid in enumerate([1, 2, 1, 2])]
    (tmp_path / "p.gro").write_text(f"two chains\n4\n{''.join(rows)}5 5 5\n")
    job = ["render", "p.gro", "--device=cpu", "--size=320x200", "--samples=1", "-o", "p.png"]
    assert orbray(*job, "--color-by=chain", "--legend").stderr == ""
    assert "numbered from 1" in orbray(*job, "--select=chain A", status=2).stderr
    assert "resid selects" in orbray(*job, "--select=residue 2", status=1).stderr
    assert "leave out --file-unit" in orbray(*job, "--scale-bar", "--file-unit=nm", status=1).stderr


@pytest.mark.parametrize("flags", [["--color-map=magma"], ["--color-by=q", "--color=red"], ["--bond-cutoff=0.1"]])
def test_a_flag_without_effect_is_a_warning(orbray, tmp_path, flags):
    (tmp_path / "four.dump").write_text(ROW_OF_FOUR)
    assert flags[-1].partition("=")[0] in orbray("render", "four.dump", "--device=cpu", "--size=8x8", *flags).stderr


def test_the_flags_that_info_prints_draw_the_picture_again(draw, orbray):
    expected = draw("--size=200x100", "--cell", "--select=not x < 1", "--label=Ångström's $HOME", "--color=#102030")[0]
    printed = orbray("info", "o.png").stdout.partition("settings\n")[2]
    np.testing.assert_array_equal(draw(*shlex.split(printed))[0], expected)


def test_given_flags_override_a_look(draw):
    night = draw("--size=40x40", "--look=night")[0]
    assert night[0, 0].max() < 64
    assert draw("--size=40x40", "--look=night", "--background=white")[0][0, 0].min() == 255


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["--color=Cu=red"], 1, "--color: no type 'Cu'; the file has 1, 2, 3"),
        (["--types=Cu,Zr"], 1, "no name for type 3"),
        (["--radius-by=mass"], 1, "the file has x, y, z, id, type, vx, vy, vz, q"),
        (["--material=1=golden"], 2, "there are matte, plastic"),
        (["--color=1=reddish"], 2, "--color cannot be"),
        (["--radius-by=0*q"], 1, "no particle a radius above 0"),
        (["--opacity=*=0"], 1, "leaves no particle"),
        (["--select=x>1", "--select=x<5"], 2, "given twice"),
        (["--slab=2"], 2, "need a direction"),
        (["--slice=w"], 2, "--slice cannot be 'w'"),
        (["--select=z <"], 2, "missing at the end"),
        (["--view=top", "--eye=1,2,3"], 2, "do not go with --eye"),
        (["--radius=1", "--radius-by=q"], 2, "--radius-scale multiplies"),
        (["--topology=two.xyz"], 1, "has 4 particles, but the topology two.xyz has 2"),
        (["--topology=two.xyz", "--stats=two.xyz"], 2, "would replace the input"),
    ],
)
def test_a_mistake_is_named(orbray, tmp_path, flags, status, words):
    (tmp_path / "four.dump").write_text(ROW_OF_FOUR)
    (tmp_path / "two.xyz").write_text("2\n\nC 0 0 0\nO 1 0 0\n")
    assert words in orbray("render", "four.dump", "--device=cpu", *flags, status=status).stderr
    assert not (tmp_path / "four.png").exists()
